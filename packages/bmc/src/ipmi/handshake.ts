import { uint32 } from "./key-exchange.ts";

/** The six messages that open a session (Open Session request and response, RAKP 1 to 4) all start this way. */
export interface HandshakeMessage {
  /** A response echoes its request's. */
  tag: number;
  /** In an Open Session request this byte is the privilege asked for. */
  status: number;
  /** The BMC's ID for the session in RAKP 1 and 3, the console's in the others. */
  sessionId: number;
  body: Buffer;
}

export const handshakeStatus = {
  ok: 0x00,
  noResources: 0x01,
  invalidSessionId: 0x02,
  invalidRole: 0x09,
  unauthorizedRole: 0x0a,
  noResourcesForRole: 0x0b,
  invalidNameLength: 0x0c,
  unauthorizedName: 0x0d,
  invalidIntegrityCheck: 0x0f,
  noCipherSuiteMatch: 0x11,
} as const;

export const maxUserLength = 16;
export const maxPasswordLength = 20;

/** `granted` is the privilege in an Open Session response. */
export function encodeHandshake({ tag, status, sessionId, body }: HandshakeMessage, granted = 0): Buffer {
  return Buffer.concat([Buffer.from([tag, status, granted, 0]), uint32(sessionId), body]);
}

/** A refusal may end right after its status. */
export function decodeHandshake(payload: Buffer): HandshakeMessage | undefined {
  if (payload.length < 2) return undefined;
  return {
    tag: payload.readUInt8(0),
    status: payload.readUInt8(1),
    sessionId: payload.length >= 8 ? payload.readUInt32LE(4) : 0,
    body: payload.subarray(8),
  };
}

/** The body of an Open Session request. In a response, the BMC's session ID comes first. */
export function encodeAlgorithms(algorithms: readonly number[]): Buffer {
  return Buffer.from(algorithms.flatMap((algorithm, kind) => [kind, 0, 0, 8, algorithm, 0, 0, 0]));
}

export function decodeAlgorithms(body: Buffer): number[] | undefined {
  return body.length < 24 ? undefined : [4, 12, 20].map((offset) => body.readUInt8(offset) & 0x3f);
}

/** The body of RAKP 1. */
export interface Introduction {
  consoleRandom: Buffer;
  role: number;
  user: Buffer;
}

export function encodeIntroduction({ consoleRandom, role, user }: Introduction): Buffer {
  return Buffer.concat([consoleRandom, Buffer.from([role, 0, 0, user.length]), user]);
}

export function decodeIntroduction(body: Buffer): Introduction | undefined {
  const length = body[19];
  if (length === undefined || length > maxUserLength || body.length < 20 + length) return undefined;
  return { consoleRandom: body.subarray(0, 16), role: body.readUInt8(16), user: body.subarray(20, 20 + length) };
}

/** The body of RAKP 2. */
export interface Challenge {
  bmcRandom: Buffer;
  guid: Buffer;
  proof: Buffer;
}

export function encodeChallenge({ bmcRandom, guid, proof }: Challenge): Buffer {
  return Buffer.concat([bmcRandom, guid, proof]);
}

export function decodeChallenge(body: Buffer): Challenge | undefined {
  if (body.length < 32) return undefined;
  return { bmcRandom: body.subarray(0, 16), guid: body.subarray(16, 32), proof: body.subarray(32) };
}
