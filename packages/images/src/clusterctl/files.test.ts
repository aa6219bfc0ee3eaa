import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { machineServiceNames } from "@ingot/api/names";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { parse, parseAllDocuments } from "yaml";
import { version } from "../options.ts";
import { writeClusterctlFiles } from "./files.ts";

const variablesIn = (text: string) => [...new Set([...text.matchAll(/\$\{(\w+)/g)].map(([, name]) => name))].sort();

// The lab gives these files to the real clusterctl.
test("clusterctl's files name this release, keep to one namespace, and take Sidero's variables", async () => {
  await using out = tempDir();
  const dir = await writeClusterctlFiles("localhost:5000/team", out.path);
  const read = (name: string) => readFile(join(dir, name), "utf8");

  const components = await read("infrastructure-components.yaml");
  for (const service of machineServiceNames)
    expect(components).toContain(`localhost:5000/team/${service}:${version()}`);
  const objects = parseAllDocuments(components).map((document) => document.toJS());
  expect(new Set(objects.map(({ metadata }) => metadata.namespace))).toEqual(new Set([undefined, "ingot-system"]));
  expect(
    variablesIn(components)
      .map((name) => name.replace("SIDERO_CONTROLLER_MANAGER_", ""))
      .join(" "),
  ).toBe(
    "INGOT_OBSERVE_ONLY API_ENDPOINT API_PORT AUTO_ACCEPT_SERVERS AUTO_BMC_SETUP BOOT_FROM_DISK_METHOD " +
      "CONTAINER_API_PORT DISABLE_DHCP_PROXY EVENTS_NEGATIVE_ADDRESS_FILTER EXTRA_AGENT_KERNEL_ARGS INSECURE_WIPE " +
      "IPMI_PXE_METHOD SERVER_REBOOT_TIMEOUT SIDEROLINK_ENDPOINT SIDEROLINK_PORT TEST_POWER_EXPLICIT_FAILURE " +
      "TEST_POWER_SILENT_FAILURE",
  );

  const [major, minor] = version().split(".").map(Number);
  expect(parse(await read("metadata.yaml")).releaseSeries).toContainEqual({ major, minor, contract: "v1beta1" });
  expect(variablesIn(await read("cluster-template.yaml")).join(" ")).toBe(
    "CLUSTER_NAME CONTROL_PLANE_ENDPOINT CONTROL_PLANE_MACHINE_COUNT CONTROL_PLANE_PORT CONTROL_PLANE_SERVERCLASS " +
      "KUBERNETES_VERSION TALOS_VERSION WORKER_MACHINE_COUNT WORKER_SERVERCLASS",
  );
});

test("a repository that is no HOST/PATH is refused", async () => {
  await using out = tempDir();
  await expect(writeClusterctlFiles("Not A Repository", out.path)).rejects.toThrow(/repository/);
});
