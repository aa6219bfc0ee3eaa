import { z } from "zod";
import { conditions, flag, objectName, objectReference, text } from "./common.ts";
import { guestSettings } from "./guest.ts";
import { imageRef, rootDevice } from "./image.ts";

const initialization = z
  .object({ provisioned: flag("The same as ready, where Cluster API's contract v1beta2 looks for it.") })
  .optional()
  .describe("Set once, and never taken back.");

export const metalClusterSpec = z.object({
  controlPlaneEndpoint: z
    .object({
      host: z.string().max(512).describe("Its host name or address."),
      port: z.int32().meta({ description: "Its TCP port.", format: "int32" }),
    })
    .optional()
    .describe("Where the workload cluster's API server is reached. Ingot does not provide that address."),
});

export const metalClusterStatus = z.object({
  ready: z.boolean().describe("True once a Cluster owns it."),
  initialization,
  conditions: conditions.describe("Ready and Paused."),
});

export const metalMachineSpec = z.object({
  providerID: text("sidero://SERVER. The controller sets it."),
  serverRef: objectReference.optional().describe("The server to take, or that was taken. It beats serverClassRef."),
  serverClassRef: objectReference.optional().describe("Takes any free server of this class."),
  subnetRef: z
    .object({ name: objectName.describe("The Subnet's name.") })
    .optional()
    .describe("Gives the machine an address of this Subnet's staticPools. It is read when the server is taken."),
  imageRef: imageRef.optional().describe("The Image to install, in the place of booting an Environment."),
  rootDevice,
  ...guestSettings,
});

export const metalMachineStatus = z.object({
  ready: flag("True once a server has been handed to it."),
  initialization,
  addresses: z
    .array(
      z.object({
        type: z.enum(["Hostname", "InternalIP", "ExternalIP", "InternalDNS", "ExternalDNS"]).describe("Its kind."),
        address: z.string().describe("The address."),
      }),
    )
    .optional()
    .describe("The machine's addresses and host name."),
  conditions: conditions.describe("Ready, Paused, ProviderSet, and those that Talos reports."),
  failureReason: text("Never set."),
  failureMessage: text("Never set."),
});

export const metalMachineTemplateSpec = z.object({
  template: z
    .object({ spec: metalMachineSpec.describe("The spec of each MetalMachine.") })
    .describe("What Cluster API makes MetalMachines from."),
});

export const metalMachineTemplateStatus = z.object({});
