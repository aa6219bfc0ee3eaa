import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { crds, environments, images, machineServiceNames, servers } from "@ingot/api";
import { customResourceDefinitions, mutatingWebhookConfigurations } from "@ingot/kube";
import { eventually, findIpxe, findProgram, reservePort, startProcess } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import type { ServiceName } from "@ingot/stack";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { ingot, Site } from "../src/site/index.ts";
import { kubeconfigOfPerson } from "../src/site/person.ts";
import { startSilentServer } from "../src/site/silent-server.ts";

interface Line {
  check: string;
  subject: string;
  status: string;
  message: string;
  remedy?: string;
}

let site: Site;
let machine: Machine;

beforeAll(async () => {
  site = await Site.open({ services: machineServiceNames });
  machine = await site.available();
});
afterAll(() => site[Symbol.asyncDispose]());

/** What is not ok, as "STATUS CHECK/SUBJECT: MESSAGE". It holds every run to the rules for remedies and exit codes. */
async function complaints(args: string, kubeconfig = site.stack.kubernetes.kubeconfig): Promise<string[]> {
  const { code, stdout, stderr } = await ingot(kubeconfig, "doctor", ...args.split(" ").filter(Boolean), "-o", "json");
  const lines = (JSON.parse(stdout) as Line[]).filter(({ status }) => status !== "ok");
  expect({ code, stderr }).toEqual({ code: lines.some(({ status }) => status === "failed") ? 1 : 0, stderr: "" });
  expect(lines.filter(({ remedy }) => !remedy)).toEqual([]);
  return lines.map(({ status, check, subject, message }) => `${status} ${check}/${subject}: ${message}`);
}

function finds(args: string, ...expected: RegExp[]): Promise<void> {
  return eventually(async () =>
    expect(await complaints(args)).toEqual(expected.map((each) => expect.stringMatching(each))),
  );
}

async function stopped(...names: ServiceName[]): Promise<AsyncDisposable> {
  const services = names.map((name) => site.stack.services[name]);
  await Promise.all(services.map((service) => service.stop()));
  return { [Symbol.asyncDispose]: async () => void (await Promise.all(services.map((service) => service.start()))) };
}

function frozen(pid: number): Disposable {
  process.kill(pid, "SIGSTOP");
  return { [Symbol.dispose]: () => void process.kill(pid, "SIGCONT") };
}

test("a sound installation passes every check, and is left as it was", async () => {
  await finds("");
  const objects = () =>
    site.kubectl(
      "get",
      "servers,environments,subnets,tenantcontrolplanes",
      "-A",
      "-o",
      "jsonpath={.items[*].metadata.resourceVersion}",
    );
  const before = await objects();
  const { code, stdout } = await ingot(site.stack.kubernetes.kubeconfig, "doctor");
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`^ok +addresses/http +Machines are sent to ${site.stack.addresses.http},`, "m"));
  expect(stdout).toMatch(/^ok +bmcs\/reach +1 of 1 BMC answered/m);
  expect(stdout).toMatch(/^\d+ ok, 0 warning, 0 failed, 0 skipped\.$/m);
  expect(await objects()).toBe(before);
});

test("what a person may not see is skipped, and never ok", async () => {
  const nobody = await kubeconfigOfPerson(site.stack, { name: "nobody" });
  const { code, stdout } = await ingot(nobody, "doctor", "-o", "json");
  const [cluster, ...lines] = JSON.parse(stdout) as Line[];
  expect({ code, cluster }).toMatchObject({ code: 0, cluster: { status: "ok" } });
  expect(new Set(lines.map(({ check }) => check)).size).toBe(7);
  for (const line of lines)
    expect(line).toMatchObject({ status: "skipped", message: expect.stringContaining(" cannot ") });
});

test("without the controller, conversion and every webhook fail, also those that fail open", async () => {
  await using _ = await stopped("controller");
  await finds(
    "crds webhooks services --timeout 4s",
    /^failed crds\/conversion: .*conversion webhook/,
    ...["validate", "patches", "subnets", "tenants"].map(
      (name) => new RegExp(`^failed webhooks/${name}.*does not answer`),
    ),
    /^failed webhooks\/keep/,
    /^failed services\/controller: .*not renewed/,
  );
});

test("NATS fails when it is frozen, down, without JetStream, or wants another login", async () => {
  {
    using _ = frozen(site.stack.nats.pid);
    await finds("nats --timeout 2s", /^failed nats\/server: .*did not answer/);
  }
  await site.stack.nats.stop();
  await finds("nats", /^failed nats\/server: .*connection was refused/);

  const port = String(await reservePort());
  const args = ["--addr", "127.0.0.1", "--port", port, "--auth", "right"];
  await using _ = startProcess({ name: "nats-server", command: await findProgram("nats-server"), args });
  await finds(`nats --nats-url right@127.0.0.1:${port}`, /^failed nats\/server: .*JetStream is off/);
  await finds(`nats --nats-url wrong@127.0.0.1:${port}`, /^failed nats\/server: .*login is missing or wrong/);
});

test("an address fails when its service is down", async () => {
  {
    await using _ = await stopped("agent-api", "metadata-service");
    await finds(
      "addresses",
      /^failed addresses\/agent-api: .*nothing listens/,
      /^failed addresses\/metadata: .*nothing listens/,
    );
  }
  await using _ = await stopped("boot-service");
  await finds(
    "services addresses assets --timeout 4s",
    /^failed services\/boot-service/,
    /^failed addresses\/tftp/,
    /^failed addresses\/http: .*nothing listens/,
    /^skipped assets\/ipxe/,
    /^skipped assets\/agent/,
  );
});

test("an address fails when something else has it, and iPXE when its folder is empty", async () => {
  const { addresses, services, dir } = site.stack;
  await using silent = await startSilentServer();
  const empty = join(dir, "empty");
  await mkdir(empty);
  const restart = async (http: string, agentApi: string, metadata: string, ipxeDir: string) => {
    await services["boot-service"].stop();
    const flags = { "agent-api-address": agentApi, "metadata-address": metadata, "ipxe-dir": ipxeDir };
    await services["boot-service"].start({ ...flags, "api-port": http.split(":")[1] });
  };
  await restart(services.controller.health, addresses.webhook, silent.address, empty);
  await finds(
    "addresses assets --timeout 2s",
    /^skipped addresses\/tftp/,
    /^failed addresses\/http: .*not this installation's boot-service/,
    /^failed addresses\/agent-api: .*not this installation's agent-api/,
    /^failed addresses\/metadata: .*did not answer in time/,
    /^failed assets\/ipxe: No machine is offered a boot.*undionly\.kpxe/,
    /^failed assets\/agent: Not served/,
  );
  await restart(addresses.http, addresses.agentApi, addresses.metadata, await findIpxe());
});

test("assets fail when the agent's file is gone, or an Environment or Image cannot be fetched", async () => {
  const initramfs = join(site.stack.dir, "stand-ins/agent/amd64/initramfs.xz");
  await rename(initramfs, `${initramfs}.gone`);
  const url = `http://${site.stack.services.controller.health}/missing`;
  await site.kube.create(environments, { metadata: { name: "lost" }, spec: { kernel: { url } } });
  await site.kube.create(images, {
    metadata: { name: "lost" },
    spec: { url, checksum: `sha256:${"0".repeat(64)}`, format: "raw" },
  });
  await finds(
    "assets",
    /^failed assets\/agent: Not served: \/env\/agent-amd64\/initramfs.xz/,
    /^failed assets\/environments: .*Environment lost.*404/,
    /^failed assets\/images: Image lost.*404/,
  );
});

test("BMCs fail by what power-service recorded, and nothing vouches for them while it is down", async () => {
  {
    await using _ = await stopped("power-service");
    await finds("bmcs", /^failed bmcs\/power-service/, /^skipped bmcs\/reach: 1 of 1/);
  }
  const bmc = {
    endpoint: "127.0.0.1",
    port: await reservePort(),
    interface: "redfish",
    user: "admin",
    pass: "hunter2",
  };
  await site.kube.create(servers, { metadata: { name: "unplugged" }, spec: { accepted: false, bmc } });
  const { metadata } = await site.edit(machine, { spec: { bmc: { pass: "hunter2" } } });
  await finds(
    "bmcs",
    new RegExp(`^failed bmcs/reach: CredentialsRejected for 1 Server \\(${metadata.name}\\)`),
    /^failed bmcs\/reach: Unreachable for 1 Server \(unplugged\)/,
  );
});

test("an API server that does not answer fails, and the rest is skipped", async () => {
  using _ = frozen(site.stack.pids()["kube-apiserver"]);
  await finds("crds bmcs --timeout 1s", /^failed cluster\/api-server: .*no answer/, /^skipped crds/, /^skipped bmcs/);
});

test("a webhook that is not registered fails, and so does each kind of faulty CRD", async () => {
  // Nothing may put these right, or depend on them.
  await site.stop();
  await site.kube.delete(mutatingWebhookConfigurations, "ingot");
  expect(await complaints("webhooks")).toContain(
    "failed webhooks/registration: Not registered: keep.ingot.dev, tenant-defaults.ingot.dev.",
  );

  const change = (name: string, op: "remove" | "add", path: string, value?: unknown) =>
    site.kube.jsonPatch(customResourceDefinitions, name, [{ op, path, value }]);
  await change(
    "images.ingot.dev",
    "remove",
    "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/sizeBytes",
  );
  await change("nodepools.ingot.dev", "add", "/spec/versions/0/served", false);
  await change("serverclasses.metal.sidero.dev", "add", "/spec/conversion", { strategy: "None" });
  await change("subnets.ingot.dev", "add", "/metadata/finalizers", ["example.com/hold"]);
  await site.kube.delete(customResourceDefinitions, "subnets.ingot.dev");
  await site.kubectl("delete", "crd", "addons.ingot.dev", "datastores.ingot.dev");
  // It cannot be established while another kind has its short name.
  const stores = crds.find(({ metadata }) => metadata.name === "datastores.ingot.dev");
  const clashing = {
    ...stores,
    spec: { ...stores.spec, names: { ...(stores.spec.names as object), shortNames: ["images"] } },
  };
  await site.stack.kubernetes.run(["create", "--validate=false", "-f", "-"], JSON.stringify(clashing));

  const found = (await complaints("crds")).filter((line) => line.includes("crds/definitions"));
  expect(found.map((line) => line.replace(" crds/definitions", "")).sort()).toEqual([
    "failed: Being deleted: subnets.ingot.dev.",
    "failed: Not established: datastores.ingot.dev.",
    "failed: Not installed: addons.ingot.dev.",
    "failed: Not served and stored as v1alpha1: nodepools.ingot.dev.",
    "failed: Served in an older version that nothing converts: serverclasses.metal.sidero.dev.",
    "warning: Older than this command, with no status.sizeBytes: images.ingot.dev.",
  ]);
});
