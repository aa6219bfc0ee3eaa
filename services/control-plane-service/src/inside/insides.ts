import type { Context } from "../context.ts";
import type { Reason } from "../obstacle.ts";
import { Inside } from "./inside.ts";
import type { Contents } from "./objects.ts";

/** The work inside each tenant that is available, by the tenant's key. */
export class Insides {
  readonly #context: Context;
  readonly #onChange: (key: string) => void;
  readonly #working = new Map<string, Inside>();

  constructor(context: Context, onChange: (key: string) => void) {
    this.#context = context;
    this.#onChange = onChange;
  }

  /** Give no kubeconfig while it has no API server. Gives what keeps it from having its contents. */
  async keep(key: string, kubeconfig: string | undefined, contents: () => Contents): Promise<Reason | undefined> {
    if (this.#working.get(key)?.kubeconfig !== kubeconfig) await this.drop(key);
    if (kubeconfig === undefined) return undefined;
    const inside = this.#working.get(key) ?? new Inside(key, kubeconfig, this.#context.log, () => this.#onChange(key));
    this.#working.set(key, inside);
    return inside.want(contents());
  }

  async drop(key: string): Promise<void> {
    const inside = this.#working.get(key);
    this.#working.delete(key);
    await inside?.stop();
  }

  async dropAll(): Promise<void> {
    await Promise.all([...this.#working.keys()].map((key) => this.drop(key)));
  }
}
