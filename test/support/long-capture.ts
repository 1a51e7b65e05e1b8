import { join } from "node:path";
import { btsnoop } from "../../scripts/captures/files.ts";
import { HciLog } from "../../scripts/captures/hci-log.ts";
import { tempDir } from "./specwire.ts";

/** The path of a capture with a connection and so many notifications. */
export function notificationCapture(count) {
  const log = new HciLog().leConnected();
  for (let sent = 0; sent < count; sent++) log.receive(4, "1b 03 00", sent % 256);
  return join(tempDir({ "long.btsnoop": btsnoop(log.frames) }), "long.btsnoop");
}
