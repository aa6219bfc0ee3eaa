import type { IpmiRequest, IpmiResponse } from "@ingot/bmc";
import { commands, completion, isCommand } from "@ingot/bmc/wire";
import { refuse, type Caller, type Handler } from "./handler.ts";

export interface LoggedCommand {
  /**
   * "power" with "status", "on", "off", "cycle" or "shutdown"; "boot" with "pxe", "disk" or "cd"; "locator" with "on" or
   * "off"; "media" with "insert" or "eject"; or else the specification's name.
   */
  name: string;
  via: "lan" | "in-band" | "http";
  /** Whether it is one that alters the machine or the BMC. */
  changes: boolean;
}

export interface Firmware {
  nameOf(request: IpmiRequest): string;
  execute(request: IpmiRequest, privilege: number, via: LoggedCommand["via"], caller?: Caller): IpmiResponse;
}

const maxLogEntries = 10_000;
const { chassisControl, chassisIdentify, setBootOptions, setUserAccess, setUserName, setUserPassword } = commands;
const changing = [chassisControl, chassisIdentify, setBootOptions, setUserAccess, setUserName, setUserPassword];

/** Keeps a long demo's logs from growing for ever. */
export function append<T>(log: T[], entry: T): void {
  if (log.push(entry) > maxLogEntries) log.shift();
}

/** Runs commands, whichever way they arrive. Those from outside a session are not logged. */
export function firmware(handlers: Handler[], log: LoggedCommand[]): Firmware {
  const handlerOf = (request: IpmiRequest): Handler | undefined =>
    handlers.find(({ command }) => isCommand(request, command));

  function nameOf(request: IpmiRequest): string {
    const handler = handlerOf(request);
    const isWhole = handler && request.data.length >= handler.minLength;
    const described = isWhole ? handler.describe?.(Buffer.from(request.data)) : undefined;
    return described ?? Object.values(commands).find((command) => isCommand(request, command))?.name ?? "unknown";
  }

  return {
    nameOf,
    execute(request, privilege, via, caller) {
      const changes = changing.some((command) => isCommand(request, command));
      if (privilege > 0) append(log, { name: nameOf(request), via, changes });
      const handler = handlerOf(request);
      if (!handler) return refuse(completion.invalidCommand);
      if (privilege < handler.privilege) return refuse(completion.insufficientPrivilege);
      if (request.data.length < handler.minLength) return refuse(completion.badLength);
      return handler.run(Buffer.from(request.data), caller);
    },
  };
}
