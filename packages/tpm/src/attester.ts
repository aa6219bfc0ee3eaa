import { randomBytes, X509Certificate } from "node:crypto";
import { PASSWORD, run, type TpmPort, TpmRefused } from "./commands.ts";
import { attestationTemplate, endorsementKeyIn, endorsementTemplate } from "./keys.ts";
import { ALG, join, MalformedTpmData, pcrSelection, sized, u16, u32, u8 } from "./wire.ts";

const NOTHING = 0x40000007;
const ENDORSEMENT_HIERARCHY = 0x4000000b;
const CERTIFICATE_INDEX = 0x01c00002;
const STORED_ENDORSEMENT_KEY = 0x81010001;
const POLICY_SESSION = 1;
/** The least that any TPM reads at once. */
const NV_PIECE_BYTES = 512;

export interface TpmIdentity {
  endorsementKey: Uint8Array;
  endorsementCertificate: Uint8Array;
  attestationKey: Uint8Array;
}

export interface TpmChallenge {
  credential: Uint8Array;
  seed: Uint8Array;
  pcrs: number[];
}

export interface TpmEvidence {
  secret: Uint8Array;
  quote: Uint8Array;
  signature: Uint8Array;
  pcrValues: Uint8Array[];
}

function unlessAbsent(error: unknown): undefined {
  if (error instanceof TpmRefused || error instanceof MalformedTpmData) return undefined;
  throw error;
}

async function readCertificateIndex(port: TpmPort): Promise<Buffer> {
  const { answer } = await run(port, "NV_ReadPublic", { handles: [CERTIFICATE_INDEX] });
  const size = answer.sized().subarray(-2).readUInt16BE();
  const pieces: Buffer[] = [];
  for (let offset = 0; offset < size; offset += NV_PIECE_BYTES) {
    const parameters = [u16(Math.min(NV_PIECE_BYTES, size - offset)), u16(offset)];
    const handles = [CERTIFICATE_INDEX, CERTIFICATE_INDEX];
    pieces.push((await run(port, "NV_Read", { handles, sessions: [PASSWORD], parameters })).answer.sized());
  }
  return join(...pieces);
}

async function readCertificate(port: TpmPort): Promise<{ der: Buffer; key: Buffer } | undefined> {
  const stored = await readCertificateIndex(port).catch(unlessAbsent);
  try {
    // Parsing also drops the padding that some makers leave after it.
    const certificate = stored && new X509Certificate(stored);
    return certificate && { der: certificate.raw, key: certificate.publicKey.export({ type: "spki", format: "der" }) };
  } catch {
    return undefined;
  }
}

async function createPrimary(port: TpmPort, template: Buffer): Promise<{ handle: number; area: Buffer }> {
  const { handle, answer } = await run(port, "CreatePrimary", {
    handles: [ENDORSEMENT_HIERARCHY],
    sessions: [PASSWORD],
    parameters: [sized(sized(), sized()), sized(template), sized(), u32(0)],
    returnsHandle: true,
  });
  return { handle, area: answer.sized() };
}

const flush = (port: TpmPort, handle: number): Promise<unknown> =>
  run(port, "FlushContext", { parameters: [u32(handle)] });

/** From the certificate if there is one, since a TPM can take half a minute to derive the key. */
export async function readEndorsementKey(port: TpmPort): Promise<Buffer> {
  const certified = await readCertificate(port);
  if (certified) return certified.key;
  const { handle, area } = await createPrimary(port, endorsementTemplate);
  await flush(port, handle);
  return endorsementKeyIn(area);
}

/** An earlier owner may have stored any key there, so only the certified one is taken. */
async function isStored(port: TpmPort, key: Buffer): Promise<boolean> {
  const stored = await run(port, "ReadPublic", { handles: [STORED_ENDORSEMENT_KEY] })
    .then(({ answer }) => endorsementKeyIn(answer.sized()))
    .catch(unlessAbsent);
  return stored?.equals(key) ?? false;
}

/** A machine's side of TPM attestation. It stores nothing in the TPM. */
export class Attester {
  readonly identity: TpmIdentity;
  readonly #port: TpmPort;
  readonly #keys: { attestation: number; endorsement: number };

  private constructor(port: TpmPort, identity: TpmIdentity, keys: { attestation: number; endorsement: number }) {
    this.identity = identity;
    this.#port = port;
    this.#keys = keys;
  }

  static async open(port: TpmPort): Promise<Attester> {
    const certified = await readCertificate(port);
    const endorsement =
      certified && (await isStored(port, certified.key))
        ? { handle: STORED_ENDORSEMENT_KEY, key: certified.key }
        : await createPrimary(port, endorsementTemplate).then(({ handle, area }) => ({
            handle,
            key: endorsementKeyIn(area),
          }));
    const attestation = await createPrimary(port, attestationTemplate);
    const identity = {
      endorsementKey: endorsement.key,
      endorsementCertificate: certified?.der ?? join(),
      attestationKey: attestation.area,
    };
    return new Attester(port, identity, { attestation: attestation.handle, endorsement: endorsement.handle });
  }

  /** `digest` is what the quote is to vouch for. */
  async answer(challenge: TpmChallenge, digest: Uint8Array): Promise<TpmEvidence> {
    const secret = await this.#activate(challenge);
    const pcrValues: Buffer[] = [];
    for (const index of challenge.pcrs) pcrValues.push(await this.#readRegister(index));
    const { answer } = await run(this.#port, "Quote", {
      handles: [this.#keys.attestation],
      sessions: [PASSWORD],
      parameters: [sized(digest), u16(ALG.null), pcrSelection(challenge.pcrs)],
    });
    return { secret, quote: answer.sized(), signature: answer.rest(), pcrValues };
  }

  async #readRegister(index: number): Promise<Buffer> {
    const { answer } = await run(this.#port, "PCR_Read", { parameters: [pcrSelection([index])] });
    const [_updates, _selection, count] = [answer.u32(), answer.pcrSelection(), answer.u32()];
    if (count !== 1) throw new Error("the TPM has no SHA-256 registers. Switch that bank on in the firmware");
    return answer.sized();
  }

  async #activate({ credential, seed }: TpmChallenge): Promise<Buffer> {
    const port = this.#port;
    const { handle: session } = await run(port, "StartAuthSession", {
      handles: [NOTHING, NOTHING],
      parameters: [sized(randomBytes(16)), sized(), u8(POLICY_SESSION), u16(ALG.null), u16(ALG.sha256)],
      returnsHandle: true,
    });
    try {
      await run(port, "PolicySecret", {
        handles: [ENDORSEMENT_HIERARCHY, session],
        sessions: [PASSWORD],
        parameters: [sized(), sized(), sized(), u32(0)],
      });
      const { answer } = await run(port, "ActivateCredential", {
        handles: [this.#keys.attestation, this.#keys.endorsement],
        sessions: [PASSWORD, session],
        parameters: [sized(credential), sized(seed)],
      });
      return answer.sized();
    } finally {
      await flush(port, session);
    }
  }
}
