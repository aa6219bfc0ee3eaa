import { fenced, messageOf, type Election, type Log, type Term } from "@ingot/kube";
import { Sequence, type Part } from "./parts.ts";

interface Leadership {
  name: string;
  /** Undefined if election is turned off: this replica then leads from the start. */
  election: Election | undefined;
  log: Log;
  onLeading: (leading: boolean) => void;
  onFailure: (error: unknown) => void;
}

function untilAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener("abort", () => resolve(), { once: true }));
}

/** Runs the parts during each term as leader. A standby is ready, and a deposed leader becomes a standby. */
export function elected({ name, election, log, onLeading, onFailure }: Leadership, parts: readonly Part[]): Part {
  const stopping = new AbortController();
  let campaign: Promise<void> | undefined;

  async function lead(term: Term): Promise<void> {
    log.info({ lease: name }, "Leading");
    onLeading(true);
    const sequence = new Sequence(parts, log);
    fenced(term.signal, () => sequence.start()).catch(onFailure);

    await untilAborted(AbortSignal.any([term.signal, stopping.signal]));
    onLeading(false);
    if (term.signal.aborted) log.warn({ lease: name }, messageOf(term.signal.reason));
    // On a clean stop the Lease is renewed until the parts have drained.
    await sequence.stop();
    await term.resign();
  }

  async function run(): Promise<void> {
    if (!election) return lead({ signal: new AbortController().signal, resign: () => Promise.resolve() });
    onLeading(false);
    for (let term = await election.win(stopping.signal); term; term = await election.win(stopping.signal)) {
      await lead(term);
    }
  }

  return {
    name: `leader of ${name}`,
    start() {
      campaign = run().catch(onFailure);
    },
    async stop() {
      stopping.abort();
      await campaign;
    },
  };
}
