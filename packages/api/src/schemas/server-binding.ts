import { z } from "zod";
import { attestationPolicy } from "./attestation.ts";
import { conditions, failure, flag, objectReference, text, timestamp } from "./common.ts";
import { imageChoice } from "./image.ts";
import { claimedNetwork } from "./subnet.ts";

export const serverBindingSpec = z.object({
  metalMachineRef: objectReference.describe("The binding's owner. For a claim, its kind is ServerClaim."),
  serverClassRef: objectReference.optional().describe("The class that the server was drawn from."),
  environmentRef: objectReference.optional().describe("The Environment that the owner asked for."),
  install: imageChoice.optional().describe("The Image to hand out with the server, in the place of an Environment."),
  attestation: z.array(attestationPolicy).max(1).optional().describe("What the owner asks the machine to prove."),
  allocation: text("Names this use of the server in tokens, orders and records. Unset is the binding's UID."),
  serverUID: text("The UID of the Server that the allocator chose, which tells a copy from the original."),
  handedOut: flag("The machine has been given to the owner. It guards the data if the Server loses its records."),
  network: claimedNetwork.optional().describe("The static address to hand out with the server."),
  siderolink: z
    .object({
      address: z.string().describe("The machine's tunnel address, with its prefix length."),
      publicKey: z.string().describe("The machine's WireGuard key."),
    })
    .optional()
    .describe("The machine's SideroLink tunnel. link-service writes it, and keeps a WireGuard peer for it."),
  addresses: z.array(z.string()).optional().describe("The addresses that Talos last reported through SideroLink."),
  hostname: text("The host name that Talos last reported through SideroLink."),
});

export const serverBindingStatus = z.object({
  ready: flag("Whether the Server of the same name exists."),
  conditions: conditions.describe("TalosConfigLoaded, TalosConfigValidated and TalosInstalled, from Talos's events."),
  config: z
    .object({
      servedAt: timestamp.optional().describe("When the machine first got its config."),
      error: failure.optional().describe("Why the machine's last request for its config failed."),
    })
    .optional()
    .describe("What metadata-service has seen."),
});
