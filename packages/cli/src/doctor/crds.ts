import { crds, type Definition, definitions, type JsonSchema } from "@ingot/api";
import { type Client, type CustomResourceDefinition, customResourceDefinitions, messageOf } from "@ingot/kube";
import { counted } from "@ingot/operations/text";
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
import { controllerRemedy, olderVersionsServed } from "./webhooks.ts";

interface Version {
  name: string;
  served: boolean;
  storage: boolean;
  schema?: { openAPIV3Schema?: JsonSchema };
}

const reinstall = "Install or upgrade the chart with controller.crds.enabled, in the version of this command.";

const crdNameOf = ({ kind }: Definition): string => `${kind.plural}.${kind.group}`;

function versionIn(crd: { spec: { versions: object[] } } | undefined, name: string | undefined): Version | undefined {
  return (crd?.spec.versions as Version[] | undefined)?.find((version) => version.name === name);
}

/** The first field that the API server would drop from an object, because its schema lacks it. */
function missingField(wanted: unknown, found: unknown, path = ""): string | undefined {
  const [ours, theirs] = [wanted, found] as (JsonSchema | undefined)[];
  if (ours?.items) return missingField(ours.items, theirs?.items, path);
  for (const [name, schema] of Object.entries(ours?.properties ?? {})) {
    const other = theirs?.properties?.[name];
    const missing = other ? missingField(schema, other, `${path}${name}.`) : path + name;
    if (missing) return missing;
  }
  return undefined;
}

function faultOf(definition: Definition, crd: CustomResourceDefinition | undefined): Verdict | undefined {
  if (!crd) return failed("Not installed", reinstall);
  if (crd.metadata.deletionTimestamp) {
    return failed("Being deleted", "Back up its objects now: they go with it. Then install the chart again.");
  }
  if (!crd.status?.conditions?.some(({ type, status }) => type === "Established" && status === "True")) {
    return failed("Not established", '"kubectl describe crd NAME" says why. Another CRD may have one of its names.');
  }
  const { version } = definition.kind;
  const current = versionIn(crd, version);
  if (!current?.served || !current.storage) return failed(`Not served and stored as ${version}`, reinstall);
  const { conversion } = crd.spec as { conversion?: { strategy?: string } };
  if (versionIn(crd, definition.older?.name)?.served && conversion?.strategy !== "Webhook") {
    return failed("Served in an older version that nothing converts", reinstall);
  }
  const ours = versionIn(
    crds.find(({ metadata }) => metadata.name === crd.metadata.name),
    version,
  );
  const field = missingField(ours?.schema?.openAPIV3Schema, current.schema?.openAPIV3Schema);
  return field ? warning(`Older than this command, with no ${field}`, reinstall) : undefined;
}

async function checkDefinitions(kube: Client): Promise<Verdict[]> {
  const faults = await Promise.all(
    definitions.map(async (definition) => {
      const name = crdNameOf(definition);
      const fault = faultOf(definition, await kube.get(customResourceDefinitions, name));
      return fault ? [{ name, fault }] : [];
    }),
  );
  const verdicts = [...Map.groupBy(faults.flat(), ({ fault }) => fault.message)].flatMap(([message, group]) =>
    group[0] ? { ...group[0].fault, message: `${message}: ${someOf(group.map(({ name }) => name))}.` } : [],
  );
  return verdicts.length > 0
    ? verdicts
    : [ok(`All ${definitions.length} are established, with the versions and fields of this command.`)];
}

/** Reads one object of each kind through its older version, which the API server cannot do by itself. */
async function checkConversion(kube: Client): Promise<Verdict> {
  const served = await olderVersionsServed(kube);
  if (served.length === 0) {
    return skipped(
      "No older version is served.",
      "If you have Sidero's older manifests, set controller.webhook.enabled.",
    );
  }
  let refusal: Error | undefined;
  const outcomes = await Promise.all(
    served.map(async ({ kind, older }) => {
      try {
        const [first] = await kube.list(kind, { metadataOnly: true });
        if (!first || !older) return [];
        await kube.get({ ...kind, version: older.name }, first.metadata);
        return [{ kind: kind.kind, fault: undefined }];
      } catch (error) {
        if (!isForbidden(error)) return [{ kind: kind.kind, fault: messageOf(error) }];
        refusal ??= error;
        return [];
      }
    }),
  );
  const tried = outcomes.flat();
  const fault = tried.find((each) => each.fault)?.fault;
  if (fault) return failed(fault, controllerRemedy);
  if (refusal) throw refusal;
  if (tried.length === 0) return skipped("There is no object to convert.", "Start the controller, which makes some.");
  return ok(`It converted ${counted(tried.length, "kind")}: ${someOf(tried.map(({ kind }) => kind))}.`);
}

export function checkCrds({ kube }: Patient): Promise<Finding[]> {
  return together(
    examine("definitions", () => checkDefinitions(kube)),
    examine("conversion", () => checkConversion(kube)),
  );
}
