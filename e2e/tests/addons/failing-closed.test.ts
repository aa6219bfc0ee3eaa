// Each case is one in which Sveltos lets a bundle through. Here the API server's audit log shows that nothing is written.
import { readFile } from "node:fs/promises";
import { addonCompliances, addons, clusterAddons } from "@ingot/api";
import { configMaps, events, secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { Estate, namespace } from "../../src/addons/estate.ts";
import { celAgainst, configMap, crd, deployment, hookJob, openApi } from "../../src/addons/objects.ts";
import { chartOf, Flux, tarballOf, yamlOf } from "../../src/addons/sources.ts";
import { type Origin, startOrigin } from "../../src/site/index.ts";

const parts = new AsyncDisposableStack();
let estate: Estate;
let origin: Origin;
let flux: Flux;
let count = 0;

beforeAll(async () => {
  estate = parts.use(await Estate.open({ set: { "addon-service": { "policy-timeout": "3s" } } }));
  origin = parts.use(await startOrigin());
  flux = new Flux(estate.kube, origin);
  await flux.install(estate.site.stack.kubernetes);
});
afterAll(() => parts.disposeAsync());

async function newCase() {
  const name = `case-${++count}`;
  await estate.cluster(name);
  return name;
}

async function isBlocked(name: string, reason: string, on = estate.workload) {
  const status = await estate.says(name, reason);
  expect(
    (await estate.writes(on)).filter((each) => RegExp(`^\\w+ (namespaces|secrets) .*${name}$`).test(each)),
  ).toEqual([]);
  return status;
}

async function offer(name: string, objects: object[] = [configMap("one")], spec = {}) {
  await estate.source(name, objects);
  await estate.addon(name, spec);
}

const lua = (body: string) => `function evaluate()\n${body}\nend\n`;
const passing = lua("return { valid = true }");
const refusing = lua('return { valid = false, message = "no" }');
const inApps = "/apis/apps/v1/namespaces/{namespace}/deployments";
const threeReplicas = { properties: { spec: { properties: { replicas: { minimum: 3 } } } } };
const networked = (kind: string) => ({ apiVersion: "networking.k8s.io/v1", kind, metadata: { name: "one" }, spec: {} });

describe("a policy that cannot be read blocks, and says so:", () => {
  test.each([
    ["an absent ConfigMap", "ConfigMap", undefined, "There is no ConfigMap"],
    ["an absent Secret", "Secret", undefined, "There is no Secret"],
    ["an absent OCIRepository", "OCIRepository", undefined, "There is no OCIRepository"],
    ["an absent Bucket", "Bucket", undefined, "There is no Bucket"],
    ["a ConfigMap with no value", "ConfigMap", (name) => estate.source(name, {}), "has no policy"],
    [
      "a GitRepository with no artifact yet",
      "GitRepository",
      (name) => flux.publish("GitRepository", name),
      "has no artifact yet",
    ],
    [
      "an artifact with another digest",
      "GitRepository",
      async (name) =>
        flux.publish("GitRepository", name, await tarballOf({ a: passing }), { digest: `sha256:${"0".repeat(64)}` }),
      "does not have the digest",
    ],
  ])("%s", async (_, kind, prepare, told) => {
    const name = await newCase();
    await prepare?.(`${name}-rules`);
    await estate.policy(name, "lua", undefined, { luaValidationRefs: [{ kind, namespace, name: `${name}-rules` }] });
    await offer(name);
    expect((await isBlocked(name, "PolicyBroken")).message).toContain(told);
    await eventually(async () =>
      expect((await estate.kube.get(addonCompliances, name)).status.failureMessage).toContain(told),
    );
  });

  test("and one that passed before does not stand in for it", async () => {
    const name = await newCase();
    await estate.policy(name, "lua", passing);
    await offer(name);
    await estate.says(name, "Ready");
    await estate.kube.delete(configMaps, { namespace, name: `${name}-policy` });
    await estate.source(name, [configMap("one"), configMap("two")]);
    await estate.says(name, "PolicyBroken", ({ message }) => expect(message).toMatch(/^The new bundle is not applied/));
    expect(await estate.colours(name)).toEqual({ one: "red" });
    await estate.source(`${name}-policy`, { passing });
    await estate.says(name, "Ready");
    expect(await estate.colours(name)).toEqual({ one: "red", two: "red" });
  });
});

test.each(["GitRepository", "OCIRepository", "Bucket"])(
  "the policies in a %s are read, from every file under the path",
  async (kind) => {
    const name = await newCase();
    await flux.publish(
      kind,
      name,
      await tarballOf({ "rules/a.lua": passing, "rules/deep/b": refusing, "README.md": "No Lua" }),
    );
    await estate.policy(name, "lua", undefined, { luaValidationRefs: [{ kind, namespace, name, path: "rules" }] });
    await offer(name);
    expect((await isBlocked(name, "PolicyViolated")).violations).toEqual([
      { compliance: name, policy: `rules/deep/b in ${kind} default/${name}`, message: "no" },
    ]);
  },
);

describe("a broken policy blocks:", () => {
  test.each([
    ["an empty script", "lua", "", "is empty"],
    ["a script of comments", "lua", "# none\n-- none\n", "is empty"],
    ["a script that reads a file", "lua", lua('return { valid = io.open("absent") == nil }'), "io"],
    ["a script that asks the system", "lua", lua('return { valid = os.getenv("HOME") ~= "" }'), "os"],
    [
      "a script that never ends",
      "lua",
      lua("while true do pcall(function() while true do end end) end"),
      "did not finish within 3 s",
    ],
    [
      "a script that eats memory",
      "lua",
      lua('local t = {} for i = 1, 1e9 do t[i] = ("x"):rep(1e7) .. i end'),
      "128 MiB",
    ],
    ["a rule that is no condition", "cel", "size(objects)", "true or false"],
  ])("%s", async (_, language, text, told) => {
    const name = await newCase();
    await estate.policy(name, language, text);
    await offer(name);
    expect((await isBlocked(name, "PolicyBroken")).violations).toEqual([
      expect.objectContaining({ broken: true, message: expect.stringContaining(told) }),
    ]);
  });

  test("a syntax error is told with its line before any add-on meets it", async () => {
    await estate.policy("typo", "lua", "function evaluate()\n  return {{\nend");
    expect((await estate.sums(addonCompliances, "typo", "PolicyBroken")).failureMessage).toContain(
      "rules in ConfigMap default/typo-policy: Line 3",
    );
  });

  test("an outside $ref, which is not fetched", async () => {
    const name = await newCase();
    const $ref = origin.publish(Buffer.from("{}"));
    await estate.policy(name, "openAPI", openApi({ [inApps]: { $ref } }));
    await offer(name, [deployment("one")]);
    await isBlocked(name, "PolicyBroken");
    expect(origin.requests).not.toContain($ref);
  });
});

describe("a violation is found", () => {
  const ports = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "one" },
    spec: { securityContext: { supplementalGroups: [0] }, grid: [[7]] },
  };
  const looksAt = (test: string) =>
    lua(
      `for _, r in ipairs(resources) do if r.kind == "Pod" and ${test} then return {} end end return { valid = true }`,
    );
  test.each([
    [
      "below a --- comment in Lua",
      "lua",
      `${passing.replace("true", "ok()")}---\nfunction ok() return false end\n`,
      [configMap("one")],
    ],
    ["by the first of two scripts in one value", "lua", `${refusing}---\n# second\n${passing}`, [configMap("one")]],
    ["in an integer inside a list", "lua", looksAt("unpack(r.spec.securityContext.supplementalGroups) == 0"), [ports]],
    ["in a list inside a list", "lua", looksAt("r.spec.grid[1][1] == 7"), [ports]],
    [
      "in an Ingress",
      "openAPI",
      openApi({ "/apis/networking.k8s.io/v1/namespaces/{namespace}/ingresses": { required: ["x"] } }),
      [networked("Ingress")],
    ],
    [
      "in a NetworkPolicy",
      "openAPI",
      openApi({ "/apis/networking.k8s.io/v1/namespaces/{namespace}/networkpolicies": { required: ["x"] } }),
      [networked("NetworkPolicy")],
    ],
    [
      "in a kind whose CRD gives it any plural",
      "openAPI",
      openApi({ "/apis/zoo.example/v1/namespaces/{namespace}/geese": { required: ["x"] } }),
      [
        crd("zoo.example", "Goose", "geese"),
        { apiVersion: "zoo.example/v1", kind: "Goose", metadata: { name: "one" } },
      ],
    ],
    [
      "after a path that is not the object's",
      "openAPI",
      openApi({ "/api/v1/namespaces/{namespace}/pods": {}, [inApps]: threeReplicas }),
      [deployment("one", { replicas: 1 })],
    ],
    [
      "in a required field that is left out",
      "openAPI",
      openApi({ [inApps]: { properties: { spec: { required: ["replicas"] } } } }),
      [deployment("one")],
    ],
    [
      "in the namespace that an object is given",
      "cel",
      'object.kind != "ConfigMap" || !object.metadata.namespace.startsWith("case-")',
      [configMap("one")],
    ],
    ["in a List", "cel", celAgainst("red"), [{ apiVersion: "v1", kind: "List", items: [configMap("one")] }]],
  ])("%s", async (_, language, text, objects) => {
    const name = await newCase();
    await estate.policy(name, language, text);
    await offer(name, objects);
    await isBlocked(name, "PolicyViolated");
  });

  test("in a later source, before an earlier one is applied", async () => {
    const name = await newCase();
    await estate.policy(name, "cel", celAgainst("red"));
    await estate.source(`${name}-later`, [configMap("bad")]);
    await offer(name, [configMap("good", { colour: "green" })], {
      manifests: [name, `${name}-later`].map((each) => ({ kind: "ConfigMap", name: each })),
    });
    await isBlocked(name, "PolicyViolated");
  });

  test.each([
    ["hook", { "templates/hook.yaml": yamlOf(hookJob("bad", "pre-install")) }],
    ["test", { "templates/tests/probe.yaml": yamlOf(hookJob("bad", "test")) }],
    ["crds folder", { "crds/more.yaml": yamlOf(configMap("bad")) }],
    [
      "subchart",
      {
        "charts/inner/Chart.yaml": "apiVersion: v2\nname: inner\nversion: 1.0.0",
        "charts/inner/templates/a.yaml": yamlOf(configMap("bad")),
      },
    ],
  ])("in a chart's %s", async (_, files) => {
    const name = await newCase();
    await estate.policy(name, "cel", 'object.metadata.name != "bad"');
    await estate.source(name, await chartOf({ "templates/good.yaml": yamlOf(configMap("good")), ...files }));
    await estate.addon(name, { helm: { kind: "ConfigMap", name } });
    expect((await isBlocked(name, "PolicyViolated")).violations).toEqual([
      expect.objectContaining({ object: expect.stringMatching(/\/bad$/) }),
    ]);
  });

  test("in what kustomize makes", async () => {
    const name = await newCase();
    await estate.policy(name, "cel", celAgainst("red"));
    await estate.source(name, { "kustomization.yaml": "configMapGenerator: [{ name: made, literals: [colour=red] }]" });
    await estate.addon(name, { kustomize: { kind: "ConfigMap", name } });
    await isBlocked(name, "PolicyViolated");
  });

  test("by each value of a ConfigMap, whatever the path", async () => {
    const name = await newCase();
    await estate.source(`${name}-policy`, { passing, refusing });
    const luaValidationRefs = [{ kind: "ConfigMap", namespace, name: `${name}-policy`, path: "passing" }];
    await estate.policy(name, "lua", undefined, { luaValidationRefs });
    await offer(name);
    await isBlocked(name, "PolicyViolated");
  });

  test("on the management cluster too", async () => {
    const on = estate.site.stack.kubernetes;
    await estate.cluster("home", { on });
    await estate.policy("home", "cel", celAgainst("red"));
    await offer("home");
    await isBlocked("home", "PolicyViolated", on);
  });

  test("every time, each with its object, policy and message", async () => {
    const name = await newCase();
    await estate.policy(name, "cel", celAgainst("red"));
    await estate.policy(`${name}-b`, "openAPI", openApi({ [inApps]: threeReplicas }), {
      clusterSelector: `case=${name}`,
    });
    await estate.policy(`${name}-c`, "lua", refusing, {
      clusterSelector: "",
      clusterRefs: [{ kind: "SveltosCluster", namespace, name }],
    });
    await offer(name, [configMap("one"), configMap("two"), deployment("three", { replicas: 1 })]);
    const violation = (compliance: string, object: string | undefined, message: unknown) => ({
      ...{ compliance, policy: `rules in ConfigMap default/${compliance}-policy`, object, message },
    });
    expect((await isBlocked(name, "PolicyViolated")).violations).toEqual([
      violation(name, `ConfigMap ${name}/one`, "red is not allowed"),
      violation(name, `ConfigMap ${name}/two`, "red is not allowed"),
      violation(`${name}-b`, `Deployment ${name}/three`, expect.stringContaining("spec.replicas")),
      violation(`${name}-c`, undefined, "no"),
    ]);
  });
});

describe("add-ons never overtake policies", () => {
  test("on new clusters, or on ones that are relabelled, with each policy made a moment before", async () => {
    const names = Array.from({ length: 12 }, (_, at) => `race-${at}`);
    await estate.source("race-policy", { refusing });
    const luaValidationRefs = [{ kind: "ConfigMap", namespace, name: "race-policy" }];
    for (const [at, name] of names.entries()) {
      await offer(name);
      if (at % 2) await estate.cluster(name, { labels: {} });
    }
    await Promise.all(
      names.map(async (name, at) => {
        const byRef = at % 3 === 0 && {
          clusterSelector: "",
          clusterRefs: [{ kind: "ManagedCluster", namespace, name }],
        };
        await estate.policy(name, "lua", undefined, { luaValidationRefs, ...byRef });
        await (at % 2 ? estate.relabel(name, { case: name }) : estate.cluster(name));
      }),
    );
    for (const name of names) await isBlocked(name, "PolicyViolated");
  });

  test("when all was made while the service was away", async () => {
    const service = estate.site.stack.services["addon-service"];
    await service.stop();
    const name = await newCase();
    await offer(name);
    await estate.policy(name, "lua", refusing);
    await service.start();
    await isBlocked(name, "PolicyViolated");
  });

  test("that come later, if the Addon names them", async () => {
    const name = await newCase();
    await offer(name, undefined, { complianceRefs: [{ name }] });
    await isBlocked(name, "PolicyMissing");
    await estate.policy(name, "lua", passing);
    await estate.says(name, "Ready");
    await estate.kube.delete(addonCompliances, name);
    await estate.says(name, "PolicyMissing");
  });
});

describe("a changed policy", () => {
  test("re-checks what is installed and reports, deletes nothing, and holds the next change back", async () => {
    const name = await newCase();
    await estate.policy(name, "cel", celAgainst("blue"));
    await offer(name);
    await estate.says(name, "Ready");
    const before = await estate.writes();

    await estate.source(`${name}-policy`, { rules: celAgainst("red") });
    expect((await estate.says(name, "PolicyViolated")).violations).toEqual([
      expect.objectContaining({ object: `ConfigMap ${name}/one`, installed: true }),
    ]);
    await estate.sums(addonCompliances, name, "Ready", (status) =>
      expect(status).toMatchObject({
        violatingAddons: 1,
        violations: [{ name, message: expect.stringContaining("red is not allowed") }],
      }),
    );
    await estate.source(name, [configMap("two")]);
    await estate.says(name, "PolicyViolated", ({ violationCount }) => expect(violationCount).toBe(2));
    expect(await estate.writes()).toEqual(before);

    await estate.source(name, [configMap("one", { colour: "green" })]);
    await estate.says(name, "Ready");
    await estate.sums(addonCompliances, name, "Ready", ({ violatingAddons }) => expect(violatingAddons).toBe(0));
  });

  test("that only audits reports and blocks nothing, even when it is broken", async () => {
    const name = await newCase();
    await estate.policy(name, "cel", celAgainst("red"), { mode: "Audit" });
    await estate.policy(`${name}-b`, "lua", undefined, { mode: "Audit", clusterSelector: `case=${name}` });
    await offer(name);
    const { violations, conditions } = await estate.says(name, "Ready");
    expect(violations).toMatchObject([
      { audit: true, message: "red is not allowed" },
      { audit: true, broken: true },
    ]);
    expect(conditions).toContainEqual(expect.objectContaining({ type: "Compliant", status: "False" }));
    expect(await estate.colours(name)).toEqual({ one: "red" });
  });
});

test("a direct write that a policy would refuse is undone", async () => {
  const name = await newCase();
  await estate.policy(name, "cel", celAgainst("blue"));
  await offer(name);
  await estate.says(name, "Ready");
  await estate.there.patch(configMaps, { namespace: name, name: "one" }, { data: { colour: "blue" } });
  await eventually(async () => expect(await estate.colours(name)).toEqual({ one: "red" }));
});

test("Secret text reaches no status, Event or log", async () => {
  const password = "hunter2-is-the-word";
  const hide = (name: string, text: string) =>
    estate.kube.create(secrets, { metadata: { namespace, name }, data: secretData({ "values.yaml": text }) });
  const secretRef = (name: string) => [{ kind: "Secret", namespace, name }];
  const telling = lua(`for _, r in ipairs(resources) do
    local data = r.stringData or r.data
    if data then return { valid = false, message = data.colour .. (r.stringData and data.colour:reverse() or "") } end
  end`);
  const cases = {
    async policy(name) {
      await hide(`${name}-rules`, `function evaluate() local x = "${password}" "${password}" end`);
      await estate.policy(name, "lua", undefined, { luaValidationRefs: secretRef(`${name}-rules`) });
      await offer(name);
      return "PolicyBroken";
    },
    async object(name) {
      await estate.policy(name, "lua", telling);
      await offer(name, [{ apiVersion: "v1", kind: "Secret", metadata: { name }, stringData: { colour: password } }]);
      return "PolicyViolated";
    },
    async value(name) {
      await estate.policy(name, "lua", telling);
      await hide(`${name}-values`, `colour: ${password}`);
      await offer(name, [configMap("one", { colour: "${values.colour}" })], {
        valuesFrom: [{ kind: "Secret", name: `${name}-values` }],
      });
      return "PolicyViolated";
    },
    async refusal(name) {
      await hide(`${name}-source`, yamlOf(configMap("one", undefined, { labels: { word: `${password}!` } })));
      await estate.addon(name, { manifests: [{ kind: "Secret", name: `${name}-source` }] });
      return "ApplyFailed";
    },
    async chart(name) {
      await hide(`${name}-values`, `colour: ${password}`);
      await estate.source(
        name,
        await chartOf({ "templates/a.yaml": '{{ fail (trunc 9 .Values.colour | printf "%s!") }}' }),
      );
      await estate.addon(name, {
        helm: { kind: "ConfigMap", name },
        valuesFrom: [{ kind: "Secret", name: `${name}-values` }],
      });
      return "RenderFailed";
    },
  };
  for (const prepare of Object.values(cases)) {
    const name = await newCase();
    const reason = await prepare(name);
    await estate.says(name, reason);
    await estate.sums(addons, name, reason);
  }
  const lists = await Promise.all(
    [addons, clusterAddons, addonCompliances, events].map((kind) => estate.kube.list(kind)),
  );
  const said = JSON.stringify(lists) + (await readFile(estate.site.stack.services["addon-service"].log, "utf8"));
  expect(said).toContain("[hidden]");
  expect(said).not.toMatch(/hunter2|2retnuh/);
});
