/** The view of each device's attribute table. */
import type { AttPdu } from "../bluetooth/link.ts";
import type { CaptureOptions } from "../dissect.ts";
import { Accesses, serverName } from "./att-accesses.ts";
import { type GattAttribute, type GattTable, TableBuilder } from "./gatt-table.ts";
import { readForView } from "./read-view.ts";
import { subjectOf, type ViewOptions, type ViewPage } from "./subject.ts";

export interface GattTables {
  tables: GattTable[];
  start: number;
  notes: string[];
}

/** `table` is the position of its table among those of the page. */
export type GattPage = ViewPage<GattAttribute & { table: number }> & { tables: Omit<GattTable, "attributes">[] };

const MAX_TABLES = 1000;
const MAX_ATTRIBUTES_IN_ALL = 50_000;

export async function readGattTables(
  path: string,
  options: CaptureOptions,
  hasConnection = (_id: number): boolean => true,
): Promise<GattTables> {
  const reader = new Accesses();
  const builders: TableBuilder[] = [];
  const current = new Map<string, TableBuilder>();
  let attributeCount = 0;
  let isFull = false;
  const onAtt = (event: AttPdu): void => {
    const { link, server } = event;
    const { accesses, asked } = reader.read(event);
    if (!hasConnection(link.story.id)) return;
    const device = serverName(link, server);
    // Without its address, a device cannot be known again on a later connection.
    const key = link.isWhole || link.journal.peers.has(device) ? device : `${device} ${link.story.id}`;
    let builder = current.get(key);
    if (!builder || builder.isContradictedBy(event, accesses)) {
      builder = builders.length < MAX_TABLES ? new TableBuilder(device, link.journal.frame) : undefined;
      if (builder) builders.push(builder);
    }
    if (!builder || attributeCount >= MAX_ATTRIBUTES_IN_ALL) {
      isFull = true;
      return;
    }
    current.set(key, builder);
    attributeCount -= builder.size;
    builder.read(event, accesses, asked);
    attributeCount += builder.size;
    isFull ||= builder.isFull;
  };
  const { start, notes } = await readForView(path, options, { onAtt });
  if (isFull)
    notes.push(
      "There are more devices or handles than the tables hold: `filter` conn:N shows those of one connection.",
    );
  const tables = builders.map((builder) => builder.build()).filter(({ attributes }) => attributes.length > 0);
  return { tables, start, notes };
}

export async function listGatt(path: string, { filter, offset, limit, ...options }: ViewOptions): Promise<GattPage> {
  const subject = subjectOf(filter);
  const { tables, start, notes } = await readGattTables(path, options, subject.hasConnection);
  const matching = tables.flatMap((table) => {
    const chosen = table.attributes.filter((attribute) => subject.hasAttribute(table.device, attribute));
    const handles = new Set<number | undefined>(chosen.map(({ handle }) => handle));
    return table.attributes
      .filter(({ handle, service, characteristic }) =>
        [handle, service, characteristic].some((each) => handles.has(each)),
      )
      .map((attribute) => ({ table, attribute }));
  });
  if (tables.length === 0) notes.push("No attribute was discovered or used.");
  else if (matching.length === 0)
    notes.push("No attribute matches. Give a handle, a UUID, a name or a device's address.");
  const page = matching.slice(offset, offset + limit);
  const shown = [...new Set(page.map(({ table }) => table))];
  return {
    tables: shown.map(({ attributes, ...table }) => table),
    rows: page.map(({ table, attribute }) => ({ table: shown.indexOf(table), ...attribute })),
    more: matching.length > offset + limit,
    start,
    notes,
  };
}
