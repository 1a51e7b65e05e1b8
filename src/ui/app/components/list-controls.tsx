/** The controls that the checklist and the comparison share. Each keeps its value in the address. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { setParams, useRoute } from "../router.ts";
import { useCall } from "../use-call.ts";
import { type Choice, Select } from "./controls.tsx";
import { Icon } from "./icon.tsx";

const INDENT = "\u2003";
const FORMATS = [
  { format: "csv", label: "CSV", extension: "csv" },
  { format: "markdown", label: "Markdown", extension: "md" },
];

interface ParamSelectProps {
  label: string;
  param: string;
  /** The label of choosing none. */
  none: string;
  choices: Choice[];
  /** Parameters that mean nothing after another choice. */
  clears?: string[];
}

export function ParamSelect({ label, param, none, choices, clears = [] }: ParamSelectProps): VNode {
  const value = useRoute().params[param] ?? "";
  // An address may name it in any way that a tool takes.
  const typed = value && !choices.some((choice) => choice.value === value) ? [{ value, label: value }] : [];
  const cleared = Object.fromEntries(clears.map((name) => [name, undefined]));
  return (
    <Select
      label={label}
      value={value}
      choices={[{ value: "", label: none }, ...typed, ...choices]}
      onChange={(chosen) => setParams({ ...cleared, [param]: chosen })}
    />
  );
}

export function DocumentSelect(props: Pick<ParamSelectProps, "label" | "param" | "choices">): VNode {
  return <ParamSelect {...props} none="Choose…" clears={["section", "role", "kind"]} />;
}

export function ScopeSelects({ spec, withRole = true }: { spec: string; withRole?: boolean }): VNode {
  const { roles = [], sections = [] } = useCall("list_filter_choices", { spec }).data ?? {};
  const outline = sections.map(({ name, label, depth }) => ({ value: name, label: INDENT.repeat(depth - 1) + label }));
  return (
    <>
      <ParamSelect label="Section" param="section" none="All" choices={outline} />
      {withRole && (
        <ParamSelect
          label="Role"
          param="role"
          none="All"
          choices={roles.map((role) => ({ value: role, label: role }))}
        />
      )}
    </>
  );
}

interface ExportProps {
  fileName: string;
  save(format: string, fileName: string): Promise<void>;
  formats?: typeof FORMATS;
}

export function ExportButtons({ fileName, save, formats = FORMATS }: ExportProps): VNode {
  const [problem, setProblem] = useState("");
  const start = (format: string, extension: string): void => {
    setProblem("");
    save(format, `${fileName.replace(/[^\p{L}\p{N}_.@-]+/gu, "-")}.${extension}`).catch((error) =>
      setProblem(error.message),
    );
  };
  return (
    <span class="export-buttons">
      <span class="danger small" role="alert">
        {problem}
      </span>
      {formats.map(({ format, label, extension }) => (
        <button
          key={format}
          type="button"
          class="button"
          title={`Export as ${label}`}
          onClick={() => start(format, extension)}
        >
          <Icon name="download" />
          {label}
        </button>
      ))}
    </span>
  );
}
