import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Empty } from "./components/states.tsx";
import { keepToken } from "./token.ts";
import { TopBar } from "./top-bar.tsx";

let hasTried = false;

export function SignIn(): VNode {
  const field = useRef<HTMLInputElement>(null);
  const submit = (event: Event): void => {
    event.preventDefault();
    hasTried = true;
    keepToken(field.current!.value.trim());
  };
  return (
    <>
      <TopBar screens={[]} />
      <main tabIndex={-1}>
        <h1 class="visually-hidden">Sign in</h1>
        <Empty icon="key" title="This viewer needs its token">
          <p>
            Open the whole address that <code>specwire ui</code> printed. For a team server, enter its token.
          </p>
          <form class="row" onSubmit={submit}>
            <input ref={field} type="password" aria-label="Token" placeholder="Token" required pattern="[ -~]+" />
            <button type="submit" class="button primary">
              Open
            </button>
          </form>
          {hasTried && (
            <p class="danger" role="alert">
              The server did not accept that token.
            </p>
          )}
        </Empty>
      </main>
    </>
  );
}
