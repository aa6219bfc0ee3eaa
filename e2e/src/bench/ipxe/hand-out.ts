import { serverBindings, servers } from "@ingot/api";
import type { Client } from "@ingot/kube";
import { annotationsFor } from "@ingot/lifecycle";
import type { KnownServer } from "../../measure/known-servers.ts";

const atOnce = 16;

async function handOut(kube: Client, name: string): Promise<void> {
  const server = await kube.get(servers, name);
  if (!server) throw new Error(`There is no Server ${name}.`);
  const { uid } = server.metadata;
  const allocation = crypto.randomUUID();
  await kube.create(serverBindings, {
    metadata: { name },
    spec: { metalMachineRef: { namespace: "default", name }, allocation, serverUID: uid, handedOut: true },
  });
  const since = new Date().toISOString();
  const holder = { server: uid, allocation, owner: `default/${name}`, disks: 1, since, restarts: 0 };
  await kube.swap(servers, server, { annotations: annotationsFor({ holder, clean: null }) });
}

/** Writes the binding and the record that make a machine due to boot its Environment, as the controller would. */
export async function handOutAll(kube: Client, machines: KnownServer[]): Promise<void> {
  const queue = machines.values();
  const work = async (): Promise<void> => {
    for (const { uuid } of queue) await handOut(kube, uuid);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}
