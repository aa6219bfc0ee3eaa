import type { Server, ServerBinding } from "@ingot/api";
import { annotationsFor, type RecordChange, type Records } from "./records.ts";
import type { Machine } from "./situation.ts";

export const uid = "uid-1";
const start = "2030-01-01T00:00:00.000Z";
export const policy = { rebootTimeoutMs: 60_000, maxAttempts: 3 };
export const after = (seconds: number): Date => new Date(Date.parse(start) + seconds * 1000);

export const disk = { deviceName: "/dev/sda", outcome: "Wiped", method: "Quick", verifiedBytes: 4096 } as const;

export const sample = {
  discovered: { server: uid },
  holder: { server: uid, allocation: "a1", owner: "team/web", disks: 1, since: start, restarts: 0 },
  installed: { allocation: "a1" },
  wipe: {
    server: uid,
    id: "w1",
    cause: "Accepted",
    allocation: "",
    since: start,
    restartFirst: false,
    restarts: 0,
    maxAttempts: 3,
  },
  attempt: { order: "w1", run: "r1", number: 1, restarts: 0, aliveAt: start, failures: 0 },
  clean: { server: uid, order: "w1", run: "r1", cause: "Accepted", time: start, disks: [disk] },
} satisfies Records;

export interface Sketch {
  name?: string;
  /** Another UID makes the Server a copy of the one that its records were written on. */
  uid?: string;
  records?: Records;
  annotations?: Record<string, string>;
  labels?: Record<string, string>;
  spec?: Partial<Server["spec"]>;
  status?: Server["status"];
  binding?: Partial<ServerBinding["spec"]>;
  bindingStatus?: ServerBinding["status"];
}

function annotate(annotations: Record<string, string> | undefined, change: RecordChange): Record<string, string> {
  const merged = Object.entries({ ...annotations, ...annotationsFor(change) });
  return Object.fromEntries(merged.filter((entry): entry is [string, string] => entry[1] !== null));
}

/** An accepted Server with a BMC, unless the sketch says otherwise. */
export function machine(sketch: Sketch = {}): Machine {
  const metadata = {
    name: sketch.name ?? "m1",
    uid: sketch.uid ?? uid,
    resourceVersion: "7",
    creationTimestamp: start,
  };
  return {
    server: {
      apiVersion: "metal.sidero.dev/v1alpha2",
      kind: "Server",
      metadata: { ...metadata, labels: sketch.labels, annotations: annotate(sketch.annotations, sketch.records ?? {}) },
      spec: { accepted: true, managementApi: { endpoint: "127.0.0.1:1" }, ...sketch.spec },
      status: sketch.status,
    },
    binding: sketch.binding && {
      apiVersion: "infrastructure.cluster.x-k8s.io/v1alpha3",
      kind: "ServerBinding",
      metadata: { ...metadata, uid: "binding-uid" },
      spec: {
        metalMachineRef: { kind: "ServerClaim", namespace: "team", name: "web" },
        allocation: "a1",
        serverUID: uid,
        ...sketch.binding,
      },
      status: sketch.bindingStatus,
    },
  };
}

export function changed({ server, binding }: Machine, change: RecordChange): Machine {
  const metadata = { ...server.metadata, annotations: annotate(server.metadata.annotations, change) };
  return { server: { ...server, metadata }, binding };
}

const { discovered, holder, installed, wipe, clean } = sample;

/** One machine for each place that a machine can be in. */
export const sketches = {
  discovered: { spec: { accepted: false }, records: { discovered } },
  justAccepted: { records: { discovered } },
  arrivedAccepted: {},
  wiping: { records: { wipe } },
  wiped: { records: { clean } },
  available: { records: { clean }, status: { restingSince: "w1", power: "off" } },
  foundOn: { records: { clean }, status: { restingSince: "w1", power: "on" } },
  reserved: { records: { clean }, status: { restingSince: "w1", power: "off" }, binding: {} },
  provisioning: { records: { holder }, binding: {} },
  provisioned: { records: { holder, installed }, binding: {} },
  bindingLost: { records: { holder, installed } },
  released: {
    records: { holder, installed, wipe: { ...wipe, cause: "Released", allocation: "a1", restartFirst: true } },
  },
} satisfies Record<string, Sketch>;
