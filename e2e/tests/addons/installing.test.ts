import { addons, annotations, clusterAddons } from "@ingot/api";
import { configMaps, events, namespaces, secretData, secrets, secretText } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { Estate, namespace } from "../../src/addons/estate.ts";
import { celAgainst, configMap, crd, deployment, hookJob } from "../../src/addons/objects.ts";
import { chartOf, tarballOf, yamlOf } from "../../src/addons/sources.ts";
import { story } from "../../src/lab/story.ts";

let estate: Estate;
beforeAll(async () => {
  estate = await Estate.open();
});
afterAll(() => estate[Symbol.asyncDispose]());

const kubectl = (...args: string[]) => estate.workload.run(args);
const names = async (within: string, kinds: string) =>
  (await kubectl("get", kinds, "-n", within, "-o", "name")).split("\n").filter(Boolean);
const hasColours = (within: string, colours: object) =>
  eventually(async () => expect(await estate.colours(within)).toEqual(colours));

async function installed(name: string, objects: object[], spec = {}, reason = "Ready") {
  await estate.cluster(name);
  await estate.source(name, objects);
  await estate.addon(name, spec);
  return estate.says(name, reason);
}

describe("a Helm chart with a CRD and an instance of it", () => {
  const step = story();
  const name = "shop";
  const chart = (colour: string) =>
    chartOf({
      "crds/widgets.yaml": yamlOf(crd("shop.example", "Widget", "widgets")),
      "templates/widget.yaml": yamlOf({
        ...{ apiVersion: "shop.example/v1", kind: "Widget", metadata: { name: "{{ .Release.Name }}" } },
        spec: { cluster: "{{ .Values.cluster }}", pods: "{{ .Values.pods }}", server: "{{ .Values.server }}" },
      }),
      "templates/config.yaml": yamlOf(configMap("settings", { colour, token: "{{ randAlphaNum 12 }}" })),
    });

  test(
    "leaves no object behind while it violates policy",
    step(async () => {
      await estate.cluster(name);
      await estate.cluster("home", { on: estate.site.stack.kubernetes });
      await estate.policy(name, "cel", celAgainst("red"));
      await estate.source(name, await chart("red"));
      const values = { cluster: "${cluster.name}", pods: "${cluster.podRange}", server: "${cluster.endpoint}" };
      await estate.addon(name, { helm: { kind: "ConfigMap", name }, values });

      expect((await estate.says(name, "PolicyViolated")).violations).toEqual([
        {
          compliance: name,
          policy: "rules in ConfigMap default/shop-policy",
          object: "ConfigMap shop/settings",
          message: "red is not allowed",
        },
      ]);
      expect(await estate.writes()).toEqual([]);
    }),
  );

  test(
    "lands once its source is mended, with no other step, and on the selected cluster only",
    step(async () => {
      await estate.source(name, await chart("green"));
      expect(await estate.says(name, "Ready")).toMatchObject({ objects: 4, violationCount: 0 });
      const { spec } = JSON.parse(await kubectl("get", "-n", name, "widget/shop", "-o", "json"));
      expect(spec).toEqual({ cluster: name, pods: "10.9.0.0/16", server: estate.workload.url });

      const written = [...new Set(await estate.writes())].filter((each) => !each.includes("ingot-addon."));
      expect(written).toEqual([
        "patch namespaces shop",
        "patch customresourcedefinitions widgets.shop.example",
        "patch configmaps settings",
        "patch widgets shop",
      ]);
      const atHome = await estate.writes(estate.site.stack.kubernetes);
      expect(atHome.filter((each) => !/^\w+ (addons|clusteraddons|addoncompliances|events) /.test(each))).toEqual([]);

      await estate.sums(addons, name, "Ready");
      expect(await estate.site.kubectl("get", "addons")).toMatch(/shop +1 +1 +True +Ready/);
    }),
  );

  test(
    "is repaired when an object is edited, unlabelled or deleted, and keeps what it made at random",
    step(async () => {
      const settings = { namespace: name, name: "settings" };
      const { data } = await estate.there.get(configMaps, settings);
      const isRestored = () =>
        eventually(async () => expect((await estate.there.get(configMaps, settings))?.data).toEqual(data));
      await estate.there.patch(configMaps, settings, { data: { colour: "red" } });
      await isRestored();
      await estate.there.patch(configMaps, settings, { metadata: { labels: null }, data: { colour: "red" } });
      await isRestored();

      await estate.site.stack.services["addon-service"].stop();
      await estate.there.delete(configMaps, settings);
      await estate.site.stack.services["addon-service"].start();
      await isRestored();

      await kubectl("delete", "-n", name, "widget/shop");
      await kubectl("wait", "-n", name, "widget/shop", "--for=create");
      await eventually(async () =>
        expect((await estate.kube.list(events)).map(({ message }) => message)).toContain(
          "Widget shop/shop had drifted, and was put back.",
        ),
      );
    }),
  );

  test(
    "goes with its Addon, the instance first, but for its CRD and Namespace",
    step(async () => {
      const finalizers = (value: string) =>
        kubectl("patch", "-n", name, "widget/shop", "--type=merge", "-p", `{"metadata":{"finalizers":${value}}}`);
      await finalizers('["shop.example/tidy"]');
      const removed = estate.remove(name);
      await estate.says(name, "Removing");
      expect(await estate.colours(name)).toEqual({ settings: "green" });
      await finalizers("null");
      await removed;
      expect(await names(name, "configmaps,widgets")).toEqual([]);
      expect(await names("kube-system", "secrets")).toEqual([]);
      expect((await estate.there.get(namespaces, name)).metadata.deletionTimestamp).toBeUndefined();
    }),
  );
});

test("a kustomization is built by kustomize, and a value can add no field to it", async () => {
  const name = "layers";
  await estate.cluster(name);
  const base = configMap("settings", {
    colour: "${values.colour}",
    script: "echo ${HOME} $${cluster.name} ${cluster.serviceRange}",
  });
  const files = {
    "base/kustomization.yaml": "resources: [settings.yaml]",
    "base/settings.yaml": yamlOf(base),
    "prod/kustomization.yaml": "resources: [../base]\nnamePrefix: prod-",
  };
  await estate.source(name, await tarballOf(files));
  const colour = 'blue"\nextra: yes\n---\nkind: Secret';
  await estate.addon(name, { kustomize: { kind: "ConfigMap", name, path: "prod" }, values: { colour } });
  await estate.says(name, "Ready");
  const { data } = await estate.there.get(configMaps, { namespace: name, name: "prod-settings" });
  expect(data).toEqual({ colour, script: "echo ${HOME} ${cluster.name} 10.8.0.0/16" });
});

test("a chart keeps its generated password, sees its own CRDs, and ignores the rest of its source", async () => {
  const name = "database";
  const secret = `{{- $password := randAlphaNum 16 }}
apiVersion: v1
kind: Secret
metadata: { name: login }
data: { password: {{ b64enc $password }}, given: {{ b64enc .Values.given }} }
stringData: { url: "db://{{ $password }}@{{ .Values.given }}", sees: '{{ .Capabilities.APIVersions.Has "db.example/v1/Table" }}' }`;
  const files = {
    "chart/Chart.yaml": "apiVersion: v2\nname: db\nversion: 1.0.0",
    "chart/templates/a.yaml": secret,
    "chart/crds/a.yaml": yamlOf(crd("db.example", "Table", "tables")),
  };
  const login = async () => {
    const found = await estate.there.get(secrets, { namespace: name, name: "login" });
    return Object.fromEntries(Object.keys(found.data).map((key) => [key, secretText(found, key)]));
  };
  await estate.cluster(name);
  await estate.source(name, await tarballOf(files));
  await estate.addon(name, { helm: { kind: "ConfigMap", name, path: "chart" }, values: { given: "first-given" } });
  const { revision } = await estate.says(name, "Ready");
  const { password, sees } = await login();
  expect(sees).toBe("true");

  await estate.source(name, await tarballOf({ ...files, "README.md": "New" }));
  await estate.edit(name, { prune: false });
  expect(await estate.says(name, "Ready")).toMatchObject({ revision });
  await estate.site.kubectl("annotate", "addon", name, `${annotations.reapply}=1`);
  await estate.says(name, "Ready", (status) => expect(status.revision).not.toBe(revision));
  await estate.edit(name, { values: { given: "second-given" } });
  await estate.says(name, "Ready");
  expect(await login()).toEqual({ password, sees, given: "second-given", url: `db://${password}@second-given` });
});

describe("pruning", () => {
  test("removes what left the bundle, but nothing that holds data, is marked, or was there before", async () => {
    const name = "pruned";
    await estate.there.create(namespaces, { metadata: { name } });
    await estate.there.create(configMaps, { metadata: { namespace: name, name: "older" } });
    const claim = {
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "disk" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    };
    const marked = configMap("marked", undefined, { annotations: { [annotations.prune]: "false" } });
    await installed(name, [configMap("stays"), configMap("goes"), configMap("older"), marked, claim]);
    await estate.source(name, [configMap("stays")]);
    await estate.says(name, "Ready", ({ objects }) => expect(objects).toBe(2));
    expect(await estate.colours(name)).toEqual({ stays: "red", older: "red", marked: "red" });
    expect(await estate.writes()).not.toContain("delete persistentvolumeclaims disk");
    expect(await kubectl("get", "-n", name, "configmaps,pvc", "-l", "ingot.dev/addon", "-o", "name")).toBe(
      "configmap/stays\n",
    );
  });

  test("is off with prune: false", async () => {
    await installed("unpruned", [configMap("stays"), configMap("left")], { prune: false });
    await estate.source("unpruned", [configMap("stays")]);
    await estate.says("unpruned", "Ready", ({ objects }) => expect(objects).toBe(2));
    expect(await estate.colours("unpruned")).toEqual({ stays: "red", left: "red" });
  });

  test("never follows from a source that is missing, empty or broken, and repair goes on", async () => {
    const name = "fragile";
    const { revision } = await installed(name, [configMap("one"), configMap("two")]);
    const faults = {
      SourceInvalid: () => estate.source(name, { "a.yaml": yamlOf(configMap("one")), "b.yaml": "kind: [" }),
      SourceEmpty: () => estate.source(name, { "a.yaml": "# nothing\n---\n" }),
      VariableMissing: () => estate.source(name, [configMap("one", { colour: "${values.absent}" })]),
      KindNotServed: () => estate.source(name, [{ apiVersion: "no.example/v1", kind: "Thing", metadata: { name } }]),
      SourceMissing: () => estate.kube.delete(configMaps, { namespace, name }),
    };
    for (const [reason, cause] of Object.entries(faults)) {
      await cause();
      expect(await estate.says(name, reason)).toMatchObject({ revision });
      expect(await estate.colours(name)).toEqual({ one: "red", two: "red" });
    }
    await estate.there.delete(configMaps, { namespace: name, name: "two" });
    await hasColours(name, { one: "red", two: "red" });
  });
});

describe("leaving", () => {
  test("a Namespace stays, whatever it is annotated with", async () => {
    const metadata = { name: "shared", annotations: { [annotations.prune]: "true" } };
    await installed("shared", [{ apiVersion: "v1", kind: "Namespace", metadata }]);
    await estate.remove("shared");
    expect(await estate.writes()).not.toContain("delete namespaces shared");
  });

  test("a cluster that goes on under another name keeps the add-on, and the two names do not fight", async () => {
    const name = "renamed";
    await installed(name, [configMap("one", { colour: "${cluster.name}" })]);
    const { uid } = (await estate.there.get(configMaps, { namespace: name, name: "one" })).metadata;
    await estate.cluster("renamed-new", { labels: { case: name } });
    await estate.sums(addons, name, "SameCluster");
    await estate.relabel(name, { case: null });
    await hasColours(name, { one: "renamed-new" });
    expect((await estate.there.get(configMaps, { namespace: name, name: "one" })).metadata.uid).toBe(uid);
  });

  test("a removal that is called off halfway leads to a whole new install", async () => {
    const name = "undecided";
    await installed(name, [configMap("one"), hookJob("sweep", "post-delete")]);
    for (const isCalledOff of [true, false]) {
      await estate.relabel(name, { case: null });
      await estate.says(name, "HookRunning", ({ message }) => expect(message).toContain("is not Complete"));
      expect(await estate.colours(name)).toEqual({});
      if (!isCalledOff) break;
      await estate.relabel(name, { case: name });
      await estate.says(name, "Ready");
      expect(await estate.colours(name)).toEqual({ one: "red" });
    }
  });

  test("an install that never came past its first hook needs no delete hook", async () => {
    await installed("stillborn", [hookJob("prepare", "pre-install"), hookJob("tidy", "pre-delete")], {}, "HookRunning");
    await estate.remove("stillborn");
    expect(await names("stillborn", "jobs")).toEqual([]);
  });

  test("delete hooks are never skipped for a policy's sake, and do not run against one", async () => {
    const name = "guarded";
    await installed(name, [configMap("one"), hookJob("guard", "pre-delete")]);
    await estate.policy(name, "cel", 'object.kind != "Job"');
    await estate.says(name, "PolicyViolated");
    const removed = estate.remove(name);
    await estate.says(name, "PolicyViolated", ({ message }) => expect(message).toContain("delete hooks cannot run"));
    await estate.source(`${name}-policy`, { rules: celAgainst("red") });
    await estate.says(name, "HookRunning");
    expect(await estate.colours(name)).toEqual({ one: "red" });
    await estate.endJob(name, "guard", "Complete");
    await removed;
  });

  test("a cluster that is relabelled loses the add-on, unless it is paused", async () => {
    const name = "relabelled";
    await installed(name, [configMap("one")]);
    await estate.site.kubectl("annotate", "managedcluster", name, `${annotations.paused}=`);
    await estate.relabel(name, { case: null });
    await estate.says(name, "Paused");
    expect(await estate.colours(name)).toEqual({ one: "red" });
    await estate.site.kubectl("annotate", "managedcluster", name, `${annotations.paused}-`);
    await estate.sums(addons, name, "NoClusters");
    expect([await estate.colours(name), await estate.placements(name)]).toEqual([{}, []]);
  });

  test("Orphan leaves the objects, and a namesake takes them up again", async () => {
    const name = "orphan";
    await installed(name, [configMap("one"), configMap("two")], { deletionPolicy: "Orphan" });
    await estate.remove(name);
    expect(await estate.colours(name)).toEqual({ one: "red", two: "red" });
    await estate.source(name, [configMap("one")]);
    await estate.addon(name);
    await hasColours(name, { one: "red" });
  });

  test("the deletion of an Addon's namespace empties no cluster", async () => {
    const [name, within] = ["doomed", "doomed-team"];
    await estate.kube.create(namespaces, { metadata: { name: within } });
    await estate.cluster(name, { within });
    await estate.kube.create(configMaps, {
      metadata: { namespace: within, name },
      data: { all: yamlOf(configMap("one")) },
    });
    const addon = await estate.addon(name, {}, within);
    await estate.says(name, "Ready");
    await estate.kube.delete(namespaces, within);
    await estate.kube.delete(addons, addon);
    await eventually(async () => expect(await estate.kube.get(addons, addon)).toBeUndefined());
    expect(await estate.colours(name)).toEqual({ one: "red" });
  });

  test("a cluster that cannot be reached holds the Addon, until its ClusterAddon is deleted", async () => {
    const name = "lost";
    await installed(name, [configMap("one")]);
    const value = (await kubectl("config", "view", "--raw", "--flatten")).replace(
      estate.workload.url,
      "https://127.0.0.1:1",
    );
    await estate.kube.patch(secrets, { namespace, name }, { data: secretData({ value }) });
    await estate.says(name, "Unreachable");
    const removed = estate.remove(name);
    await estate.says(name, "Unreachable", ({ message }) => expect(message).toContain("delete this ClusterAddon"));
    await estate.kube.delete(clusterAddons, (await estate.placements(name))[0]);
    await removed;
    expect(await estate.colours(name)).toEqual({ one: "red" });
  });
});

describe("order and health", () => {
  test("an Addon waits until the one that it depends on is healthy, which in turn is removed last", async () => {
    await installed("base", [deployment("operator")], {}, "Progressing");
    await estate.source("top", [configMap("one")]);
    await estate.addon("top", { clusterSelector: "case=base", dependsOn: [{ name: "base" }] });
    expect((await estate.says("top", "DependencyNotReady")).message).toContain(
      "Addon default/base, which is not Ready",
    );

    const conditions = [{ type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded" }];
    await estate.setStatus("base", "deployment/operator", { observedGeneration: 1, conditions });
    expect((await estate.says("base", "Unhealthy")).message).toBe(
      "Deployment base/operator has failed: ProgressDeadlineExceeded.",
    );
    expect(await estate.colours("top")).toEqual({});
    await estate.setStatus("base", "deployment/operator", {
      replicas: 1,
      updatedReplicas: 1,
      readyReplicas: 1,
      availableReplicas: 1,
      conditions: [],
    });
    await estate.says("top", "Ready");

    const removed = estate.remove("base");
    await estate.says("base", "DependentsRemain");
    expect(await names("base", "deployments")).toEqual(["deployment.apps/operator"]);
    await estate.remove("top");
    await removed;
    expect(await names("base", "deployments")).toEqual([]);
  });

  test("one change to a source that two share reaches the dependent one second", async () => {
    const publish = (colour: string, ...more: object[]) =>
      estate.source("lower", {
        lower: yamlOf(configMap("lower"), ...more),
        upper: yamlOf(configMap("upper", { colour })),
      });
    const from = (path: string) => ({
      clusterSelector: "case=lower",
      manifests: [{ kind: "ConfigMap", name: "lower", path }],
    });
    await estate.cluster("lower");
    await publish("red");
    await estate.addon("above", { ...from("upper"), dependsOn: [{ name: "lower" }] });
    await estate.addon("lower", from("lower"));
    await estate.says("above", "Ready");
    await publish("blue", deployment("slow"));
    await estate.says("above", "DependencyNotReady");
    expect(await estate.colours("above")).toEqual({ upper: "red" });
  });

  test("a circle is named", async () => {
    await installed("hen", [configMap("one")], { dependsOn: [{ name: "egg" }] }, "DependencyNotReady");
    await estate.addon("egg", {
      clusterSelector: "case=hen",
      manifests: [{ kind: "ConfigMap", name: "hen" }],
      dependsOn: [{ name: "hen" }],
    });
    for (const name of ["hen", "egg"]) await estate.says(name, "DependencyCycle");
    await Promise.all(["hen", "egg"].map((name) => estate.remove(name)));
  });

  test("hooks run once each, around the rest, and a failed one holds it back", async () => {
    const [name, earlier] = ["hooked", (await estate.writes()).length];
    const hooks = [
      hookJob("migrate", "pre-install,pre-upgrade"),
      hookJob("announce", "post-install", { "helm.sh/hook-delete-policy": "hook-succeeded" }),
      hookJob("farewell", "pre-delete"),
      hookJob("probe", "test"),
    ];
    await installed(name, [configMap("one"), ...hooks], {}, "HookRunning");
    await estate.endJob(name, "migrate", "Failed");
    await estate.says(name, "HookFailed");
    expect(await estate.colours(name)).toEqual({});
    await kubectl("delete", "-n", name, "job/migrate");
    await estate.says(name, "HookRunning");
    await estate.endJob(name, "migrate", "Complete");
    await estate.says(name, "HookRunning", ({ message }) =>
      expect(message).toContain("post-install hook Job hooked/announce"),
    );
    expect(await estate.colours(name)).toEqual({ one: "red" });
    await estate.endJob(name, "announce", "Complete");
    await estate.says(name, "Ready");
    expect(await names(name, "jobs")).toEqual(["job.batch/migrate"]);

    await estate.source(name, [configMap("one", { colour: "blue" }), ...hooks]);
    await estate.says(name, "HookRunning", ({ message }) =>
      expect(message).toMatch(/pre-upgrade hook Job hooked\/migrate is not Complete/),
    );
    expect(await estate.colours(name)).toEqual({ one: "red" });
    await estate.endJob(name, "migrate", "Complete");
    await estate.says(name, "Ready");

    const removed = estate.remove(name);
    await estate.says(name, "HookRunning");
    expect(await estate.colours(name)).toEqual({ one: "blue" });
    await estate.endJob(name, "farewell", "Complete");
    await removed;
    expect(await names(name, "jobs,configmaps")).toEqual([]);
    const runs = (await estate.writes())
      .slice(earlier)
      .filter((each) => each.startsWith("patch jobs"))
      .map((each) => each.split(" ")[2]);
    expect(runs).toEqual(["migrate", "migrate", "announce", "migrate", "farewell"]);
  });

  test("an object that the API server refuses is named, and nothing is pruned for it", async () => {
    const name = "refused";
    await installed(name, [configMap("old")]);
    await estate.source(name, [configMap("Bad_Name"), configMap("good")]);
    expect((await estate.says(name, "ApplyFailed")).message).toContain("Bad_Name");
    expect(await estate.colours(name)).toEqual({ old: "red", good: "red" });
    await estate.source(name, [configMap("good")]);
    await estate.says(name, "Ready");
    expect(await estate.colours(name)).toEqual({ good: "red" });
  });
});

describe("sharing a cluster", () => {
  test("two Addons share a namespace and no other object, which can pass from one to the other", async () => {
    await installed("first", [configMap("own"), configMap("wanted")]);
    await estate.source("second", [configMap("wanted", { colour: "blue" })]);
    await estate.addon("second", { clusterSelector: "case=first", targetNamespace: "first" });
    expect((await estate.says("second", "OwnedByAnother")).message).toContain(
      "ConfigMap first/wanted belongs to Addon default/first",
    );
    await estate.source("first", [configMap("own")]);
    await estate.says("second", "Ready");
    await estate.remove("first");
    expect(await estate.colours("first")).toEqual({ wanted: "blue" });
  });

  test("a fight over a field is slowed down and told of, and an object can be left to others", async () => {
    const name = "fought";
    await installed(name, [
      configMap("one"),
      configMap("free", undefined, { annotations: { [annotations.repair]: "false" } }),
    ]);
    const paint = (object: string) =>
      estate.there.patch(configMaps, { namespace: name, name: object }, { data: { colour: "blue" } });
    await paint("free");
    for (let round = 0; round < 5; round++) {
      await paint("one");
      await hasColours(name, { one: "red", free: "blue" });
    }
    await paint("one");
    expect((await estate.says(name, "Contested")).message).toContain("ConfigMap fought/one keeps being changed");
  });
});
