import type { SubmitEventHandler, VNode } from "preact";
import type { ProgressUpdate } from "../../../services/runtime.ts";
import { type ArgsOf, call } from "../api.ts";
import { Answered, Empty, ErrorNote, Loading } from "../components/states.tsx";
import { useSetup } from "../setup.ts";
import { Store, useStore } from "../store.ts";
import { useCall } from "../use-call.ts";
import { ReadOnly } from "./broker-parts.tsx";
import { ConformanceReport } from "./conformance-report.tsx";

interface Run {
  /** While it runs. */
  cancel?: AbortController;
  progress?: ProgressUpdate;
  problem?: string;
}

interface Props {
  broker: string;
  allowPublish: string[];
}

/** By broker. A run goes on while other screens are shown, and ends with the page. */
const runs = new Store(new Map<string, Run>());

function start(broker: string, args: ArgsOf<"mqtt_check_broker">): void {
  const cancel = new AbortController();
  const show = (run: Run): void => runs.set(new Map(runs.get()).set(broker, run));
  show({ cancel });
  const onProgress = (progress: ProgressUpdate): void => show({ cancel, progress });
  call("mqtt_check_broker", { ...args, broker }, { signal: cancel.signal, onProgress }).then(
    () => show({}),
    (error) => show(cancel.signal.aborted ? {} : { problem: error.message }),
  );
}

export function Conformance(props: Props): VNode {
  return useSetup().readOnly ? <ReadOnly what="The conformance run" /> : <Controls {...props} />;
}

function Controls({ broker, allowPublish }: Props): VNode {
  const { cancel, progress, problem } = useStore(runs).get(broker) ?? {};
  const report = useCall("get_last_broker_check", cancel ? undefined : { broker });
  const submit: SubmitEventHandler<HTMLFormElement> = (event) => {
    event.preventDefault();
    if (cancel) return cancel.abort();
    const form = new FormData(event.currentTarget);
    start(broker, {
      version: String(form.get("version")),
      prefix: String(form.get("prefix")),
      strict: form.has("strict"),
    });
  };
  return (
    <>
      <form class="toolbar" onSubmit={submit}>
        <label class="field">
          <span>MQTT</span>
          <select name="version">
            <option>5.0</option>
            <option>3.1.1</option>
          </select>
        </label>
        <label class="field">
          <span>Below topic</span>
          <input name="prefix" placeholder="the first allowed" spellcheck={false} />
        </label>
        <label class="field grow" title="Fail a client's error that 5.0 lets a server overlook">
          <input name="strict" type="checkbox" />
          <span>Strict</span>
        </label>
        <button type="submit" class={cancel ? "button" : "button primary"}>
          {cancel ? "Cancel" : "Run the checks"}
        </button>
      </form>
      {problem && <ErrorNote message={problem} />}
      {cancel && <Loading progress={progress} />}
      {report.error?.code === "not_found" ? (
        <Empty title="Test the broker against the standard" icon="check">
          <p>A run takes 15 s or more. It opens several hundred connections, and sends malformed packets on them.</p>
          <p>
            It publishes below a topic of its own, and clears that afterwards. The topic must lie within{" "}
            <code>--allow-publish</code>,{" "}
            {allowPublish.length > 0 ? `which is ${allowPublish.join(", ")}` : "and none was given"}.
          </p>
        </Empty>
      ) : (
        <Answered call={report}>{(data) => <ConformanceReport broker={broker} report={data} />}</Answered>
      )}
    </>
  );
}
