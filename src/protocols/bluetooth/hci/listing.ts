import type { Layout, PacketType } from "../../layer.ts";
import { inHci } from "../references.ts";

/** Rows of Vol 4, Part E: a section, the name in its title, and the code of each version from v1 on. */
export type Listing = [section: string, name: string, ...codes: number[]][];

/** By name. Where a later version has other fields at the start, it is listed as "Name [v2]". */
export type Layouts = Record<string, Layout>;

const TITLED_BY_NAME_ALONE = "7.8.152";

export function packetTypes(listing: Listing, noun: "command" | "event", layouts: Layouts): Map<number, PacketType> {
  return new Map(
    listing.flatMap(([section, name, ...codes]) =>
      codes.map((code, index) => {
        const layout = layouts[`${name} [v${index + 1}]`] ?? layouts[name];
        const title = section === TITLED_BY_NAME_ALONE ? name : `${name} ${noun}`;
        return [code, { name, reference: inHci(section, title), layout }] as const;
      }),
    ),
  );
}

/** Gives several packets the same layout. Their names are separated by commas. */
export function sharing(layout: Layout, names: string): Layouts {
  return Object.fromEntries(names.split(",").map((name) => [name.trim().replace(/\s+/g, " "), layout]));
}
