import { randomInt } from "node:crypto";
import type { TenantControlPlane } from "@ingot/api";
import type { MergePatch } from "@ingot/kube";
import type { StackOptions } from "@ingot/stack";
import { Site } from "../site/site.ts";
import { PodRunner, runAnnotation } from "./pod-runner.ts";
import { forOldEtcd, Tenants } from "./tenants.ts";

export interface Hosting extends AsyncDisposable {
  site: Site;
  tenants: Tenants;
}

/** The stack, with Services on loopback, and the programs of tenants that are `running` as plain processes. */
export async function openHosting(options: StackOptions = {}): Promise<Hosting> {
  await using undo = new AsyncDisposableStack();
  const apiServerFlags = [`--service-cluster-ip-range=127.${randomInt(100, 250)}.0.0/16`];
  const site = undo.use(await Site.open({ apiServerFlags, ...options }));
  undo.use(await PodRunner.start(site.kube, site.stack.dir));
  const tenants = undo.use(new Tenants(site.kube));
  const parts = undo.move();
  return { site, tenants, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}

/** The spec of a tenant whose API server really runs, with these containers besides. */
export function running(...containers: string[]): MergePatch<TenantControlPlane["spec"]> {
  const additionalMetadata = { annotations: { [runAnnotation]: ["kube-apiserver", ...containers].join() } };
  return {
    controlPlane: { deployment: { replicas: 1, additionalMetadata, extraArgs: { apiServer: [forOldEtcd] } } },
    // An EndpointSlice takes no loopback address. Nothing dials this one.
    networkProfile: { advertiseAddress: "192.0.2.1" },
  };
}
