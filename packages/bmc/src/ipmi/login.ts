import { randomInt } from "node:crypto";
import { BmcError } from "../error.ts";
import { suiteWith, type CipherSuite } from "./cipher-suites.ts";
import { commands, completion, currentChannel, isCommand, privilege } from "./commands.ts";
import {
  decodeAlgorithms,
  decodeChallenge,
  decodeHandshake,
  encodeAlgorithms,
  encodeHandshake,
  encodeIntroduction,
  handshakeStatus,
  type HandshakeMessage,
} from "./handshake.ts";
import { deriveSecrets, startsWithProof } from "./key-exchange.ts";
import type { Link } from "./link.ts";
import { decodeResponse, encodeRequest } from "./message.ts";
import { decodeLegacyPacket, decodePacket, encodeLegacyPacket, encodePacket, payloadType } from "./packet.ts";
import { randomBlock } from "./random.ts";
import { rmcpPlus, Session } from "./session.ts";
import { dataOf, hex } from "./transport.ts";

export interface Account {
  user: Buffer;
  password: Buffer;
}

interface Ids {
  consoleId: number;
  bmcId: number;
}

const lookUpByName = 0x10;
const role = lookUpByName | privilege.administrator;
const withVersion2Data = 0x80;
const greeting = encodeLegacyPacket(
  encodeRequest({
    ...commands.getAuthCapabilities,
    sequence: 0,
    data: Uint8Array.of(withVersion2Data | currentChannel, privilege.administrator),
  }),
);

/** Opens a session with the first of `suites` that the BMC takes. A refused password is tried only once. */
export async function logIn(link: Link, account: Account, suites: readonly CipherSuite[]): Promise<Session> {
  await greet(link);
  let silence: BmcError | undefined;
  for (const suite of suites) {
    const ids = await propose(link, suite).catch((error: unknown) => {
      // The BMC has just answered the greeting, and some say nothing to a suite that they do not know.
      if (!(error instanceof BmcError) || error.reason !== "Unreachable") throw error;
      silence = error;
      return undefined;
    });
    const session = ids && (await authenticate(link, account, suite, ids));
    if (session) return session;
  }
  throw (
    silence ??
    new BmcError(
      "NoCipherSuite",
      `The BMC at ${link.name} does not take IPMI 2.0 cipher suite ${suites.map(({ id }) => id).join(" or ")}. ` +
        `Enable suite 17 or 3 on the BMC, and pin no other.`,
    )
  );
}

/** A session starts with a user's privilege. */
export async function becomeAdministrator(session: Session): Promise<void> {
  const response = await session.request({
    ...commands.setSessionPrivilege,
    data: Uint8Array.of(privilege.administrator),
  });
  const { parameterNotSupported, privilegeAboveLimit, insufficientPrivilege } = completion;
  const isDenied = response.completionCode === parameterNotSupported || response.completionCode === privilegeAboveLimit;
  dataOf(commands.setSessionPrivilege, isDenied ? { ...response, completionCode: insufficientPrivilege } : response);
}

/** Shows that the BMC is alive. Some open no session unless they were asked this first. */
async function greet(link: Link): Promise<void> {
  await link.exchange(
    () => greeting,
    (datagram) => {
      const message = decodeLegacyPacket(datagram) ?? decodePacket(datagram)?.payload;
      const response = message && decodeResponse(message);
      return response && isCommand(response, commands.getAuthCapabilities) ? response : undefined;
    },
  );
}

async function propose(link: Link, suite: CipherSuite): Promise<Ids | undefined> {
  const consoleId = randomInt(1, 2 ** 32);
  const body = encodeAlgorithms(suite.algorithms);
  const request = { tag: link.nextTag(), status: privilege.administrator, sessionId: consoleId, body };
  const reply = await ask(link, payloadType.openSessionRequest, consoleId, () => request);
  if (reply.status !== handshakeStatus.ok) {
    // BMCs disagree on which status says "not this suite", so all but the plain ones are taken to.
    const error = refusal(link, reply.status);
    if (error) throw error;
    return undefined;
  }
  const algorithms = decodeAlgorithms(reply.body.subarray(4));
  if (!algorithms) throw failed(link, "a cut-off message");
  const bmcId = reply.body.readUInt32LE(0);
  if (suiteWith(algorithms) === suite) return { consoleId, bmcId };
  withdraw(link, bmcId, handshakeStatus.noCipherSuiteMatch);
  return undefined;
}

async function authenticate(link: Link, account: Account, suite: CipherSuite, ids: Ids): Promise<Session | undefined> {
  const { consoleId, bmcId } = ids;
  const consoleRandom = randomBlock();
  const body = encodeIntroduction({ consoleRandom, role, user: account.user });
  // The BMC draws a new challenge for each copy that it gets, so only the answer to the latest is of use.
  const introduce = (): HandshakeMessage => ({ tag: link.nextTag(), status: 0, sessionId: bmcId, body });
  const reply = await ask(link, payloadType.rakp1, consoleId, introduce).catch((error: unknown) => {
    withdraw(link, bmcId, handshakeStatus.invalidSessionId);
    throw error;
  });
  if (reply.status !== handshakeStatus.ok) {
    withdraw(link, bmcId, reply.status);
    if (reply.status === handshakeStatus.noCipherSuiteMatch) return undefined;
    throw refusal(link, reply.status) ?? failed(link, `status ${hex(reply.status)}`);
  }
  const challenge = decodeChallenge(reply.body);
  // A BMC that agreed to SHA-256 and then answers with SHA-1 does not have this suite after all.
  if (!challenge || challenge.proof.length < suite.digestLength) {
    withdraw(link, bmcId, handshakeStatus.noCipherSuiteMatch);
    return undefined;
  }
  const secrets = deriveSecrets({ ...account, ...ids, ...challenge, suite, role, consoleRandom });
  if (!startsWithProof(challenge.proof, secrets.bmcProof)) {
    withdraw(link, bmcId, handshakeStatus.invalidIntegrityCheck);
    throw rejected(link);
  }

  const session = new Session(link, rmcpPlus(ids, secrets.keys));
  try {
    const proof = { tag: link.nextTag(), status: 0, sessionId: bmcId, body: secrets.consoleProof };
    const { status, body } = await ask(link, payloadType.rakp3, consoleId, () => proof);
    if (status !== handshakeStatus.ok) throw refusal(link, status) ?? failed(link, `status ${hex(status)}`);
    if (startsWithProof(body, secrets.keyProof)) return session;
    throw new BmcError(
      "CredentialsRejected",
      `The BMC at ${link.name} took the password but derived other keys. Clear its IPMI encryption key (Kg).`,
    );
  } catch (error) {
    // Only the last answer may have been lost, with the session open at the other end.
    session.abandon();
    throw error;
  }
}

function ask(link: Link, type: number, consoleId: number, next: () => HandshakeMessage): Promise<HandshakeMessage> {
  let tag: number;
  return link.exchange(
    () => {
      const message = next();
      tag = message.tag;
      return inTheClear(type, message);
    },
    (datagram) => {
      const packet = decodePacket(datagram);
      const reply = packet?.type === type + 1 ? decodeHandshake(packet.payload) : undefined;
      if (reply?.tag !== tag) return undefined;
      return reply.status !== handshakeStatus.ok || reply.sessionId === consoleId ? reply : undefined;
    },
  );
}

/** A half-open session holds one of the BMC's few slots until RAKP 3 reports an error. */
function withdraw(link: Link, bmcId: number, status: number): void {
  link.send(inTheClear(payloadType.rakp3, { tag: link.nextTag(), status, sessionId: bmcId, body: Buffer.alloc(0) }));
}

function inTheClear(type: number, message: HandshakeMessage): Buffer {
  return encodePacket({ type, sessionId: 0, sequence: 0, payload: encodeHandshake(message) });
}

function refusal(link: Link, status: number): BmcError | undefined {
  switch (status) {
    case handshakeStatus.noResources:
    case handshakeStatus.noResourcesForRole:
      return noFreeSession(link);
    case handshakeStatus.invalidRole:
    case handshakeStatus.unauthorizedRole:
      return new BmcError(
        "InsufficientPrivilege",
        `The BMC at ${link.name} refuses this user an administrator's session. Make it an administrator on the LAN.`,
      );
    case handshakeStatus.invalidNameLength:
    case handshakeStatus.unauthorizedName:
      return rejected(link);
    default:
      return undefined;
  }
}

export function noFreeSession(link: Link): BmcError {
  return new BmcError(
    "Busy",
    `The BMC at ${link.name} has no free session. Close other tools' sessions, or wait for them to time out.`,
  );
}

export function rejected(link: Link): BmcError {
  return new BmcError(
    "CredentialsRejected",
    `The BMC at ${link.name} rejected the login. Correct the user name and password, or unlock the account on the BMC.`,
  );
}

function failed(link: Link, cause: string): BmcError {
  return new BmcError("BadResponse", `The BMC at ${link.name} ended the login with ${cause}. If this lasts, reset it.`);
}
