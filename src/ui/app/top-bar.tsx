import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Icon } from "./components/icon.tsx";
import { href, navigate, useRoute } from "./router.ts";
import type { Screen } from "./screens.ts";
import { chooseTheme, systemTheme, type Theme, useTheme } from "./theme.ts";

const THEME_KEY = "specwire-theme";

chooseTheme((localStorage.getItem(THEME_KEY) ?? undefined) as Theme | undefined);

/** A screen opens as it was left. */
const lastPlaces = new Map<string, string>();

export function TopBar({ screens }: { screens: Screen[] }): VNode {
  const { screen: current, params } = useRoute();
  lastPlaces.set(current, href(current, params));
  const placeOf = (name: string): string => (name === current ? undefined : lastPlaces.get(name)) ?? href(name);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isTyping = (event.target as Element).matches("input, textarea, select");
      if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const field = document.querySelector<HTMLInputElement>("main input[type=search]");
      if (!field) navigate(href("search"));
      field?.focus();
      field?.select();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <header class="top-bar">
      <button type="button" class="button skip-link" onClick={() => document.querySelector("main")!.focus()}>
        Skip to the content
      </button>
      <span class="brand">specwire</span>
      <nav aria-label="Screens">
        {screens.map(({ name, title, load }) => (
          <a
            key={name}
            href={placeOf(name)}
            aria-current={name === current ? "page" : undefined}
            onPointerEnter={() => load().catch(() => {})}
          >
            {title}
          </a>
        ))}
      </nav>
      <ThemeButton />
    </header>
  );
}

function ThemeButton(): VNode {
  const other = useTheme() === "dark" ? "light" : "dark";
  const change = (): void => {
    const choice = other === systemTheme() ? undefined : other;
    if (choice) localStorage.setItem(THEME_KEY, choice);
    else localStorage.removeItem(THEME_KEY);
    chooseTheme(choice);
  };
  const label = `Use the ${other} theme`;
  return (
    <button type="button" class="button quiet" aria-label={label} title={label} onClick={change}>
      <Icon name={other === "dark" ? "moon" : "sun"} />
    </button>
  );
}
