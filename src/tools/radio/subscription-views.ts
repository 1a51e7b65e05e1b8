import { explainGattValue } from "../../protocols/bluetooth/gatt/values.ts";
import type { Notification, Subscription } from "../../radio/bluez/subscription.ts";
import { cite } from "../../services/radio/citations.ts";
import type { Runtime } from "../../services/runtime.ts";
import { attributeView, bytesView } from "./gatt-values.ts";

export function notificationView({ characteristic }: Subscription, { time, value }: Notification) {
  const decoded = explainGattValue(characteristic.state.UUID, value)?.text;
  return { timestamp: new Date(time).toISOString(), ...bytesView(value), decoded };
}

/** Cites the format by which a subscription's values are decoded. */
export function citeFormat({ characteristic }: Subscription, runtime: Runtime): Promise<string | undefined> {
  return cite(explainGattValue(characteristic.state.UUID, Buffer.alloc(0))?.reference, runtime);
}

export function subscriptionUris({ device, label }: Subscription) {
  const uri = `bluetooth://ble/${device.state.Address}/${label}/notifications`;
  return { resource_uri: uri, history_uri: `${uri}/history` };
}

export function subscriptionView(subscription: Subscription) {
  const { characteristic, device, values } = subscription;
  const { uuid, ...names } = attributeView(characteristic);
  return {
    address: device.state.Address,
    char_uuid: uuid,
    char_path: characteristic.path,
    ...names,
    notifying: subscription.isNotifying,
    buffer_count: values.length,
    total_received: subscription.received,
    dropped: subscription.dropped,
    latest: values.length > 0 ? notificationView(subscription, values.at(-1)!) : null,
    ...subscriptionUris(subscription),
  };
}

export function subscriptionsView(all: Subscription[]) {
  return { count: all.length, subscriptions: all.map(subscriptionView) };
}
