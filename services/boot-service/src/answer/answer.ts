import type { BootFromDiskMethod, Server } from "@ingot/api";
import { type BootKeys, tokenLifetimes } from "@ingot/fleet";
import { agentCommandLine, agentName, decideBoot, environmentCommandLine, KernelArgsError } from "@ingot/lifecycle";
import type { Boot, Machine, StaticNetwork } from "@ingot/lifecycle";
import { signToken } from "@ingot/pki/tokens";
import { agentNetwork, systemNetwork } from "@ingot/subnet";
import { assetsOf } from "../assets/asset.ts";
import { unreadyReason } from "../assets/readiness.ts";
import type { AssetStore } from "../assets/store.ts";
import type { Context } from "../context.ts";
import { barriers } from "../filter/gate.ts";
import type { KernelBoot } from "./kernel-boot.ts";
import { linkArgs } from "./link-args.ts";
import { type BootQuery, withLoadersVlan } from "./query.ts";
import { reservationObstacle } from "./reserved-address.ts";

/** What a machine is to boot. Each loader's config is a rendering of this. */
export type Answer = { server?: string; detail: string } & (
  | { target: "agent" | "environment"; kernel: KernelBoot; allocation: string; attested?: string | undefined }
  | { target: "disk"; method: BootFromDiskMethod }
  | { target: "refused"; status: number; reason: string }
);

/** The keys that sign an answer's token, and the time from which it lasts. */
export type Signing = BootKeys & { at: number };

export type Refusal = Answer & { target: "refused" };

export function refusal(status: number, reason: string, detail: string): Refusal {
  return { target: "refused", status, reason, detail };
}

export function answerBoot(context: Context, store: AssetStore, query: BootQuery): Answer {
  const match = context.fleet.identify({ uuid: query.uuid, macs: query.mac ? [query.mac] : [] });
  if (match.kind === "ambiguous") {
    const remedy = query.mac ? "Delete the Server that is a duplicate." : "Add the parameter mac.";
    return refusal(409, "ambiguous", `${match.servers.length} Servers match this machine. ${remedy}`);
  }
  const server = match.kind === "known" ? match.server : undefined;
  const { ring, pins } = context.keys.current();
  return answerServer(context, store, query, server, { ring, pins, at: Date.now() });
}

/** For a machine that has been identified already. */
export function answerServer(
  context: Context,
  store: AssetStore,
  query: BootQuery,
  server: Server | undefined,
  signing: Signing,
): Answer {
  const barrier = context.gate.barrier(query, server);
  // A 404 hands the machine back to its firmware at once.
  if (barrier) return { ...refusal(404, barrier, barriers[barrier]), server: server?.metadata.name };
  let answer: Answer;
  try {
    answer = answerFor(context, store, query, server, signing);
  } catch (error) {
    if (!(error instanceof KernelArgsError)) throw error;
    answer = refusal(412, "bad-kernel-args", error.message);
  }
  answer.server = server?.metadata.name;
  return answer;
}

export function isStale({ fleet, classes, environments }: Context): boolean {
  return fleet.stale || classes.stale || environments.stale;
}

export function bootOf(context: Context, machine: Machine | undefined, canSeal?: boolean): Boot {
  const { classes, settings } = context;
  const className = machine?.binding?.spec.serverClassRef?.name;
  return decideBoot({
    machine,
    serverClass: className ? classes.get(className) : undefined,
    stale: isStale(context),
    heardInstalled: machine && context.installs.allocationOn(machine.server.metadata.name),
    defaultMethod: settings.bootFromDiskMethod,
    observeOnly: settings.observeOnly,
    canSeal,
    now: new Date(),
  });
}

function answerFor(
  context: Context,
  store: AssetStore,
  query: BootQuery,
  server: Server | undefined,
  signing: Signing,
): Answer {
  const boot = bootOf(context, server && context.fleet.machine(server.metadata.name), query.canSeal);
  switch (boot.kind) {
    case "agent":
      return bootAgent(context, query, boot.allocation, server, signing);
    case "environment":
      // Twins share a UUID, and anyone may know it.
      return bootEnvironment(context, store, boot, query, query.mac ? server : undefined, signing);
    case "disk": {
      const detail = isStale(context) ? `${boot.method}, while the API server is out of reach` : boot.method;
      return { target: "disk", method: boot.method, detail };
    }
    case "missing-class":
      return refusal(404, "missing-class", `ServerClass ${boot.name} does not exist. Create it again.`);
  }
}

function addressRefusal(
  { networks, leases }: Context,
  server: Server | undefined,
  network: StaticNetwork | undefined,
): Answer | undefined {
  const obstacle = reservationObstacle(server, network, {
    plan: networks.plan,
    ledger: leases.ledger,
    now: Date.now(),
  });
  return obstacle === undefined ? undefined : refusal(412, "reservation-taken", obstacle);
}

function bootAgent(
  context: Context,
  query: BootQuery,
  allocation: string,
  server: Server | undefined,
  { ring, pins, at }: Signing,
): Answer {
  const { files, addresses, settings, networks } = context;
  const { uuid, mac, architecture } = query;
  const name = agentName(architecture);
  if (!files.agents.has(name)) {
    return refusal(
      404,
      "missing-agent",
      `There is no agent for ${architecture}. Add it to boot-service's --agent-dir.`,
    );
  }
  const network = server && agentNetwork(server, networks.plan);
  const refused = addressRefusal(context, server, network);
  if (refused) return refused;
  const commandLine = agentCommandLine({
    mac,
    endpoint: addresses.endpoint,
    api: addresses.agentApi,
    metadata: addresses.metadata,
    pins,
    token: signToken(ring, { purpose: "boot", uuid, mac, allocation }, tokenLifetimes.boot, at),
    extra: settings.extraAgentKernelArgs,
    variables: query,
    network: withLoadersVlan(network, query),
  });
  return { target: "agent", kernel: { name, commandLine, hasInitrd: true }, detail: name, allocation };
}

/** Without a `recipient`, the answer carries no token. */
function bootEnvironment(
  context: Context,
  store: AssetStore,
  { name, allocation, attested }: Boot & { kind: "environment" },
  variables: BootQuery,
  recipient: Server | undefined,
  { ring, at }: Signing,
): Answer {
  const { environments, addresses } = context;
  const { metadata, aliases } = addresses;
  const environment = environments.get(name);
  if (!environment) return refusal(404, "missing-environment", `Environment ${name} does not exist. Create it.`);
  const unready = unreadyReason(environment, (asset) => store.stateOf(asset), context);
  if (unready) {
    const detail = `Environment ${name} is not ready (${unready}). Its status says more.`;
    return refusal(412, "environment-not-ready", detail);
  }
  const network = recipient && systemNetwork(recipient, context.networks.plan, variables.mac);
  const refused = addressRefusal(context, recipient, network);
  if (refused) return refused;

  const claims = recipient && { server: recipient.metadata.name, uid: recipient.metadata.uid, allocation };
  const token = claims && signToken(ring, { purpose: "config", ...claims, attested }, tokenLifetimes.config, at);
  const hasInitrd = assetsOf(environment).initrd !== undefined;
  const commandLine = environmentCommandLine({
    args: environment.spec.kernel?.args ?? [],
    hasInitrd,
    config: token === undefined ? undefined : { metadata, token },
    link: linkArgs(context, claims),
    aliases,
    variables,
    network: recipient && withLoadersVlan(network, variables),
  });
  const detail = token ? name : `${name}, without its config: the request named no MAC`;
  return { target: "environment", kernel: { name, commandLine, hasInitrd }, detail, allocation, attested };
}
