import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { LANTERN, OLD_LANTERN } from "./support/pdfs.ts";
import { BIN, PATIENT, runCli, tempDir } from "./support/specwire.ts";

async function entryFor(client, flags, options = {}) {
  const config = JSON.parse((await runCli(["config", client, ...flags], options)).stdout);
  return (client === "vscode" ? config.servers : config.mcpServers).specwire;
}

/** As a client starts it: from the root folder, with only HOME and PATH. */
async function searchThrough({ command, args }, path = process.env.PATH) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args, cwd: "/", env: { HOME: tempDir(), PATH: path } }),
    PATIENT,
  );
  await client.callTool({ name: "refresh_index", arguments: {} }, PATIENT);
  const { content } = await client.callTool({ name: "search_specifications", arguments: { query: "overheats" } });
  await client.close();
  return content[0].text;
}

test.each(["claude-code", "claude-desktop", "cursor", "vscode"])(
  "the entry for %s works, with the flags given",
  async (client) => {
    const cwd = tempDir({ "my specs/new.pdf": LANTERN, "my specs/old.pdf": OLD_LANTERN });
    const entry = await entryFor(client, ["--specs", "my specs", "--pin", "Lantern Service@1.0", "--offline"], { cwd });
    expect(await searchThrough(entry)).toContain("## 1. Lantern Service 1.0, §4.2.1");
  },
);

test("an entry keeps the project's ./specs, without its notes", async () => {
  const cwd = tempDir({ "specs/lantern.pdf": LANTERN, "specs/notes.md": "# Notes\n\nIt overheats, we think." });
  const text = await searchThrough(await entryFor("cursor", ["--no-semantic"], { cwd }));
  expect(text).toContain("Lantern Service 1.1");
  expect(text).not.toContain("we think");
});

test.skipIf(process.platform === "win32")("an entry for --ssh survives the remote shell", async () => {
  const specs = join(tempDir({ "it's $HOME; here/lantern.pdf": LANTERN }), "it's $HOME; here");
  // Stands in for ssh, which hands its last argument to the remote shell.
  const bin = tempDir({ ssh: '#!/bin/sh\nfor line; do :; done\nexec sh -c "$line"\n' });
  chmodSync(join(bin, "ssh"), 0o755);
  const entry = await entryFor("claude-code", [
    "--ssh",
    "me@bench",
    "--remote-command",
    `node '${BIN}'`,
    "--specs",
    specs,
    "--no-semantic",
  ]);
  expect(entry.args).toContain("me@bench");
  expect(await searchThrough(entry, bin + delimiter + process.env.PATH)).toContain("§4.3.1");
});

test("an entry for --url names the token's variable and never the token", async () => {
  const entry = await entryFor("vscode", ["--url", "http://bench.example:8000"], { env: { SPECWIRE_TOKEN: "sesame" } });
  expect(entry).toEqual({
    type: "http",
    url: "http://bench.example:8000/mcp",
    headers: { Authorization: `Bearer \${env:SPECWIRE_TOKEN}` },
  });
});
