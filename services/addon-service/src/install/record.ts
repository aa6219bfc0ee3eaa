import { hash } from "node:crypto";
import { promisify } from "node:util";
import { brotliCompress, brotliDecompress, constants } from "node:zlib";
import { type Client, keyOf, type Secret, secretBytes, secretData, secrets, secretText } from "@ingot/kube";
import { z } from "zod";
import { Memo, MIB } from "../memo.ts";
import { Obstacle } from "../obstacle.ts";
import { weightOf } from "../render/renderer.ts";
import { type Bundle, bundleOf } from "./bundle.ts";

const format = 1;
const largestUnpacked = 64 * MIB;

const texts = z.record(z.string(), z.string());
const metadata = z.object({ name: z.string(), namespace: z.string().optional() });
const named = z.object({ apiVersion: z.string(), kind: z.string(), metadata });

const stateSchema = z.object({
  format: z.literal(format),
  revision: z.string(),
  /** Tells this rollout's hooks from those of an earlier one. */
  run: z.string(),
  upgrade: z.boolean(),
  hooksDone: z.array(z.string()),
  /** This or an earlier rollout came past its first hooks, so there is something for delete hooks to tidy. */
  reached: z.boolean(),
  /** Its removal has begun, and only a new rollout can bring it back. */
  removing: z.boolean(),
  /** Every object was applied, and every hook has run. */
  done: z.boolean(),
  /** All that may have been applied and is not yet removed. One that is adopted was there before. */
  owned: z.array(named.extend({ adopted: z.boolean().optional() })),
});

const contentsSchema = z.object({
  objects: z.array(
    named
      .extend({ metadata: metadata.extend({ labels: texts.optional(), annotations: texts.optional() }).loose() })
      .loose(),
  ),
  plurals: texts,
  secrets: z.array(z.string()),
});

export type State = Omit<z.infer<typeof stateSchema>, "format">;
export type Owned = State["owned"][number];

const placeOf = (mark: string): { namespace: string; name: string } => ({
  namespace: "kube-system",
  name: `ingot-addon.${mark}`,
});

/** By the bytes themselves. Whoever runs a cluster can write its records, and must not be able to speak for another's. */
const unpacked = new Memo<Bundle>(96 * MIB, weightOf);

function unpack(packed: Buffer): Promise<Bundle> {
  return unpacked.get(hash("sha256", packed), async () => {
    const json = await promisify(brotliDecompress)(packed, { maxOutputLength: largestUnpacked });
    return bundleOf(contentsSchema.parse(JSON.parse(json.toString())));
  });
}

function pack({ objects, plurals, secrets: hidden }: Bundle): Promise<Buffer> {
  const all = JSON.stringify(objects);
  // A value that the bundle does not use is none of this cluster's business.
  const used = hidden.filter((text) => all.includes(JSON.stringify(text).slice(1, -1)));
  const params = { [constants.BROTLI_PARAM_QUALITY]: 5 };
  return promisify(brotliCompress)(JSON.stringify({ objects, plurals, secrets: used }), { params });
}

function dataOf(state: State, packed: Buffer): Record<string, string> {
  const text = JSON.stringify({ format, ...state });
  if (Buffer.byteLength(text) + packed.length <= MIB) return secretData({ state: text, bundle: packed });
  throw new Obstacle(
    "BundleTooLarge",
    "Compressed, it is larger than the 1 MiB that its record can hold. Split the Addon.",
  );
}

/**
 * What an Addon has on a cluster. It is kept there, so that it outlives the management cluster's objects and can never
 * describe a namesake. It is written before the objects that it lists, and only for a bundle that has passed.
 */
export class InstallRecord {
  readonly bundle: Bundle;
  state: State;
  readonly #client: Client;
  #secret: Secret;

  private constructor(client: Client, secret: Secret, state: State, bundle: Bundle) {
    this.#client = client;
    this.#secret = secret;
    this.state = state;
    this.bundle = bundle;
  }

  /** The same for every name that the cluster goes by. */
  get uid(): string {
    return this.#secret.metadata.uid;
  }

  static async read(client: Client, mark: string): Promise<InstallRecord | undefined> {
    const secret = await client.get(secrets, placeOf(mark));
    if (!secret) return undefined;
    try {
      const state = stateSchema.parse(JSON.parse(secretText(secret, "state") ?? ""));
      return new InstallRecord(client, secret, state, await unpack(secretBytes(secret, "bundle") ?? Buffer.of()));
    } catch {
      const remedy = "If a newer Ingot wrote it, upgrade. Otherwise delete it, and the add-on is applied anew.";
      throw new Obstacle("RecordUnreadable", `Secret ${keyOf(secret)} on the cluster cannot be read. ${remedy}`, {
        retry: true,
      });
    }
  }

  static async write(
    client: Client,
    mark: string,
    state: State,
    bundle: Bundle,
    before?: InstallRecord,
  ): Promise<InstallRecord> {
    const data = dataOf(state, await pack(bundle));
    const secret = before
      ? await client.patch(secrets, before.#secret, { data }, { ifUnchanged: true })
      : await client.create(secrets, { metadata: placeOf(mark), type: "ingot.dev/addon", data });
    return new InstallRecord(client, secret, state, bundle);
  }

  async update(change: Partial<State>): Promise<void> {
    const state = { ...this.state, ...change };
    const data = { state: dataOf(state, secretBytes(this.#secret, "bundle") ?? Buffer.of()).state };
    this.#secret = await this.#client.patch(secrets, this.#secret, { data }, { ifUnchanged: true });
    this.state = state;
  }

  remove(): Promise<void> {
    return this.#client.delete(secrets, this.#secret, { ifUnchanged: true });
  }
}
