import * as z from "zod";
import { SpecwireError } from "../../model/errors.ts";
import { Refusal } from "../../radio/dbus/errors.ts";
import { findObexd, INSTALL_OBEXD } from "../../radio/obex/obexd.ts";
import type { Session } from "../../radio/obex/session.ts";
import { isOver, type Transfer } from "../../radio/obex/transfers.ts";
import { fileToSend } from "../../system/allowed-paths.ts";
import type { Context, Toolset } from "../tool.ts";
import { DEVICE_TEXT, radioTool, requireServer } from "./declare.ts";
import { FTP_TOOLS } from "./ftp-tools.ts";
import { canonicalId, obexOf, onService, peerInput, save, saving, transferView, watching } from "./obex-common.ts";
import { MESSAGE_TOOLS, PHONEBOOK_TOOLS } from "./phone-tools.ts";

const transferInput = z.object({ transfer_path: z.string().describe("From the result that began the transfer") });

function sessionView({ id, path, address, target, state, created, folder }: Session) {
  const place = {
    source: state?.Source ?? "",
    root: state?.Root ?? "",
    current_folder: target === "ftp" ? folder : undefined,
  };
  return { session_id: id, path, address, target, ...place, created: created.getTime() / 1000 };
}

async function status(context: Context) {
  const obex = obexOf(context);
  const path = findObexd();
  const failure = await obex.daemon().then(
    () => undefined,
    (error) => (error instanceof SpecwireError ? error : Promise.reject(error)),
  );
  const isInstalled = !failure || path !== undefined;
  return {
    obexd_installed: isInstalled,
    obexd_path: path ?? null,
    obexd_running: !failure,
    dbus_accessible: !failure || failure instanceof Refusal,
    active_sessions: obex.open.map(({ id }) => id),
    issues: [...(isInstalled ? [] : ["obexd is not installed."]), ...(failure ? [failure.problem] : [])],
    recommendations: [...(isInstalled ? [] : [INSTALL_OBEXD]), ...(failure ? [failure.remedy] : [])],
    status: !failure ? "ready" : isInstalled ? "not_running" : "not_installed",
  };
}

const connectionTools = [
  radioTool({
    name: "bt_obex_status",
    title: "Check obexd",
    description: "Says whether obexd is installed and running, and what to do if not.",
    effect: "read",
    input: z.object({}),
    run: (_args, context) => status(context),
  }),
  radioTool({
    name: "bt_obex_start_daemon",
    title: "Start obexd",
    description: "Starts obexd unless it is running.",
    effect: "set",
    input: z.object({}),
    async run(_args, context) {
      const { obexd_running: wasRunning } = await status(context);
      await obexOf(context).start(context.signal);
      return { success: true, status: wasRunning ? "already_running" : "started" };
    },
  }),
  radioTool({
    name: "bt_obex_connect",
    title: "Open an OBEX connection",
    description:
      "Opens a lasting connection and gives its session_id. FTP needs one; the other services open their own.",
    effect: "observe",
    input: peerInput.extend({
      target: z.enum(["opp", "ftp", "pbap", "map"]).describe("Object push, files, phonebook or messages"),
    }),
    async run(args, context) {
      requireServer(context, "An OBEX connection");
      return onService(args, args.target, context, async (session) => {
        session.isKept = true;
        return { success: true, ...sessionView(session) };
      });
    },
  }),
  radioTool({
    name: "bt_obex_disconnect",
    title: "Close an OBEX connection",
    description: "Closes a connection, and ends its transfers. Closing it twice is harmless.",
    effect: "observe",
    input: z.object({ session_id: z.string().describe("From bt_obex_connect") }),
    async run(args, context) {
      const id = canonicalId(args.session_id);
      return { success: true, session_id: id, was_open: await obexOf(context).disconnect(id) };
    },
  }),
  radioTool({
    name: "bt_obex_sessions",
    title: "List OBEX connections",
    description: "Lists the open OBEX connections.",
    effect: "read",
    input: z.object({}),
    async run(_args, context) {
      const sessions = obexOf(context).open.map(sessionView);
      return { success: true, sessions, count: sessions.length };
    },
  }),
];

const transferTools = [
  radioTool({
    name: "bt_obex_send_file",
    title: "Send a file",
    description: "Sends a local file by Object Push. The device usually asks its user to accept it.",
    effect: "act",
    input: peerInput.extend({
      file_path: z.string().describe("The local file"),
      wait: z.boolean().default(true).describe("False returns at once, with a path for bt_obex_transfer_status"),
    }),
    async run(args, context) {
      if (!args.wait) requireServer(context, "A transfer in the background", "leave wait on");
      const file = await fileToSend(args.file_path, context.settings);
      const method = "ObjectPush1.SendFile";
      if (args.wait) {
        const sent = await onService(args, "opp", context, (session) =>
          session.send(method, ["s", file], watching(context)),
        );
        return { success: true, ...transferView(sent), file };
      }
      return new Promise((answer, fail) => {
        const started = (session: Session, transfer: Transfer) => ({
          success: true,
          ...transferView(transfer),
          status: "started",
          session_id: session.id,
          file,
        });
        onService(args, "opp", context, async (session) => {
          const transfer = await session.begin(method, ["s", file]);
          answer(started(session, transfer));
          await session.transfers.finish(transfer, { signal: new AbortController().signal });
        }).catch(fail);
      });
    },
  }),
  radioTool({
    name: "bt_obex_get_vcard",
    title: "Fetch a business card",
    description: "Saves the device's own vCard, by Object Push.",
    effect: "destroy",
    input: peerInput.extend(saving),
    run: (args, context) =>
      save(args, "opp", context, (session, to) =>
        session.receive(to, (file) => session.begin("ObjectPush1.PullBusinessCard", ["s", file]), watching(context)),
      ),
  }),
  radioTool({
    name: "bt_obex_transfer_status",
    title: "Check a transfer",
    description: "Gives a transfer's progress, or how it ended. Only the status complete means that it arrived.",
    effect: "read",
    input: transferInput,
    run: async (args, context) => ({
      success: true,
      ...transferView((await obexOf(context).transfer(args.transfer_path)).transfer),
    }),
  }),
  radioTool({
    name: "bt_obex_transfer_cancel",
    title: "Cancel a transfer",
    description: "Aborts a transfer. One that has ended keeps its status.",
    effect: "set",
    input: transferInput,
    async run(args, context) {
      const { transfer, transfers } = await obexOf(context).transfer(args.transfer_path);
      const wasOver = isOver(transfer);
      await transfers.cancel(transfer);
      return { success: true, ...transferView(transfer), already_ended: wasOver || undefined };
    },
  }),
];

export const toolset: Toolset = {
  name: "obex",
  byDefault: false,
  tools: [...connectionTools, ...transferTools, ...FTP_TOOLS, ...PHONEBOOK_TOOLS, ...MESSAGE_TOOLS],
  instructions: DEVICE_TEXT,
};
