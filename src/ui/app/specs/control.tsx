import type { VNode } from "preact";
import { Icon, type IconName } from "../components/icon.tsx";

/** It keeps the focus when it has nothing more to do, which a disabled button would drop. */
export function Control({ icon, label, onClick }: { icon: IconName; label: string; onClick?: () => void }): VNode {
  return (
    <button
      type="button"
      class="button quiet"
      aria-label={label}
      title={label}
      aria-disabled={!onClick}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
