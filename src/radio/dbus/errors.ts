/** The one place where a D-Bus error becomes a cause and a remedy. */
import { messageOf, SpecwireError } from "../../model/errors.ts";
import { type Reference, ReferencedError } from "../../protocols/reference.ts";
import { type BusKind, busAddress } from "../user-session.ts";
import { attCause, bluezCause, type Cause, pairingCause } from "./error-meanings.ts";

export interface DaemonName {
  bus: BusKind;
  /** On the bus. Its interfaces begin with the same. */
  name: string;
  program: string;
  howToStart: string;
}

/** A daemon refused a call. */
export class Refusal extends ReferencedError {
  /** The part of the problem that is left when a capture gives the cause. */
  readonly fact: string;

  constructor(
    /** The last part of the D-Bus error's name, as in "InProgress". */
    readonly reason: string,
    readonly detail: string,
    problem: string,
    remedy: string,
    { references = [], fact = problem }: { references?: Reference[]; fact?: string } = {},
  ) {
    super(problem, remedy, references);
    this.fact = fact;
  }
}

/** For `.catch`: these refusals mean that the work is already done. */
export function except(...reasons: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Refusal && reasons.includes(error.reason))) throw error;
  };
}

export const UNBLOCK = "Run `rfkill unblock bluetooth`, or turn flight mode off.";
export const POWER_ON = "Switch it on with bt_adapter_power.";
const IN_RANGE = "Check that it is on, in range and not connected elsewhere.";
const OVER_LE = 'For GATT on a dual-mode device, give transport "le".';
const PAIR_AGAIN = "Put the device in pairing mode and call bt_pair again.";
const NO_PERMISSION =
  "Add your user to the bluetooth group (`sudo usermod -aG bluetooth $USER`) and log in again; a snap or container must be given the bus.";

const FREE_THE_PROFILE = `Turn off its HFP back end, and restart it. From WirePlumber 0.5, put \
\`monitor.bluez.properties = { bluez5.hfphsp-backend = "none" }\` in ~/.config/wireplumber/wireplumber.conf.d/no-hfp.conf. With 0.4, put \
\`bluez_monitor.properties["bluez5.hfphsp-backend"] = "none"\` in ~/.config/wireplumber/bluetooth.lua.d/51-no-hfp.lua. For PulseAudio, \
unload module-bluetooth-discover.`;

/** For the errors whose causes `bluezCause` has. The first that fits wins. */
const CONNECTION_REMEDIES: [pattern: RegExp, remedy: string][] = [
  [/key-missing|Invalid exchange/, "Call bt_unpair, and then bt_pair."],
  [/not-powered/, POWER_ON],
  [/busy|already-connected/, "Try again in a few seconds."],
  [/concurrent-connection-limit|memory-allocation/, "Disconnect another device."],
  [/[Pp]rofile-?[Uu]navailable|not available|NotAvailable/, OVER_LE],
  [/page.timeout|Host is down|ConnectionAttemptFailed/i, `${IN_RANGE} ${OVER_LE}`],
  [/./, `${IN_RANGE} Then try again.`],
];

/** Matched against "Reason: detail". The first that fits wins. */
const CAUSES: [pattern: RegExp, cause: string | Cause, remedy: string][] = [
  [/^AccessDenied/, "the bus does not permit it", NO_PERMISSION],
  [/^Blocked|rfkill/i, "the radio is blocked by rfkill", UNBLOCK],
  [/^NotReady/, "the adapter is off or not ready", POWER_ON],
  [
    /^AuthenticationFailed/,
    pairingCause("authentication failed: the passkey or PIN was wrong, or one side declined."),
    `${PAIR_AGAIN} If it remembers an old pairing, remove that first.`,
  ],
  [/^AuthenticationRejected/, pairingCause("the pairing was rejected."), PAIR_AGAIN],
  [
    /^AuthenticationCanceled/,
    "the pairing was cancelled, the link dropped, or the device did not answer within 30 s",
    PAIR_AGAIN,
  ],
  [/^AuthenticationTimeout/, "one side did not answer the pairing in time", PAIR_AGAIN],
  [/UUID already registered/, "another program holds the profile, usually the audio server", FREE_THE_PROFILE],
  [/(?:Write|Notify) acquired/, "BlueZ has given the characteristic to another program", "End that program."],
  [/^NotConnected|Not connected/i, "the device is not connected", "Call bt_connect."],
  [/^(?:InProgress|Busy)/, "another operation is still under way", "Try again in a few seconds."],
  [/^(?:UnknownObject|DoesNotExist)/, "the device or adapter is gone", "List the adapters, or scan again."],
  [
    /^Unknown(?:Method|Interface)/,
    "the object is gone, or this version of BlueZ lacks the call",
    "Scan or connect again.",
  ],
  [
    /service record/,
    "the device does not offer this service",
    "Enable it on the device. bt_device_info lists what it offers.",
  ],
  [/Forbidden|Unauthorized|refused/i, "the device refused", "Pair with it, and allow the access on its screen."],
  [/Not Found/, "the device has no such file, folder or entry", "List what it has first."],
  [
    /^NotSupported|Not Implemented/,
    "it is not supported",
    "Check what the device and adapter offer with bt_device_info and bt_adapter_info.",
  ],
  [/^InvalidArguments|Bad Request/, "an argument was refused", "Check the arguments."],
];

const LINKING = /^(?:Device1\.(?:Connect|Pair)|Client1\.CreateSession)/;

export function explainCall(error: unknown, method: string, daemon: DaemonName): unknown {
  const { dbusName, code, timeout } = error as { dbusName?: string; code?: string; timeout?: number };
  const member = method.slice(method.lastIndexOf(".") + 1);
  if (!dbusName || code === "ABORT_ERR") return error;
  if (code === "ETIMEDOUT") {
    const problem = `${daemon.program} did not finish ${member} within ${Math.round(timeout! / 1000)} s.`;
    return new Refusal(
      "Timeout",
      "",
      problem,
      `The device may be off or out of range; if not, restart ${daemon.program}.`,
    );
  }
  const reason = dbusName.slice(dbusName.lastIndexOf(".") + 1);
  if (["ServiceUnknown", "NameHasNoOwner"].includes(reason) || dbusName.includes(".Spawn.")) return notRunning(daemon);
  if (["Disconnected", "NoReply"].includes(reason)) return stopped(daemon);
  const detail = messageOf(error);
  const said = detail === dbusName ? reason : `${reason}: ${detail}`;
  const failed = `${member} failed (${said})`;
  const ofLink = LINKING.test(method) && bluezCause(said);
  if (ofLink) {
    const [, remedy] = CONNECTION_REMEDIES.find(([pattern]) => pattern.test(said))!;
    return new Refusal(reason, detail, `${failed}. ${ofLink.text}`, remedy, { ...ofLink, fact: `${failed}.` });
  }
  const [cause, remedy] = (method.includes("Gatt") && attCause(said)) || causeOf(said, daemon);
  const { text, references } = typeof cause === "string" ? { text: cause, references: [] } : cause;
  return new Refusal(reason, detail, `${failed}: ${text}.`, remedy, { references, fact: `${failed}.` });
}

function causeOf(said: string, { program }: DaemonName): [cause: string | Cause, remedy: string] {
  const known = CAUSES.find(([pattern]) => pattern.test(said));
  if (known) return [known[1], known[2]];
  return [
    `${program} gave no known cause`,
    "Try again while bt_capture_start records; bt_capture_analyze then names the packet.",
  ];
}

export function explainConnect(error: unknown, daemon: DaemonName): SpecwireError {
  const isDenied = /EACCES|EPERM|AccessDenied|authentication/i.test(`${(error as Error).name} ${messageOf(error)}`);
  const remedy = isDenied
    ? NO_PERMISSION
    : daemon.bus === "system"
      ? "These tools need Linux with D-Bus and BlueZ (`sudo apt install bluez`)."
      : "Log in as this user, or set DBUS_SESSION_BUS_ADDRESS.";
  const problem = `Cannot reach the ${daemon.bus} bus at ${busAddress(daemon.bus)} (${messageOf(error)}).`;
  return new SpecwireError("unavailable", problem, remedy, { cause: error });
}

export function requireLinux(): void {
  if (process.platform === "linux") return;
  throw new SpecwireError(
    "unavailable",
    `This tool needs Linux with BlueZ, and this is ${process.platform}.`,
    "Specifications, decoding and capture files work here. To drive a radio, run specwire on a Linux host.",
  );
}

function notRunning({ program, howToStart }: DaemonName): Refusal {
  return new Refusal("NotRunning", "", `${program} is not running.`, howToStart);
}

export function stopped({ program }: DaemonName): Refusal {
  return new Refusal("Stopped", "", `${program} stopped during the call.`, "Try again once it is back.");
}

export function vanished(path: string): Refusal {
  const [what, remedy] = /^\/org\/bluez\/hci\d+$/.test(path)
    ? ["adapter", "Plug it in again; bt_list_adapters shows it."]
    : ["device, its adapter or the connection", "Scan and connect again."];
  return new Refusal("Vanished", "", `The ${what} went away during the call (${path}).`, remedy);
}

export function givenUp(address: string): Refusal {
  const fact = `BlueZ gave up on ${address}, and forgot it.`;
  return new Refusal("GivenUp", "", `${fact} A guess: it did not answer.`, `${IN_RANGE} ${OVER_LE}`, { fact });
}
