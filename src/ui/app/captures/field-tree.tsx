import type { VNode } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { CitedLayer } from "../../../services/clauses.ts";
import { Icon } from "../components/icon.tsx";

/** Their headers are seldom what one came for, so they begin folded. */
const CARRIERS = ["HCI_ACL", "LL", "L2CAP"];

/** A layer, or one of its fields, by position. */
export interface Chosen {
  layer: number;
  field?: number;
}

interface FieldTreeProps {
  layers: CitedLayer[];
  chosen: Chosen;
  onChoose(chosen: Chosen): void;
}

export function FieldTree({ layers, chosen, onChoose }: FieldTreeProps): VNode {
  const id = useId();
  const idOf = ({ layer, field }: Chosen): string => `${id}-${layer}-${field ?? "all"}`;
  const [folded, setFolded] = useState(
    layers.flatMap(({ protocol }, layer) => (CARRIERS.includes(protocol) && layer < layers.length - 1 ? layer : [])),
  );
  // A click on a byte opens its field's layer.
  const isOpen = (layer: number): boolean =>
    !folded.includes(layer) || (chosen.layer === layer && chosen.field !== undefined);
  const fold = (layer: number, folds: boolean): void =>
    setFolded([...folded.filter((each) => each !== layer), ...(folds ? [layer] : [])]);
  const items = layers.flatMap(({ fields }, layer): Chosen[] => [
    { layer },
    ...(isOpen(layer) ? fields.map((_, field) => ({ layer, field })) : []),
  ]);

  useLayoutEffect(() => document.getElementById(idOf(chosen))?.scrollIntoView({ block: "nearest" }), [chosen]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const at = items.findIndex((item) => idOf(item) === idOf(chosen));
    const target = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: items.length - 1 }[event.key];
    if (event.altKey) return;
    if (target !== undefined) onChoose(items[target] ?? chosen);
    else if (event.key === "ArrowLeft" && chosen.field !== undefined) onChoose({ layer: chosen.layer });
    else if (event.key === "ArrowLeft" || event.key === "ArrowRight") fold(chosen.layer, event.key === "ArrowLeft");
    else return;
    event.preventDefault();
  };
  const onClick = (item: Chosen): void => {
    const isAgain = item.field === undefined && idOf(item) === idOf(chosen);
    if (item.field === undefined) fold(item.layer, isAgain && isOpen(item.layer));
    onChoose(item);
  };
  const itemRole = (item: Chosen) =>
    ({
      id: idOf(item),
      role: "treeitem",
      "aria-level": item.field === undefined ? 1 : 2,
      "aria-expanded": item.field === undefined ? isOpen(item.layer) : undefined,
      "aria-selected": idOf(item) === idOf(chosen),
      onClick: () => onClick(item),
    }) as const;

  return (
    <div
      class="capture-tree"
      role="tree"
      aria-label="Fields"
      aria-activedescendant={idOf(chosen)}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {items.map((item) => {
        const layer = layers[item.layer]!;
        const field = item.field === undefined ? undefined : layer.fields[item.field]!;
        return (
          <div key={idOf(item)} class={field ? "capture-field" : "capture-layer"} {...itemRole(item)}>
            {field ? <FieldRow {...field} /> : <LayerRow layer={layer} isOpen={isOpen(item.layer)} />}
          </div>
        );
      })}
    </div>
  );
}

function LayerRow({ layer, isOpen }: { layer: CitedLayer; isOpen: boolean }): VNode {
  const { protocol, name, subject, problem, fieldsLeftOut } = layer;
  return (
    <>
      <Icon name={isOpen ? "down" : "right"} />
      <span>
        <span class="muted">{protocol}</span> <b>{name}</b> {subject}
        {problem && <span class="danger"> The packet {problem}.</span>}
        {fieldsLeftOut && <span class="muted"> ({fieldsLeftOut} more fields are not shown)</span>}
      </span>
    </>
  );
}

function FieldRow({ name, value, meaning }: CitedLayer["fields"][number]): VNode {
  // "60 min" needs no "60 =" before it.
  const rest = meaning?.startsWith(`${value} `) ? meaning.slice(value.length) : meaning && ` = ${meaning}`;
  return (
    <>
      <span class="muted">{name}</span>
      <span>
        <code>{value}</code>
        {rest}
      </span>
    </>
  );
}
