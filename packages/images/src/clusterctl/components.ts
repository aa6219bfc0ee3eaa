import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "@ingot/local-cluster";
import { parseAllDocuments, stringify } from "yaml";
import { CHECKOUT } from "../targets.ts";

interface Container {
  args?: string[];
  env?: object[] | null;
}

interface Manifest {
  kind: string;
  metadata: { name: string; namespace?: string; labels?: Record<string, string> };
  roleRef?: { kind: string };
  spec?: { template?: { spec: { containers: Container[] } } };
}

const namespace = "ingot-system";

/** Sidero's own variables, so that an existing clusterctl.yaml carries over. "-" stands for empty. */
const variable = (name: string, preset?: string): string =>
  `\${SIDERO_CONTROLLER_MANAGER_${name}${preset === undefined ? "" : `:=${preset}`}}`;

/** The chart checks its values, so it is given these, and they are replaced in what it renders. */
const standIns = { endpoint: "endpoint.invalid", http: 58_081, wireguard: 58_082 };
const replacements = {
  [standIns.endpoint]: variable("API_ENDPOINT"),
  [standIns.http]: variable("CONTAINER_API_PORT", "8081"),
  [standIns.wireguard]: variable("SIDEROLINK_PORT", "51821"),
};

const apiPort = variable("API_PORT", "8081");
/** For each service, the flags to add. */
const added: Record<string, Record<string, string>> = {
  "ingot-agent-api": {
    "auto-accept-servers": variable("AUTO_ACCEPT_SERVERS", "false"),
    "auto-bmc-setup": variable("AUTO_BMC_SETUP", "true"),
    "insecure-wipe": variable("INSECURE_WIPE", "true"),
  },
  "ingot-boot-service": {
    "api-port": apiPort,
    "boot-from-disk-method": variable("BOOT_FROM_DISK_METHOD", "ipxe-exit"),
    "disable-dhcp-proxy": variable("DISABLE_DHCP_PROXY", "false"),
    "extra-agent-kernel-args": variable("EXTRA_AGENT_KERNEL_ARGS", "-"),
  },
  "ingot-link-service": {
    "api-port": apiPort,
    "negative-address-filter": variable("EVENTS_NEGATIVE_ADDRESS_FILTER", "-"),
    "wireguard-endpoint": variable("SIDEROLINK_ENDPOINT", variable("API_ENDPOINT")),
  },
  "ingot-power-service": {
    "ipmi-pxe-method": variable("IPMI_PXE_METHOD", "uefi"),
    "test-power-simulated-explicit-failure-prob": variable("TEST_POWER_EXPLICIT_FAILURE", "0"),
    "test-power-simulated-silent-failure-prob": variable("TEST_POWER_SILENT_FAILURE", "0"),
  },
};
/** The flags to change in whichever service has them. */
const changed: Record<string, string> = {
  "server-reboot-timeout": variable("SERVER_REBOOT_TIMEOUT", "20m"),
  "observe-only": "${INGOT_OBSERVE_ONLY:=false}",
};

async function renderChart(repository: string): Promise<Manifest[]> {
  const values = {
    "global.releaseRegistry": repository,
    "global.endpoint": standIns.endpoint,
    "global.siderolink.enabled": true,
    "global.siderolink.wireguardPort": standIns.wireguard,
    "boot-service.ports.http": standIns.http,
    "link-service.flags.api-port": standIns.http,
    // See `confine`: the right to write Secrets is not one to grant in every namespace.
    "agent-api.flags.bmc-secret-namespace": namespace,
  };
  const settings = Object.entries(values).map(([key, value]) => `--set=${key}=${value}`);
  const args = ["template", "ingot", join(CHECKOUT, "charts/ingot"), `--namespace=${namespace}`, ...settings];
  const { stdout } = await promisify(execFile)(await findProgram("helm"), args, { maxBuffer: 2 ** 26 });
  return parseAllDocuments(stdout).flatMap((document) => (document.toJS() as Manifest | null) ?? []);
}

/** clusterctl moves every object into the provider's namespace, so a role for another must be cluster-wide. */
function confine({ kind, metadata, roleRef, ...rest }: Manifest): Manifest {
  const labels = { ...metadata.labels, "app.kubernetes.io/managed-by": "clusterctl" };
  const isElsewhere = metadata.namespace !== undefined && metadata.namespace !== namespace;
  if (!isElsewhere) return { ...rest, kind, metadata: { ...metadata, labels }, roleRef };
  if (!kind.startsWith("Role")) throw new Error(`clusterctl cannot install ${kind} ${metadata.name} elsewhere.`);
  return {
    ...rest,
    kind: `Cluster${kind}`,
    metadata: { name: metadata.name, labels },
    roleRef: roleRef && { ...roleRef, kind: "ClusterRole" },
  };
}

function parameterise({ kind, metadata, spec }: Manifest): void {
  const container = spec?.template?.spec.containers[0];
  if (kind !== "Deployment" || !container) return;
  const flags = new Map(container.args?.map((arg) => /^--([^=]+)=(.*)$/s.exec(arg)?.slice(1) as [string, string]));
  for (const [name, value] of Object.entries(changed)) if (flags.has(name)) flags.set(name, value);
  for (const [name, value] of Object.entries(added[metadata.name] ?? {})) flags.set(name, value);
  // With --target-namespace, clusterctl changes the objects' namespace but not what their arguments say of it.
  container.args = [...flags].map(([name, value]) => `--${name}=${value.replace(namespace, "$(POD_NAMESPACE)")}`);
  const own = { name: "POD_NAMESPACE", valueFrom: { fieldRef: { fieldPath: "metadata.namespace" } } };
  container.env = [own, ...(container.env ?? [])];
}

/** The chart, with SideroLink, as clusterctl installs a provider. */
export async function components(repository: string): Promise<string> {
  const objects = (await renderChart(repository)).map(confine);
  objects.forEach(parameterise);
  // boot-service is on the host network, and link-service needs NET_ADMIN.
  const labels = { "pod-security.kubernetes.io/enforce": "privileged" };
  const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } };
  // clusterctl substitutes in the text, and reads it as YAML 1.1. A quoted argument stays one whatever it is given.
  const options = { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false } as const;
  const text = [home, ...objects].map((object) => stringify(object, options)).join("---\n");
  return Object.entries(replacements)
    .reduce((result, [standIn, value]) => result.replaceAll(standIn, () => value), text)
    .replace(/^( +- )(--[\w-]+=\$\{.*\})$/gm, "$1'$2'");
}
