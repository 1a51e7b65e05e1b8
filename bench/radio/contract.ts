/** Compares the tools and resources with mcbluetooth's. The exit status is 1 if there is a gap. */
import type { Client } from "@modelcontextprotocol/client";
import { printTable } from "../measure.ts";
import { startOurs, startPeer } from "./rivals.ts";

interface Field {
  type?: string;
  enum?: string[];
  default?: unknown;
  anyOf?: Field[];
}

function gapsOf(name: string, theirs: Field, ours: Field | undefined): string[] {
  if (!ours) return [`${name} is missing`];
  const { type, enum: choices = [] } = theirs.anyOf?.[0] ?? theirs;
  return [
    ...(type === ours.type ? [] : [`${name} is ${ours.type}, not ${type}`]),
    ...((theirs.default ?? undefined) === ours.default ? [] : [`${name} defaults to ${ours.default}`]),
    ...choices.filter((choice) => ours.enum?.includes(choice) === false).map((choice) => `${name} lacks ${choice}`),
  ];
}

async function resourcesOf(client: Client): Promise<string[]> {
  const [{ resources }, { resourceTemplates }] = [await client.listResources(), await client.listResourceTemplates()];
  return [...resources.map(({ uri }) => uri), ...resourceTemplates.map(({ uriTemplate }) => uriTemplate)];
}

export async function run(): Promise<void> {
  const [ours, peer] = [await startOurs(), await startPeer()];
  const [{ tools: ourTools }, { tools: theirTools }] = [await ours.client.listTools(), await peer.client.listTools()];
  const toolGaps = theirTools.flatMap(({ name, inputSchema: theirs }) => {
    const own = ourTools.find((tool) => tool.name === name)?.inputSchema;
    if (!own) return [`${name} is missing`];
    const fields = Object.entries(theirs.properties ?? {});
    return [
      ...fields.flatMap(([field, schema]) =>
        gapsOf(`${name}.${field}`, schema as Field, own.properties?.[field] as Field),
      ),
      ...(own.required ?? [])
        .filter((field) => !theirs.required?.includes(field))
        .map((field) => `${name}.${field} is required`),
    ];
  });
  const [ourUris, theirUris] = [await resourcesOf(ours.client), await resourcesOf(peer.client)];
  const resourceGaps = theirUris.filter((uri) => !ourUris.includes(uri));
  await Promise.all([ours.close(), peer.close()]);
  const row = (label: string, own: unknown[], theirs: unknown[], gaps: string[]): string[] => [
    label,
    `${own.length}`,
    `${theirs.length}`,
    gaps.join("; ") || "none",
  ];
  printTable(
    "The contract with mcbluetooth",
    ["", "specwire", "mcbluetooth", "Gaps"],
    [
      row("Tools, with their arguments and defaults", ourTools, theirTools, toolGaps),
      row("Resources", ourUris, theirUris, resourceGaps),
    ],
  );
  if (toolGaps.length + resourceGaps.length > 0) process.exitCode = 1;
}
