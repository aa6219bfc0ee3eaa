import { createHash, createPublicKey, randomBytes } from "node:crypto";
import { join } from "node:path";
import { softwareTpm, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import {
  attestationKeyIn,
  Attester,
  makeCredential,
  MalformedTpmData,
  readEndorsementKey,
  readQuote,
} from "./index.ts";
import type { TpmEvidence, TpmIdentity, TpmPort } from "./index.ts";

const parts = new AsyncDisposableStack();
const dir = parts.use(tempDir()).path;
const [chip, otherChip] = ["a", "b"].map((name) => parts.use(softwareTpm(join(dir, name))));
const [secret, digest, measured] = [randomBytes(32), randomBytes(32), randomBytes(32)];
let own: Attester;
let other: Attester;
let firstKey: Buffer;
let evidence: TpmEvidence;

/** TPM2_PCR_Extend of register 7, as firmware would. */
const measure = (port: TpmPort) =>
  port(
    Buffer.from(`80020000004100000182000000070000000940000009000000000000000001000b${measured.toString("hex")}`, "hex"),
  );

function challenge({ endorsementKey }: TpmIdentity, { attestationKey }: TpmIdentity, pcrs: number[] = []) {
  const key = createPublicKey({ key: Buffer.from(endorsementKey), format: "der", type: "spki" });
  return { ...makeCredential(key, attestationKey, secret), pcrs };
}

beforeAll(async () => {
  firstKey = await readEndorsementKey(await chip!.powerOn());
  const port = await chip!.powerOn();
  await measure(port);
  [own, other] = [await Attester.open(port), await Attester.open(await otherChip!.powerOn())];
  evidence = await own.answer(challenge(own.identity, own.identity, [0, 7, 23]), digest);
});

afterAll(() => parts.disposeAsync());

test("a TPM has the same endorsement key at every start, and another has its own", () => {
  expect(own.identity.endorsementKey).toEqual(firstKey);
  expect(other.identity.endorsementKey).not.toEqual(firstKey);
});

test("swtpm opens our credential, and its quote has the digest and what was measured", () => {
  const seventh = createHash("sha256").update(Buffer.alloc(32)).update(measured).digest("hex");
  expect(evidence.secret).toEqual(secret);
  const quoted = readQuote(attestationKeyIn(own.identity.attestationKey), evidence);
  expect(quoted.digest).toEqual(digest);
  expect(Object.fromEntries(quoted.pcrs)).toEqual({ 0: "0".repeat(64), 7: seventh, 23: "0".repeat(64) });
});

test("no TPM opens a credential for one's endorsement key and the other's attestation key, and both go on working", async () => {
  for (const attester of [own, other, own, other, own]) {
    await expect(attester.answer(challenge(own.identity, other.identity), digest)).rejects.toThrow(
      "ActivateCredential",
    );
  }
  const answer = await own.answer(challenge(own.identity, own.identity), digest);
  expect(readQuote(attestationKeyIn(own.identity.attestationKey), answer).pcrs.size).toBe(0);
});

test("a key that is not restricted is no attestation key", () => {
  const area = Buffer.from(own.identity.attestationKey);
  area.writeUInt32BE(area.readUInt32BE(4) & ~0x1_0000, 4);
  expect(() => attestationKeyIn(area)).toThrow("not a restricted");
});

test("any changed bit or cut in a quote, its signature or its values is refused", () => {
  const key = attestationKeyIn(own.identity.attestationKey);
  const property = fc.property(fc.nat(4), fc.nat(), fc.boolean(), (which, place, cuts) => {
    const fields = [evidence.quote, evidence.signature, ...evidence.pcrValues].map((each) => Buffer.from(each));
    const at = (place >> 3) % fields[which]!.length;
    if (cuts) fields[which] = fields[which]!.subarray(0, at);
    else fields[which]![at]! ^= 1 << (place & 7);
    const [quote, signature, ...pcrValues] = fields;
    expect(() => readQuote(key, { quote: quote!, signature: signature!, pcrValues })).toThrow(MalformedTpmData);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test("bytes that follow a key's attributes are refused as malformed, whatever they are", () => {
  const head = own.identity.attestationKey.subarray(0, 20);
  const property = fc.property(fc.uint8Array({ maxLength: 80 }), (tail) => {
    expect(() => attestationKeyIn(Buffer.concat([head, tail]))).toThrow(MalformedTpmData);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});
