/** The token is kept for this origin. A cookie would be sent to every other port of the machine too. */
import { route, setParams } from "./router.ts";
import { Store } from "./store.ts";

const KEY = "specwire-token";

export const token = new Store(localStorage.getItem(KEY) ?? "");

// A tab that a new run opens signs the older tabs in again.
addEventListener("storage", ({ key, newValue }) => key === KEY && newValue && token.set(newValue));

export function keepToken(given: string): void {
  localStorage.setItem(KEY, given);
  token.set(given);
}

export function forgetToken(): void {
  if (localStorage.getItem(KEY) === token.get()) localStorage.removeItem(KEY);
  token.set("");
}

/** Takes the secret out of the address, so that a copied link holds none. */
export async function takeTokenFromAddress(): Promise<void> {
  const { token: given, ticket } = route.get().params;
  if (!given && !ticket) return;
  setParams({ token: undefined, ticket: undefined }, { replace: true });
  if (given) return keepToken(given);
  const response = await fetch("api/ticket", { method: "POST", headers: { "x-ticket": ticket! } });
  if (response.ok) keepToken((await response.json()).token);
}
