import { input, t } from "../../index.ts";
import { rosTopicCondition } from "../../ros/ros-topics.ts";

const CHARGING = 1;

const battery_topic = input(t.string, { default: "/battery_status" });

/** As in Nav2, the last message counts however old it is: a low battery must not look good when its messages stop. */
const batteryState = {
  type: "sensor_msgs/msg/BatteryState",
  topic: (inputs: { battery_topic: string }) => inputs.battery_topic,
  maxAgeMs: Infinity,
  withoutData: "FAILURE",
} as const;

/** SUCCESS if the battery is at or below `min_battery`: a share from 0 to 1, or volts with `is_voltage`. */
export const IsBatteryLow = rosTopicCondition("IsBatteryLow", {
  ...batteryState,
  description: "Succeeds if the battery is low.",
  ports: {
    min_battery: input(t.number, { default: 0 }),
    battery_topic,
    is_voltage: input(t.boolean, { default: false }),
  },
  test: ({ inputs }, battery) => (inputs.is_voltage ? battery.voltage : battery.percentage) <= inputs.min_battery,
});

/** SUCCESS while the battery charges. */
export const IsBatteryCharging = rosTopicCondition("IsBatteryCharging", {
  ...batteryState,
  description: "Succeeds while the battery charges.",
  ports: { battery_topic },
  test: (_, battery) => battery.power_supply_status === CHARGING,
});
