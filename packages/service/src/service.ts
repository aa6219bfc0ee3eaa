import { writeSync } from "node:fs";
import { debuggingConfigurations, type DebuggingConfiguration } from "@ingot/api";
import { connect, controller, Election, messageOf, Recorder } from "@ingot/kube";
import type { Cache, Client, Controller, ControllerOptions } from "@ingot/kube";
import type { Logger } from "pino";
import { Registry } from "prom-client";
import { helpText, parseFlags, UsageError } from "./command-line.ts";
import { commonFlags, electionFlags } from "./common-flags.ts";
import { elected } from "./elected.ts";
import type { Flags, FlagValues } from "./flags.ts";
import { healthServer } from "./health.ts";
import { restrainHeap } from "./heap.ts";
import { logLevelFollower } from "./log-level.ts";
import { createLogger } from "./logger.ts";
import { runtimeMetrics } from "./metrics.ts";
import type { Part } from "./parts.ts";
import { Supervisor } from "./supervisor.ts";
import { version } from "./version.ts";

export interface ServiceDefinition<F extends Flags> {
  /** Such as "controller". The API server sees "ingot-controller". */
  name: string;
  /** For `--help`. */
  description: string;
  flags: F;
  /** Adds --enable-leader-election. Set it if the service calls `elected`. */
  elects?: boolean;
  /** How long all parts together get to stop. */
  drainMs?: number;
}

export interface Service<V = object> {
  flags: V & FlagValues<typeof commonFlags>;
  log: Logger;
  metrics: Registry;
  kube: Client;
  /** Kubernetes Events. */
  recorder: Recorder;
  /** Runs without being asked, and may stay empty: the kind is optional. */
  debugging: Cache<DebuggingConfiguration>;
  /** A controller that reports to this service's log and metrics. */
  controller: (options: ControllerOptions) => Controller;
  /**
   * Runs the parts only while this replica holds the Lease. If it is lost, their Kubernetes writes fail at once
   * and they are stopped; they are started again if it is won back.
   */
  elected: (leaseName: string, parts: readonly Part[]) => Part;
  /** Starts the parts in order, stops them in reverse on SIGTERM or SIGINT, and exits. */
  run: (parts: readonly Part[]) => Promise<never>;
  /** For an error that the service cannot live with: logs it, drains, and exits with code 1. */
  fail: (error: unknown) => void;
  /** For flags that are wrong together: prints the message and exits with code 2. */
  usageError: (message: string) => never;
}

function exit(code: number, text: string): never {
  writeSync(code === 0 ? process.stdout.fd : process.stderr.fd, text);
  process.exit(code);
}

/** The first call of every main.ts. It exits for --help, --version and mistakes in the flags. */
export async function createService<F extends Flags>(
  definition: ServiceDefinition<F>,
): Promise<Service<FlagValues<F>>> {
  const name = `ingot-${definition.name}`;
  const usageError = (message: string): never => exit(2, `${name}: ${message}\n`);
  const declared = { ...definition.flags, ...(definition.elects && electionFlags), ...commonFlags };
  const args = process.argv.slice(2);
  if (args.includes("--help") || args.includes("-h")) exit(0, helpText(name, definition.description, declared));
  if (args.includes("--version")) exit(0, `${name} ${version}\n`);

  let flags: Service<FlagValues<F>>["flags"] & { enableLeaderElection?: boolean };
  try {
    flags = parseFlags<Flags>(declared, args, process.env) as typeof flags;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return usageError(error.message);
  }
  const common: FlagValues<typeof commonFlags> & { enableLeaderElection?: boolean } = flags;

  restrainHeap();
  const log = createLogger(definition.name, common.logLevel);
  const supervisor = new Supervisor(log, definition.drainMs ?? 25_000);
  const fail = (error: unknown): void => supervisor.fail(error);
  const metrics = new Registry();
  const runtime = runtimeMetrics(metrics, definition.name, version);
  const kube = await connect({
    name,
    log,
    kubeconfig: common.kubeconfig,
    qps: common.kubeQps,
    burst: common.kubeBurst,
    onRequest(method, resource, code) {
      runtime.request(method, resource, code);
      log.trace({ method, resource, code }, "Asked the API server");
    },
  }).catch((error: unknown) => usageError(messageOf(error)));
  runtime.watchCaches(kube);
  const recorder = new Recorder(kube);
  const debugging = kube.cache(debuggingConfigurations, { optional: true });

  return {
    flags,
    log,
    metrics,
    kube,
    recorder,
    debugging,
    fail,
    usageError,
    controller: (options) => controller({ log, metrics: runtime, ...options }),
    elected(leaseName, parts) {
      const lease = { namespace: common.namespace, name: leaseName };
      const election = common.enableLeaderElection === false ? undefined : new Election(kube, { lease });
      const onLeading = (leading: boolean): void => runtime.leading(leaseName, leading);
      return elected({ name: leaseName, election, log, onLeading, onFailure: fail }, parts);
    },
    run: (parts) =>
      supervisor.run([
        healthServer(common.healthAddr, metrics, () => supervisor.obstacles()),
        logLevelFollower(debugging, log, definition.name),
        { name: "the Event recorder", start: () => undefined, stop: () => recorder.flush() },
        ...parts,
      ]),
  };
}
