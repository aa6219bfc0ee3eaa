import { BmcError } from "../error.ts";
import {
  commands,
  completion,
  defaultPort,
  lanMedium,
  lanParameter,
  passwordOperation,
  privilege,
} from "./commands.ts";
import { randomPassword } from "./password.ts";
import { call, dataOf, send, type IpmiTransport } from "./transport.ts";

export interface BmcAccess {
  address: string;
  port: number;
  user: string;
  password: string;
}

const user = "ingot";
const lastChannel = 0x0b;
const changeAccess = 0x80;
const linkAuthentication = 0x20;
const ipmiMessaging = 0x10;

/**
 * Makes Ingot an administrator of the BMC behind `transport`, with a new password, and says how to reach it.
 * Nothing is changed until the BMC is known to have an address and a slot for the user.
 */
export async function setUpBmc(transport: IpmiTransport): Promise<BmcAccess> {
  const { channel, address } = await findLan(transport);
  const port = await findPort(transport, channel);
  const { slot, isNew } = await findSlot(transport, channel);
  const password = randomPassword();

  // Some BMCs refuse a name that is taken, even by the same slot.
  if (isNew) await call(transport, commands.setUserName, [slot, ...field(user)]);
  await call(transport, commands.setUserPassword, [slot, passwordOperation.set, ...field(password)]);
  const access = changeAccess | linkAuthentication | ipmiMessaging | channel;
  await call(transport, commands.setUserAccess, [access, slot, privilege.administrator, 0]);
  // The password field means nothing here, but some BMCs insist on its length.
  await call(transport, commands.setUserPassword, [slot, passwordOperation.enable, ...field("")]);
  return { address, port, user, password };
}

function field(text: string): Buffer {
  const bytes = Buffer.alloc(16);
  bytes.write(text);
  return bytes;
}

async function findLan(transport: IpmiTransport): Promise<{ channel: number; address: string }> {
  let hasLan = false;
  for (let channel = 1; channel <= lastChannel; channel++) {
    const info = await send(transport, commands.getChannelInfo, [channel]);
    if (info.completionCode !== completion.ok || ((info.data[1] ?? 0) & 0x7f) !== lanMedium) continue;
    hasLan = true;
    const address = (await readLan(transport, channel, lanParameter.address, 4))?.join(".");
    if (address && address !== "0.0.0.0") return { channel, address };
  }
  throw hasLan
    ? new BmcError("NoAddress", "The BMC has no IPv4 address yet. Connect its port, and give it a lease or an address.")
    : new BmcError("NoLanChannel", "The BMC has no LAN channel. Enable IPMI over LAN in the firmware's settings.");
}

async function findPort(transport: IpmiTransport, channel: number): Promise<number> {
  const port = (await readLan(transport, channel, lanParameter.port, 2))?.readUInt16LE() ?? 0;
  // 0x6f02 is 623 from a BMC that has the byte order wrong.
  return port === 0 || port === 0x6f02 ? defaultPort : port;
}

async function readLan(
  transport: IpmiTransport,
  channel: number,
  parameter: number,
  length: number,
): Promise<Buffer | undefined> {
  const { completionCode, data } = await send(transport, commands.getLanParameter, [channel, parameter, 0, 0]);
  // The first byte is the parameter's revision.
  return completionCode === completion.ok && data.length > length ? Buffer.from(data.slice(1, 1 + length)) : undefined;
}

async function findSlot(transport: IpmiTransport, channel: number): Promise<{ slot: number; isNew: boolean }> {
  const summary = await call(transport, commands.getUserAccess, [channel, 1], 3);
  const slots = summary.readUInt8(0) & 0x3f;
  const fixedNames = summary.readUInt8(2) & 0x3f;
  const nameless: number[] = [];
  // Slot 1 is the anonymous user.
  for (let slot = 2; slot <= slots; slot++) {
    const name = await readName(transport, slot);
    if (name === user) return { slot, isNew: false };
    if (name === "" && slot > fixedNames) nameless.push(slot);
  }
  const [slot] = nameless;
  if (slot !== undefined) return { slot, isNew: true };
  throw new BmcError("NoFreeUserSlot", "Every user slot of the BMC is taken. Delete a user that is no longer needed.");
}

async function readName(transport: IpmiTransport, slot: number): Promise<string> {
  const response = await send(transport, commands.getUserName, [slot]);
  // Two ways in which BMCs say "never used". After any other failure the slot may be somebody's.
  if (response.completionCode === completion.invalidField || response.completionCode === completion.notPresent)
    return "";
  const [name = ""] = dataOf(commands.getUserName, response, 1).toString("latin1").split("\0");
  return name === "(Empty User)" ? "" : name;
}
