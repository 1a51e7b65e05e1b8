import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startRadio } from "../support/radio/client.ts";
import { FakeBluez } from "../support/radio/fake-bluez.ts";
import { FakeObexd } from "../support/radio/fake-obexd.ts";
import { startBus } from "../support/radio/private-bus.ts";
import { until } from "../support/radio/service.ts";
import { describeWith, needs } from "../support/requirements.ts";
import { startCli, tempDir } from "../support/specwire.ts";

const phone = { address: "c8:7b:23:55:68:e8" };

describeWith([needs.linux, needs.program("dbus-daemon")], "with a fake obexd", () => {
  let [bus, obexd, radio, env] = [];
  beforeAll(async () => {
    bus = await startBus();
    await FakeBluez.start(bus.address);
    obexd = await FakeObexd.start(bus.address);
    env = { DBUS_SYSTEM_BUS_ADDRESS: bus.address, DBUS_SESSION_BUS_ADDRESS: bus.address };
    radio = await startRadio(env);
  });
  beforeEach(() => void Object.assign(obexd, { ending: "complete", asked: [] }));
  afterAll(() => bus.stop());

  test("saves a phonebook, a business card and a message from any folder", async () => {
    const dir = tempDir();
    const calls = [
      ["phonebook_pull", { location: "sim", phonebook: "mch" }],
      ["obex_get_vcard", {}],
      ["messages_get", { handle: "202" }],
    ];
    for (const [tool, args] of calls) {
      const { save_path } = await radio.bt(tool, { ...phone, ...args, save_path: join(dir, "new", tool) });
      expect(readFileSync(save_path, "utf8")).toBe(obexd.content);
    }
    expect(obexd.asked).toEqual([["Select", "sim", "mch"]]);
    expect(await radio.fails("messages_get", { ...phone, handle: "9", save_path: join(dir, "x") })).toContain(
      "inbox, sent",
    );
  });

  test("lists messages with their fields", async () => {
    const { messages } = await radio.bt("messages_list", { ...phone, folder: "telecom/msg/inbox" });
    expect(messages).toEqual([{ handle: "101", subject: "In inbox", sender_address: "+15550100", read: false }]);
    expect((await radio.bt("messages_list", { ...phone, folder: "sent", unread_only: true })).count).toBe(0);
  });

  test("sends a message whose text cannot end it or add a recipient", async () => {
    await radio.bt("messages_send", { ...phone, recipient: "+1 555-0100", message: "é\nEND:MSG" });
    const [[, folder, sent]] = obexd.asked;
    expect(folder).toBe("outbox");
    expect(sent).toContain("TEL:+15550100\r\n");
    expect(sent).toContain("LENGTH:34\r\nBEGIN:MSG\r\né\r\n/END:MSG\r\nEND:MSG\r\nEND:BBODY");
    expect(await radio.fails("messages_send", { ...phone, recipient: "1\r\nTEL:2", message: "x" })).toContain(
      "not a phone number",
    );
  });

  test.each(["error", "vanish", "short"])(
    "a download that ends as %s fails, and leaves the old file alone",
    async (ending) => {
      const dir = tempDir({ "book.vcf": "old" });
      obexd.ending = ending;
      expect(
        await radio.fails("phonebook_pull", { ...phone, save_path: join(dir, "book.vcf"), overwrite: true }),
      ).toMatch(/failed after 5 bytes|sent 5 of/);
      expect([readdirSync(dir), readFileSync(join(dir, "book.vcf"), "utf8")]).toEqual([["book.vcf"], "old"]);
    },
  );

  test("a cancelled call cancels its transfer, and an exit leaves no partial file", async () => {
    const dir = tempDir();
    obexd.ending = "hang";
    const args = { ...phone, save_path: join(dir, "book.vcf") };
    const cancel = new AbortController();
    await radio.bt("phonebook_pull", args, { signal: cancel.signal, onprogress: () => cancel.abort() }).catch(() => {});
    await until(() => obexd.asked.at(-1)[0] === "Cancel" && readdirSync(dir).length === 0);

    const leaving = await startRadio(env);
    await new Promise((onprogress) => leaving.bt("phonebook_pull", args, { onprogress }).catch(() => {}));
    expect(readdirSync(dir)).toHaveLength(1);
    await leaving.client.close();
    await until(() => readdirSync(dir).length === 0);
  });

  test("an interrupted command leaves no partial file", async () => {
    const dir = tempDir();
    obexd.ending = "hang";
    const args = JSON.stringify({ ...phone, save_path: join(dir, "card.vcf") });
    const { child, done } = startCli(["call", "bt_obex_get_vcard", args, "--toolsets", "obex", "--allow-path", dir], {
      env,
    });
    await until(() => readdirSync(dir).some((partial) => statSync(join(dir, partial)).size > 0));
    child.kill("SIGINT");
    await done;
    expect(readdirSync(dir)).toEqual([]);
  });

  test("the file rules hold for every local path", async () => {
    const dir = tempDir({ ".env": "A=1" });
    const session_id = "ftp_C87B235568E8";
    const calls = [
      ["obex_send_file", "file_path", phone],
      ["obex_put", "local_path", { session_id, remote_path: "a" }],
      ["obex_get", "local_path", { session_id, remote_path: "a", overwrite: true }],
      ["obex_get_vcard", "save_path", phone],
      ["phonebook_pull", "save_path", phone],
      ["phonebook_get", "save_path", { ...phone, handle: "1.vcf" }],
      ["messages_get", "save_path", { ...phone, handle: "101" }],
    ];
    for (const [tool, field, args] of calls)
      expect(await radio.fails(tool, { ...args, [field]: join(dir, ".env") }), tool).toContain("secrets");
  });

  test("after obexd restarts, an old id says so and a new connection works", async () => {
    const { session_id } = await radio.bt("obex_connect", { ...phone, target: "ftp" });
    expect(session_id).toBe("ftp_C87B235568E8");
    const get = { session_id, remote_path: "a.txt", local_path: join(tempDir(), "a.txt") };
    await obexd.close();
    expect(await radio.bt("obex_status")).toMatchObject({
      obexd_running: false,
      dbus_accessible: true,
      active_sessions: [],
    });
    obexd = await FakeObexd.start(bus.address);
    expect(await radio.fails("obex_get", get)).toContain("obexd has stopped or restarted");
    await radio.bt("obex_connect", { ...phone, target: "ftp" });
    expect((await radio.bt("obex_get", get)).status).toBe("complete");
  });
});
