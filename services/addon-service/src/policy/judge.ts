import { Locks } from "@ingot/kube";
import type { Fault, PolicyEngine, Subject, Verdict } from "@ingot/policy";
import { LRUCache } from "lru-cache";
import { MIB } from "../memo.ts";
import type { Meters } from "../metrics.ts";
import type { LoadedPolicy } from "./policies.ts";

/** A policy that overruns this often in a row for one Addon is not run for it for a while, or it would do so once for every cluster. */
const overrunsInARow = 3;
const restMs = 30_000;

/** Runs each policy once for each bundle, however many clusters have the two. */
export class Judge {
  readonly #engine: PolicyEngine;
  readonly #meters: Meters;
  readonly #locks = new Locks();
  readonly #verdicts = new LRUCache<string, Verdict>({
    maxSize: 32 * MIB,
    sizeCalculation: (verdict, key) => 2 * (key.length + JSON.stringify(verdict).length),
  });
  readonly #overruns = new LRUCache<string, { count: number; fault: Fault }>({ max: 1000, ttl: restMs });

  constructor(engine: PolicyEngine, meters: Meters) {
    this.#engine = engine;
    this.#meters = meters;
  }

  async lint(loaded: LoadedPolicy): Promise<Fault | undefined> {
    const lint = async (): Promise<Verdict> => ({ violations: [], fault: await this.#engine.lint(loaded.policy) });
    return (await this.#once(loaded, "", "", lint)).fault;
  }

  /** `digest` names the subject. */
  check(loaded: LoadedPolicy, subject: Subject, digest: string, addon: string): Promise<Verdict> {
    return this.#once(loaded, digest, addon, async () => {
      const verdict = await this.#engine.check(loaded.policy, subject);
      this.#meters.checks.inc({
        result: verdict.fault ? "broken" : verdict.violations.length > 0 ? "violated" : "passed",
      });
      return verdict;
    });
  }

  async #once({ digest }: LoadedPolicy, subject: string, addon: string, run: () => Promise<Verdict>): Promise<Verdict> {
    const [key, streak] = [`${digest} ${subject}`, `${digest} ${addon}`];
    return (
      this.#verdicts.get(key) ??
      this.#locks.run(digest, async () => {
        const known = this.#verdicts.get(key);
        if (known) return known;
        const { count = 0, fault } = this.#overruns.get(streak) ?? {};
        if (count >= overrunsInARow) return { violations: [], fault };
        const verdict = await run();
        if (verdict.fault?.transient) this.#overruns.set(streak, { count: count + 1, fault: verdict.fault });
        else this.#overruns.delete(streak);
        this.#verdicts.set(key, verdict, { ttl: verdict.fault?.transient ? restMs : 0 });
        return verdict;
      })
    );
  }
}
