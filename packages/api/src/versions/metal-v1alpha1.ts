import { z } from "zod";
import { text } from "../schemas/common.ts";
import { environmentSpec, environmentStatus } from "../schemas/environment.ts";
import { hardware } from "../schemas/hardware.ts";
import { serverSpec, serverStatus } from "../schemas/server.ts";
import { serverClassSpec, serverClassStatus } from "../schemas/server-class.ts";
import { cpu, system } from "./hardware.ts";
import { changeAt, isEmpty, isRecord, recordOf, withFields, type Json } from "./json.ts";
import type { OlderVersion } from "./older-version.ts";
import { olderLists, storedList } from "./qualifiers.ts";

const version = { name: "v1alpha1", columns: true };

const systemInformation = hardware.shape.system.unwrap().omit({ uuid: true });
const cpuInformation = z.object({ manufacturer: text("Who made it."), version: text("Its model.") });
const bootSettings = { environmentRef: true, configPatches: true, bootFromDiskMethod: true } as const;

const ifRecord = (value: unknown): Json | undefined => (isRecord(value) ? value : undefined);

export const serverV1alpha1: OlderVersion = {
  ...version,
  spec: serverSpec
    .pick({ accepted: true, cordoned: true, pxeBootAlways: true, hostname: true, managementApi: true, pxeMode: true })
    .extend({
      ...serverSpec.pick(bootSettings).shape,
      bmc: serverSpec.shape.bmc
        .unwrap()
        .omit({ cipherSuite: true, tls: true })
        .optional()
        .describe("How to reach the BMC."),
      system: systemInformation.optional().describe("Stored as hardware.system."),
      cpu: cpuInformation.optional().describe("Stored as the first of hardware.compute.processors."),
    })
    .default({ accepted: false }),
  status: serverStatus.pick({
    ready: true,
    inUse: true,
    isClean: true,
    power: true,
    addresses: true,
    conditions: true,
  }),
  down: (stored) =>
    changeAt(stored, "spec", (spec) =>
      withFields(spec, { system: system.read(spec.hardware), cpu: cpu.read(spec.hardware) }),
    ),
  up: (both) =>
    changeAt(both, "spec", (spec) => {
      const edited = cpu.write(system.write(spec.hardware, ifRecord(spec.system)), ifRecord(spec.cpu));
      const isGone = isEmpty(edited) && edited !== spec.hardware;
      return withFields(spec, { hardware: isGone ? undefined : edited, system: undefined, cpu: undefined });
    }),
};

export const serverClassV1alpha1: OlderVersion = {
  ...version,
  spec: serverClassSpec
    .pick({ selector: true, ...bootSettings })
    .extend({
      qualifiers: serverClassSpec.shape.qualifiers
        .unwrap()
        .pick({ labelSelectors: true })
        .extend({
          systemInformation: z.array(systemInformation).optional().describe("Each is stored as an entry of hardware."),
          cpu: z.array(cpuInformation).optional().describe("The same, so the items of both lists are ORed."),
        })
        .optional()
        .describe("Further tests that members must pass."),
    })
    .default({}),
  status: serverClassStatus.pick({ serversAvailable: true, serversInUse: true }),
  down: (stored) =>
    changeAt(stored, "spec", (spec) =>
      changeAt(spec, "qualifiers", (all) => withFields(all, olderLists(all.hardware))),
    ),
  up: (both, carried) =>
    changeAt(both, "spec", (spec) => {
      // What v1alpha1 cannot show stays, even if the writer saw no reason to keep `qualifiers`.
      const { hardware: before, expression } = recordOf(recordOf(carried.spec).qualifiers);
      const entries = storedList(recordOf(spec.qualifiers), before);
      if (!spec.qualifiers && !entries && expression === undefined) return spec;
      const qualifiers = withFields(spec.qualifiers, {
        hardware: entries,
        expression,
        systemInformation: undefined,
        cpu: undefined,
      });
      return { ...spec, qualifiers };
    }),
};

export const environmentV1alpha1: OlderVersion = {
  ...version,
  spec: environmentSpec.pick({ kernel: true, initrd: true }).default({}),
  status: environmentStatus.pick({ conditions: true }),
};
