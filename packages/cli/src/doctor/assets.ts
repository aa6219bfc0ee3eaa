import { environments, images } from "@ingot/api";
import type { Advertisement } from "@ingot/fleet";
import { environmentFault, imageFault, initrdName, kernelName } from "@ingot/lifecycle";
import { counted } from "@ingot/operations/text";
import { Concluded, examine, failed, type Finding, ok, skipped, together, type Verdict, warning } from "./finding.ts";
import type { Patient } from "./patient.ts";
import { ask, whyUnreachable } from "./reach.ts";

const rebuild = "Give boot-service an image or a folder that has these files, and restart it.";

/** Those of the paths that boot-service does not serve. Only their headers are fetched. */
async function unserved(patient: Patient, { boot: address }: Advertisement, paths: string[]): Promise<string[]> {
  try {
    const answers = await Promise.all(paths.map((path) => ask({ address, signal: patient.patience() }, "HEAD", path)));
    return paths.filter((_, index) => answers[index]?.status !== 200);
  } catch (error) {
    throw new Concluded(
      skipped(`${address} cannot be asked for the files: ${whyUnreachable(error)}.`, "See the check addresses."),
    );
  }
}

async function checkIpxe(patient: Patient): Promise<Verdict> {
  const told = await patient.advertised();
  const platforms = Object.keys(told.offered);
  // Few sites have Arm machines, so the usual image has nothing for them.
  const withheld = Object.entries(told.withheld).filter(([platform]) => platform !== "uefi-arm64");
  const why = withheld.map(([platform, cause]) => `${platform}: ${cause}.`).join(" ");
  if (platforms.length === 0) return failed(`No machine is offered a boot. ${why}`, rebuild);
  const missing = await unserved(
    patient,
    told,
    Object.values(told.offered).map((program) => `/tftp/${program}`),
  );
  if (missing.length > 0) return failed(`Not served: ${missing.join(", ")}.`, rebuild);
  if (withheld.length > 0) return warning(`Some machines are offered no boot. ${why}`, rebuild);
  return ok(`It is served for ${platforms.join(", ")}.`);
}

async function checkAgent(patient: Patient): Promise<Verdict> {
  const told = await patient.advertised();
  if (told.agents.length === 0) return failed("boot-service has no agent in its --agent-dir.", rebuild);
  const paths = told.agents.flatMap((agent) => [kernelName, initrdName].map((file) => `/env/${agent}/${file}`));
  const missing = await unserved(patient, told, paths);
  if (missing.length > 0) return failed(`Not served: ${missing.join(", ")}.`, rebuild);
  return ok(`The kernel and initramfs are served for ${told.agents.join(", ")}.`);
}

interface Download {
  name: string;
  fault: string | undefined;
  conditions: { status: string; reason?: string | undefined }[] | undefined;
}

const faultsShown = 10;

function verdictsOn(kind: string, plural: string, downloads: Download[]): Verdict[] {
  const verdicts = downloads.flatMap(({ name, fault, conditions = [] }) => {
    if (!fault) return [];
    const hasFailed = conditions.some(({ status, reason }) => status === "False" && reason !== "Fetching");
    if (hasFailed) return failed(fault, `Mend its source, or correct it: kubectl edit ${plural} ${name}`);
    return warning(fault, "Wait for the download, and check that boot-service runs.");
  });
  if (verdicts.length === 0)
    return [
      ok(
        downloads.length > 0
          ? `boot-service has fetched ${counted(downloads.length, kind)}.`
          : "There are none to fetch.",
      ),
    ];
  const rest = verdicts.splice(faultsShown);
  const worst = rest.some(({ status }) => status === "failed") ? failed : warning;
  return rest.length > 0
    ? [...verdicts, worst(`${rest.length} more are not ready.`, `List them: kubectl get ${plural}`)]
    : verdicts;
}

async function checkEnvironments({ kube }: Patient): Promise<Verdict[]> {
  const downloads = (await kube.list(environments)).map((environment) => {
    const { name } = environment.metadata;
    return { name, fault: environmentFault(name, environment), conditions: environment.status?.conditions };
  });
  return verdictsOn("Environment", "environments", downloads);
}

async function checkImages({ kube }: Patient): Promise<Verdict[]> {
  const downloads = (await kube.list(images)).map((image) => {
    const { name } = image.metadata;
    return { name, fault: imageFault(name, image), conditions: image.status?.conditions };
  });
  return verdictsOn("Image", "images.ingot.dev", downloads);
}

export function checkAssets(patient: Patient): Promise<Finding[]> {
  return together(
    examine("ipxe", () => checkIpxe(patient)),
    examine("agent", () => checkAgent(patient)),
    examine("environments", () => checkEnvironments(patient)),
    examine("images", () => checkImages(patient)),
  );
}
