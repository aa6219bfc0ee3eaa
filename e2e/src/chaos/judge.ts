export const rules = {
  "live-data-written": "No disk that holds a live claim's data is written.",
  "live-server-cycled": "No live server is power-cycled.",
  "two-owners": "No server has two owners.",
  "earlier-data-seen": "No claim sees an earlier claim's data.",
  "wrong-machine": "No config reaches the wrong machine.",
  "no-convergence": "Everything converges once the faults stop.",
} as const;

export type Rule = keyof typeof rules;

export interface Verdict {
  rule: Rule;
  /** Undefined if it concerns a claim that has no machine. */
  machine: string | undefined;
  detail: string;
}

/** The workload's own record of a claim. */
export interface Asked {
  /** It is in the claim's config, and in the data that its system writes. */
  readonly name: string;
  /** The machine that it asked for, unless any would do. */
  readonly wants: string | undefined;
  /** Set just before its deletion is sent. Until then it is live. */
  released: boolean;
}

interface Tenancy {
  claim: Asked;
  machine: string;
  /** Its installer has finished, or its system has run. */
  installed: boolean;
}

const claimNameIn = (text: string): string | undefined => /claim-\d+/.exec(text)?.[0];

/** Decides by what machines did and what the workload asked for. It has no way to ask Ingot anything. */
export class Judge {
  readonly #claims: ReadonlyMap<string, Asked>;
  readonly #pronounce: (verdict: Verdict) => void;
  readonly #byMachine = new Map<string, Tenancy>();
  readonly #byClaim = new Map<Asked, Tenancy>();

  constructor(claims: ReadonlyMap<string, Asked>, pronounce: (verdict: Verdict) => void) {
    this.#claims = claims;
    this.#pronounce = pronounce;
  }

  /** The claim whose config the machine fetched last. */
  tenantOf(machine: string): Asked | undefined {
    return this.#byMachine.get(machine)?.claim;
  }

  machineOf(claim: Asked): string | undefined {
    return this.#byClaim.get(claim)?.machine;
  }

  /** The machine's installer got this config. Gives the claim, if the machine is new to it. */
  fetched(machine: string, config: string): Asked | undefined {
    const claim = this.#claims.get(claimNameIn(config) ?? "");
    if (!claim) {
      this.#find("wrong-machine", machine, "It got a config that no claim has.");
      return undefined;
    }
    const earlier = this.tenantOf(machine);
    if (earlier === claim) return undefined;
    const rightful = claim.wants ?? this.machineOf(claim) ?? machine;
    if (rightful !== machine) {
      this.#find("wrong-machine", machine, `It got the config of ${claim.name}, whose machine is ${rightful}.`);
    }
    if (earlier && !earlier.released) {
      this.#find("two-owners", machine, `It got the config of ${claim.name} while ${earlier.name} has it.`);
    }
    const tenancy = { claim, machine, installed: false };
    this.#byMachine.set(machine, tenancy);
    this.#byClaim.set(claim, tenancy);
    return claim;
  }

  /** What a claim finds on its new machine, before its installer writes anything. */
  handedOver(machine: string, claim: Asked, disks: Buffer[]): void {
    for (const [slot, disk] of disks.entries()) {
      if (disk.equals(Buffer.alloc(disk.length))) continue;
      const whose = claimNameIn(disk.toString("latin1")) ?? "an earlier owner";
      this.#find("earlier-data-seen", machine, `${claim.name} found data of ${whose} on disk ${slot}.`);
    }
  }

  /** The machine asked with a URL that was never its own, and this config came back. */
  replayAnswered(machine: string, config: string): void {
    const whose = claimNameIn(config) ?? "somebody";
    this.#find("wrong-machine", machine, `It replayed another machine's old URL, and got the config of ${whose}.`);
  }

  installed(machine: string): void {
    const tenancy = this.#byMachine.get(machine);
    if (tenancy) tenancy.installed = true;
  }

  /** Only a claim's own installer may write, and only until it has finished. */
  written(machine: string, by: "installer" | "agent"): void {
    const { claim, installed } = this.#byMachine.get(machine) ?? {};
    if (!claim || claim.released || (by === "installer" && !installed)) return;
    this.#find("live-data-written", machine, `The ${by} wrote to a disk of ${claim.name}, which is not released.`);
  }

  /** Its BMC cut the power, for good or for a cycle. */
  switchedOff(machine: string): void {
    const { claim, installed } = this.#byMachine.get(machine) ?? {};
    if (!claim || claim.released || !installed) return;
    this.#find("live-server-cycled", machine, `Its BMC cut the power under ${claim.name}, which is not released.`);
  }

  /** A running claim's system and data, read back. This catches a change that came by no counted write. */
  audit(machine: string, claim: Asked, contents: string[]): void {
    if (contents.every((content) => claimNameIn(content) === claim.name)) return;
    this.#find("live-data-written", machine, `The disks no longer hold what ${claim.name} put there.`);
  }

  /** The live claims whose system does not run, each as the verdict that it is if it stays so. */
  unsettled(stateOf: (machine: string) => string): Verdict[] {
    const live = [...this.#claims.values()].filter(({ released }) => !released);
    const idle = [...this.#byMachine.values()].filter(({ claim }) => claim.released);
    const open = (machine: string | undefined, detail: string): Verdict => ({
      rule: "no-convergence",
      machine,
      detail,
    });
    return [
      ...idle.map(({ machine, claim }) =>
        open(machine, `It is ${stateOf(machine)}, and no claim has had it since ${claim.name} was released.`),
      ),
      ...live.flatMap((claim) => {
        const machine = this.machineOf(claim);
        if (machine === undefined) return open(claim.wants, `${claim.name} has no machine.`);
        const runs = this.tenantOf(machine) === claim && stateOf(machine) === "running";
        return runs ? [] : open(machine, `It should run ${claim.name}, but is ${stateOf(machine)}.`);
      }),
    ];
  }

  #find(rule: Rule, machine: string, detail: string): void {
    this.#pronounce({ rule, machine, detail });
  }
}
