import { isIPv4 } from "node:net";
import {
  cipherSuites,
  commands,
  completion,
  currentChannel,
  lanMedium,
  lanParameter,
  privilege,
} from "@ingot/bmc/wire";
import { ok, refuse, type Handler } from "./handler.ts";
import type { BmcQuirks } from "./quirks.ts";

/** What the BMC says about itself and its LAN channel. */
export function channelCommands(address: { host: string; port: number }, quirks: BmcQuirks): Handler[] {
  const onLan =
    (run: Handler["run"]): Handler["run"] =>
    (data) =>
      [currentChannel, quirks.lanChannel].includes(data.readUInt8(0) & 0x0f)
        ? run(data)
        : refuse(completion.invalidField);

  return [
    {
      command: commands.getDeviceId,
      privilege: privilege.user,
      minLength: 0,
      // Firmware 1.0, IPMI 2.0, a chassis device of no manufacturer.
      run: () => ok(0x20, 0x01, 0x01, 0x00, 0x02, 0x80, 0, 0, 0, 0, 0),
    },
    {
      command: commands.getAuthCapabilities,
      privilege: 0,
      minLength: 2,
      // Named users only, and IPMI 2.0 only.
      run: onLan(() => ok(quirks.lanChannel, 0x80, 0x04, 0x02, 0, 0, 0, 0)),
    },
    {
      command: commands.getCipherSuites,
      privilege: 0,
      minLength: 3,
      run: onLan((data) => {
        const records = cipherSuites
          .filter(({ id }) => quirks.cipherSuites.includes(id))
          .flatMap(({ id, algorithms }) => [0xc0, id, ...algorithms.map((number, kind) => (kind << 6) | number)]);
        const start = (data.readUInt8(2) & 0x3f) * 16;
        return ok(quirks.lanChannel, ...records.slice(start, start + 16));
      }),
    },
    {
      command: commands.getChannelInfo,
      privilege: privilege.user,
      minLength: 1,
      // IPMB protocol, many sessions, and the IPMI forum's enterprise number.
      run: onLan(() => ok(quirks.lanChannel, lanMedium, 0x01, 0x80, 0xf2, 0x1b, 0x00, 0, 0)),
    },
    {
      command: commands.getLanParameter,
      privilege: privilege.operator,
      minLength: 4,
      run: onLan((data) => {
        const revision = 0x11;
        if (data[1] === lanParameter.address) {
          return ok(
            revision,
            ...(quirks.hasAddress && isIPv4(address.host) ? address.host : "0.0.0.0").split(".").map(Number),
          );
        }
        if (data[1] === lanParameter.port && quirks.reportsPort) {
          return ok(revision, address.port & 0xff, address.port >> 8);
        }
        return refuse(completion.parameterNotSupported);
      }),
    },
  ];
}
