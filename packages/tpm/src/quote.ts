import { createHash, type KeyObject, verify } from "node:crypto";
import type { TpmEvidence } from "./attester.ts";
import { ALG, join, MalformedTpmData, Reader, u16, u32 } from "./wire.ts";

const MADE_BY_THE_TPM = 0xff544347;
const QUOTE = 0x8018;
const CLOCK_AND_FIRMWARE_BYTES = 25;

/** What a quote vouches for. Throws unless the key signed it, and it is of just these register values. */
export function readQuote(
  key: KeyObject,
  { quote, signature, pcrValues }: Omit<TpmEvidence, "secret">,
): { digest: Buffer; pcrs: Map<number, string> } {
  const signed = new Reader(signature);
  signed.expect(join(u16(ALG.ecdsa), u16(ALG.sha256)), "it is not signed by ECDSA with SHA-256");
  if (!verify("sha256", quote, { key, dsaEncoding: "ieee-p1363" }, join(signed.scalar(), signed.scalar()))) {
    throw new MalformedTpmData("the attestation key did not sign it");
  }

  const attested = new Reader(quote);
  // The key does sign data from outside, but none that starts in this way.
  attested.expect(join(u32(MADE_BY_THE_TPM), u16(QUOTE)), "it is no quote");
  const [_signer, digest] = [attested.sized(), attested.sized()];
  attested.bytes(CLOCK_AND_FIRMWARE_BYTES);
  const registers = attested.pcrSelection();
  const isWhole = pcrValues.length === registers.length && pcrValues.every(({ length }) => length === 32);
  if (
    !isWhole ||
    !attested.sized().equals(
      createHash("sha256")
        .update(join(...pcrValues))
        .digest(),
    )
  ) {
    throw new MalformedTpmData("it is not of the register values that came with it");
  }
  return {
    digest,
    pcrs: new Map(registers.map((index, at) => [index, Buffer.from(pcrValues[at] ?? []).toString("hex")])),
  };
}
