import { randomUUID } from "node:crypto";
import { environments, serverClaims, serverClasses } from "@ingot/api";
import type { Environment, ServerClaim, ServerClass } from "@ingot/api";
import type { Timeline } from "@ingot/events";
import { Fleet, timelineOf } from "@ingot/fleet";
import type { Cache } from "@ingot/kube";
import { choiceOf, type Moment, type Policy } from "@ingot/lifecycle";
import type { Service } from "@ingot/service";
import { ClassIndex } from "./classes/class-index.ts";
import { Locks } from "./locks.ts";
import { fleetMetrics, type Metrics } from "./metrics.ts";

/** What the reconcilers share. */
export interface Context extends Pick<Service, "kube" | "log" | "recorder" | "controller"> {
  policy: Policy;
  timeline: Timeline;
  fleet: Fleet;
  classes: Cache<ServerClass>;
  environments: Cache<Environment>;
  claims: Cache<ServerClaim, "server">;
  members: ClassIndex;
  locks: Locks;
  metrics: Metrics;
}

export function createContext(service: Service, policy: Policy): Context {
  const { kube, log, recorder, controller } = service;
  const fleet = new Fleet(kube);
  const classes = kube.cache(serverClasses);
  const server = (claim: ServerClaim): string[] =>
    [choiceOf(claim)?.server, claim.spec.serverRef?.name].filter((name) => name !== undefined);
  const claims = kube.cache(serverClaims, { indexes: { server } });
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
    claims,
    members: new ClassIndex(fleet, classes),
    locks: new Locks(),
    metrics: fleetMetrics(service.metrics, fleet.servers, claims),
  };
}

export const moment = (): Moment => ({ now: new Date(), id: randomUUID() });
