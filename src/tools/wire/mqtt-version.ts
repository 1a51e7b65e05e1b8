import { SpecwireError } from "../../model/errors.ts";
import { versionsNamed } from "../../protocols/mqtt/version-names.ts";
import type { MqttVersion } from "../../protocols/mqtt/versions.ts";

/** From "5", "v5.0", "3.1.1" or "mqtt@5.0". */
export function mqttVersionOf(typed: string): MqttVersion {
  const version = versionsNamed(`MQTT ${typed.trim()}`)[0]?.version;
  if (version) return version;
  throw new SpecwireError("bad_input", `MQTT has no version "${typed.slice(0, 20)}" here.`, "Give 3.1.1 or 5.0.");
}
