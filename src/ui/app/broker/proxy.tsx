import type { SubmitEventHandler, VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api.ts";
import { Answered, Empty, ErrorNote } from "../components/states.tsx";
import { useSetup } from "../setup.ts";
import { useCall } from "../use-call.ts";
import { POLL_MS, ReadOnly } from "./broker-parts.tsx";
import { ProxyReportView } from "./proxy-report.tsx";

const USUAL_PORT = 1884;

export function ProxyPanel({ broker }: { broker: string }): VNode {
  return useSetup().readOnly ? <ReadOnly what="The proxy" /> : <Controls broker={broker} />;
}

function Controls({ broker }: { broker: string }): VNode {
  const status = useCall(
    "mqtt_proxy_status",
    { broker },
    { againAfterMs: ({ isRunning }) => (isRunning ? POLL_MS : undefined) },
  );
  const [problem, setProblem] = useState<string>();
  const isRunning = status.data?.isRunning ?? false;

  const act = (action: Promise<unknown>): void => {
    setProblem(undefined);
    action.catch((error) => setProblem(error.message)).then(status.reload);
  };
  const submit: SubmitEventHandler<HTMLFormElement> = (event) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const faults = String(form.get("faults"))
      .split(/[;,]/)
      .filter((fault) => fault.trim());
    const listening = isRunning ? {} : { port: Number(form.get("port")), websocket: form.has("websocket") };
    act(call("mqtt_proxy_start", { broker, faults, ...listening }));
  };
  return (
    <>
      <form class="toolbar" onSubmit={submit}>
        {!isRunning && (
          <>
            <label class="field">
              <span>Port</span>
              <input name="port" type="number" min={0} max={0xffff} defaultValue={USUAL_PORT} placeholder="any" />
            </label>
            <label class="field">
              <input name="websocket" type="checkbox" />
              <span>WebSocket</span>
            </label>
          </>
        )}
        <label class="field grow">
          <span>Faults</span>
          <input name="faults" class="grow" placeholder="drop PUBACK times 1; cut 30s" spellcheck={false} />
        </label>
        <button type="submit" class={isRunning ? "button" : "button primary"}>
          {isRunning ? "Replace faults" : "Start"}
        </button>
        {isRunning && (
          <button type="button" class="button" onClick={() => act(call("mqtt_proxy_stop", { broker }))}>
            Stop
          </button>
        )}
      </form>
      {problem && <ErrorNote message={problem} />}
      {status.error?.code === "not_found" ? (
        <Empty title="Judge a device" icon="wave">
          Start the proxy, and point the device at it. It forwards every byte to the broker, and holds both sides to the
          standard. With faults, it tests whether the device resends and resumes.
        </Empty>
      ) : (
        <Answered call={status}>{(report) => <ProxyReportView report={report} />}</Answered>
      )}
    </>
  );
}
