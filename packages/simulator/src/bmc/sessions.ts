import { randomBytes, randomInt } from "node:crypto";
import {
  decodeAlgorithms,
  decodeHandshake,
  decodeIntroduction,
  deriveSecrets,
  encodeAlgorithms,
  encodeChallenge,
  encodeHandshake,
  handshakeStatus,
  payloadType,
  privilege,
  startsWithProof,
  suiteWith,
  uint32,
  type CipherSuite,
  type HandshakeMessage,
  type Secrets,
} from "@ingot/bmc/wire";
import type { BmcQuirks } from "./quirks.ts";
import type { Slot } from "./users.ts";

export interface Login {
  user: string;
  cipherSuite: number;
  outcome: "accepted" | "wrong password" | "unknown user" | "not permitted" | "locked";
}

export interface Session {
  consoleId: number;
  suite: CipherSuite;
  usedAt: number;
  /** From RAKP 1 on. */
  login?: { slot: Slot; maxPrivilege: number; secrets: Secrets };
  /** 0 until the login is complete. */
  privilege: number;
  sent: number;
  /** The latest packet numbers, to drop replays by. */
  seen: number[];
}

/** The BMC's side of logging in, and its table of sessions. */
export class Sessions {
  readonly #table = new Map<number, Session>();
  readonly #guid = randomBytes(16);
  readonly #slots: Slot[];
  readonly #quirks: BmcQuirks;
  readonly #record: (login: Login) => void;

  constructor(slots: Slot[], quirks: BmcQuirks, record: (login: Login) => void) {
    this.#slots = slots;
    this.#quirks = quirks;
    this.#record = record;
  }

  /** By the BMC's own ID, half-open ones included. */
  live(): Map<number, Session> {
    for (const [id, { usedAt }] of this.#table) {
      if (performance.now() - usedAt > this.#quirks.sessionTimeoutMs) this.#table.delete(id);
    }
    return this.#table;
  }

  /** The payload that answers a handshake message, if any does. */
  answer(type: number, payload: Buffer): Buffer | undefined {
    const message = decodeHandshake(payload);
    if (!message) return undefined;
    if (type === payloadType.openSessionRequest) return this.#open(message);
    const session = this.live().get(message.sessionId);
    if (!session) return undefined;
    if (type === payloadType.rakp1 && session.privilege === 0) return this.#challenge(message, session);
    return type === payloadType.rakp3 ? this.#admit(message, session) : undefined;
  }

  #open({ tag, sessionId: consoleId, body }: HandshakeMessage): Buffer {
    const suite = suiteWith(decodeAlgorithms(body) ?? []);
    if (!suite || !this.#quirks.cipherSuites.includes(suite.id)) {
      return reply(tag, consoleId, handshakeStatus.noCipherSuiteMatch);
    }
    const table = this.live();
    let id = [...table].find(([, other]) => other.consoleId === consoleId && !other.login)?.[0];
    if (id === undefined && table.size >= this.#quirks.sessionSlots) {
      return reply(tag, consoleId, handshakeStatus.noResources);
    }
    id ??= randomInt(1, 2 ** 32);
    table.set(id, { consoleId, suite, usedAt: performance.now(), privilege: 0, sent: 0, seen: [] });
    const granted = Buffer.concat([uint32(id), encodeAlgorithms(suite.algorithms)]);
    return encodeHandshake({ tag, status: 0, sessionId: consoleId, body: granted }, privilege.administrator);
  }

  #challenge({ tag, sessionId: bmcId, body }: HandshakeMessage, session: Session): Buffer | undefined {
    const introduction = decodeIntroduction(body);
    if (!introduction) return undefined;
    const { consoleId, suite } = session;
    const user = introduction.user.toString();
    const refuse = (outcome: Login["outcome"], status: number): Buffer => {
      this.#table.delete(bmcId);
      this.#record({ user, cipherSuite: suite.id, outcome });
      return reply(tag, consoleId, status);
    };

    const slot = this.#slots.find(({ name, enabled }) => enabled && name === user);
    const maxPrivilege = introduction.role & 0x0f;
    if (!slot) return refuse("unknown user", handshakeStatus.unauthorizedName);
    if (slot.badLogins >= this.#quirks.lockAfterBadLogins) return refuse("locked", handshakeStatus.unauthorizedName);
    if (slot.privilege === privilege.noAccess || maxPrivilege > slot.privilege) {
      return refuse("not permitted", handshakeStatus.unauthorizedRole);
    }
    const offer = { bmcRandom: randomBytes(16), guid: this.#guid };
    const password = Buffer.from(slot.password);
    const secrets = deriveSecrets({ ...introduction, ...offer, suite, password, consoleId, bmcId });
    session.login = { slot, maxPrivilege, secrets };
    return reply(tag, consoleId, handshakeStatus.ok, encodeChallenge({ ...offer, proof: secrets.bmcProof }));
  }

  #admit({ tag, status, sessionId: bmcId, body }: HandshakeMessage, session: Session): Buffer | undefined {
    const { login, consoleId, suite } = session;
    const isOk = status === handshakeStatus.ok;
    if (login && isOk && startsWithProof(body, login.secrets.consoleProof)) {
      if (session.privilege === 0) {
        session.privilege = Math.min(privilege.user, login.maxPrivilege);
        login.slot.badLogins = 0;
        this.#record({ user: login.slot.name, cipherSuite: suite.id, outcome: "accepted" });
      }
      return reply(tag, consoleId, handshakeStatus.ok, login.secrets.keyProof);
    }
    if (session.privilege !== 0) return undefined;

    this.#table.delete(bmcId);
    // A console with the wrong password learns that first, from the BMC's proof, and says so here.
    if (login && (isOk || status === handshakeStatus.invalidIntegrityCheck)) {
      login.slot.badLogins++;
      this.#record({ user: login.slot.name, cipherSuite: suite.id, outcome: "wrong password" });
    }
    return isOk ? reply(tag, consoleId, handshakeStatus.invalidIntegrityCheck) : undefined;
  }
}

function reply(tag: number, sessionId: number, status: number, body: Buffer = Buffer.alloc(0)): Buffer {
  return encodeHandshake({ tag, status, sessionId, body });
}
