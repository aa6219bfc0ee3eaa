import { createSocket } from "node:dgram";
import { once } from "node:events";
import { isIPv6 } from "node:net";
import type { IpmiTransport } from "@ingot/bmc";
import { privilege } from "@ingot/bmc/wire";
import { channelCommands } from "./channel-commands.ts";
import { chassisCommands } from "./chassis-commands.ts";
import type { Chassis } from "./chassis.ts";
import { append, firmware, type LoggedCommand } from "./firmware.ts";
import { identityCommands } from "./identity-commands.ts";
import { lanPort } from "./lan-port.ts";
import { powerControl } from "./power-control.ts";
import { defaultQuirks, type BmcQuirks } from "./quirks.ts";
import { Sessions, type Login } from "./sessions.ts";
import { SerialOverLan, solCommands } from "./sol.ts";
import { openUsers, type BmcUser } from "./users.ts";

export interface SimulatedBmcOptions extends Partial<BmcQuirks> {
  chassis: Chassis;
  /** The address to listen on. The default is 127.0.0.1. */
  host?: string;
  /** A free one unless set. Give the last run's, to come back at the same address. */
  port?: number;
  /** The factory's users, from slot 2 on. There are none unless set. */
  users?: BmcUser[];
  /** A JSON file that keeps the users from one run to the next. */
  usersFile?: string;
}

export interface SimulatedBmc extends AsyncDisposable {
  host: string;
  port: number;
  /** The interface that the machine's own operating system has. */
  inBand: IpmiTransport;
  /** Assign to these at any time. */
  quirks: BmcQuirks;
  commands: LoggedCommand[];
  logins: Login[];
  users(): Required<BmcUser>[];
  openSessions(): number;
  /** Forgets every session, as a BMC that restarts does. */
  reset(): void;
}

/** A BMC that speaks IPMI 2.0 on a UDP port. */
export async function startSimulatedBmc(options: SimulatedBmcOptions): Promise<SimulatedBmc> {
  const { chassis, host = "127.0.0.1", port = 0, users: factoryUsers = [], usersFile, ...overrides } = options;
  const given = Object.entries<unknown>(overrides).filter(([, value]) => value !== undefined);
  const quirks: BmcQuirks = { ...defaultQuirks(), ...Object.fromEntries(given) };
  const users = openUsers(factoryUsers, usersFile);

  const socket = createSocket(isIPv6(host) ? "udp6" : "udp4").bind(port, host);
  await once(socket, "listening").catch((error: unknown) => {
    socket.close();
    throw error;
  });
  const address = { host: socket.address().address, port: socket.address().port };

  const commands: LoggedCommand[] = [];
  const logins: Login[] = [];
  const sessions = new Sessions(users.slots, quirks, (login) => append(logins, login));
  const power = powerControl(chassis, quirks);
  const sol = new SerialOverLan(chassis, quirks);
  const handlers = [
    ...chassisCommands(chassis, power, quirks),
    ...channelCommands(address, quirks),
    ...identityCommands(chassis, quirks),
    ...solCommands(sol, address.port, quirks),
    ...users.handlers,
  ];
  const bmc = firmware(handlers, commands);
  const answer = lanPort(sessions, bmc, sol, quirks);
  socket.on("message", (datagram, sender) => {
    const sendBack = (reply: Buffer | undefined): void => {
      // The callback takes the error of a reply that cannot be sent, which is then simply lost.
      if (reply && sender.port > 0) socket.send(reply, sender.port, sender.address, () => undefined);
    };
    sendBack(answer(datagram, sendBack));
  });

  return {
    ...address,
    inBand: (request) => Promise.resolve(bmc.execute(request, privilege.administrator, "in-band")),
    quirks,
    commands,
    logins,
    users: () => users.slots.map(({ badLogins: _, ...user }) => user),
    openSessions: () => sessions.live().size,
    reset: () => sessions.live().clear(),
    [Symbol.asyncDispose]() {
      power[Symbol.dispose]();
      sol.release();
      return socket[Symbol.asyncDispose]();
    },
  };
}
