import { joined, lastingPartOf } from "./hooks.ts";
import { bounded } from "./messages.ts";
import type { Outcome } from "./outcome.ts";
import { SandboxPool } from "./sandbox/pool.ts";
import { holdsSecrets, withMaskedMessages } from "./secrets.ts";
import type { Fault, Policy, Subject, Verdict } from "./types.ts";

/** Runs policies in other processes, which start when they are first needed. No policy makes a method reject. */
export class PolicyEngine {
  readonly name = "policy engine";
  readonly #pool: SandboxPool;

  /** The limits hold for each policy in each check. */
  constructor({ timeoutMs = 5000, memoryBytes = 128 * 2 ** 20 }: { timeoutMs?: number; memoryBytes?: number } = {}) {
    this.#pool = new SandboxPool({ timeoutMs, memoryBytes });
  }

  start(): Promise<void> {
    return Promise.resolve();
  }

  /** What can be found wrong with a policy without any objects. */
  async lint(policy: Policy): Promise<Fault | undefined> {
    return bounded(await this.#pool.run({ kind: "lint", policy })).fault;
  }

  async check(policy: Policy, subject: Subject): Promise<Verdict> {
    const signal = this.#pool.signal;
    const whole = await this.#outcomeOf(policy, subject, signal);
    // A hook may never land, so it must not be what satisfies a rule. OpenAPI has no rules across objects.
    const lasting = whole.fault || policy.language === "openapi" ? undefined : lastingPartOf(subject);
    if (!lasting) return bounded(whole);
    return bounded(joined(whole, await this.#outcomeOf(policy, lasting.subject, signal), lasting));
  }

  /** Ends the sandboxes. Checks under way get a transient fault, and later ones start new sandboxes. */
  stop(): Promise<void> {
    return this.#pool.stop();
  }

  async #outcomeOf(policy: Policy, subject: Subject, signal: AbortSignal): Promise<Outcome> {
    const real = await this.#pool.run({ kind: "check", policy, masked: false }, subject, signal);
    // What is said of a limit is our own text.
    const speaks = real.findings.length > 0 || (real.fault && !real.fault.transient);
    if (!speaks || !holdsSecrets(subject)) return real;
    return withMaskedMessages(real, await this.#pool.run({ kind: "check", policy, masked: true }, subject, signal));
  }
}
