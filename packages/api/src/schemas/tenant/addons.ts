import { z } from "zod";
import { flag, int32, rules } from "../common.ts";
import { defaulted, extraArgs, imagePart, passedOn, passedOnList, port } from "./parts.ts";

const image = z.object({
  imageRepository: imagePart.describe("The registry. Unset is that of the control plane."),
  imageTag: imagePart.describe("Unset follows Ingot, or for kube-proxy the control plane."),
});

const program = {
  image: imagePart.describe("Without its tag. Unset is in the registry of the control plane."),
  version: imagePart.describe("Its tag. Unset follows the control plane's minor version."),
  extraArgs: extraArgs.describe("More flags. Each replaces Ingot's of the same name."),
};

const server = z.object({
  ...program,
  port: port.default(8132).describe("The Service's port for agents, and with NodePort its node port too."),
  resources: passedOn("Requests and limits."),
  securityContext: passedOn("In place of Ingot's."),
});

const agent = z
  .object({
    ...program,
    mode: z.enum(["DaemonSet", "Deployment"]).default("DaemonSet").describe("What runs it."),
    replicas: int32("Of a Deployment. Unset is 2."),
    hostNetwork: flag("Runs it on the node's network, so that it needs no network add-on."),
    tolerations: passedOnList("In place of Ingot's, which tolerates CriticalAddonsOnly."),
    resources: passedOn("Requests and limits."),
  })
  .meta(
    rules([
      "!has(self.replicas) || (self.mode == 'Deployment') == (self.replicas > 0)",
      "replicas is for the mode Deployment, and must then be at least 1",
    ]),
  );

const konnectivity = z.object({
  server: defaulted(server).describe("The container beside each API server."),
  agent: defaulted(agent).describe("The pods in the tenant."),
});

export const tenantAddons = z.object({
  coreDNS: image.optional().describe("CoreDNS."),
  kubeProxy: image.optional().describe("kube-proxy."),
  konnectivity: konnectivity.optional().describe("Tunnels from the API server to nodes that it has no route to."),
});
