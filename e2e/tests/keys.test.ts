import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { request } from "node:https";
import { join } from "node:path";
import { connect } from "node:tls";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, serverClasses, webhookConfigurations } from "@ingot/api";
import { machineServiceNames } from "@ingot/api/names";
import { messageOf, secretData, secrets, secretText, validatingWebhookConfigurations } from "@ingot/kube";
import { recordsOf } from "@ingot/lifecycle";
import { eventually, findProgram, reservePort, startProcess, type RunningProcess } from "@ingot/local-cluster";
import { createTlsIdentity, newTokenKey, parseKeyRing, pinOf } from "@ingot/pki";
import { AgentClient, inventoryOf, bearer, isBlank, isIn, polledAgain, powerLogOf } from "../src/site/index.ts";
import { randomMac, refusalOf, Site, writesOf } from "../src/site/index.ts";

const namespace = "ingot-system";
let site: Site;
let natsPort: number;
let webhookPort: number;

beforeAll(async () => {
  [natsPort, webhookPort] = [await reservePort(), await reservePort()];
  const nats = { "nats-url": `nats://127.0.0.1:${natsPort}`, "nats-auth-secret": "ingot-nats-auth" };
  const controller = {
    ...nats,
    "create-nats-auth-secret": true,
    "key-propagation-delay": "2s",
    "webhook-port": webhookPort,
    // So that a killed controller need not wait for its own Lease.
    "enable-leader-election": false,
  };
  site = await Site.open({
    audit: true,
    set: {
      controller,
      "agent-api": nats,
      "boot-service": nats,
      "metadata-service": nats,
      "power-service": nats,
      "link-service": nats,
    },
  });
});
afterAll(() => site[Symbol.asyncDispose]());

const secret = (name: string) => site.kube.get(secrets, { namespace, name });
const edit = (name: string, patch: object) => site.kube.patch(secrets, { namespace, name }, patch);
const ring = async () => parseKeyRing(secretText(await secret("ingot-boot-keys"), "token-keys"));
const annotation = async (name: string) =>
  (await secret("ingot-boot-keys")).metadata.annotations?.[`ingot.dev/${name}`];
const rotate = (value: string) => edit("ingot-boot-keys", { metadata: { annotations: { "ingot.dev/rotate": value } } });
const rotated = (value: string) => eventually(async () => expect(await annotation("rotated")).toBe(value));
const agentApiPort = () => Number(site.stack.addresses.agentApi.split(":")[1]);
const outcome = (write: Promise<unknown>) => write.then(() => "allowed", messageOf);

async function servedPin(port: number): Promise<string> {
  const socket = connect({ host: "127.0.0.1", port, rejectUnauthorized: false });
  try {
    await once(socket, "secureConnect");
    return pinOf(socket.getPeerX509Certificate());
  } finally {
    socket.destroy();
  }
}

const badSelector = { selector: { matchLabels: { "not a key": "x" } } };
const createBadClass = () =>
  outcome(site.kube.create(serverClasses, { metadata: { name: randomUUID() }, spec: badSelector }));
const validates = () => eventually(async () => expect(await createBadClass()).toContain("is not a label key"));
/** It takes both the mutating webhook and conversion. */
const writeOlder = () =>
  outcome(
    site.kube.patch({ ...serverClasses, version: "v1alpha1" }, "any", { metadata: { labels: { a: randomUUID() } } }),
  );

describe("the webhook", () => {
  beforeAll(async () => {
    await site.kube.delete(validatingWebhookConfigurations, "ingot");
    await eventually(() => site.kube.create(serverClasses, { metadata: { name: "from-before" }, spec: badSelector }));
    const [{ metadata, webhooks }] = webhookConfigurations((path) => ({
      url: `https://127.0.0.1:${webhookPort}${path}`,
    }));
    // Stricter than the chart, so that a gap in trust shows.
    const strict = webhooks.map((webhook) => ({ ...webhook, failurePolicy: "Fail" }));
    await site.kube.create(validatingWebhookConfigurations, { metadata, webhooks: strict });
    await validates();
  });

  const url = "http://127.0.0.1:9/vmlinuz";
  test.each([
    ["agent-amd64", { kernel: { url } }, "belongs to the built-in agent"],
    ["ftp", { kernel: { url: "ftp://user:hush@127.0.0.1/vmlinuz" } }, "spec.kernel.url"],
    ["bare", { kernel: { url }, initrd: { url: "initrd.xz" } }, "spec.initrd.url"],
    ["syntax", { kernel: { url, args: ["quiet", "hush=${password}"] } }, "Kernel argument 2 has a variable"],
    ["long", { kernel: { url, args: ["hush".repeat(400)] } }, "Shorten the kernel arguments"],
    ["good", { kernel: { url, args: ['a="b c"'] }, initrd: { url: "" } }, "allowed"],
    ["empty", undefined, "allowed"],
  ])("judges the Environment %s, quoting nothing", async (name, spec, verdict) => {
    const answer = await outcome(site.kube.create(environments, { metadata: { name }, spec }));
    expect(answer).toContain(verdict);
    expect(answer).not.toContain("hush");
    await site.kube.delete(environments, name);
  });

  test("judges an update only if it changes the spec", async () => {
    const update = (patch: object) => outcome(site.kube.patch(serverClasses, "from-before", patch));
    expect(await update({ metadata: { labels: { a: "b" } } })).toBe("allowed");
    expect(await update({ spec: { selector: { matchLabels: { a: "b" } } } })).toContain("is not a label key");
    expect(await update({ spec: { selector: null } })).toBe("allowed");
  });

  test.each([
    ["POST", "/validate", "{", 400],
    ["POST", "/validate", '{"apiVersion":"admission.k8s.io/v1","request":null}', 400],
    ["POST", "/validate", " ".repeat(8 << 20), 413],
    ["GET", "/validate", "", 405],
    ["POST", "/constructor", "{}", 404],
  ])("refuses what is no review (%#)", async (method, path, body, status) => {
    const options = { host: "127.0.0.1", port: webhookPort, method, path, rejectUnauthorized: false, agent: false };
    const [response] = await once(request(options).end(body), "response");
    expect(response.resume().statusCode).toBe(status);
  });

  test("gets back a caBundle that was dropped, and a certificate that was spoiled", async () => {
    const path = "/webhooks/0/clientConfig/caBundle";
    await site.kube.jsonPatch(validatingWebhookConfigurations, "ingot", [{ op: "remove", path }]);
    await eventually(async () => {
      const { webhooks } = await site.kube.get(validatingWebhookConfigurations, "ingot");
      expect(webhooks[0].clientConfig.caBundle).toBe((await secret("ingot-webhook-tls")).data["tls.crt"]);
    });

    const before = await servedPin(webhookPort);
    await edit("ingot-webhook-tls", { data: secretData({ "tls.key": "spoiled" }) });
    await eventually(async () => {
      expect(await servedPin(webhookPort)).not.toBe(before);
      const { webhooks } = await site.kube.get(validatingWebhookConfigurations, "ingot");
      expect(webhooks[0].clientConfig.caBundle).toBe((await secret("ingot-webhook-tls")).data["tls.crt"]);
    });
    await validates();
    await eventually(async () => expect(await writeOlder()).toBe("allowed"));
  });
});

describe("rotation", () => {
  test("disturbs no machine, through a crash of the controller and a restart of agent-api", async () => {
    const [waiting, wiping, installing] = await Promise.all([site.discovered(), site.discovered(), site.available()]);
    wiping.disks[0].quirks.hangsOn = "writes";
    installing.quirks.installerPausesBefore = "fetch";
    await site.accept(wiping);
    const claim = await site.claimMachine(installing);
    await isIn(installing, "installing");
    await eventually(() => expect(wiping.disks[0].writes).toBeGreaterThan(0));
    await polledAgain(wiping);
    const machines = [waiting, wiping, installing];
    const power = machines.map(powerLogOf);
    const { attempt } = recordsOf(await site.server(wiping));
    const [oldKey] = await ring();
    const oldPins = [await servedPin(agentApiPort()), await servedPin(webhookPort)];

    await rotate("first");
    await eventually(async () => expect(await ring()).toHaveLength(2));
    await site.stack.services.controller.kill();
    await site.stack.services.controller.start();
    const verdicts = new Set<boolean>();
    await eventually(async () => {
      verdicts.add((await createBadClass()).includes("is not a label key"));
      verdicts.add((await writeOlder()) === "allowed");
      expect(await annotation("rotated")).toBe("first");
    });
    expect([...verdicts]).toEqual([true]);
    await site.stack.services["agent-api"].stop();
    await site.stack.services["agent-api"].start();

    const [newKey, retired] = await ring();
    const pin = await servedPin(agentApiPort());
    expect(retired).toEqual(oldKey);
    expect(oldPins).not.toContain(pin);
    expect(oldPins).not.toContain(await servedPin(webhookPort));
    await eventually(async () => {
      const bundles = await site.kubectl(
        "get",
        "crds",
        "-o",
        "jsonpath={.items[*].spec.conversion.webhook.clientConfig.caBundle}",
      );
      expect(bundles.split(" ")).toEqual(Array(6).fill((await secret("ingot-webhook-tls")).data["tls.crt"]));
    });
    using agent = new AgentClient(site.stack);
    expect((await agent.script(randomUUID(), randomMac())).text).toContain(
      `ingot.pins=${pin} ingot.token=${newKey.id}.`,
    );

    expect(machines.map(powerLogOf)).toEqual(power);
    expect(recordsOf(await site.server(wiping)).attempt).toMatchObject({ run: attempt.run, number: 1, failures: 0 });
    wiping.disks[0].quirks.hangsOn = "nothing";
    installing.quirks.installerPausesBefore = "nothing";
    await site.accept(waiting);
    await site.runs(installing, claim);
    for (const [index, machine] of [waiting, wiping].entries()) {
      await site.reaches(machine, "Available");
      expect(await isBlank(machine)).toBe(true);
      expect(powerLogOf(machine)).toEqual([...power[index], "off by bmc"]);
      expect(machine.consoleLog.filter((line) => line.includes("Registered as"))).toHaveLength(1);
    }
  });

  test("leaves an operator's certificate, and honours their token key until its date", async () => {
    const own = { key: newTokenKey(), tls: await createTlsIdentity({ commonName: "the operator's" }) };
    await edit("ingot-agent-api-tls", { data: secretData({ "tls.crt": own.tls.cert, "tls.key": own.tls.key }) });
    await edit("ingot-boot-keys", { data: secretData({ "token-keys": JSON.stringify([own.key, ...(await ring())]) }) });
    using agent = new AgentClient(site.stack);
    const [uuid, mac] = [randomUUID(), randomMac()];
    const token = await eventually(async () => {
      const issued = await agent.bootToken(uuid, mac);
      expect(issued.split(".")[0]).toBe(own.key.id);
      return issued;
    });
    const register = () => refusalOf(agent.rpc.register({ inventory: inventoryOf(uuid, mac) }, bearer(token)));

    await rotate("second");
    await rotated("second");
    expect(await servedPin(agentApiPort())).toBe(pinOf(own.tls.cert));
    expect((await agent.script(uuid, mac)).text).toContain(pinOf(own.tls.cert));
    expect(await register()).toBe("not refused");

    const progress = JSON.parse(await annotation("rotation"));
    expect(Date.parse(progress.retiring[own.key.id]) - Date.parse(progress.since)).toBeGreaterThan(11.9 * 3_600_000);
    progress.retiring[own.key.id] = new Date();
    await edit("ingot-boot-keys", { metadata: { annotations: { "ingot.dev/rotation": JSON.stringify(progress) } } });
    await eventually(async () => expect(await register()).toMatch(/^Unauthenticated/));
  });

  test("an idle installation writes no key, even as the controller restarts", async () => {
    const writes = async () =>
      (await writesOf(site.stack)).filter((write) =>
        /^ingot-controller \w+ (secrets|validating|mutating|customresource)/.test(write),
      );
    await site.stack.services.controller.stop();
    const before = await writes();
    await site.stack.services.controller.start();
    await eventually(async () => {
      const metrics = await (await fetch(`http://${site.stack.services.controller.health}/metrics`)).text();
      for (const name of ["keys", "webhook-certificate", "nats-auth"]) {
        expect(metrics).toMatch(new RegExp(`controller="${name}",result="(done|recheck)"`));
      }
    });
    expect(before).not.toEqual([]);
    expect(await writes()).toEqual(before);
  });
});

describe("NATS with a login", () => {
  let nats: RunningProcess | undefined;
  afterAll(() => nats?.stop());

  async function serve(authorization: string, env: NodeJS.ProcessEnv): Promise<void> {
    await nats?.stop();
    const config = join(site.stack.dir, "nats.conf");
    const store = JSON.stringify(join(site.stack.dir, "nats-with-login"));
    await writeFile(
      config,
      `listen: 127.0.0.1:${natsPort}\njetstream { store_dir: ${store} }\nauthorization { ${authorization} }`,
    );
    nats = startProcess({ name: "nats-server", command: await findProgram("nats-server"), args: ["-c", config], env });
    await nats.ready(() => expect(nats.output()).toContain("Server is ready"));
  }

  const allConnected = () =>
    eventually(async () => {
      for (const { health } of machineServiceNames.map((name) => site.stack.services[name])) {
        expect(await (await fetch(`http://${health}/metrics`)).text()).toContain("ingot_timeline_connected 1");
      }
    });

  function advertise(natsUrl: string): Promise<string> {
    const patch = JSON.stringify({ data: { natsUrl, natsAuthSecret: "ingot-nats-auth" } });
    return site.kubectl("-n", namespace, "patch", "configmap", "ingot-endpoints", "-p", patch);
  }

  function timeline(...args: string[]): Promise<string> {
    const entry = process.env.INGOT_RUN_SOURCE === "1" ? "src/main.ts" : "dist/main.js";
    const command = [join(import.meta.dirname, "../../packages/cli", entry), "timeline", ...args];
    const { kubeconfig } = site.stack.kubernetes;
    const env = {
      ...process.env,
      KUBECONFIG: kubeconfig,
      INGOT_NATS_URL: undefined,
      KUBERNETES_SERVICE_HOST: undefined,
    };
    return new Promise((resolve) => execFile(process.execPath, command, { env }, (_, out, err) => resolve(out + err)));
  }

  test("every service and the command use the controller's Secret, and follow a change of it", async () => {
    const made = await secret("ingot-nats-auth");
    const [user, password] = [secretText(made, "user"), secretText(made, "password")];
    await serve("user: $NATS_USER, password: $NATS_PASSWORD", { NATS_USER: user, NATS_PASSWORD: password });
    await allConnected();
    await site.kube.delete(secrets, made);
    await eventually(async () => expect((await secret("ingot-nats-auth"))?.data).toEqual(made.data));

    const { name } = (await site.server(await site.discovered())).metadata;
    const url = `nats://127.0.0.1:${natsPort}`;
    await advertise("nats://ingot-nats.ingot-system.svc:4222");
    expect(await timeline(name)).toContain("kubectl -n ingot-system port-forward service/ingot-nats 4222:4222");
    await eventually(async () => expect(await timeline(name, "--nats-url", url)).toContain("Registered"));

    await advertise(url);
    await serve("token: another", {});
    expect(await timeline(name)).toContain("the login is missing or wrong");
    await edit("ingot-nats-auth", { data: { user: null, password: null, ...secretData({ token: "another\n" }) } });
    await allConnected();
    for (const { log } of site.stack.started()) expect(await readFile(log, "utf8")).not.toContain(password);
  });
});
