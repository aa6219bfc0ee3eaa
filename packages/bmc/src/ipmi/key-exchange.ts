import { createHmac, createSecretKey, timingSafeEqual, type KeyObject } from "node:crypto";
import type { CipherSuite } from "./cipher-suites.ts";

/** What both sides know after RAKP message 2. Only the password never crosses the wire. */
export interface KeyExchange {
  suite: CipherSuite;
  password: Buffer;
  user: Buffer;
  role: number;
  consoleId: number;
  bmcId: number;
  consoleRandom: Buffer;
  bmcRandom: Buffer;
  guid: Buffer;
}

/** Key objects, because Node takes several times as long over a key that it is given as bytes. */
export interface SessionKeys {
  suite: CipherSuite;
  integrityKey: KeyObject;
  cipherKey: KeyObject;
}

export interface Secrets {
  /** In RAKP 2: the BMC knows the password. */
  bmcProof: Buffer;
  /** In RAKP 3: so does the console. */
  consoleProof: Buffer;
  /** In RAKP 4: both arrived at the same keys. */
  keyProof: Buffer;
  keys: SessionKeys;
}

// Twenty bytes even for SHA-256, whose digest is longer.
const integritySeed = Buffer.alloc(20, 1);
const cipherSeed = Buffer.alloc(20, 2);

export function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** RAKP, from section 13.31 of the IPMI 2.0 specification, for a BMC with no key of its own (Kg). */
export function deriveSecrets(exchange: KeyExchange): Secrets {
  const { suite, user, consoleRandom, bmcRandom, guid } = exchange;
  const password = createSecretKey(exchange.password);
  const mac = (key: KeyObject, ...parts: Buffer[]): Buffer =>
    createHmac(suite.hash, key).update(Buffer.concat(parts)).digest();
  const consoleId = uint32(exchange.consoleId);
  const bmcId = uint32(exchange.bmcId);
  const identity = Buffer.from([exchange.role, user.length, ...user]);
  const sessionKey = createSecretKey(mac(password, consoleRandom, bmcRandom, identity));

  return {
    bmcProof: mac(password, consoleId, bmcId, consoleRandom, bmcRandom, guid, identity),
    consoleProof: mac(password, bmcRandom, consoleId, identity),
    keyProof: mac(sessionKey, consoleRandom, bmcId, guid).subarray(0, suite.codeLength),
    keys: {
      suite,
      integrityKey: createSecretKey(mac(sessionKey, integritySeed)),
      cipherKey: createSecretKey(mac(sessionKey, cipherSeed).subarray(0, 16)),
    },
  };
}

/** Some BMCs append bytes to a proof, or leave it untruncated. */
export function startsWithProof(received: Buffer, proof: Buffer): boolean {
  return received.length >= proof.length && timingSafeEqual(received.subarray(0, proof.length), proof);
}
