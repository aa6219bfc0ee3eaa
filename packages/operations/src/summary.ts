import { type Condition, type Server, totalsOf } from "@ingot/api";
import { findCondition } from "@ingot/kube";
import { macsOf, staticAddressOf, withoutLogin } from "@ingot/lifecycle";

export interface Readiness {
  ready: boolean;
  reason: string;
  message: string;
}

export function readinessOf({ status }: { status?: { conditions?: Condition[] | undefined } | undefined }): Readiness {
  const { status: holds, reason = "", message = "" } = findCondition(status?.conditions, "Ready") ?? {};
  return { ready: holds === "True", reason, message };
}

/** One row of an inventory. Most of its text comes from the machine. */
export interface Summary {
  name: string;
  phase: string;
  /** RFC 3339, or empty. */
  phaseSince: string;
  reason: string;
  accepted: boolean;
  cordoned: boolean;
  power: string;
  owner: string;
  hostname: string;
  manufacturer: string;
  model: string;
  serial: string;
  uuid: string;
  cores: number;
  memoryMiB: number;
  disks: number;
  diskBytes: number;
  macs: string[];
  addresses: string[];
  bmc: string;
  labels: Record<string, string>;
}

export function summaryOf(server: Server): Summary {
  const { metadata, spec, status } = server;
  const { manufacturer = "", productName = "", serialNumber = "", uuid = "" } = spec.hardware?.system ?? {};
  const { cores, memoryMiB, disks } = totalsOf(spec.hardware);
  const staticAddress = staticAddressOf(server);
  const addresses = [
    ...(staticAddress ? [staticAddress] : []),
    ...(status?.addresses ?? []).map((each) => each.address),
  ];
  return {
    name: metadata.name,
    phase: status?.phase ?? "",
    phaseSince: status?.phaseSince ?? "",
    reason: readinessOf(server).reason,
    accepted: spec.accepted,
    cordoned: spec.cordoned ?? false,
    power: status?.power ?? "",
    owner: status?.owner ?? "",
    hostname: spec.hostname ?? "",
    manufacturer,
    model: productName,
    serial: serialNumber,
    uuid,
    cores,
    memoryMiB,
    disks: disks.length,
    diskBytes: disks.reduce((sum, { size = 0 }) => sum + size, 0),
    macs: macsOf(server),
    addresses: [...new Set(addresses)],
    bmc: withoutLogin(spec.bmc?.endpoint ?? spec.managementApi?.endpoint ?? ""),
    labels: metadata.labels ?? {},
  };
}
