import { readFileSync, writeFileSync } from "node:fs";
import { refuse, Service, type Value, variant } from "./service.ts";

/** What becomes of the next transfers: they complete, fail or vanish half way, come short, or never end. */
export type Ending = "complete" | "error" | "vanish" | "short" | "hang";

const FOLDERS: Record<string, string[]> = { inbox: ["101"], sent: ["202"] };

/** obexd with a phone behind it, written from BlueZ's documentation of the org.bluez.obex interfaces. */
export class FakeObexd extends Service {
  ending: Ending = "complete";
  content = "BEGIN:VCARD\r\nFN:Zoë\r\nEND:VCARD\r\n";
  readonly asked: unknown[][] = [];
  private serial = 0;

  static async start(busAddress: string): Promise<FakeObexd> {
    const obexd = new FakeObexd("org.bluez.obex", busAddress);
    obexd.bus.exportObjectManager("/");
    obexd.serve("/org/bluez/obex", "Client1", {
      CreateSession: ["sa{sv}", "o", () => obexd.addSession()],
      RemoveSession: ["o", "", (path) => obexd.remove(path)],
    });
    await obexd.bus.requestName("org.bluez.obex", 0);
    return obexd;
  }

  private addSession(): string {
    const path = `/org/bluez/obex/client/session${this.serial++}`;
    const fetch = (file: string) => this.transfer(path, file);
    let folder = "";
    this.serve(path, "Session1", {}, { Source: ["s", "00:1A:7D:00:00:01"] });
    this.serve(path, "ObjectPush1", {
      PullBusinessCard: ["s", "oa{sv}", fetch],
      SendFile: ["s", "oa{sv}", () => this.transfer(path)],
    });
    this.serve(path, "FileTransfer1", { ChangeFolder: ["s", "", () => {}], GetFile: ["ss", "oa{sv}", fetch] });
    this.serve(path, "PhonebookAccess1", {
      Select: ["ss", "", (location, book) => void this.asked.push(["Select", location, book])],
      PullAll: ["sa{sv}", "oa{sv}", fetch],
    });
    const enter = (name: string): void => {
      folder = name.replace(/^\/telecom\/msg\/?/, "");
      if (folder && !FOLDERS[folder]) refuse("org.bluez.obex.Error.Failed", "Not Found");
    };
    const describe = (handle: string): [string, Value] => {
      this.serve(`${path}/message${handle}`, "Message1", { Get: ["sb", "oa{sv}", fetch] });
      return [
        `${path}/message${handle}`,
        { Subject: `In ${folder}`, SenderAddress: "+15550100", Read: folder === "sent" },
      ];
    };
    const push = (file: string, name: string) => {
      this.asked.push(["PushMessage", name, readFileSync(file, "utf8")]);
      return this.transfer(path);
    };
    this.serve(path, "MessageAccess1", {
      SetFolder: ["s", "", enter],
      ListFolders: ["a{sv}", "aa{sv}", () => Object.keys(FOLDERS).map((Name) => ({ Name }))],
      ListMessages: ["sa{sv}", "a{oa{sv}}", () => Object.fromEntries(FOLDERS[folder]!.map(describe))],
      PushMessage: ["ssa{sv}", "oa{sv}", push],
    });
    return path;
  }

  private transfer(session: string, target?: string): [string, Value] {
    const path = `${session}/transfer${this.serial++}`;
    const { ending, content } = this;
    const size = Buffer.byteLength(content);
    const end = (Status?: string): void => {
      clearTimeout(moving);
      if (Status) this.change(path, "Transfer1", { Status });
      this.remove(path);
    };
    const cancel = (): void => {
      this.asked.push(["Cancel"]);
      end("error");
    };
    this.serve(
      path,
      "Transfer1",
      { Cancel: ["", "", cancel] },
      { Status: ["s", "queued"], Size: ["t", size], Transferred: ["t", 0] },
    );
    const moving = setTimeout(() => {
      if (target) writeFileSync(target, ending === "complete" ? content : content.slice(0, 5));
      this.change(path, "Transfer1", { Status: "active", Transferred: 5 });
      if (ending !== "hang")
        end({ complete: "complete", short: "complete", error: "error", vanish: undefined }[ending]);
    }, 5);
    return [path, { Status: "queued", Size: variant("t", size) }];
  }
}
