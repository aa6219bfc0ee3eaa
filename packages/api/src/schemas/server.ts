import { z } from "zod";
import { identity, lastRefusal } from "./attestation.ts";
import { bmc, outOfBand } from "./bmc.ts";
import { addresses, bootSettings, conditions, failure, flag, text, timestamp } from "./common.ts";
import { hardware } from "./hardware.ts";
import { rootDevice } from "./image.ts";
import { taints } from "./node.ts";
import { serverBoot } from "./server-boot.ts";
import { wipeCause, wipedDisk, wipePolicy } from "./wipe.ts";

export const serverSpec = z.object({
  accepted: z
    .boolean()
    .default(false)
    .describe("Lets Ingot manage the machine. Accepting one that Ingot discovered wipes its disks."),
  cordoned: flag("Keeps new claims away. A claim that holds the server keeps it."),
  pxeBootAlways: flag("Boots the Environment at every start, also after the machine is marked installed."),
  hostname: text("The host name that the machine had in the agent."),
  hardware: hardware.optional().describe("The inventory. The agent refreshes it whenever it starts."),
  bmc: bmc.optional().describe("How to reach the BMC. The agent fills it in during a wipe if it is absent."),
  managementApi: z
    .object({ endpoint: z.string().describe("Its host:port.") })
    .optional()
    .describe("An HTTP power API, used when there is no bmc."),
  pxeMode: z
    .enum(["", "bios", "uefi"])
    .optional()
    .describe("The firmware mode that IPMI asks for with a network boot. Unset takes power-service's flag."),
  boot: serverBoot.optional().describe("How this machine is booted, where that is not the usual way."),
  wipePolicy: wipePolicy.optional().describe("Its method and usb beat a class's. Its disks to keep add to a class's."),
  rootDevice,
  identity: identity.optional().describe("The keys by which the machine proves who it is."),
  nodeTaints: taints.describe("Taints of its Node, while a claim has joined it to a cluster."),
  ...bootSettings,
});

export const serverPhases = [
  "Discovered",
  "Wiping",
  "Available",
  "Provisioning",
  "Provisioned",
  "Released",
  "Quarantined",
  "Held",
] as const;

export const actionNames = [
  "power-on",
  "power-off",
  "shutdown",
  "reboot",
  "locator-on",
  "locator-off",
  "inspect",
] as const;
export const actionStates = ["Pending", "Done", "Failed", "Refused"] as const;

const lastAction = z.object({
  name: z.string().describe("What was asked for."),
  state: z.enum(actionStates).describe("What has become of it."),
  time: timestamp.describe("When it was asked for."),
  message: text("Why it was refused or failed, and the remedy."),
});

const powerRequest = z.object({
  number: z.int().describe("Grows with every request."),
  action: z
    .enum(["read", "off", "on", "cycle", "shutdown", "locate", "unlocate", "inspect"])
    .describe(
      "read only looks; on starts a machine that is off from the network; cycle restarts it from the network. The rest are operators' actions.",
    ),
  purpose: z
    .string()
    .describe("The wipe, allocation or action that the request serves. It is void once that has ended."),
});

const powerControl = z.object({
  claimed: z.int().optional().describe("The last power cycle that a replica took on. None is started twice."),
  done: z.int().optional().describe("The last request that was carried out and confirmed."),
  error: failure.optional().describe("Why the BMC cannot be used. Absent while it works."),
  failed: failure
    .extend({ number: z.int().describe("The request.") })
    .optional()
    .describe("The last request of an operator's that a working BMC could not carry out. It is not tried again."),
});

export const serverStatus = z.object({
  phase: z.enum(serverPhases).optional().describe("Where the machine is in its life."),
  phaseSince: timestamp.optional().describe("When it entered that phase."),
  ready: flag("Whether the server is clean or in use, with no fault."),
  inUse: flag("Whether the server is allocated, or still holds the data of an allocation that was never released."),
  isClean: flag("Whether every disk was wiped, with no doubt raised since."),
  owner: text("The namespace/name of the claim that holds the server."),
  power: text("What the BMC last said: on, off or unknown. Absent without a BMC."),
  addresses: addresses.describe("The addresses that the machine had in the agent."),
  conditions: conditions.describe("Ready names the step, the cause and the remedy."),
  lastWipe: z
    .object({
      cause: wipeCause.describe("Why the disks were wiped."),
      time: timestamp.describe("When the agent reported."),
      disks: z.array(wipedDisk).describe("One entry per disk."),
    })
    .optional()
    .describe("The latest wipe that ended, well or badly."),
  wipeCode: text("The value of the annotation ingot.dev/wipe that asks for a wipe. Good for once; absent while bound."),
  reopenCode: text(
    "The value of the annotation ingot.dev/reopen-config that reopens the config. Good for once; set while Provisioned.",
  ),
  overrideCode: text(
    "The value of the annotation ingot.dev/override that lets an action interrupt the machine. Good for once; set while one is needed.",
  ),
  lastAction: lastAction.optional().describe("The latest request by the annotation ingot.dev/action."),
  lastRefusal: lastRefusal.optional().describe("Why a proof, a join or a certificate was last refused in its name."),
  powerRequest: powerRequest.optional().describe("What the controller last asked of the BMC."),
  powerControl: powerControl.optional().describe("How far power-service has got."),
  outOfBand: outOfBand.optional().describe("The latest inspection through the BMC."),
  restingSince: text("The wipe or inspection after which the clean machine came to rest. Power after that is unasked."),
});

export type ActionName = (typeof actionNames)[number];
export type ServerPhase = (typeof serverPhases)[number];
export type PowerRequest = z.infer<typeof powerRequest>;
