import type { ComponentChildren, VNode } from "preact";
import type { DocumentChoice } from "../../../services/browse.ts";
import { Icon } from "../components/icon.tsx";
import { Notes } from "../components/states.tsx";
import { href } from "../router.ts";
import { useSetup } from "../setup.ts";
import { useDocuments } from "../specs/documents.tsx";
import type { Additions } from "./additions.tsx";

interface WelcomeProps {
  additions: Additions;
  folders: string[];
  problems: string[];
  /** The way to add one's own documents. */
  children: ComponentChildren;
}

/** The way in, while the library is empty. */
export function Welcome({ additions, folders, problems, children }: WelcomeProps): VNode {
  const { exampleCaptures, readOnly, isTeamServer, toolsets } = useSetup();
  const builtIn = useDocuments().data?.documents.filter(({ isBuiltIn }) => isBuiltIn) ?? [];
  return (
    <div class="stack welcome">
      <h2>Your library is empty</h2>
      <p class="muted">
        specwire searches and cites the specifications that you give it, and explains captures with their clauses. It
        watches <span class="mono library-path">{folders.join(", ")}</span>.
      </p>
      <Notes notes={problems} />
      {children}
      <div class="welcome-examples">
        {!readOnly && !isTeamServer && (
          <section class="card stack">
            <h3>
              <Icon name="document" /> Try the example specification
            </h3>
            <p class="muted grow">
              Two versions of the Lantern Service, which we made up, to search, read and compare.
            </p>
            <div class="row">
              <button type="button" class="button primary" onClick={additions.addExamples}>
                Add it to the library
              </button>
            </div>
          </section>
        )}
        {toolsets.includes("wire") && (
          <section class="card stack">
            <h3>
              <Icon name="wave" /> Open an example capture
            </h3>
            <p class="muted grow">A lamp that fails to pair, and an MQTT sensor that its broker drops.</p>
            <div class="row">
              {exampleCaptures.map(({ name, path }) => (
                <a key={name} class="button" href={href("captures", { file: path })}>
                  {name}
                </a>
              ))}
            </div>
          </section>
        )}
        {builtIn.length > 0 && <BuiltInStandards standards={builtIn} />}
      </div>
    </div>
  );
}

function BuiltInStandards({ standards }: { standards: DocumentChoice[] }): VNode {
  return (
    <section class="card stack welcome-standards">
      <h3>
        <Icon name="search" /> Use the built-in standards
      </h3>
      <p class="muted grow">They come with specwire, and need no file.</p>
      <div class="row">
        {standards.map(({ spec, name }) => (
          <a key={spec} class="button" href={href("read", { spec })}>
            Read {name}
          </a>
        ))}
        <a class="button" href={href("search")}>
          Search them
        </a>
      </div>
    </section>
  );
}
