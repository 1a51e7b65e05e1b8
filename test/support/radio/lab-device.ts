import { DEVICE_ADDRESS, OUR_ADDRESS, restartRadios, startAudio } from "./lab.ts";
import { type Methods, refuse, Service, until, uuid, type Value, variant } from "./service.ts";

const RADIO = "/org/bluez/hci1";
/** Each side as the other's radio sees it. */
export const DEVICE_PATH = `/org/bluez/hci0/dev_${DEVICE_ADDRESS.replaceAll(":", "_")}`;
export const US_AT_DEVICE = `${RADIO}/dev_${OUR_ADDRESS.replaceAll(":", "_")}`;

/** A sensor and phone on the lab's second radio. */
export class LabDevice extends Service {
  /** What the device's screen shows during pairing. */
  shown: number | undefined;
  /** What someone types on the device's keypad. */
  typed: number | undefined;
  rejects = false;
  readonly written: { path: string; hex: string; type: string }[] = [];
  readonly notifying = new Set<string>();
  private readonly stored = new Map<string, Buffer>();

  static start(busAddress: string): LabDevice {
    const device = new LabDevice("org.bluez", busAddress);
    device.serveAgent();
    device.serveGatt();
    device.serve(
      "/ad",
      "LEAdvertisement1",
      { Release: ["", "", () => {}] },
      {
        Type: ["s", "peripheral"],
        LocalName: ["s", "Lab sensor"],
        ServiceUUIDs: ["as", ["180d"]],
        Appearance: ["q", 0x0341],
        ManufacturerData: ["a{qv}", [[0x0059, ["ay", Buffer.from([1, 2])]]]],
        Discoverable: ["b", true],
      },
    );
    return device;
  }

  /** Begins again with new radios, on one of whose transports the device shows itself. */
  async reset(transport: "le" | "classic", capability = "NoInputNoOutput"): Promise<void> {
    await restartRadios(this);
    await this.show(transport, capability);
  }

  /** For radios that have just been restarted. */
  async show(transport: "le" | "classic", capability = "NoInputNoOutput"): Promise<void> {
    Object.assign(this, { shown: undefined, typed: undefined, rejects: false });
    this.notifying.clear();
    this.stored.clear();
    if (transport === "classic") await this.set(RADIO, "Adapter1", "Discoverable", variant("b", true));
    await this.call(RADIO, "GattManager1.RegisterApplication", "oa{sv}", "/gatt", {});
    await this.call("/org/bluez", "AgentManager1.RegisterAgent", "os", "/agent", capability);
    await this.call("/org/bluez", "AgentManager1.RequestDefaultAgent", "o", "/agent");
    if (transport === "le") await this.call(RADIO, "LEAdvertisingManager1.RegisterAdvertisement", "oa{sv}", "/ad", {});
  }

  /** Has `from` scan until it knows the device at `path`. */
  async discover(path: string, transport: "le" | "classic"): Promise<void> {
    const adapter = path.slice(0, path.lastIndexOf("/"));
    const filter = { Transport: transport === "le" ? "le" : "bredr" };
    await this.call(adapter, "Adapter1.SetDiscoveryFilter", "a{sv}", filter);
    await this.call(adapter, "Adapter1.StartDiscovery");
    await until(() => this.get(path, "Device1", "Address").catch(() => undefined));
    await this.call(adapter, "Adapter1.StopDiscovery");
  }

  /** Leaves the two radios paired over BR/EDR, without the code under test. */
  async bond({ audio = false } = {}): Promise<void> {
    await this.reset("classic");
    if (audio) await startAudio(this);
    await this.discover(DEVICE_PATH, "classic");
    await this.call(DEVICE_PATH, "Device1.Pair");
  }

  notify(path: string, hex: string): void {
    this.change(path, "GattCharacteristic1", { Value: Buffer.from(hex, "hex") });
  }

  private serveAgent(): void {
    const consent = (): void => void (this.rejects && refuse("Rejected"));
    const show = (_device: string, passkey: number): void => {
      this.shown = passkey;
    };
    const compare = (device: string, passkey: number): void => {
      show(device, passkey);
      consent();
    };
    this.serve("/agent", "Agent1", {
      RequestConfirmation: ["ou", "", compare],
      RequestPasskey: ["o", "u", () => until(() => this.typed !== undefined).then(() => this.typed)],
      DisplayPasskey: ["ouq", "", show],
      RequestPinCode: ["o", "s", () => "4321"],
      RequestAuthorization: ["o", "", consent],
      AuthorizeService: ["os", "", () => {}],
      Cancel: ["", "", () => {}],
    });
  }

  private serveGatt(): void {
    this.bus.exportObjectManager("/gatt");
    const services = { battery: "180f", heart: "180d", own: "fff0", twin: "ffe0" };
    for (const [name, id] of Object.entries(services))
      this.serve(`/gatt/${name}`, "GattService1", {}, { UUID: ["s", uuid(id)], Primary: ["b", true] });
    this.characteristic("/gatt/battery/level", "2a19", ["read"], "57");
    this.characteristic("/gatt/heart/rate", "2a37", ["notify"]);
    this.characteristic("/gatt/own/text", "fff1", ["read", "write", "write-without-response", "notify"], "68656c6c6f");
    this.characteristic("/gatt/own/locked", "fff2", ["read", "write"], "", {
      ReadValue: ["a{sv}", "ay", () => refuse("NotPermitted")],
      WriteValue: ["aya{sv}", "", () => refuse("InvalidValueLength")],
    });
    this.characteristic("/gatt/own/alarm", "fff3", ["indicate"]);
    this.characteristic("/gatt/own/twin", "fff4", ["read", "write"], "01");
    this.characteristic("/gatt/twin/twin", "fff4", ["read", "write"], "02");
    this.serve("/gatt/own/text/label", "GattDescriptor1", this.storing("label", "4e6f7465"), {
      UUID: ["s", uuid("2901")],
      Characteristic: ["o", "/gatt/own/text"],
      Flags: ["as", ["read", "write"]],
    });
  }

  private characteristic(path: string, id: string, flags: string[], hex = "", methods: Methods = {}): void {
    const notifications: Methods = {
      StartNotify: ["", "", () => void this.notifying.add(path)],
      StopNotify: ["", "", () => void this.notifying.delete(path)],
      Confirm: ["", "", () => {}],
    };
    this.serve(
      path,
      "GattCharacteristic1",
      { ...this.storing(path, hex), ...notifications, ...methods },
      {
        UUID: ["s", uuid(id)],
        Service: ["o", path.slice(0, path.lastIndexOf("/"))],
        Flags: ["as", flags],
        Value: ["ay", Buffer.alloc(0)],
      },
    );
  }

  private storing(path: string, hex: string): Methods {
    const stored = (): Buffer => this.stored.get(path) ?? Buffer.from(hex, "hex");
    const write = (value: Buffer, options: Value): void => {
      if (options["prepare-authorize"]) return;
      this.stored.set(path, Buffer.concat([stored().subarray(0, options.offset ?? 0), value]));
      this.written.push({ path, hex: value.toString("hex"), type: options.type });
    };
    return {
      ReadValue: ["a{sv}", "ay", ({ offset = 0 }) => stored().subarray(offset)],
      WriteValue: ["aya{sv}", "", write],
    };
  }
}
