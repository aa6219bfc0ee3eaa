import { readFile, writeFile } from "node:fs/promises";
import { addonCompliances, addons, capiClusters, clusterAddons, tenantControlPlanes } from "@ingot/api";
import { configMaps, namespaces, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { Estate, namespace } from "../../src/addons/estate.ts";
import { celAgainst, configMap } from "../../src/addons/objects.ts";
import { chartOf, Flux, tarballOf, yamlOf } from "../../src/addons/sources.ts";
import { installClusterApi, kubeconfigOf, type Origin, startOrigin } from "../../src/site/index.ts";
import { startSilentServer } from "../../src/site/silent-server.ts";

const parts = new AsyncDisposableStack();
let estate: Estate;
let origin: Origin;
let flux: Flux;

beforeAll(async () => {
  estate = parts.use(await Estate.open());
  origin = parts.use(await startOrigin());
  flux = new Flux(estate.kube, origin);
});
afterAll(() => parts.disposeAsync());

const service = () => estate.site.stack.services["addon-service"];
const showing = (fact: string) => [configMap("one", { colour: fact })];
async function kubeconfigAt(name: string, key: string) {
  await estate.kube.create(secrets, {
    metadata: { namespace, name },
    data: secretData({ [key]: await kubeconfigOf(estate.workload) }),
  });
}

/** Stands for control-plane-service: its API server is the workload cluster's. */
async function tenant(name: string, metadata: object) {
  const spec = { kubernetes: { version: "v1.34.3" }, networkProfile: { podCidr: "10.7.0.0/16" } };
  const made = await estate.kube.create(tenantControlPlanes, { metadata: { namespace, name, ...metadata }, spec });
  await kubeconfigAt(`${name}-admin-kubeconfig`, "admin.svc");
  return () =>
    estate.kube.patchStatus(tenantControlPlanes, made, { initialized: true, controlPlaneEndpoint: "192.0.2.7:6443" });
}

describe("with no restart", () => {
  test("Flux can be installed after the Addons that need it", async () => {
    const { pid } = service();
    const kinds = { git: "GitRepository", oci: "OCIRepository", bucket: "Bucket" };
    for (const [name, kind] of Object.entries(kinds)) {
      await estate.cluster(name);
      await estate.addon(name, { manifests: [{ kind, name, path: "./deploy/" }] });
      expect((await estate.says(name, "SourceMissing")).message).toContain("Install Flux");
    }
    await flux.install(estate.site.stack.kubernetes);
    for (const [name, kind] of Object.entries(kinds)) {
      const files = {
        "deploy/a.yaml": yamlOf(...showing(name)),
        "deploy/README.md": "# Not YAML: [",
        "other.yaml": yamlOf(configMap("other")),
      };
      await flux.publish(kind, name, await tarballOf(files));
      await estate.says(name, "Ready");
      expect(await estate.colours(name)).toEqual({ one: name });
    }
    expect(service().pid).toBe(pid);
  });

  test("Cluster API can, too", async () => {
    const name = "capi";
    await estate.source(name, showing("${cluster.kind} ${cluster.podRange} ${cluster.labels.case}"));
    await estate.addon(name);
    await estate.sums(addons, name, "NoClusters");
    await installClusterApi(estate.site);
    const spec = { clusterNetwork: { pods: { cidrBlocks: ["10.6.0.0/16"] } } };
    await estate.kube.create(capiClusters("v1beta2"), { metadata: { namespace, name, labels: { case: name } }, spec });
    await estate.says(name, "KubeconfigMissing");
    await kubeconfigAt(`${name}-kubeconfig`, "value");
    await estate.says(name, "Ready");
    expect(await estate.colours(name)).toEqual({ one: "Cluster 10.6.0.0/16 capi" });
  });
});

test("a Cluster is not taken for gone while its kind cannot be read", async () => {
  await using own = await Estate.open();
  const name = "unseen";
  await installClusterApi(own.site);
  const metadata = { namespace, name, labels: { case: name } };
  await own.kube.create(capiClusters("v1beta2"), { metadata, spec: { paused: true } });
  await own.addon(name);
  await own.says(name, "Paused");

  const { services, kubernetes } = own.site.stack;
  await services["addon-service"].stop();
  const role = JSON.parse(await kubernetes.run(["get", "clusterrole/ingot-addon-service", "--output=json"]));
  const rules = role.rules.filter(({ resources }) => !resources.includes("clusters"));
  await kubernetes.run(["replace", "--filename=-"], JSON.stringify({ ...role, rules }));
  await services["addon-service"].start();
  await eventually(async () =>
    expect(await readFile(services["addon-service"].log, "utf8")).toMatch(/Cannot get clusters/),
  );
  expect(await own.placements(name)).toHaveLength(1);

  // A refusal in the log would fail the site as it closes.
  await services["addon-service"].stop();
  await writeFile(services["addon-service"].log, "");
});

describe("artifacts", () => {
  test("a HelmChart's is rendered, and a new one replaces it", async () => {
    const name = "charted";
    await estate.cluster(name);
    await estate.addon(name, { helm: { kind: "HelmChart", name } });
    for (const [made, colour] of [
      ["first", "false v1.34.3"],
      ["second", "true v1.34.3"],
    ]) {
      const asking = configMap(made, { colour: "{{ .Release.IsUpgrade }} {{ .Capabilities.KubeVersion }}" });
      await flux.publish("HelmChart", name, await chartOf({ "templates/a.yaml": yamlOf(asking) }));
      await eventually(async () => expect(await estate.colours(name)).toEqual({ [made]: colour }));
      await estate.says(name, "Ready");
    }
  });

  test("one with the wrong digest, or that is no archive, changes nothing", async () => {
    const other = await tarballOf({ "deploy/a.yaml": yamlOf(configMap("planted")) });
    await flux.publish("GitRepository", "git", other, { digest: `sha256:${"a".repeat(64)}` });
    expect((await estate.says("git", "SourceUnreadable")).message).toContain("does not have the digest");
    await flux.publish("GitRepository", "git", other.subarray(0, 40));
    await estate.says("git", "SourceUnreadable", ({ message }) =>
      expect(message).toContain("is not a whole gzip file"),
    );
    expect(await estate.colours("git")).toEqual({ one: "git" });
  });

  test("a chart's schema is enforced, unless that would fetch something", async () => {
    const name = "schema";
    const $ref = origin.publish(Buffer.from("{}"));
    const publish = async (schema: object) => {
      const files = {
        "Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0",
        "templates/a.yaml": yamlOf(configMap("one")),
      };
      await estate.source(name, await tarballOf({ ...files, "values.schema.json": JSON.stringify(schema) }));
    };
    await estate.cluster(name);
    await publish({ required: ["colour"] });
    await estate.addon(name, { helm: { kind: "ConfigMap", name } });
    expect((await estate.says(name, "RenderFailed")).message).toContain("colour");
    await publish({ allOf: [{ $ref }] });
    await estate.says(name, "Ready");
    expect(origin.requests).not.toContain($ref);
  });

  test("a kustomization fetches nothing", async () => {
    const name = "remote";
    const url = origin.publish(Buffer.from(yamlOf(configMap("planted"))));
    await estate.cluster(name);
    await estate.source(name, { "kustomization.yaml": `resources: ["${url}"]` });
    await estate.addon(name, { kustomize: { kind: "ConfigMap", name } });
    expect((await estate.says(name, "SourceInvalid")).message).toContain("Nothing is fetched");
    expect(origin.requests).not.toContain(url);
  });
});

describe("clusters", () => {
  test("a TenantControlPlane gets its add-ons once it has started", async () => {
    const name = "hosted";
    const start = await tenant(name, {});
    await estate.source(name, showing("${cluster.name} ${cluster.endpoint} ${cluster.podRange}"));
    await estate.addon(name, { clusterSelector: "", clusterRefs: [{ kind: "TenantControlPlane", name }] });
    await estate.says(name, "Unreachable");
    await start();
    await estate.says(name, "Ready");
    expect(await estate.colours(name)).toEqual({ one: "hosted https://192.0.2.7:6443 10.7.0.0/16" });
  });

  test("a Cluster's TenantControlPlane is no way round the Cluster's policies", async () => {
    const name = "twofold";
    const owner = await estate.kube.create(capiClusters("v1beta2"), {
      metadata: { namespace, name, labels: { guarded: "yes" } },
      spec: { paused: false },
    });
    const ownerReferences = [
      { apiVersion: owner.apiVersion, kind: "Cluster", name, uid: owner.metadata.uid, controller: true },
    ];
    await (
      await tenant(name, { labels: { case: name }, ownerReferences })
    )();
    await estate.policy(name, "cel", celAgainst("red"), { clusterSelector: "guarded" });
    await estate.source(name, [configMap("one")]);
    await estate.addon(name);
    await estate.says(name, "PolicyViolated");
    expect((await estate.sums(addonCompliances, name, "Ready")).matchingClusters).toMatchObject([
      { kind: "Cluster", name },
    ]);
  });

  test("only an Addon in Ingot's namespace reaches another namespace's, whatever ClusterAddon is written", async () => {
    const [name, within, home] = ["theirs", "team", estate.site.stack.namespace];
    await estate.kube.create(namespaces, { metadata: { name: within } });
    await estate.cluster(name, { within });
    const clusterRef = { kind: "ManagedCluster", namespace: within, name };
    await estate.source(name, [configMap("intruder")]);
    await estate.addon(name, { clusterRefs: [clusterRef] });
    await estate.sums(addons, name, "ClusterOutOfReach");
    const forged = await estate.kube.create(clusterAddons, {
      metadata: { namespace, name },
      spec: { addonRef: { name }, clusterRef },
    });
    await eventually(async () => expect(await estate.kube.get(clusterAddons, forged)).toBeUndefined());

    await estate.kube.create(configMaps, {
      metadata: { namespace: home, name },
      data: { all: yamlOf(configMap("one")) },
    });
    await estate.addon(name, {}, home);
    await estate.says(name, "Ready");
    expect(await estate.colours(name)).toEqual({ one: "red" });
  });

  test("one that never answers delays no other, and each has its own status", async () => {
    const name = "many";
    await estate.source(name, [configMap("${cluster.name}")]);
    for (const each of ["many-dead", "many-live"]) await estate.cluster(each, { labels: { case: name } });
    await using silent = await startSilentServer();
    const value = (await kubeconfigOf(estate.workload)).replace(estate.workload.url, `https://${silent.address}`);
    await estate.kube.patch(secrets, { namespace, name: "many-dead" }, { data: secretData({ value }) });
    await estate.addon(name);
    await estate.sums(addons, name, "Progressing", (status) =>
      expect(status).toMatchObject({
        selectedClusters: 2,
        readyClusters: 1,
        clusters: [{ name: "many-dead" }, { name: "many-live", reason: "Ready" }],
      }),
    );
  });
});

test("a change to a source, a label or a policy is not even looked at by the add-ons that it does not affect", async () => {
  await using own = await Estate.open({ set: { "addon-service": { "log-level": "debug" } } });
  for (const name of ["busy", "idle"]) {
    await own.cluster(name);
    await own.policy(name, "cel", celAgainst("blue"));
    await own.source(name, [configMap("one")]);
    await own.addon(name);
    await own.says(name, "Ready");
  }
  const passesOf = async (name: string) =>
    (await readFile(own.site.stack.services["addon-service"].log, "utf8")).split(`"key":"default/${name} Managed`)
      .length - 1;
  const paint = async (colour: string) => {
    await own.there.patch(configMaps, { namespace: "busy", name: "one" }, { data: { colour } });
    await eventually(async () => expect(await own.colours("busy")).toEqual({ one: "red" }));
  };
  // Each takes longer than the pass which the idle one's own writes still call for.
  for (const colour of ["pink", "grey"]) await paint(colour);
  const [idle, busy] = [await passesOf("idle"), await passesOf("busy")];

  await own.source("busy", [configMap("one", { colour: "green" })]);
  await eventually(async () => expect(await own.colours("busy")).toEqual({ one: "green" }));
  await own.source("busy-policy", { rules: celAgainst("green") });
  await own.says("busy", "PolicyViolated");
  await own.relabel("busy", { case: null });
  await own.sums(addons, "busy", "NoClusters");
  expect(await passesOf("busy")).toBeGreaterThan(busy + 2);
  expect(await passesOf("idle")).toBe(idle);
});

test.each([
  ["Addon", {}, "give manifests, kustomize or helm"],
  ["Addon", { helm: { kind: "ConfigMap", name: "a", path: "../b" } }, "must stay inside the source"],
  ["Addon", { helm: { kind: "ConfigMap", name: "a" }, clusterSelector: "env: prod" }, "must be a label selector"],
  ["AddonCompliance", { clusterSelector: "env=prod" }, "name a policy"],
  [
    "AddonCompliance",
    { clusterRefs: [{ name: "a" }], celValidationRefs: [{ kind: "Secret", namespace, name: "a" }] },
    "Required value",
  ],
])("kubectl refuses an %s with %j", async (kind, spec, told) => {
  const object = { apiVersion: "ingot.dev/v1alpha1", kind, metadata: { name: "mistaken" }, spec };
  await expect(estate.site.stack.kubernetes.run(["apply", "--filename=-"], yamlOf(object))).rejects.toThrow(told);
});
