import type { Bmc, Power } from "../bmc.ts";
import { BmcError, unsupported } from "../error.ts";
import { commands, completion } from "../ipmi/commands.ts";
import { inspect } from "../ipmi/inspect.ts";
import { openLan } from "../ipmi/lan.ts";
import type { LanOptions } from "../ipmi/settings.ts";
import { call, dataOf, send } from "../ipmi/transport.ts";
import { queued } from "../queued.ts";

const bootOption = { progress: 0, acknowledge: 4, flags: 5 } as const;
const progress = { complete: 0, started: 1, commit: 2 } as const;
const validOnceFor = { bios: 0x80, uefi: 0xa0 } as const;
const forcePxe = 0x04;
const softShutdown = 5;
const longestIdentifySeconds = 255;
const noMedia = unsupported("IPMI has no virtual media. Boot from the network, or reach the BMC by Redfish.");

/** IPMI over the LAN. Nothing is sent until the first call. */
export function ipmi(options: LanOptions): Bmc {
  const lan = openLan(options);
  const { transport } = lan;

  async function power(): Promise<Power> {
    const status = await call(transport, commands.getChassisStatus, [], 1);
    return status.readUInt8(0) & 1 ? "on" : "off";
  }

  // Optional in the specification, so whatever the BMC answers is fine.
  const mark = (state: number): Promise<unknown> =>
    send(transport, commands.setBootOptions, [bootOption.progress, state]);

  return queued({
    power,

    async setPower(to) {
      const response = await send(transport, commands.chassisControl, [to === "on" ? 1 : 0]);
      // Some BMCs refuse to enter the state that they are in, which is also how they answer a retransmission.
      if (response.completionCode === completion.notInThisState && (await power()) === to) return;
      dataOf(commands.chassisControl, response);
    },

    async bootFromNetworkOnce(mode) {
      await mark(progress.started);
      const writes = [
        [bootOption.acknowledge, 0x01, 0x01],
        [bootOption.flags, validOnceFor[mode], forcePxe, 0, 0, 0],
      ];
      for (const write of writes) {
        const response = await send(transport, commands.setBootOptions, write);
        // Left "in progress", the options would stay locked against every other tool.
        if (response.completionCode !== completion.ok) await mark(progress.complete);
        dataOf(commands.setBootOptions, response);
      }
      await mark(progress.commit);
      await mark(progress.complete);
    },

    async shutDown() {
      // This is a press of the power button, which on some boards starts a machine that is off.
      if ((await power()) === "off") return;
      const response = await send(transport, commands.chassisControl, [softShutdown]);
      if (response.completionCode === completion.notInThisState && (await power()) === "off") return;
      if (response.completionCode === completion.invalidField) {
        throw new BmcError("Unsupported", "The BMC has no soft shutdown. Use the operating system's, or power off.");
      }
      dataOf(commands.chassisControl, response);
    },

    async setLocator(on) {
      let response = await send(transport, commands.chassisIdentify, on ? [0, 1] : [0]);
      // "Until further notice" is optional, so settle for the longest time that can be named.
      if (on && response.completionCode !== completion.ok) {
        response = await send(transport, commands.chassisIdentify, [longestIdentifySeconds]);
      }
      if (response.completionCode === completion.invalidCommand) {
        throw new BmcError("Unsupported", "The BMC has no locator LED. Find the machine by its serial number.");
      }
      dataOf(commands.chassisIdentify, response);
    },

    inspect: () => inspect(transport),
    bootFromMediaOnce: noMedia,
    ejectMedia: noMedia,
    hangUp: lan.hangUp,
    [Symbol.asyncDispose]: () => lan[Symbol.asyncDispose](),
  });
}
