import { type Definition, definitions, environments, type Kind, type KubeObject, servers, subnets } from "@ingot/api";
import { type AdmissionObject, tenantControlPlanes, webhookConfigurationName, webhookConfigurations } from "@ingot/api";
import { type Client, messageOf, mutatingWebhookConfigurations, validatingWebhookConfigurations } from "@ingot/kube";
import {
  examine,
  failed,
  type Finding,
  isForbidden,
  ok,
  skipped,
  someOf,
  together,
  type Verdict,
  warning,
} from "./finding.ts";
import type { Patient } from "./patient.ts";

interface Probe {
  webhook: string;
  kind: Kind<KubeObject>;
  /** One that passes the CRD's schema, and that only this webhook refuses. */
  spec: object;
}

export const controllerRemedy =
  "Check that the controller runs, that the API server can reach its port 9443, and that nothing overwrites the caBundle.";

const probeName = "ingot-doctor-probe";
const pool = { start: "192.0.2.10", end: "192.0.2.20" };

const probes: Probe[] = [
  { webhook: "validate.ingot.dev", kind: environments, spec: { kernel: { url: "nowhere" } } },
  { webhook: "patches.ingot.dev", kind: servers, spec: { strategicPatches: ["{"] } },
  { webhook: "subnets.ingot.dev", kind: subnets, spec: { cidr: "192.0.2.0/24", staticPools: [pool, pool] } },
  {
    webhook: "tenants.ingot.dev",
    kind: tenantControlPlanes,
    spec: { kubernetes: { version: "v1.34.0" }, dataStore: probeName },
  },
];

/** The kinds whose older version is served, which is none if the chart's webhook is switched off. */
export async function olderVersionsServed(kube: Client): Promise<Definition[]> {
  const served = await kube.servedVersions();
  return definitions.filter(({ kind, older }) => older && served.includes(`${kind.group}/${older.name}`));
}

async function checkRegistration(kube: Client): Promise<Verdict> {
  const kinds = [validatingWebhookConfigurations, mutatingWebhookConfigurations];
  const found = await Promise.all(kinds.map((kind) => kube.get(kind, webhookConfigurationName)));
  const registered = found.flatMap((configuration) => configuration?.webhooks ?? []);
  const namesIn = ({ webhooks = [] }: AdmissionObject): string[] =>
    (webhooks as { name: string }[]).map(({ name }) => name);
  const wanted = webhookConfigurations(() => ({})).flatMap(namesIn);

  const missing = wanted.filter((name) => !registered.some((each) => each.name === name));
  if (missing.length > 0)
    return failed(`Not registered: ${someOf(missing)}.`, "Upgrade the chart, which registers them.");
  const untrusted = registered.filter(({ clientConfig }) => !clientConfig.caBundle).map(({ name }) => name);
  if (untrusted.length > 0)
    return failed(`No caBundle: ${someOf(untrusted)}.`, "Start the controller, which writes it.");
  return ok(`All ${wanted.length} are registered, with a caBundle.`);
}

async function tryToCreate(patient: Patient, kind: Kind<KubeObject>, spec: object): Promise<void> {
  const metadata = { name: probeName, namespace: kind.namespaced ? await patient.namespace() : undefined };
  const draft = { metadata, spec };
  await patient.kube.create(kind, draft, { dryRun: true });
}

/** These webhooks fail open, so only a refusal shows that one answers. */
async function checkRefusal(patient: Patient, { webhook, kind, spec }: Probe): Promise<Verdict> {
  try {
    await tryToCreate(patient, kind, spec);
  } catch (error) {
    if (messageOf(error).includes(`admission webhook "${webhook}" denied`))
      return ok(`It refused a faulty ${kind.kind}.`);
    throw error;
  }
  return failed(`It does not answer: a faulty ${kind.kind} passed a dry run.`, controllerRemedy);
}

/** This one fails closed, and sees every write through an older version. */
async function checkKeeping(patient: Patient, served: readonly Definition[]): Promise<Verdict> {
  const version = served.find(({ kind }) => kind === environments)?.older?.name;
  if (!version) return skipped("No older version is served.", "See the check crds.");
  const registration = await patient.kube.get(mutatingWebhookConfigurations, webhookConfigurationName);
  if (!registration?.webhooks?.some(({ name }) => name === "keep.ingot.dev")) {
    return failed(
      "It is not registered, so a write through an older version loses the newer fields.",
      "Upgrade the chart.",
    );
  }
  try {
    await tryToCreate(patient, { ...environments, version }, {});
    return ok("It passed a write through an older version.");
  } catch (error) {
    if (isForbidden(error)) throw error;
    return failed(messageOf(error), controllerRemedy);
  }
}

export async function checkWebhooks(patient: Patient): Promise<Finding[]> {
  const served = await olderVersionsServed(patient.kube);
  if (served.length === 0 && !(await patient.kube.get(validatingWebhookConfigurations, webhookConfigurationName))) {
    const message = "There are none, so some mistakes show only later, in an object's status.";
    return [{ subject: "registration", ...warning(message, "Install the chart with controller.webhook.enabled.") }];
  }
  return together(
    examine("registration", () => checkRegistration(patient.kube)),
    ...probes.map((probe) => examine(probe.webhook, () => checkRefusal(patient, probe))),
    examine("keep.ingot.dev", () => checkKeeping(patient, served)),
  );
}
