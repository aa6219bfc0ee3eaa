import type { Server } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { type Change, changeServer, readinessOf } from "@ingot/operations";
import { counted } from "@ingot/operations/text";
import { type KubectlOptions, withCluster } from "../cluster.ts";
import { forEach, subjectOfServer, type Target, targetsOf } from "./batch.ts";
import { type ConsentOptions, doubtAbout, identify, obtainConsent } from "./consent.ts";
import { type ResultOptions, Results } from "./results.ts";

export interface ChangeOptions extends KubectlOptions, ConsentOptions, ResultOptions {
  selector?: string;
}

interface Step {
  change: Change;
  /** Such as "accepted". */
  done: string;
  isDone: (server: Server) => boolean;
}

async function take(
  kube: Client,
  words: string[],
  targets: Target[],
  step: Step,
  options: ChangeOptions,
): Promise<void> {
  using results = new Results(words, options);
  await forEach(
    targets.map(({ server }) => server),
    subjectOfServer,
    async (server) => {
      if (step.isDone(server)) results.add(server, `already ${step.done}`);
      else results.add(options.dryRun ? server : await changeServer(kube, server.metadata, step.change), step.done);
    },
  );
}

export function accept(words: string[], options: ChangeOptions): Promise<void> {
  const isDone = ({ spec }: Server): boolean => spec.accepted;
  return withCluster(options, async (kube) => {
    const targets = await targetsOf(kube, words, options.selector);
    const due = targets.filter(({ server }) => !isDone(server));
    const proposal = {
      heading: `Accepting WIPES EVERY DISK of a machine that Ingot discovered. This accepts ${counted(due.length, "server")}:`,
      lines: due.map(
        ({ server }) => `${identify(server)}: ${readinessOf(server).message.replace(/ To accept it: .*/, "")}`,
      ),
      doubt: doubtAbout(due),
    };
    await obtainConsent(kube, proposal, options);
    await take(kube, words, targets, { change: { kind: "accept" }, done: "accepted", isDone }, options);
  });
}

function setCordon(cordoned: boolean, words: string[], options: ChangeOptions): Promise<void> {
  const step: Step = {
    change: { kind: "cordon", cordoned },
    done: cordoned ? "cordoned" : "uncordoned",
    isDone: ({ spec }) => (spec.cordoned ?? false) === cordoned,
  };
  return withCluster(options, async (kube) =>
    take(kube, words, await targetsOf(kube, words, options.selector), step, options),
  );
}

export const cordon = (words: string[], options: ChangeOptions): Promise<void> => setCordon(true, words, options);

export const uncordon = (words: string[], options: ChangeOptions): Promise<void> => setCordon(false, words, options);
