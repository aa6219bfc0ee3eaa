import { serverClaims } from "@ingot/api";
import { ApiError, isAlreadyExists, secretData, secrets, type Client } from "@ingot/kube";
import type { Journal } from "./journal.ts";
import type { Asked } from "./judge.ts";
import { sleep } from "./waiting.ts";

export interface Claim extends Asked {
  readonly installMs: number;
  /** The API server has taken its deletion. */
  deleted: boolean;
  /** Its system has run, and written its data. */
  hasRun: boolean;
  /** The kernel command line with which its installer fetched its config. */
  commandLine?: string;
}

const namespace = "default";

/** Makes a request until the API server has taken it, as a controller or a patient person would. */
export async function insist<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      // The answer to an earlier try was lost.
      if (isAlreadyExists(error)) return undefined;
      if (!(error instanceof ApiError) || error.code === 400 || error.code === 422) throw error;
    }
    await sleep(300, signal);
  }
}

/** Makes and deletes claims, and remembers what was asked for. */
export class Claims {
  readonly all = new Map<string, Claim>();
  readonly #kube: Client;
  readonly #journal: Journal;
  readonly #signal: AbortSignal;

  constructor(kube: Client, journal: Journal, signal: AbortSignal) {
    this.#kube = kube;
    this.#journal = journal;
    this.#signal = signal;
  }

  async make(installMs: number, wanted?: { name: string; server: string }): Promise<Claim> {
    const name = `claim-${this.all.size + 1}`;
    const claim = { name, wants: wanted?.name, installMs, released: false, deleted: false, hasRun: false };
    this.all.set(name, claim);
    const metadata = { namespace, name };
    const data = secretData({ value: `version: v1alpha1\nmachine:\n  type: worker\n  token: ${name}\n` });
    const source = wanted ? { serverRef: { name: wanted.server } } : { serverClassRef: { name: "any" } };
    const spec = { ...source, configSecretRef: { name, key: "value" } };
    await insist(() => this.#kube.create(secrets, { metadata, data }), this.#signal);
    await insist(() => this.#kube.create(serverClaims, { metadata, spec }), this.#signal);
    this.#journal.note(wanted?.name ?? "workload", `${name} is made`);
    this.#journal.count("claims");
    return claim;
  }

  /** `machine` is where it runs, if it has one. */
  async release(claim: Claim, machine: string | undefined): Promise<void> {
    claim.released = true;
    this.#journal.note(machine ?? "workload", `${claim.name} is being deleted`);
    await insist(() => this.#kube.delete(serverClaims, { namespace, name: claim.name }), this.#signal);
    claim.deleted = true;
    if (machine !== undefined) this.#journal.count("releases");
  }

  /** The deleted claims that are still there. */
  async lingering(): Promise<string[]> {
    const present = await insist(() => this.#kube.list(serverClaims, { metadataOnly: true }), this.#signal);
    return (present ?? []).map(({ metadata }) => metadata.name).filter((name) => this.all.get(name)?.released);
  }
}
