import { z } from "zod";
import { addresses, bootSettings, conditions, failure, flag, sharedAs, text, timestamp } from "./common.ts";
import { hardware } from "./hardware.ts";

const credentialSource = z
  .object({
    secretKeyRef: z
      .object({
        namespace: z.string().describe("The Secret's namespace."),
        name: z.string().describe("The Secret's name."),
        key: z.string().describe("The key that holds the value."),
      })
      .optional()
      .describe("A key of a Secret."),
  })
  .meta(sharedAs("CredentialSource"));

const bmc = z.object({
  endpoint: z.string().describe("The BMC's host name or address."),
  port: z.int32().min(0).max(65_535).optional().meta({ description: "UDP port. Unset or 0 is 623.", format: "int32" }),
  interface: text("The protocol: lanplus, which is IPMI 2.0 and the default, or lan, which is IPMI 1.5."),
  cipherSuite: z.literal([3, 17]).optional().meta({
    type: "integer",
    description: "Pins the IPMI cipher suite. Unset tries 17, then 3.",
  }),
  user: text("The login. It beats userFrom."),
  pass: text("The password, readable by everyone who can read Servers. It beats passFrom."),
  userFrom: credentialSource.optional().describe("Where to read the login."),
  passFrom: credentialSource.optional().describe("Where to read the password."),
});

export const serverSpec = z.object({
  accepted: z.boolean().describe("Lets Ingot manage the machine. Accepting one that Ingot discovered wipes its disks."),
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
  ...bootSettings,
});

export const serverPhases = [
  "Discovered",
  "Wiping",
  "Available",
  "Provisioning",
  "Provisioned",
  "Quarantined",
  "Held",
] as const;

const powerRequest = z.object({
  number: z.int().describe("Grows with every request."),
  action: z
    .enum(["read", "off", "on", "cycle"])
    .describe("read only looks; on starts a machine that is off from the network; cycle restarts it from the network."),
  purpose: z.string().describe("The wipe or allocation that the request serves. It is void once that has ended."),
});

const powerControl = z.object({
  claimed: z.int().optional().describe("The last power cycle that a replica took on. None is started twice."),
  done: z.int().optional().describe("The last request that was carried out and confirmed."),
  error: failure.optional().describe("Why the BMC cannot be used. Absent while it works."),
});

export const wipedDisk = z.object({
  deviceName: z.string().describe("The disk's name during the wipe."),
  serialNumber: text("The disk's serial number."),
  outcome: z.enum(["Wiped", "Skipped", "Failed"]).describe("What happened to it."),
  method: text("How it was wiped: Quick or Full."),
  verifiedBytes: z.int().optional().describe("How much was read back and found to be zero."),
  reason: text("Why it was skipped, or what failed. NotReadBack for a wipe by Sidero's stock agent."),
});

export const wipeCause = z.enum(["Accepted", "Released", "Requested", "FoundBlank"]);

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
  powerRequest: powerRequest.optional().describe("What the controller last asked of the BMC."),
  powerControl: powerControl.optional().describe("How far power-service has got."),
  restingSince: text("The wipe or inspection after which the clean machine came to rest. Power after that is unasked."),
});

export type ServerPhase = (typeof serverPhases)[number];
export type PowerRequest = z.infer<typeof powerRequest>;
export type WipedDisk = z.infer<typeof wipedDisk>;
export type WipeCause = z.infer<typeof wipeCause>;
