import { Store, useStore } from "./store.ts";

export type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const theme = new Store<Theme>(systemTheme());
let chosen: Theme | undefined;

systemIsDark.addEventListener("change", () => chooseTheme(chosen));

export function systemTheme(): Theme {
  return systemIsDark.matches ? "dark" : "light";
}

/** Without one, the system's is followed. */
export function chooseTheme(choice: Theme | undefined): void {
  chosen = choice;
  document.documentElement.style.colorScheme = choice ?? "";
  theme.set(choice ?? systemTheme());
}

export function useTheme(): Theme {
  return useStore(theme);
}

/** The present value of a colour such as "--accent", for a canvas, which knows no variables. */
export function colorOf(variable: string): string {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${variable})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
