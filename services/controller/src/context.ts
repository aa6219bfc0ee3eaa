import { randomUUID } from "node:crypto";
import {
  capiOwnerOf,
  clusterNameLabel,
  environments,
  images,
  metalMachines,
  nodePoolLabel,
  serverClaims,
  serverClasses,
} from "@ingot/api";
import type { Environment, Image, MetalMachine, ServerClaim, ServerClass } from "@ingot/api";
import { clusterKey, clusterOf } from "@ingot/clusters";
import type { Timeline } from "@ingot/events";
import { Fleet, Networks, timelineOf } from "@ingot/fleet";
import { Locks, type Cache } from "@ingot/kube";
import { choiceOf, nodeNameOf, runsOn, type Claimant, type Moment, type Policy } from "@ingot/lifecycle";
import type { Service } from "@ingot/service";
import { ClassIndex } from "./classes/class-index.ts";
import { WarmPlaces } from "./classes/warm-places.ts";
import { fleetMetrics, type Metrics } from "./metrics.ts";
import { lookupKeysOf } from "./servers/lookups.ts";
import { ReleaseLimit } from "./servers/release-limit.ts";
import { Ledger } from "./subnets/ledger.ts";

/** What the reconcilers share. */
export interface Context extends Pick<Service, "kube" | "log" | "recorder" | "controller"> {
  policy: Policy;
  timeline: Timeline;
  fleet: Fleet;
  classes: Cache<ServerClass>;
  environments: Cache<Environment>;
  images: Cache<Image>;
  /** `cluster` has each node under its cluster's key, and under that key, a space and its Node's name. */
  claims: Cache<ServerClaim, "server" | "pool" | "cluster">;
  metalMachines: Cache<MetalMachine, "server" | "runsOn" | "cluster" | "machine">;
  members: ClassIndex;
  warm: WarmPlaces;
  networks: Networks;
  ledger: Ledger;
  /** By Server, so that a hand-out and a withdrawal cannot cross. */
  locks: Locks;
  /** Undefined if wipes of released servers are not limited. */
  releaseLimit: ReleaseLimit | undefined;
  metrics: Metrics;
}

export function createContext(service: Service, policy: Policy, releaseWipesPerHour: number): Context {
  const { kube, log, recorder, controller } = service;
  const fleet = new Fleet(kube, lookupKeysOf);
  const networks = new Networks(kube);
  const classes = kube.cache(serverClasses);
  const server = (claim: Claimant): string[] => {
    const { server: chosen, replaces } = choiceOf(claim) ?? {};
    return [chosen, replaces, claim.spec.serverRef?.name, runsOn(claim)].filter((name) => name !== undefined);
  };
  const inNamespace = ({ metadata }: Claimant, name: string | undefined): string[] =>
    name ? [`${metadata.namespace ?? ""}/${name}`] : [];
  const pool = (claim: ServerClaim): string[] => inNamespace(claim, claim.metadata.labels?.[nodePoolLabel]);
  const cluster = (claim: ServerClaim): string[] => {
    const ref = clusterOf(claim);
    return ref ? [clusterKey(ref), `${clusterKey(ref)} ${nodeNameOf(claim)}`] : [];
  };
  const claims = kube.cache(serverClaims, { indexes: { server, pool, cluster } });
  const machines = kube.cache<MetalMachine, "server" | "runsOn" | "cluster" | "machine">(metalMachines, {
    indexes: {
      server,
      runsOn: (each) => (each.metadata.deletionTimestamp ? [] : [runsOn(each) ?? []].flat()),
      cluster: (each) => inNamespace(each, each.metadata.labels?.[clusterNameLabel]),
      machine: (each) => inNamespace(each, capiOwnerOf(each, "Machine")?.name),
    },
  });
  const members = new ClassIndex(fleet, classes);
  return {
    kube,
    log,
    recorder,
    controller,
    policy,
    timeline: timelineOf(service),
    fleet,
    classes,
    environments: kube.cache(environments),
    images: kube.cache(images),
    claims,
    metalMachines: machines,
    members,
    warm: new WarmPlaces(fleet, classes, members),
    networks,
    ledger: new Ledger(fleet, networks),
    locks: new Locks(),
    releaseLimit: releaseWipesPerHour > 0 ? new ReleaseLimit(fleet, releaseWipesPerHour) : undefined,
    metrics: fleetMetrics(service.metrics, fleet.servers, claims),
  };
}

export const moment = (): Moment => ({ now: new Date(), id: randomUUID() });
