import type { VNode } from "preact";
import type { GattAttribute, GattTable } from "../../../captures/views/gatt-table.ts";
import { hex } from "../../../protocols/field.ts";
import { shortened } from "../../../services/wording.ts";
import { attributeCaveat, handlesText, OPERATIONS, tableFacts } from "../../../tools/wire/view-text.ts";
import { Answered, Empty, Notes } from "../components/states.tsx";
import { useGrowing } from "../components/use-growing.ts";
import { useCall } from "../use-call.ts";
import { grouped, tabHref, useCapture } from "./capture.ts";
import { FrameLinks, Scroller } from "./parts.tsx";

const MAX_VALUE_CHARS = 160;

export function Gatt(): VNode {
  const gatt = useCall("get_capture_gatt", useCapture().source);
  return (
    <Scroller>
      <Answered call={gatt}>
        {({ tables, notes }) => (
          <>
            <Notes notes={notes} />
            {tables.length > 0 ? <Tables tables={tables} /> : <Empty title="No attribute was discovered or used" />}
          </>
        )}
      </Answered>
    </Scroller>
  );
}

function Tables({ tables }: { tables: GattTable[] }): VNode {
  const { shown, end } = useGrowing(tables);
  return (
    <>
      {shown.map((table, index) => (
        <Table key={index} table={table} />
      ))}
      <div ref={end} class="capture-end" />
    </>
  );
}

function Table({ table }: { table: GattTable }): VNode {
  const { shown, end } = useGrowing(table.attributes);
  const connection = table.connections.length === 1 ? table.connections[0] : undefined;
  return (
    <section class="capture-gatt">
      <h3>
        {table.device} <span class="muted small">{tableFacts(table)}</span>
      </h3>
      <table class="table capture-table">
        <thead>
          <tr>
            <th>Handle</th>
            <th>Attribute</th>
            <th>Properties</th>
            <th>Use, and last value</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((attribute) => (
            <AttributeRow key={attribute.handle} attribute={attribute} connection={connection} />
          ))}
        </tbody>
      </table>
      <div ref={end} class="capture-end" />
    </section>
  );
}

function AttributeRow({ attribute, connection }: { attribute: GattAttribute; connection?: number }): VNode {
  const { kind, handle, uuid, name, properties, service, characteristic } = attribute;
  const depth = Number(service !== undefined) + Number(characteristic !== undefined);
  const valuesHref = tabHref("values", { q: hex(handle, 2), conn: connection });
  return (
    <tr class={kind.endsWith("service") ? "capture-service" : undefined}>
      <td class="mono">{handlesText(attribute)}</td>
      <td style={{ "--depth": depth }}>
        <span class="capture-name">{name ?? kind}</span> <code class="muted">{uuid}</code>{" "}
        <span class="muted small">{attributeCaveat(attribute)}</span>
      </td>
      <td class="muted">{properties?.join(", ")}</td>
      <td>
        {OPERATIONS.map((operation) => {
          const { count, last } = attribute[operation] ?? {};
          return (
            last && (
              <p key={operation} class={operation === "refused" ? "danger" : undefined}>
                <a href={valuesHref}>
                  {operation} {grouped(count!)}×
                </a>{" "}
                {shortened(last.text, MAX_VALUE_CHARS)}{" "}
                <span class="muted small">
                  in frame <FrameLinks frames={[last.frame]} />
                </span>
              </p>
            )
          );
        })}
      </td>
    </tr>
  );
}
