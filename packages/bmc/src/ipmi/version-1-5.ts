import { createHash, randomInt, timingSafeEqual } from "node:crypto";
import { BmcError } from "../error.ts";
import { type Command, commands, completion, currentChannel, isCommand, privilege } from "./commands.ts";
import { uint32 } from "./key-exchange.ts";
import type { Link } from "./link.ts";
import { type Account, noFreeSession, rejected } from "./login.ts";
import { decodeResponse, encodeRequest } from "./message.ts";
import { type Framing, Session } from "./session.ts";
import { dataOf, type IpmiResponse } from "./transport.ts";

/** Of a user name, a password and an authentication code alike. */
export const fieldLength = 16;

export const authType = { none: 0, md5: 2, password: 4 } as const;
const rmcpHeader = Buffer.of(0x06, 0x00, 0xff, 0x07);
const fixedLength = 13;

function padded(text: Buffer): Buffer {
  return Buffer.concat([text], fieldLength);
}

interface Terms {
  type: number;
  bmcId: number;
  password: Buffer;
  /** The number of the first packet that we send. Outside a session, all have 0. */
  firstSequence?: number;
}

export function framing({ type, bmcId, password, firstSequence }: Terms): Framing {
  const key = padded(password);
  const codeOf = (id: Buffer, payload: Buffer, sequence: Buffer): Buffer => {
    if (type === authType.none) return Buffer.alloc(0);
    if (type === authType.password) return key;
    return createHash("md5")
      .update(Buffer.concat([key, id, payload, sequence, key]))
      .digest();
  };
  return {
    bmcId,
    seal(payload, count) {
      const [id, sequence] = [
        uint32(bmcId),
        uint32(firstSequence === undefined ? 0 : (firstSequence + count - 1) >>> 0),
      ];
      const code = codeOf(id, payload, sequence);
      return Buffer.concat([rmcpHeader, Buffer.of(type), sequence, id, code, Buffer.of(payload.length), payload]);
    },
    open(datagram) {
      const lengthAt = fixedLength + (type === authType.none ? 0 : fieldLength);
      if (datagram.length <= lengthAt || datagram[3] !== rmcpHeader[3] || datagram[4] !== type) return undefined;
      const [sequence, id] = [datagram.subarray(5, 9), datagram.subarray(9, fixedLength)];
      const payload = datagram.subarray(lengthAt + 1, lengthAt + 1 + datagram.readUInt8(lengthAt));
      // The answer to Activate Session may carry either the temporary ID or the final one.
      if (firstSequence !== undefined && id.readUInt32LE() !== bmcId) return undefined;
      const isGenuine = timingSafeEqual(datagram.subarray(fixedLength, lengthAt), codeOf(id, payload, sequence));
      return isGenuine ? { sequence: sequence.readUInt32LE(), payload } : undefined;
    },
  };
}

function ask(link: Link, terms: Terms, command: Command, data: Buffer): Promise<IpmiResponse> {
  const frames = framing(terms);
  const datagram = frames.seal(encodeRequest({ ...command, sequence: 0, data }), 1);
  return link.exchange(
    () => datagram,
    (reply) => {
      const payload = frames.open(reply)?.payload;
      const response = payload && decodeResponse(payload);
      return response && isCommand(response, command) ? response : undefined;
    },
  );
}

const unknownUser = [0x81, 0x82];
const noSlot = [0x81, 0x82, 0x83];
const aboveUsersLimit = 0x86;

/** Opens an IPMI 1.5 session: signed with MD5 if the BMC can, else by the bare password. Nothing is encrypted. */
export async function logInWithVersion15(link: Link, { user, password }: Account): Promise<Session> {
  const { getAuthCapabilities, getSessionChallenge, activateSession } = commands;
  const anonymous = { type: authType.none, bmcId: 0, password };
  const offer = await ask(link, anonymous, getAuthCapabilities, Buffer.of(currentChannel, privilege.administrator));
  const offered = dataOf(getAuthCapabilities, offer, 2).readUInt8(1);
  const type = [authType.md5, authType.password].find((each) => offered & (1 << each));
  if (type === undefined) {
    throw new BmcError(
      "NoCipherSuite",
      `The BMC at ${link.name} takes neither MD5 nor a password for IPMI 1.5. Enable MD5 on it, or use lanplus.`,
    );
  }

  const invitation = await ask(link, anonymous, getSessionChallenge, Buffer.concat([Buffer.of(type), padded(user)]));
  if (unknownUser.includes(invitation.completionCode)) throw rejected(link);
  const challenge = dataOf(getSessionChallenge, invitation, 4 + fieldLength);

  const proof = [Buffer.of(type, privilege.administrator), challenge.subarray(4, 20), uint32(randomInt(1, 2 ** 31))];
  const terms = { type, bmcId: challenge.readUInt32LE(), password };
  const answer = await ask(link, terms, activateSession, Buffer.concat(proof)).catch((error: unknown) => {
    // The BMC has just answered twice. It drops a packet whose code is wrong without a word.
    throw error instanceof BmcError && error.reason === "Unreachable" ? rejected(link) : error;
  });
  if (noSlot.includes(answer.completionCode)) throw noFreeSession(link);
  const isDenied = answer.completionCode === aboveUsersLimit;
  const granted = dataOf(
    activateSession,
    isDenied ? { ...answer, completionCode: completion.insufficientPrivilege } : answer,
    9,
  );

  // A BMC may be set to authenticate only the login, and then names no type for the rest.
  const rest = granted.readUInt8(0) & 0x0f;
  const session = { bmcId: granted.readUInt32LE(1), firstSequence: granted.readUInt32LE(5) || 1, password };
  return new Session(link, framing({ ...session, type: rest === authType.none ? rest : type }));
}
