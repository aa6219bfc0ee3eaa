import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { commands, completion, passwordOperation, privilege } from "@ingot/bmc/wire";
import type { IpmiResponse } from "@ingot/bmc";
import { ok, refuse, type Handler } from "./handler.ts";

export interface BmcUser {
  name: string;
  password: string;
  /** Administrator (4) unless set. */
  privilege?: number;
  enabled?: boolean;
}

export interface Slot extends Required<BmcUser> {
  badLogins: number;
}

export interface Users {
  /** Slot 1, the anonymous user, is at index 0. */
  slots: Slot[];
  handlers: Handler[];
}

const slotCount = 10;

function textOf(field: Buffer): string {
  return field.toString().split("\0")[0] ?? "";
}

/** The user table. `initial` fills it from slot 2, unless `file` holds the table of an earlier run. */
export function openUsers(initial: BmcUser[], file?: string): Users {
  const slots =
    file && existsSync(file)
      ? (JSON.parse(readFileSync(file, "utf8")) as Slot[])
      : Array.from({ length: slotCount }, (_, index): Slot => {
          const user = initial[index - 1];
          return user
            ? { privilege: privilege.administrator, enabled: true, badLogins: 0, ...user }
            : { name: "", password: "", privilege: privilege.noAccess, enabled: false, badLogins: 0 };
        });

  function read(id: number, answer: (slot: Slot) => IpmiResponse): IpmiResponse {
    const slot = slots[(id & 0x3f) - 1];
    return slot ? answer(slot) : refuse(completion.invalidField);
  }

  function write(id: number, change: Partial<Slot>): IpmiResponse {
    return read(id, (slot) => {
      Object.assign(slot, change);
      if (file) {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(`${file}.new`, JSON.stringify(slots), { mode: 0o600 });
        renameSync(`${file}.new`, file);
      }
      return ok();
    });
  }

  const handlers: Handler[] = [
    {
      command: commands.getUserAccess,
      privilege: privilege.operator,
      minLength: 2,
      run: (data) =>
        read(data.readUInt8(1), (slot) => {
          const enabledCount = slots.filter(({ enabled }) => enabled).length;
          const messaging = slot.privilege === privilege.noAccess ? 0 : 0x10;
          return ok(slots.length, (slot.enabled ? 0x40 : 0x80) | enabledCount, 1, messaging | slot.privilege);
        }),
    },
    {
      command: commands.getUserName,
      privilege: privilege.operator,
      minLength: 1,
      run: (data) => read(data.readUInt8(0), ({ name }) => ok(...Buffer.concat([Buffer.from(name)], 16))),
    },
    {
      command: commands.setUserName,
      privilege: privilege.administrator,
      minLength: 17,
      run: (data) => write(data.readUInt8(0), { name: textOf(data.subarray(1, 17)) }),
    },
    {
      command: commands.setUserAccess,
      privilege: privilege.administrator,
      minLength: 3,
      run: (data) => write(data.readUInt8(1), { privilege: data.readUInt8(2) & 0x0f }),
    },
    {
      command: commands.setUserPassword,
      privilege: privilege.administrator,
      minLength: 2,
      run(data) {
        const [id = 0, operation] = data;
        if (operation === passwordOperation.enable) return write(id, { enabled: true });
        if (operation === passwordOperation.disable) return write(id, { enabled: false });
        if (operation !== passwordOperation.set) return refuse(completion.invalidField);
        if (data.length !== 2 + (id & 0x80 ? 20 : 16)) return refuse(completion.badLength);
        return write(id, { password: textOf(data.subarray(2)), badLogins: 0 });
      },
    },
  ];
  return { slots, handlers };
}
