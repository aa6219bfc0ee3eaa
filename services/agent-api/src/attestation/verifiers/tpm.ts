import { createPublicKey, type KeyObject, randomBytes, timingSafeEqual, X509Certificate } from "node:crypto";
import { configMaps } from "@ingot/kube";
import type { TpmIdentity } from "@ingot/proto";
import { attestationKeyIn, makeCredential, MalformedTpmData, readQuote } from "@ingot/tpm";
import { fingerprintOf } from "../../hardware.ts";
import { Denied } from "../denied.ts";
import { requireDigest, type Subject, type Verifier } from "../verifier.ts";

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function wellFormed<T>(reason: string, what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof MalformedTpmData ? new Denied(reason, `${what} is refused: ${error.message}.`) : error;
  }
}

function pinnedKey({ server }: Subject, { endorsementKey }: TpmIdentity): KeyObject {
  const [pinned, shown] = [server.spec.identity?.endorsementKey, fingerprintOf(endorsementKey)];
  const remedy = `If you know that to be this machine's, set spec.identity.endorsementKey to it.`;
  if (!pinned)
    throw new Denied("NotEnrolled", `The Server has no endorsement key. The caller showed ${shown}. ${remedy}`);
  if (pinned !== shown)
    throw new Denied("WrongTpm", `The caller showed another TPM than the Server's: ${shown}. ${remedy}`);
  const key = attempt(() => createPublicKey({ key: Buffer.from(endorsementKey), format: "der", type: "spki" }));
  if (key?.asymmetricKeyDetails?.modulusLength === 2048) return key;
  throw new Denied("WrongTpm", "The endorsement key is not RSA with 2,048 bits, which is the only sort that works.");
}

/** Dates are not looked at: a TPM outlives them, and nobody renews its certificate. */
async function requireVendor({ context }: Subject, name: string, key: KeyObject, der: Uint8Array): Promise<void> {
  const { namespace } = context.flags;
  const refuse = (message: string): Denied => new Denied("UntrustedVendor", message);
  const texts = Object.values((await context.kube.getShared(configMaps, { namespace, name }))?.data ?? {});
  const issuers = (texts.join("\n").match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? []).flatMap(
    (pem) => attempt(() => new X509Certificate(pem)) ?? [],
  );
  if (issuers.length === 0)
    throw refuse(`ConfigMap ${namespace}/${name} holds no PEM certificate. Put the TPM makers' there.`);
  const certificate = attempt(() => new X509Certificate(der));
  if (!certificate || !attempt(() => certificate.publicKey.equals(key))) {
    throw refuse(
      "The TPM has no certificate for its endorsement key. Use a policy without vendorCAs for this machine.",
    );
  }
  if (issuers.some(({ subject, publicKey }) => subject === certificate.issuer && certificate.verify(publicKey))) return;
  const issuer = certificate.issuer.slice(0, 200).replace(/[^ -~]/g, " ");
  throw refuse(
    `The TPM's certificate is from "${issuer}", which is not in ConfigMap ${namespace}/${name}. Add it if you trust it.`,
  );
}

function requireMeasurements({ policies }: Subject, quoted: Map<number, string>): void {
  for (const { index, values } of policies.flatMap(({ pcrs = [] }) => pcrs)) {
    const actual = quoted.get(index);
    if (values.some((value) => value.toLowerCase().replace(/^0x/, "") === actual)) continue;
    const remedy = "If the machine's firmware or boot was meant to change, add that value to the policy.";
    throw new Denied(
      "WrongPcr",
      `PCR ${index} is ${actual ?? "not in the quote"}, which the policy does not allow. ${remedy}`,
    );
  }
}

/** Activation shows that the attestation key is in the pinned TPM. That key's quote then vouches for the request. */
export const tpm: Verifier = {
  async challenge(subject, { tpm: identity }) {
    if (!identity)
      throw new Denied(
        "NoTpm",
        "The machine showed no TPM 2.0. Switch it on in the firmware; the console may say more.",
      );
    const { attestationKey, endorsementCertificate } = identity;
    const key = pinnedKey(subject, identity);
    for (const { vendorCAs } of subject.policies) {
      if (vendorCAs) await requireVendor(subject, vendorCAs, key, endorsementCertificate);
    }
    wellFormed("AttestationKeyInvalid", "The attestation key", () => attestationKeyIn(attestationKey));
    const secret = randomBytes(32);
    const pcrs = [...new Set(subject.policies.flatMap((policy) => policy.pcrs ?? []).map(({ index }) => index))];
    return {
      ask: { tpm: { ...makeCredential(key, attestationKey, secret), pcrs: pcrs.toSorted((a, b) => a - b) } },
      memo: { secret: secret.toString("base64"), key: Buffer.from(attestationKey).toString("base64") },
    };
  },

  verify(subject, { tpm: evidence }, digest, memo) {
    if (!evidence) throw new Denied("TpmFailed", "The caller's TPM gave no answer. The machine's console says why.");
    const secret = Buffer.from(memo.secret ?? "", "base64");
    if (evidence.secret.length !== 32 || secret.length !== 32 || !timingSafeEqual(evidence.secret, secret)) {
      const message =
        "The caller showed the Server's endorsement key, but could not open what was encrypted for that TPM.";
      throw new Denied("ActivationFailed", message);
    }
    const key = attestationKeyIn(Buffer.from(memo.key ?? "", "base64"));
    const quoted = wellFormed("QuoteInvalid", "The quote", () => readQuote(key, evidence));
    requireDigest(quoted.digest, digest);
    requireMeasurements(subject, quoted.pcrs);
    return Promise.resolve();
  },
};
