import { commands, completion, privilege } from "@ingot/bmc/wire";
import type { Chassis, PowerAction } from "./chassis.ts";
import { ok, refuse, type Handler } from "./handler.ts";
import type { PowerControl } from "./power-control.ts";
import type { BmcQuirks } from "./quirks.ts";

// By control code: down, up, cycle, hard reset, diagnostic interrupt, soft shutdown.
const actions: (PowerAction | undefined)[] = ["off", "on", "cycle", "cycle", undefined, "shutdown"];
const bootFlags = 5;

function bootDeviceIn(data: Buffer): "pxe" | "disk" | undefined {
  const [parameter = 0, validity = 0, device = 0] = data;
  if ((parameter & 0x7f) !== bootFlags || !(validity & 0x80)) return undefined;
  return ((device >> 2) & 0x0f) === 1 ? "pxe" : "disk";
}

const isLit = ([seconds = 15, force = 0]: Buffer): boolean => seconds > 0 || force === 1;

export function chassisCommands(chassis: Chassis, power: PowerControl, quirks: BmcQuirks): Handler[] {
  const bootOptions = new Map<number, Buffer>();
  return [
    {
      command: commands.getChassisStatus,
      privilege: privilege.user,
      minLength: 0,
      describe: () => "power status",
      run: () => ok(Number(quirks.reportsPower === "truth" ? chassis.isOn() : quirks.reportsPower === "on"), 0, 0),
    },
    {
      command: commands.chassisControl,
      privilege: privilege.operator,
      minLength: 1,
      describe: (data) => `power ${actions[data.readUInt8(0)] ?? "other"}`,
      run(data) {
        const action = actions[data.readUInt8(0)];
        if (!action) return refuse(completion.invalidField);
        if (quirks.failsPowerCommands) return refuse(completion.busy);
        const isRedundant = action === (chassis.isOn() ? "on" : "off");
        if (isRedundant && quirks.refusesRedundantPower) return refuse(completion.notInThisState);
        if (action === "cycle" && !chassis.isOn()) return refuse(completion.notInThisState);
        power.order(action);
        return ok();
      },
    },
    {
      command: commands.chassisIdentify,
      privilege: privilege.operator,
      minLength: 0,
      describe: (data) => `locator ${isLit(data) ? "on" : "off"}`,
      run(data) {
        if (quirks.identify === "none") return refuse(completion.invalidCommand);
        if (quirks.identify === "timed" && data.length > 1) return refuse(completion.badLength);
        chassis.setLocator(isLit(data));
        return ok();
      },
    },
    {
      command: commands.setBootOptions,
      privilege: privilege.operator,
      minLength: 2,
      describe(data) {
        const device = bootDeviceIn(data);
        return device && `boot ${device}`;
      },
      run(data) {
        bootOptions.set(data.readUInt8(0) & 0x7f, data.subarray(1));
        const device = bootDeviceIn(data);
        if (device) chassis.setBootDevice(device);
        return ok();
      },
    },
    {
      command: commands.getBootOptions,
      privilege: privilege.operator,
      minLength: 3,
      run(data) {
        const parameter = data.readUInt8(0) & 0x7f;
        return ok(1, parameter, ...(bootOptions.get(parameter) ?? Buffer.alloc(parameter === bootFlags ? 5 : 1)));
      },
    },
  ];
}
