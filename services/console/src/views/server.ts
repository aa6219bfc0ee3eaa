import { type Server, servers } from "@ingot/api";
import { messageOf } from "@ingot/kube";
import { diagnoseServer } from "@ingot/operations";
import type { HardwareSchema, WatchServerResponseSchema } from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import type { FollowedTimeline } from "../streams/followed.ts";
import { diagnosisOf, type Plain, stepOf } from "./parts.ts";
import { rowOf } from "./server-row.ts";

function hardwareOf({ spec: { hardware = {} } }: Server): Plain<typeof HardwareSchema> {
  return {
    processors: hardware.compute?.processors,
    memoryModules: hardware.memory?.modules,
    disks: hardware.storage?.devices,
    nics: hardware.network?.interfaces,
    pciDevices: hardware.pciDevices,
    firmware: hardware.firmware,
    tpmVersion: hardware.tpm?.version,
  };
}

export async function lookAtServer(
  sight: Sight,
  name: string,
  timeline: FollowedTimeline,
): Promise<Plain<typeof WatchServerResponseSchema>> {
  const server = await sight.one(servers, { name });
  if (!server) return { notes: sight.notes };
  const { lastWipe, lastAction } = server.status ?? {};
  const gaps: string[] = [];
  const steps = await timeline.stepsOf(server).catch((error: unknown) => void gaps.push(messageOf(error)));
  const diagnosis = await diagnoseServer(
    sight.sources((each) => timeline.stepsOf(each)),
    server,
  );
  return {
    server: rowOf(server),
    diagnosis: diagnosisOf(diagnosis),
    hardware: hardwareOf(server),
    lastWipe,
    steps: steps?.map(stepOf),
    lastAction: lastAction && `${lastAction.name}: ${lastAction.state}. ${lastAction.message ?? ""}`.trim(),
    notes: [...sight.notes, ...gaps],
  };
}
