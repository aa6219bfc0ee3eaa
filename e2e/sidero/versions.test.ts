import { once } from "node:events";
import { request } from "node:https";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { carriedAnnotation, controllerService, crds, definitions, environments, metalClusters } from "@ingot/api";
import { metalMachines, metalMachineTemplates, serverClasses, servers, webhookConfigurations } from "@ingot/api";
import type { Kind, KubeObject } from "@ingot/api";
import { customResourceDefinitions, messageOf, secrets, type Client, type Operation } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { Site } from "../src/site/index.ts";

let site: Site;
let kube: Client;

beforeAll(async () => {
  site = await Site.open({ set: { controller: { "enable-leader-election": false } } });
  kube = site.kube;
});
afterAll(() => site[Symbol.asyncDispose]());

function older<T extends KubeObject>(kind: Kind<T>): Kind<T> {
  return { ...kind, version: definitions.find((each) => each.kind === kind).older.name };
}
const manifest = ({ group, version, kind }: Kind<KubeObject>, name: string, spec: object, metadata = {}) => ({
  apiVersion: `${group}/${version}`,
  kind,
  metadata: { name, ...metadata },
  spec,
});
const send = (command: string, object: object | string) =>
  site.stack.kubernetes.run(
    [...command.split(" "), "--filename=-"],
    typeof object === "string" ? object : JSON.stringify(object),
  );
const outcome = (write: Promise<unknown>) => write.then(() => "allowed", messageOf);
const crdName = ({ plural, group }: Kind<KubeObject>) => `${plural}.${group}`;
const editCrd = (kind: Kind<KubeObject>, operations: Operation[]) =>
  kube.jsonPatch(customResourceDefinitions, crdName(kind), operations);

async function callsTo(webhook: string): Promise<number> {
  const lines = (await site.kubectl("get", "--raw=/metrics")).split("\n");
  return lines
    .filter((line) => line.startsWith("apiserver_admission_webhook_request_total") && line.includes(`"${webhook}"`))
    .reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

describe("a write through an older version", () => {
  test("loses nothing of a live Server, however it is made, and no service's write calls admission", async () => {
    const { machine } = await site.provisioned();
    expect([await callsTo("patches.ingot.dev"), await callsTo("keep.ingot.dev")]).toEqual([0, 0]);
    const before = await site.edit(machine, { spec: { strategicPatches: ["machine: {}"] } });
    expect(await callsTo("patches.ingot.dev")).toBe(1);
    const { name, annotations } = before.metadata;
    const kind = older(servers);
    const stale = await kube.get(kind, name);
    expect(stale.spec.system.manufacturer).toBe(before.spec.hardware.system.manufacturer);
    expect(Object.keys({ ...stale.spec, ...stale.status })).not.toContain("hardware");
    expect(await site.kubectl("get", "servers.v1alpha1.metal.sidero.dev")).toMatch(/CLEAN +POWER +AGE\n/);

    const strategicPatches = ["cluster: {}"];
    await site.edit(machine, { spec: { strategicPatches } });
    const written = (hostname: string, metadata = {}) => manifest(kind, name, { ...stale.spec, hostname }, metadata);
    const writes = {
      patch: () => kube.patch(kind, name, { spec: { hostname: "patch" } }),
      apply: () => send("apply --server-side --force-conflicts", written("apply")),
      bare: () => send("replace", written("bare", { annotations })),
      stale: () => send("replace", written("stale", { annotations: stale.metadata.annotations })),
    };
    for (const [hostname, write] of Object.entries(writes)) {
      // A replace has a version to match, and the controller puts back the finalizer that one leaves out.
      await eventually(write);
      const after = await site.server(machine);
      expect(after.spec).toEqual({ ...before.spec, strategicPatches, hostname });
      expect(after.metadata.annotations).toEqual(annotations);
      expect(after.status).toMatchObject({ phase: "Provisioned", lastWipe: before.status.lastWipe });
    }

    await kube.patchStatus(kind, await kube.get(kind, name), { power: "on" });
    await kube.patch(kind, name, { spec: { cpu: { version: "edited" } } });
    const { spec, status } = await site.server(machine);
    const [first] = before.spec.hardware.compute.processors;
    expect(spec.hardware.compute.processors[0]).toEqual({ ...first, productName: "edited" });
    expect(status.powerControl).toEqual(before.status.powerControl);
    expect(machine.state).toBe("running");
  });

  const namespace = "default";
  const [serverClassRef, serverRef] = [{ name: "absent" }, { name: "absent" }];
  const memory = { memory: { totalSize: "8 GB" } };
  const endpoint = { host: "192.0.2.1", port: 6443 };
  test.each([
    [
      serverClasses,
      { qualifiers: { hardware: [memory] }, strategicPatches: ["machine: {}"] },
      { qualifiers: { cpu: [{ version: "EPYC" }] } },
      { qualifiers: { hardware: [{ compute: { processors: [{ productName: "EPYC" }] } }, memory] } },
    ],
    [environments, {}, { kernel: { args: ["quiet"] } }, { kernel: { args: ["quiet"] } }],
    [
      metalClusters,
      { controlPlaneEndpoint: { host: "", port: 0 } },
      { apiEndpoints: [endpoint] },
      { controlPlaneEndpoint: endpoint },
    ],
    [metalMachines, { serverClassRef }, { serverRef }, { serverRef }],
    [metalMachineTemplates, { template: { spec: { serverClassRef } } }, { template: { spec: {} } }, {}],
  ])("keeps the newer fields and takes the edit (%#)", async (kind, spec, edit, change) => {
    await kube.create(kind, { metadata: { namespace, name: "edited" }, spec });
    await eventually(() => send("replace", manifest(older(kind), "edited", edit, { labels: { a: "b" } })));
    const after = await kube.get(kind, { namespace, name: "edited" });
    expect(after.spec).toEqual({ ...spec, ...change });
    expect([after.metadata.labels, after.metadata.annotations]).toEqual([{ a: "b" }, undefined]);
  });

  test("keeps patches too large for an annotation, and drops Sidero's annotation", async () => {
    const spec = { accepted: false, strategicPatches: [`# ${"x".repeat(300_000)}\nmachine: {}`] };
    const annotations = { [carriedAnnotation]: '{"spec":{"strategicPatches":["old"]}}' };
    await kube.create(servers, { metadata: { name: "large", annotations }, spec });
    await eventually(() => send("replace", manifest(older(servers), "large", { accepted: false, cordoned: true })));
    const after = await kube.get(servers, "large");
    expect(after.spec).toEqual({ ...spec, cordoned: true });
    expect(JSON.stringify([Object.keys(after), after.metadata])).not.toMatch(/conversion/);
  });
});

test.each(["v1", "v1beta1"])("ConversionReview %s is answered, with large integers exact", async (version) => {
  const apiVersion = `apiextensions.k8s.io/${version}`;
  async function ask(desiredAPIVersion: string, object: object) {
    const review = { apiVersion, request: { uid: "u", desiredAPIVersion, objects: [object] } };
    const options = { method: "POST", rejectUnauthorized: false, agent: false };
    const sent = request(`https://${site.stack.addresses.webhook}/convert`, options).end(JSON.stringify(review));
    const [response] = await once(sent, "response");
    return json(response);
  }
  const result = { status: "Success" };
  expect(await ask("metal.sidero.dev/v1alpha2", manifest(older(servers), "n", { system: { family: "f" } }))).toEqual({
    apiVersion,
    kind: "ConversionReview",
    response: {
      uid: "u",
      result,
      convertedObjects: [manifest(servers, "n", { hardware: { system: { family: "f" } } })],
    },
  });
  expect((await ask("metal.sidero.dev/v9", manifest(servers, "n", {}))).response.result.status).toBe("Failure");

  const hardware = { storage: { devices: [{ size: "SIZE" }] } };
  const text = JSON.stringify(manifest(servers, `exact-${version}`, { accepted: false, hardware }));
  await send("create", text.replace('"SIZE"', "9007199254740993"));
  expect(await site.kubectl("get", `--raw=/apis/metal.sidero.dev/v1alpha1/servers/exact-${version}`)).toContain(
    "9007199254740993",
  );
});

describe.each([
  ["the stored", (kind: Kind<KubeObject>) => kind],
  ["an older", older],
])("admission in %s version", (_, inVersion) => {
  const refusal = (kind: Kind<KubeObject>, spec: object) =>
    kube.create(inVersion(kind), { metadata: { name: "refused" }, spec }).catch((error: unknown) => error);

  test("names all of a Server's mistakes at once", async () => {
    const configPatches = [{ op: "frob", path: "/a" }];
    const error = await refusal(servers, { accepted: false, bootFromDiskMethod: "x", pxeMode: "y", configPatches });
    expect(error).toMatchObject({ code: 422, reason: "Invalid" });
    for (const [field, value] of Object.entries({
      bootFromDiskMethod: "x",
      pxeMode: "y",
      "configPatches[0].op": "frob",
    })) {
      expect(error.message).toContain(`spec.${field}: Unsupported value: "${value}"`);
    }
  });

  test.each([servers, serverClasses])("refuses a $kind whose patches cannot parse", async (kind) => {
    const configPatches = [
      { op: "add", path: "hush", value: 1 },
      { op: "move", path: "/a" },
    ];
    const error = await refusal(kind, { ...(kind === servers && { accepted: false }), configPatches });
    expect(error).toMatchObject({ code: 422, reason: "Invalid" });
    expect(error.message).toMatch(/spec\.configPatches\[0\]: .*spec\.configPatches\[1\]: /);
  });

  test("holds a MetalMachineTemplate's spec, except in Cluster API's dry run", async () => {
    const kind = inVersion(metalMachineTemplates);
    const template = (server: string, metadata = {}) =>
      manifest(kind, kind.version, { template: { spec: { serverRef: { name: server } } } }, metadata);
    const topology = { annotations: { "topology.cluster.x-k8s.io/dry-run": "" } };
    const apply = (object: object, flags = "") => outcome(send(`apply --server-side${flags}`, object));
    expect(await apply(template("a"))).toBe("allowed");
    expect(await apply(template("a", { labels: { a: "b" } }))).toBe("allowed");
    expect(await apply(template("b", topology), " --dry-run=server")).toBe("allowed");
    expect(await apply(template("b"), " --dry-run=server")).toContain("spec is immutable");
    expect(await apply(template("b", topology))).toMatch(/is invalid.*spec is immutable/);
  });
});

test("kubectl apply lists a strategic patch that is not YAML, without quoting it", async () => {
  const spec = { strategicPatches: ["machine: {}", "machine: [hush"] };
  const answer = await outcome(send("apply", manifest(serverClasses, "refused", spec)));
  expect(answer).toContain('The ServerClass "refused" is invalid: spec.strategicPatches[1]: ');
  expect(answer).not.toContain("hush");
});

describe("while the controller is down", () => {
  beforeAll(async () => {
    const finalizers = ["example.com/hold"];
    await send("create", manifest(older(servers), "going", { accepted: false }, { finalizers }));
    await site.stack.services.controller.stop();
  });

  test("a Server that was written as v1alpha1 takes a status and records, and can be deleted", async () => {
    await kube.patchStatus(servers, await kube.get(servers, "going"), { power: "off" });
    await kube.patch(servers, "going", { metadata: { annotations: { "records.ingot.dev/any": "1" } } });
    await kube.delete(servers, "going");
    await kube.patch(servers, "going", { metadata: { finalizers: null } });
    expect(await kube.get(servers, "going")).toBeUndefined();
  });

  test("server-side apply works, except on an object that was once written as v1alpha1", async () => {
    const label = (name: string) =>
      outcome(kube.apply(serverClasses, { metadata: { name, labels: { c: "d" } }, spec: {} }));
    expect(await label("any")).toBe("allowed");
    expect(await label("edited")).toContain("conversion webhook");
  });

  test("a template stays immutable", async () => {
    const edit = kube.patch(metalMachineTemplates, "default/edited", {
      spec: { template: { spec: { providerID: "x" } } },
    });
    await expect(edit).rejects.toMatchObject({ code: 422, reason: "Invalid" });
  });
});

describe("objects that Sidero stored as v1alpha1, unchecked", () => {
  const kinds = [servers, serverClasses, environments];
  const specs = [
    { accepted: true, cpu: { manufacturer: "Zilog" }, bmc: { endpoint: "127.0.0.1", port: 70_000 } },
    {
      qualifiers: { cpu: [{ manufacturer: "Zilog" }] },
      bootFromDiskMethod: "x",
      configPatches: [{ op: "x", path: "" }],
    },
    { kernel: { sha512: "not a checksum" } },
  ];
  const odd = { type: "Odd", status: "Maybe", severity: "", lastTransitionTime: "2021-01-01T00:00:00Z" };
  const conversionAt = (clientConfig: object): Operation => ({
    op: "add",
    path: "/spec/conversion",
    value: { strategy: "Webhook", webhook: { conversionReviewVersions: ["v1"], clientConfig } },
  });
  const at = (path: string) => ({ url: `https://${site.stack.addresses.webhook}${path}` });

  test("are read by a first install, whose Service leads to the controller only once that is ready", async () => {
    await site.stack.services.controller.stop();
    await site.kubectl("delete", "validatingwebhookconfiguration,mutatingwebhookconfiguration", "ingot");
    await kube.delete(secrets, { namespace: site.stack.namespace, name: "ingot-webhook-tls" });
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const unchecked = [
      { name: "v1alpha1", served: true, storage: true, schema },
      { name: "v1alpha2", served: true, storage: false, schema },
    ];
    for (const [index, kind] of kinds.entries()) {
      const versionsOf = (value: unknown): Operation => ({ op: "add", path: "/spec/versions", value });
      await editCrd(kind, [
        versionsOf(unchecked),
        { op: "add", path: "/spec/conversion", value: { strategy: "None" } },
      ]);
      const status = kind === servers ? { conditions: [odd] } : undefined;
      await eventually(() => kube.create(older(kind), { metadata: { name: "old" }, spec: specs[index], status }));
      // No such Service exists, as if it had no endpoint.
      const { versions } = crds.find(({ metadata }) => metadata.name === crdName(kind)).spec;
      await editCrd(kind, [
        versionsOf(versions.map((each) => ({ ...each, served: true }))),
        conversionAt(controllerService(site.stack.namespace)),
      ]);
      await eventually(() => expect(kube.get(kind, "old")).rejects.toThrow(/conversion webhook/));
    }
    await send("create", { apiVersion: "v1", kind: "List", items: webhookConfigurations(at) });

    await site.stack.services.controller.start();
    for (const kind of kinds) {
      const caBundle = await eventually(async () => {
        const { spec } = await kube.get(customResourceDefinitions, crdName(kind));
        expect(spec.conversion.webhook.clientConfig.caBundle).toBeDefined();
        return spec.conversion.webhook.clientConfig.caBundle;
      });
      await editCrd(kind, [conversionAt({ ...at("/convert"), caBundle })]);
    }
    await eventually(async () => {
      const { status } = await kube.get(serverClasses, "old");
      expect([...status.serversAvailable, ...status.serversInUse]).toEqual(["old"]);
    });
    await eventually(async () => expect((await kube.get(servers, "old")).status.phase).toBeDefined());
    expect((await kube.get(servers, "old")).status.conditions).toContainEqual(odd);
  });

  test("can be edited with their mistakes, and then no longer need the controller", async () => {
    const edits = [{ cordoned: true }, { selector: {} }, { initrd: {} }];
    for (const [index, kind] of kinds.entries()) await kube.patch(kind, "old", { spec: edits[index] });
    await site.stack.services.controller.stop();
    for (const [index, kind] of kinds.entries()) expect((await kube.get(kind, "old")).spec).toMatchObject(edits[index]);
  });
});
