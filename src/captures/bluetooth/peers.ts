import type { Layer } from "../../protocols/layer.ts";
import { HEARD, type Journal } from "../journal.ts";

/** Notes the devices in an advertising packet, a report of several, or an inquiry result. */
export function meetAdvertisers(journal: Journal, { fields }: Layer): void {
  let address: string | undefined;
  for (const field of fields) {
    const { name } = field.type;
    if (name === "Address") {
      address = field.text;
      if (!journal.peers.has(address)) journal.meet(address, HEARD);
    } else if (name === "Name" && address && !journal.peers.get(address)?.name)
      journal.meet(address, HEARD, field.text);
  }
}
