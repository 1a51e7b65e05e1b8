import type { ComponentType, VNode } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { Answered, Empty, ErrorNote, Loading } from "./components/states.tsx";
import { href, navigate, useRoute } from "./router.ts";
import { SCREENS, type Screen } from "./screens.ts";
import { SetupContext } from "./setup.ts";
import { SignIn } from "./sign-in.tsx";
import { useStore } from "./store.ts";
import { token } from "./token.ts";
import { TopBar } from "./top-bar.tsx";
import { useCall } from "./use-call.ts";

export function Shell(): VNode {
  const secret = useStore(token);
  return secret ? <SignedIn key={secret} /> : <SignIn />;
}

function SignedIn(): VNode {
  const { screen: name } = useRoute();
  const setup = useCall("describe_setup", {});
  const offered = SCREENS.filter(({ toolsets }) => toolsets.some((each) => setup.data?.toolsets.includes(each)));
  const screen = offered.find((each) => each.name === name);

  useLayoutEffect(() => {
    const first = setup.data?.isLibraryEmpty && offered.find((each) => each.name === "library");
    if (!name && offered[0]) navigate(href((first || offered[0]).name), { replace: true });
    document.title = screen ? `${screen.title} · specwire` : "specwire";
  }, [name, setup.data]);

  return (
    <>
      <TopBar screens={offered} />
      <main tabIndex={-1}>
        <h1 class="visually-hidden">{screen?.title ?? "specwire"}</h1>
        <Answered call={setup}>
          {(data) => (
            <SetupContext.Provider value={data}>
              {screen ? <LoadedScreen key={name} screen={screen} /> : <Missing name={name} />}
            </SetupContext.Provider>
          )}
        </Answered>
      </main>
    </>
  );
}

const loaded = new Map<Screen, ComponentType>();

function LoadedScreen({ screen }: { screen: Screen }): VNode {
  const [defect] = useErrorBoundary((error) => console.error(error));
  const [state, setState] = useState<"loading" | "loaded" | "failed">("loading");
  useEffect(() => {
    screen.load().then(
      (module) => {
        loaded.set(screen, module.Screen);
        setState("loaded");
      },
      () => setState("failed"),
    );
  }, []);
  const reload = (): void => location.reload();
  const Component = loaded.get(screen);
  if (defect) return <ErrorNote message={`This screen failed, which is a defect: ${defect}`} onRetry={reload} />;
  if (Component) return <Component />;
  if (state === "failed")
    return <ErrorNote message="This screen did not load. Is specwire running?" onRetry={reload} />;
  return <Loading />;
}

function Missing({ name }: { name: string }): VNode {
  const toolset = SCREENS.find((each) => each.name === (name || "search"))?.toolsets[0];
  if (!toolset) return <Empty title="There is no such page">Choose one in the bar above.</Empty>;
  const off = name ? "This screen is off" : "None of the toolsets that are on has a screen";
  return (
    <Empty title={toolset === "broker" ? "No broker is named" : off}>
      <p>
        Start specwire with <code>{toolset === "broker" ? "--broker URL" : `--toolsets +${toolset}`}</code>.
      </p>
    </Empty>
  );
}
