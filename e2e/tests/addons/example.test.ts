import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { tenantControlPlanes } from "@ingot/api";
import { configMaps, secretData, secrets } from "@ingot/kube";
import { expect, test } from "@jest/globals";
import { Estate, namespace } from "../../src/addons/estate.ts";
import { kubeconfigOf } from "../../src/site/index.ts";

const root = join(import.meta.dirname, "../../..");
const example = join(root, "examples/cluster.yaml");

test("the README's showcase is the file that the lab runs", async () => {
  const objects = (await readFile(join(root, "examples/cluster.yaml"), "utf8")).split(/^---\n/m);
  const shown = objects.filter((object) => !/^kind: ConfigMap$/m.test(object)).join("---\n");
  expect(await readFile(join(root, "README.md"), "utf8")).toContain(`\`\`\`yaml\n${shown}\`\`\``);
});

test("as it stands, it is accepted, and its add-on passes its policy", async () => {
  await using estate = await Estate.open();
  await estate.site.kubectl("apply", "--filename", example);
  const data = secretData({ "admin.svc": await kubeconfigOf(estate.workload) });
  await estate.kube.create(secrets, { metadata: { namespace, name: "shop-admin-kubeconfig" }, data });
  await estate.kube.patchStatus(
    tenantControlPlanes,
    { namespace, name: "shop" },
    { initialized: true, controlPlaneEndpoint: "192.0.2.7:6443" },
  );
  // No controller there takes up the DaemonSet.
  expect(await estate.says("network", "Progressing")).toMatchObject({ objects: 5, violationCount: 0 });
  const settings = await estate.there.get(configMaps, { namespace: "kube-system", name: "flannel" });
  expect(JSON.parse(settings.data["net-conf.json"]).Network).toBe("10.245.0.0/16");
});
