import { z } from "zod";
import { int32, rules, sharedAs, text } from "../common.ts";
import { additionalMetadata, extraArgs, imagePart, passedOn, passedOnList, refused, stringMap } from "./parts.ts";

function perComponent<T>(field: (program: string) => T): Record<"apiServer" | "controllerManager" | "scheduler", T> {
  return {
    apiServer: field("kube-apiserver"),
    controllerManager: field("kube-controller-manager"),
    scheduler: field("kube-scheduler"),
  };
}

const probe = z
  .object({
    initialDelaySeconds: int32("As in a Probe."),
    timeoutSeconds: int32("As in a Probe."),
    periodSeconds: int32("As in a Probe."),
    successThreshold: int32("As in a Probe."),
    failureThreshold: int32("As in a Probe."),
  })
  .meta(sharedAs("ProbeTiming"))
  .optional();

const probes = {
  liveness: probe.describe("Of the liveness probe."),
  readiness: probe.describe("Of the readiness probe."),
  startup: probe.describe("Of the startup probe."),
};

const ownFlags = "^--(etcd[-_](servers|prefix)|secure[-_]port)|^--disable[-_]admission[-_]plugins.*NodeRestriction";

export const tenantDeployment = z.object({
  replicas: z.int32().min(0).max(100).meta({ format: "int32" }).default(2).describe("How many pods. 0 keeps the data."),
  registrySettings: z
    .object({
      registry: imagePart.describe("Where the three images are. Unset is control-plane-service's --image-registry."),
      tagSuffix: imagePart.describe("Follows the version in their tags."),
      apiServerImage: imagePart.describe("Unset is kube-apiserver."),
      controllerManagerImage: imagePart.describe("Unset is kube-controller-manager."),
      schedulerImage: imagePart.describe("Unset is kube-scheduler."),
    })
    .optional()
    .describe("The images."),
  resources: z
    .object({ ...perComponent((name) => passedOn(`Of ${name}.`)), kine: passedOn("Of kine.") })
    .optional()
    .describe("Requests and limits."),
  extraArgs: z
    .object({
      ...perComponent((name) => extraArgs.describe(`For ${name}.`)),
      apiServer: extraArgs.meta({
        description: "For kube-apiserver.",
        ...rules([
          `self.all(arg, !arg.matches('${ownFlags}'))`,
          "cannot change the store or the port, or turn NodeRestriction off. Use dataStore and networkProfile.port",
        ]),
      }),
      kine: extraArgs.describe("For kine."),
    })
    .optional()
    .describe("More flags. Each replaces Ingot's of the same name."),
  probes: z
    .object({ ...probes, ...perComponent((name) => z.object(probes).optional().describe(`For ${name} alone.`)) })
    .optional()
    .describe("The timing of probes."),
  strategy: passedOn("As in a Deployment. Unset starts every new pod before it stops an old one."),
  nodeSelector: stringMap.describe("As in a pod."),
  runtimeClassName: text("As in a pod."),
  serviceAccountName: text("As in a pod. Unset mounts no token."),
  tolerations: passedOnList("As in a pod."),
  affinity: passedOn("As in a pod."),
  topologySpreadConstraints: passedOnList("As in a pod. One with no labelSelector selects this tenant's pods."),
  podSecurityContext: passedOn("In place of Ingot's, which meets the restricted Pod Security Standard."),
  containerSecurityContexts: z
    .object({
      ...perComponent((name) => passedOn(`Of ${name}.`)),
      kine: passedOn("Of kine."),
      kineInit: refused("kine needs no init container here: remove it."),
    })
    .optional()
    .describe("In place of Ingot's."),
  additionalMetadata: additionalMetadata.describe("For the Deployment."),
  podAdditionalMetadata: additionalMetadata.describe("For its pods."),
  additionalInitContainers: passedOnList("As in a pod."),
  additionalContainers: passedOnList("As in a pod."),
  additionalVolumes: passedOnList("As in a pod."),
  additionalVolumeMounts: z
    .object(perComponent((name) => passedOnList(`For ${name}.`)))
    .optional()
    .describe("Mounts of additionalVolumes."),
});
