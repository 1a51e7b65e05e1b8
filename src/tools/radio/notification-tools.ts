import * as z from "zod";
import { SpecwireError } from "../../model/errors.ts";
import { BUFFER_SIZE } from "../../radio/bluez/subscription.ts";
import { bluetoothOf } from "../../services/radio/access.ts";
import { collectValues, subscribe, subscriptionOf, unsubscribe } from "../../services/radio/gatt.ts";
import { defineTool } from "../tool.ts";
import { characteristicInput } from "./declare.ts";
import { attributeView } from "./gatt-values.ts";
import { citeFormat, notificationView, subscriptionsView, subscriptionUris } from "./subscription-views.ts";

export const NOTIFICATION_TOOLS = [
  defineTool({
    name: "bt_ble_notify",
    title: "Subscribe to a value",
    description: `Starts or stops notifications or indications. The last ${BUFFER_SIZE} values are kept for bt_ble_collect and the resources.`,
    effect: "set",
    input: characteristicInput.extend({ enable: z.boolean().describe("Start or stop") }),
    async run(args, context) {
      if (!args.enable) return { status: "notifications_disabled", ...attributeView(await unsubscribe(args, context)) };
      const subscription = await subscribe(args, context);
      return {
        status: "notifications_enabled",
        ...attributeView(subscription.characteristic),
        ...subscriptionUris(subscription),
      };
    },
  }),
  defineTool({
    name: "bt_ble_collect",
    title: "Collect notifications",
    description:
      "Collects notifications until the time is up or max_values have come. After bt_ble_notify it begins with those not yet collected.",
    effect: "act",
    input: characteristicInput.extend({
      seconds: z.number().min(0).max(300).default(5).describe("The longest wait"),
      max_values: z.int().min(1).max(1000).default(20).describe("Stop at this many"),
    }),
    async run(args, context) {
      const { subscription, values, missed, isNotifying } = await collectValues(
        args,
        args.max_values,
        args.seconds,
        context,
      );
      const earlyEnd = isNotifying ? "seconds" : "disconnection";
      return {
        ...attributeView(subscription.characteristic),
        count: values.length,
        dropped: missed,
        remaining: subscription.isActive ? subscription.uncollected : undefined,
        ended_by: values.length === args.max_values ? "max_values" : earlyEnd,
        citation: await citeFormat(subscription, context),
        values: values.map((value) => notificationView(subscription, value)),
      };
    },
  }),
  defineTool({
    name: "bt_ble_notification_status",
    title: "List subscriptions",
    description: "Lists the subscriptions with their counters, latest value and resource URIs.",
    effect: "read",
    input: z.object({}),
    run: async (_args, context) => subscriptionsView(bluetoothOf(context).subscriptions.all),
  }),
  defineTool({
    name: "bt_ble_clear_notification_buffer",
    title: "Clear kept values",
    description: "Discards the values that a subscription has kept. It stays subscribed.",
    effect: "destroy",
    input: characteristicInput,
    async run(args, context) {
      const subscription = subscriptionOf(args, context);
      if (!subscription)
        throw new SpecwireError(
          "not_found",
          "There is no such subscription.",
          "bt_ble_notification_status lists them.",
        );
      return {
        status: "buffer_cleared",
        ...attributeView(subscription.characteristic),
        cleared_count: subscription.clear(),
      };
    },
  }),
];
