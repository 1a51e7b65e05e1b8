import type { InputHTMLAttributes, VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const COPIED_MS = 1500;

export interface Choice {
  value: string;
  label: string;
}

interface SearchFieldProps extends Pick<InputHTMLAttributes, "placeholder" | "onKeyDown"> {
  label: string;
  value: string;
  onChange(value: string): void;
  takesFocus?: boolean;
}

/** The "/" key leads to a screen's first. */
export function SearchField({ label, value, onChange, takesFocus, ...rest }: SearchFieldProps): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (takesFocus) field.current!.focus();
  }, []);
  return (
    <span class="search-field">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={value}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </span>
  );
}

interface SelectProps {
  label: string;
  value: string;
  choices: Choice[];
  onChange(value: string): void;
}

export function Select({ label, value, choices, onChange }: SelectProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
      </select>
    </label>
  );
}

export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
  count?: number;
}

/** Each is a place with a URL, and so a link. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): VNode {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <a key={tab.label} href={tab.href} aria-current={tab.isCurrent ? "page" : undefined}>
          {tab.label}
          {tab.count !== undefined && <span class="count">{tab.count.toLocaleString("en")}</span>}
        </a>
      ))}
    </nav>
  );
}

/** @param label names the button. It is also shown, unless `iconOnly`. */
export function CopyButton({ text, label, iconOnly }: { text: string; label: string; iconOnly?: boolean }): VNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = isCopied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isCopied]);
  const onClick = (event: Event): void => {
    event.stopPropagation();
    setCopied(copy(text));
  };
  return (
    <button type="button" class={iconOnly ? "button quiet small" : "button"} title={label} onClick={onClick}>
      <Icon name={isCopied ? "check" : "copy"} />
      <span class={iconOnly ? "visually-hidden" : undefined}>{label}</span>
      <span class="visually-hidden" role="status">
        {isCopied ? "Copied" : ""}
      </span>
    </button>
  );
}

/** `navigator.clipboard` is missing on a team server's plain HTTP, and refused in most hosts' frames. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData!.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}
