import type { Layer } from "../layer.ts";
import type { Breach, Reference } from "../reference.ts";
import { CLAUSES } from "./references.ts";

/** Checks each set of LE connection parameters in a packet of HCI, L2CAP or the link layer. */
export function illegalParameters(layer: Layer): Breach[] {
  const breaches: Breach[] = [];
  const broken = (text: string, clause: Reference): void =>
    void breaches.push({
      text: `Illegal connection parameters in ${layer.name}: ${text}.`,
      references: [clause, layer.reference!],
    });
  for (const timeout of layer.all("Supervision Timeout")) {
    const at = layer.fields.indexOf(timeout);
    const [first, longest, latency] = [layer.fields[at - 3], layer.fields[at - 2]!, layer.fields[at - 1]!];
    const shortest = first?.type.name === "Interval Min" ? first : longest;
    const outside = [shortest, longest].find(({ value }) => value < 6 || value > 3200);
    if (outside) broken(`${outside.type.name} ${outside.phrase} is outside 7.5 ms to 4 s`, CLAUSES.connectionEvents);
    if (shortest.value > longest.value) {
      const text = `Illegal connection parameters in ${layer.name}: Interval Min ${shortest.phrase} is above Interval Max ${longest.phrase}.`;
      breaches.push({ text, references: [layer.reference!] });
    }
    if (latency.value > 499) broken(`Latency ${latency.value} is above 499`, CLAUSES.peripheralLatency);
    const neededMs = (1 + latency.value) * longest.value * 1.25 * 2;
    if (timeout.value < 10 || timeout.value > 3200) {
      broken(`Supervision Timeout ${timeout.phrase} is outside 100 ms to 32 s`, CLAUSES.supervisionTimeout);
    } else if (timeout.value * 10 <= neededMs) {
      const sum = `(1 + latency ${latency.value}) × ${longest.phrase} × 2 = ${neededMs} ms`;
      broken(`Supervision Timeout ${timeout.phrase} must be above ${sum}`, CLAUSES.supervisionTimeout);
    }
  }
  return breaches;
}
