import { z } from "zod";
import { conditions, flag, int32, text } from "../common.ts";

export const tenantStates = [
  "Provisioning",
  "Ready",
  "NotReady",
  "Upgrading",
  "Migrating",
  "CertificateAuthorityRotating",
  "Sleeping",
] as const;

const migration = z.object({
  from: z.string().describe("The DataStore that the data leaves."),
  to: z.string().describe("The DataStore that it goes to."),
  step: z
    .enum(["Preparing", "Freezing", "Copying", "Verifying", "Stopping", "Starting", "RollingBack", "RolledBack"])
    .describe("How far it is."),
  since: text("When it last took a step with the tenant frozen."),
  attempts: int32("How often the tenant has been frozen for it."),
  failure: text("Why it is rolled back."),
  generation: z.int().optional().describe("The generation that failed. Any later one tries again."),
});

/** Where a tenant's data is. */
export const storageRecord = z.object({
  dataStoreName: z.string().describe("The DataStore that has its data."),
  migration: migration.optional().describe("The migration that is under way, or that failed."),
  leftovers: z.array(z.string()).optional().describe("DataStores from which a copy is yet to be removed."),
});

export const caSteps = ["Trusting", "RollingNodes", "Switching", "Retiring"] as const;

const secret = (what: string): z.ZodOptional<z.ZodObject<{ secretName: z.ZodString }>> =>
  z
    .object({ secretName: z.string().describe("The Secret.") })
    .optional()
    .describe(what);

export const tenantStatus = z.object({
  controlPlaneEndpoint: text("HOST:PORT of its API server."),
  storage: storageRecord.optional().describe("Where its data is."),
  certificates: z
    .object({
      ca: z
        .object({
          secretName: z.string().describe("The Secret."),
          notAfter: text("When the CA that signs expires."),
          rotation: z.enum(caSteps).optional().describe("How far a rotation is. Unset if there is none."),
          code: text("Names the CA of the last rotation, once it signs. Pools replace nodes that are from before it."),
        })
        .describe("Its CA."),
    })
    .optional()
    .describe("Its certificates."),
  kubeconfig: z
    .object({ admin: secret("Has the keys admin.conf and super-admin.conf, and each as .svc for use from a pod.") })
    .optional()
    .describe("Its kubeconfigs."),
  kubernetesResources: z
    .object({
      version: z
        .object({
          version: text("The same as status.version."),
          status: z.enum(tenantStates).describe("What it is doing."),
        })
        .describe("Its state, where Kamaji has it."),
      service: z
        .object({ clusterIP: z.string().describe("A Service that is deleted comes back with it.") })
        .optional()
        .describe("Its Service."),
    })
    .optional()
    .describe("What runs for it."),
  version: text("The version that all of its pods last ran."),
  replicas: int32("Its pods."),
  readyReplicas: int32("Those that are ready."),
  availableReplicas: int32("Those that are available."),
  upToDateReplicas: int32("Those that are as the spec says."),
  selector: text("The label selector of its pods."),
  ready: flag("The same as the condition Available, for Cluster API's contract v1beta1."),
  initialized: flag("It has been available. For the contract v1beta1."),
  initialization: z
    .object({ controlPlaneInitialized: flag("The same as initialized, for the contract v1beta2.") })
    .optional()
    .describe("Set once, and never taken back."),
  externalManagedControlPlane: flag("True: it has no Machines."),
  conditions: conditions.describe("Available says whether it serves, and Ready whether all is as the spec says."),
  observedGeneration: z.int().optional().describe("The generation that control-plane-service last saw."),
});

export type StorageRecord = z.infer<typeof storageRecord>;
export type Migration = z.infer<typeof migration>;
export type CaStep = (typeof caSteps)[number];
export type TenantState = (typeof tenantStates)[number];
