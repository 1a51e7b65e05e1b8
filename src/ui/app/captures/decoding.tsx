import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../../services/wording.ts";
import { call } from "../api.ts";
import { Select } from "../components/controls.tsx";
import { FilePicker, useDroppedFiles } from "../components/drop-zone.tsx";
import { Icon, type IconName } from "../components/icon.tsx";
import { ErrorNote, Notes } from "../components/states.tsx";
import { upload } from "../server.ts";
import type { Report, Source } from "./capture.ts";
import { useTask } from "./use-task.ts";

interface DecodingProps {
  source: Source;
  report?: Report;
  onChange(source: Source): void;
  /** Takes a dropped file that is no key log. */
  onCapture(files: File[]): void;
}

const SNIFFED_BYTES = 64;
const MQTT_VERSIONS = [
  { value: "", label: "Not known" },
  { value: "3.1.1", label: "3.1.1" },
  { value: "5.0", label: "5.0" },
];

async function isText(file: File): Promise<boolean> {
  return !(await file.slice(0, SNIFFED_BYTES).text()).includes("\0");
}

/** Asks for the keys, the key log or the MQTT version that a capture needs, and says which are in use. */
export function Decoding({ source, report, onChange, onCapture }: DecodingProps): VNode {
  const { keys = [], keylog, mqtt_version: version } = source;
  const needs = report?.needs ?? [];
  const trying = useTask();
  /** A key that is refused leaves the capture as it was. */
  const adopt = async (changes: Partial<Source>): Promise<void> => {
    await call("analyze_capture", { ...source, ...changes });
    onChange({ ...source, ...changes });
  };
  const addKey = (key: string): void => trying.run(() => adopt({ keys: [...keys, key] }));
  const addKeyLog = ([file]: File[]): void => file && trying.run(async () => adopt({ keylog: await upload(file) }));
  useDroppedFiles(async (files) => {
    const isKeyLog = needs.includes("keylog") && files[0] && (await isText(files[0]));
    (isKeyLog ? addKeyLog : onCapture)(files);
  });
  const forget = (changes: Partial<Source>): VNode => (
    <button type="button" class="button" onClick={() => onChange({ ...source, ...changes })}>
      Forget
    </button>
  );

  return (
    <>
      {needs.includes("keys") && (
        <Bar text="Some packets are encrypted. Enter the LTK, or a legacy pairing's passkey (000000 for Just Works).">
          <KeyField placeholder="LTK or passkey" onKey={addKey} />
        </Bar>
      )}
      {keys.length > 0 && (
        <Bar text={`${count(keys.length, "key")} given. Where none fits, a finding says so.`}>
          <KeyField placeholder="A further key" onKey={addKey} />
          {forget({ keys: undefined })}
        </Bar>
      )}
      {needs.includes("keylog") && (
        <Bar text="Some traffic is TLS. To read it, drop the file that SSLKEYLOGFILE wrote.">
          <FilePicker label="Choose a key log" onFiles={addKeyLog} />
        </Bar>
      )}
      {keylog && (
        <Bar text="A TLS key log is given. Where it lacks a secret, a finding says so.">
          {forget({ keylog: undefined })}
        </Bar>
      )}
      {(needs.includes("mqtt_version") || version) && (
        <Bar
          icon="info"
          text="A connection's CONNECT is not in the capture. It is judged by the version that you choose."
        >
          <Select
            label="MQTT version"
            value={version ?? ""}
            choices={MQTT_VERSIONS}
            onChange={(chosen) => onChange({ ...source, mqtt_version: chosen || undefined })}
          />
        </Bar>
      )}
      {trying.isBusy && <Notes notes={["Decrypting…"]} tone="info" />}
      {trying.error && <ErrorNote message={trying.error} />}
    </>
  );
}

function Bar({ icon = "key", text, children }: { icon?: IconName; text: string; children: ComponentChildren }): VNode {
  return (
    <div class="row capture-keys">
      <Icon name={icon} />
      <p>{text}</p>
      {children}
    </div>
  );
}

function KeyField({ placeholder, onKey }: { placeholder: string; onKey(key: string): void }): VNode {
  const [typed, setTyped] = useState("");
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    onKey(typed);
    setTyped("");
  };
  return (
    <form class="field" onSubmit={onSubmit}>
      <input
        type="password"
        aria-label="LTK or passkey"
        placeholder={placeholder}
        autocomplete="off"
        required
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit" class="button">
        Decrypt
      </button>
    </form>
  );
}
