import { execFile } from "node:child_process";
import { once } from "node:events";
import { cp, readdir, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { controllerService, crds, crdsWith, webhookConfigurations } from "@ingot/api";
import {
  eventually,
  findProgram,
  type LocalKubernetes,
  reservePort,
  startKubernetes,
  startProcess,
} from "@ingot/local-cluster";
import { kubeconfigFor } from "@ingot/stack/rbac";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { chartDir, checkout, containerOf, find, type Helm, helmFor, parseManifests } from "../src/chart/helm.ts";
import type { Manifest } from "../src/chart/helm.ts";
import {
  allServices,
  alternatives,
  endpoint,
  everything,
  mistakes,
  monitoringCrds,
  services,
} from "../src/chart/samples.ts";

const namespace = "metal";
const least = { global: { endpoint } };
const parts = [...services, "nats"];
const allParts = [...allServices, "nats"];

let cluster: LocalKubernetes;
let helm: Helm;
let plain: Manifest[], full: Manifest[], other: Manifest[];

const template = (values: object, chart = chartDir) => helm.run(["template", "ingot", chart], values);
const render = async (values: object, chart?: string) => parseManifests(await template(values, chart));
const kubectl = (line: string, input?: object) => cluster.run(line.split(" "), input && JSON.stringify(input));
const dryRun = (items: object[]) =>
  kubectl("create --dry-run=server -o name -f -", { apiVersion: "v1", kind: "List", items });
const isCrd = ({ kind }: Manifest) => kind === "CustomResourceDefinition";

beforeAll(async () => {
  cluster = await startKubernetes();
  helm = await helmFor(cluster.kubeconfig, namespace);
  await Promise.all([cluster.applyCrds(monitoringCrds), kubectl(`create namespace ${namespace}`)]);
  [plain, full, other] = await Promise.all([render(least), render(everything), render(alternatives)]);
});

afterAll(async () => {
  await cluster[Symbol.asyncDispose]();
  await helm[Symbol.asyncDispose]();
});

describe("rendering", () => {
  test("passes helm's lint", async () => {
    expect(await helm.run(["lint", "--strict", chartDir], everything)).toContain("0 chart(s) failed");
  });

  test("gives the same every time, with no Secret and no hook", async () => {
    expect(await render(everything)).toEqual(full);
    expect(full.filter(({ kind, metadata }) => kind === "Secret" || metadata.annotations?.["helm.sh/hook"])).toEqual(
      [],
    );
  });

  test.each(mistakes)("refuses %j", async (values, names) => {
    await expect(template(values)).rejects.toThrow(names);
  });

  test("takes a key that is left without a value as empty, where its default is", async () => {
    const empty = { flags: null, nodeSelector: null, podAnnotations: null, podLabels: null };
    const values = {
      global: { endpoint, proxy: { http: null } },
      ...Object.fromEntries(services.map((name) => [name, empty])),
    };
    expect(await render(values)).toEqual(plain);
  });

  test("gives auto-accept rules to agent-api as JSON, as they were written", async () => {
    const rules = { big: 'memory.gib >= 256 &&\nsystem.model == "R750"' };
    const objects = await render({ global: { endpoint }, "agent-api": { flags: { "auto-accept-rules": rules } } });
    const given = containerOf(objects, "agent-api").args.find((arg) => arg.startsWith("--auto-accept-rules="));
    expect(JSON.parse(given.replace(/^[^=]+=/, ""))).toEqual(rules);
  });

  test("gives the CRDs unchanged, and marked to be kept", () => {
    const annotations = {
      "helm.sh/resource-policy": "keep",
      "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
      "kustomize.toolkit.fluxcd.io/prune": "disabled",
    };
    for (const { metadata, spec } of crdsWith(controllerService(namespace))) {
      const rendered = find(plain, "CustomResourceDefinition", metadata.name);
      expect(rendered.spec).toEqual(spec);
      expect(rendered.metadata).toMatchObject({ ...metadata, annotations });
    }
  });

  test("leads the webhooks to the release's controller", () => {
    for (const object of webhookConfigurations((path) => controllerService(namespace, path))) {
      expect(find(plain, object.kind, "ingot")).toMatchObject({ ...object });
    }
  });

  test("without the webhook serves only stored versions, and keeps the policies", async () => {
    const objects = await render({ ...least, controller: { webhook: { enabled: false } } });
    expect(find(objects, "CustomResourceDefinition", "servers.metal.sidero.dev").spec).toMatchObject({
      conversion: { strategy: "Webhook" },
      versions: [{ served: false }, { served: true }],
    });
    expect(new Set(objects.map(({ kind }) => kind).filter((kind) => /^(Validating|Mutating)/.test(kind)))).toEqual(
      new Set(["ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"]),
    );
  });

  test.each(allParts)("takes the closed site's settings to %s", (part) => {
    expect(containerOf(full, part).image).toMatch(new RegExp(`^localhost:5000/site/${part}:`));
    expect(find(full, part === "nats" ? "StatefulSet" : "Deployment", `ingot-${part}`)).toHaveProperty(
      "spec.template.spec.imagePullSecrets",
      [{ name: "first" }, { name: "second" }],
    );
    if (part === "nats") return;
    expect(find(full, "ConfigMap", `ingot-${part}-ca`).data).toEqual({ "ca.crt": everything.global.privateCA });
    expect(Object.fromEntries(containerOf(full, part).env.map(({ name, value }) => [name, value]))).toEqual({
      HTTP_PROXY: everything.global.proxy.http,
      HTTPS_PROXY: everything.global.proxy.https,
      NO_PROXY: "localhost,127.0.0.1,.svc,.cluster.local,$(KUBERNETES_SERVICE_HOST),10.0.0.0/8,.example",
      NODE_EXTRA_CA_CERTS: "/etc/ingot/ca/ca.crt",
      TZ: "UTC",
    });
  });

  test("writes flags as they were meant", () => {
    expect(containerOf(full, "controller").args).toEqual(
      expect.arrayContaining(["--server-reboot-timeout=45m", "--kube-burst=2000000"]),
    );
    expect(containerOf(full, "agent-api").args).toEqual(
      expect.arrayContaining(["--server-reboot-timeout=45m", "--insecure-wipe=false"]),
    );
    expect(containerOf(full, "boot-service").args).toEqual(
      expect.arrayContaining([
        `--asset-mirror=${everything.global.assetMirror}`,
        "--extra-agent-kernel-args=console=ttyS0,115200 a=$$(b)",
      ]),
    );
  });

  test("leaves replicas to an autoscaler, or to whoever asks", () => {
    const replicas = [plain, full, other].map((all) => find(all, "Deployment", "ingot-controller").spec?.replicas);
    expect(replicas).toEqual([undefined, undefined, 3]);
  });

  test("gives boot-service a capability only on the host network, and tells machines its node ports", () => {
    const added = [plain, full, other].map((all) => containerOf(all, "boot-service").securityContext.capabilities.add);
    expect(added).toEqual([["NET_BIND_SERVICE"], undefined, undefined]);
    expect(containerOf(full, "boot-service").ports.filter((port) => port.containerPort < 1024)).toEqual([]);
    expect(containerOf(other, "boot-service").args).toEqual(
      expect.arrayContaining(["--api-port=30081", `--agent-api-address=${endpoint}:30083`]),
    );
  });

  test("with an IPv6 endpoint, has every service listen on IPv6 and writes the brackets", async () => {
    const global = { endpoint: "2001:db8::10", siderolink: { enabled: true, wireguardPort: 31_821 } };
    const objects = await render({
      global,
      "boot-service": { exposure: "nodePort" },
      "link-service": { flags: { "api-port": 30_081 } },
      "control-plane-service": { enabled: true, kubernetesRegistry: "localhost" },
      "addon-service": { enabled: true },
      console: { enabled: true },
    });
    const deaf = allServices.filter((name) => !containerOf(objects, name).args.includes("--bind-address=::"));
    expect(deaf).toEqual(["power-service", "control-plane-service", "addon-service"]);
    expect(containerOf(objects, "power-service").args).toContain("--media-url=http://[2001:db8::10]:8081");
    expect(containerOf(objects, "boot-service").args).toEqual(
      expect.arrayContaining(["--api-endpoint=2001:db8::10", "--agent-api-address=[2001:db8::10]:30083"]),
    );
    await dryRun([find(objects, "Service", "ingot-boot-service")]);

    const both = await render({ global: { ...global, pxeEndpoint: endpoint } });
    expect(containerOf(both, "boot-service").args).toContain(`--pxe-endpoint=${endpoint}`);
    expect(containerOf(plain, "boot-service").args.join()).not.toMatch(/bind-address|pxe-endpoint/);
  });

  test("adds link-service, with one capability, and the way to it only when SideroLink is on", () => {
    expect(plain.filter(({ metadata }) => metadata.name.includes("link-service"))).toEqual([]);
    expect(containerOf(plain, "boot-service").args.join()).not.toMatch(/siderolink|wireguard/);

    expect(containerOf(full, "link-service").securityContext.capabilities.add).toEqual(["NET_ADMIN"]);
    expect(containerOf(full, "metadata-service").args).toContain("--siderolink=true");
    expect(containerOf(full, "boot-service").args).toEqual(
      expect.arrayContaining([
        "--siderolink=true",
        "--legacy-agent-upstream=ingot-agent-api.metal.svc:8084",
        "--link-upstream=ingot-link-service.metal.svc:8085",
        "--wireguard-upstream=ingot-link-service-wireguard.metal.svc:51821",
      ]),
    );
    expect(find(full, "Service", "ingot-boot-service").spec).toMatchObject({
      ports: expect.arrayContaining([{ name: "wireguard", protocol: "UDP", port: 51_821, targetPort: "wireguard" }]),
    });
  });

  test("adds the console only when asked, behind an Ingress that has TLS", () => {
    expect(plain.filter(({ metadata }) => metadata.name.includes("console"))).toEqual([]);
    expect(containerOf(full, "console").args).toContain("--token-header=X-Forwarded-Access-Token");
    const backend = { service: { name: "ingot-console", port: { name: "http" } } };
    expect(find(full, "Ingress", "ingot-console").spec).toEqual({
      ingressClassName: "inside",
      tls: [{ hosts: ["ingot.example"], secretName: "tls" }],
      rules: [{ host: "ingot.example", http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }],
    });
    expect(find(full, "Service", "ingot-console").spec).toMatchObject({ ports: [{ name: "http", port: 8088 }] });
  });

  test("names the included NATS, an outside one, or none", async () => {
    const none = await render({ ...least, nats: { enabled: false } });
    expect([plain, other, none].map((all) => find(all, "ConfigMap", "ingot-endpoints").data)).toEqual([
      { natsUrl: "nats://ingot-nats.metal.svc:4222", natsAuthSecret: "ingot-nats-auth" },
      { natsUrl: "tls://nats.example:4222", natsAuthSecret: "site-nats" },
      { natsUrl: "" },
    ]);
    const creates = (all: Manifest[]) => containerOf(all, "controller").args.includes("--create-nats-auth-secret=true");
    expect([plain, other, none].map(creates)).toEqual([true, false, false]);
  });
});

describe("the real programs", () => {
  test.each(allServices)("%s accepts its arguments", async (name) => {
    for (const objects of name === "boot-service" ? [plain, full, other] : [full]) {
      // The kubeconfig is read right after the flags, so the service ends before it opens a port.
      const args = [...containerOf(objects, name).args, `--kubeconfig=${join(helm.dir, "absent-kubeconfig")}`];
      const main = join(checkout, "services", name, "src/main.ts");
      await expect(promisify(execFile)(process.execPath, [main, ...args], { env: {} })).rejects.toMatchObject({
        code: 2,
        stderr: expect.stringContaining("absent-kubeconfig"),
      });
    }
  });

  test("nats-server accepts its configuration, and only the Secret's login", async () => {
    const [port, monitor] = await Promise.all([reservePort(), reservePort()]);
    const config = join(helm.dir, "nats.conf");
    const text = find(plain, "ConfigMap", "ingot-nats").data?.["nats.conf"] ?? "";
    await writeFile(config, text.replace("/data", join(helm.dir, "nats")));
    const login = { user: "ingot", pass: "12k-$x#y" };
    const env = containerOf(plain, "nats").env.map(
      ({ name, value }) =>
        [name, value?.replace("$(NATS_USER)", login.user).replace("$(NATS_PASSWORD)", () => login.pass)] as const,
    );
    await using server = startProcess({
      name: "nats-server",
      command: await findProgram("nats-server"),
      args: ["--config", config, "--addr=127.0.0.1", `--port=${port}`, `--http_port=${monitor}`],
      env: Object.fromEntries(env),
    });
    await server.ready(async () => expect((await fetch(`http://127.0.0.1:${monitor}/healthz`)).status).toBe(200));

    async function answerTo(options: object): Promise<string> {
      const socket = connect(port, "127.0.0.1").setEncoding("utf8");
      expect(String(await once(socket, "data"))).toContain('"jetstream":true');
      socket.write(`CONNECT ${JSON.stringify({ verbose: false, ...options })}\r\nPING\r\n`);
      return String(await once(socket, "data").finally(() => socket.destroy()));
    }
    expect(await answerTo(login)).toContain("PONG");
    expect(await answerTo({})).toContain("Authorization Violation");
  });
});

describe("the API server", () => {
  test("accepts the objects of every option", async () => {
    for (const objects of [full.filter((each) => !isCrd(each)), other]) {
      expect((await dryRun(objects)).trim().split("\n")).toHaveLength(objects.length);
    }
  });

  test("finds every pod restricted, except on the host network", async () => {
    await kubectl("label namespace kube-node-lease pod-security.kubernetes.io/enforce=restricted");
    const podsOf = (objects: Manifest[]) =>
      objects.flatMap(({ metadata: { name }, spec }) => {
        const metadata = { name, namespace: "kube-node-lease" };
        return spec?.template ? [{ apiVersion: "v1", kind: "Pod", metadata, spec: spec.template.spec }] : [];
      });
    const nats = podsOf([find(plain, "StatefulSet", "ingot-nats")]);
    expect((await dryRun([...podsOf(other), ...nats])).trim().split("\n")).toHaveLength(parts.length);
    await expect(dryRun(podsOf([find(plain, "Deployment", "ingot-boot-service")]))).rejects.toThrow("hostNetwork");
  });

  test.each(allParts)("accepts the subchart %s alone", async (part) => {
    const hosting =
      part === "control-plane-service" ? { kubernetesRegistry: "localhost", etcd: { enabled: true } } : {};
    const values = ["boot-service", "link-service"].includes(part) ? least : hosting;
    const objects = await render(values, join(chartDir, "charts", part));
    expect(await dryRun(objects.filter((each) => !isCrd(each)))).toMatch(new RegExp(`\\.apps/ingot-${part}\n`));
  });
});

describe("a release", () => {
  const servers = "servers.metal.sidero.dev";
  const shortNames = () => kubectl(`get crd ${servers} -o jsonpath={.spec.names.shortNames}`);
  const caBundle = () =>
    kubectl("get validatingwebhookconfiguration ingot -o jsonpath={.webhooks[0].clientConfig.caBundle}");
  let notes: string;

  beforeAll(async () => {
    // An earlier version of the chart, whose CRD differs and has no conversion.
    const earlier = join(helm.dir, "earlier");
    await cp(chartDir, earlier, { recursive: true, dereference: true });
    const crd = join(earlier, "charts/controller/files/crds", `${servers}.yaml`);
    const { spec, ...rest } = crds.find(({ metadata }) => metadata.name === servers)!;
    const names = { ...(spec.names as object), shortNames: ["earlier"] };
    await writeFile(crd, JSON.stringify({ ...rest, spec: { ...spec, names, versions: spec.versions.slice(-1) } }));
    notes = await helm.run(["install", "ingot", earlier, `--set=global.endpoint=${endpoint},console.enabled=true`]);
  });

  test("says what to do next", () => {
    expect(notes).toMatch(/192\.0\.2\.10 must be an address of that node[^]*nodeSelector[^]*kubectl get servers/);
  });

  test.each([
    ["boot-service", "watch secret/ingot-boot-keys -n metal", "yes"],
    ["boot-service", "get secret/ingot-nats-auth -n metal", "yes"],
    ["boot-service", "list secrets -n metal", "no"],
    ["boot-service", "watch secret/ingot-agent-api-tls -n metal", "no"],
    ["boot-service", "get secret/a-bmc -n default", "no"],
    ["boot-service", "get secret/a-bootstrap -n tenant", "no"],
    ["boot-service", "list secrets -A", "no"],
    ["agent-api", "create secrets -n default", "yes"],
    ["agent-api", "create secrets -n metal", "no"],
    ["power-service", "get secret/a-bmc -n default", "yes"],
    ["power-service", "create events -n default", "yes"],
    ["console", "watch servers -A", "yes"],
    ["console", "patch servers -A", "no"],
    ["console", "get secret/a-bmc -n default", "no"],
    ["console", "impersonate serviceaccounts -A", "no"],
    ["nats", "get secret/ingot-nats-auth -n metal", "no"],
  ])("may %s %s? %s", async (part, request, expected) => {
    const account = `--as=system:serviceaccount:${namespace}:ingot-${part}`;
    const args = [`--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${helm.dir}`, "auth", "can-i", account];
    // "no" comes with exit code 1.
    const { stdout } = await promisify(execFile)(cluster.kubectl, [...args, ...request.split(" ")]).catch(
      (error: unknown) => error as { stdout: string },
    );
    expect(stdout.trim()).toBe(expected);
  });

  describe("has roles for people", () => {
    const login = (inside: string, name: string) => ({ secretKeyRef: { namespace: inside, name, key: "pass" } });
    const [own, keys] = [login("kube-public", "a-bmc"), login(namespace, "ingot-boot-keys")];
    const server = (name: string, bmc: object) => ({
      apiVersion: "metal.sidero.dev/v1alpha2",
      kind: "Server",
      metadata: { name },
      spec: { accepted: false, bmc: { endpoint: "192.0.2.20", ...bmc } },
    });
    const claim = (inside: string, name: string) => ({
      apiVersion: "ingot.dev/v1alpha1",
      kind: "ServerClaim",
      metadata: { namespace: inside, name: "a-claim" },
      spec: { serverClassRef: { name: "any" }, configSecretRef: { name, key: "value" } },
    });
    const creates = (person: string, object: object) => kubectl(`create --as=${person} --dry-run=server -f -`, object);
    const patches = (spec: object) =>
      kubectl(`patch server racked --as=operator --dry-run=server --type=merge -p ${JSON.stringify({ spec })}`);
    const notYours = "names a Secret that you may not read";

    beforeAll(async () => {
      await kubectl("create clusterrolebinding operator --clusterrole=ingot-operator --user=operator");
      await kubectl("create rolebinding operator -n kube-public --clusterrole=ingot-bmc-logins --user=operator");
      await kubectl("create clusterrole custom --verb=* --resource=servers,serverclaims");
      await kubectl("create clusterrolebinding custom --clusterrole=custom --user=custom");
      await kubectl("create -f -", server("racked", { passFrom: login("default", "not-theirs") }));
      // The API server takes a moment to load a policy.
      await eventually(() => expect(creates("operator", claim(namespace, "any"))).rejects.toThrow(notYours));
    });

    test("and notes whose commands give a token that reads, and no more", async () => {
      let output = "";
      for (const [, line = ""] of notes.matchAll(/^ +kubectl (.*\bviewer\b.*)$/gm)) output = await kubectl(line);
      const viewer = `--token=${output.trim()}`;
      expect(await kubectl(`get servers -o name ${viewer}`)).toContain("racked");
      await expect(kubectl(`label server racked a=b ${viewer}`)).rejects.toThrow("cannot patch");
      await expect(kubectl(`get secrets -n default ${viewer}`)).rejects.toThrow("cannot list");
    });

    test("where an operator accepts, imports and claims with Secrets that they can read", async () => {
      expect(await patches({ accepted: true })).toContain("patched");
      expect(await creates("operator", server("new", { userFrom: own, passFrom: own }))).toContain("created");
      expect(await creates("operator", server("new", { user: "a", pass: "b" }))).toContain("created");
      expect(await creates("operator", claim("kube-public", "config"))).toContain("created");
    });

    test("but cannot have any other sent to a BMC or a machine", async () => {
      await expect(kubectl(`get secret ingot-boot-keys -n ${namespace} --as=operator`)).rejects.toThrow("cannot get");
      for (const bmc of [{ userFrom: keys }, { passFrom: keys }, { interface: "redfish", tls: { caFrom: keys } }]) {
        await expect(creates("operator", server("new", { passFrom: own, ...bmc }))).rejects.toThrow(notYours);
      }
      await expect(patches({ bmc: { endpoint: "192.0.2.21" } })).rejects.toThrow(notYours);
      await expect(creates("operator", claim(namespace, "ingot-boot-keys"))).rejects.toThrow(notYours);
    });

    test("and leaves a site's own roles as they were", async () => {
      expect(await creates("custom", server("new", { passFrom: keys }))).toContain("created");
      expect(await creates("custom", claim("default", "config"))).toContain("created");

      await kubectl("create -f -", { ...server("bare", {}), spec: undefined });
      const { spec } = server("bare", { passFrom: keys });
      expect(await kubectl(`patch server bare --type=merge -p ${JSON.stringify({ spec })}`)).toContain("patched");
    });
  });

  test("upgrades a CRD from the packaged chart, and leaves the caBundle and a scale", async () => {
    const patch = [{ op: "add", path: "/webhooks/0/clientConfig/caBundle", value: btoa("bundle") }];
    await kubectl(`patch validatingwebhookconfiguration ingot --type=json -p ${JSON.stringify(patch)}`);
    await kubectl("scale deployment ingot-controller -n metal --replicas=2");
    expect(await shortNames()).toContain("earlier");

    await helm.run(["package", chartDir, `--destination=${helm.dir}`]);
    const [archive = ""] = (await readdir(helm.dir)).filter((name) => name.endsWith(".tgz"));
    await helm.run(["upgrade", "ingot", join(helm.dir, archive)], least);
    expect(await shortNames()).not.toContain("earlier");
    expect(await caBundle()).toBe(btoa("bundle"));
    expect(await kubectl("get deployment ingot-controller -n metal -o jsonpath={.spec.replicas}")).toBe("2");
  });

  test("keeps the bundle that the real controller gives a CRD, through an upgrade and a rollback", async () => {
    const bundle = () => kubectl(`get crd ${servers} -o jsonpath={.spec.conversion.webhook.clientConfig.caBundle}`);
    const kubeconfig = await kubeconfigFor(cluster, "controller", { namespace, "nats-auth-secret": "ingot-nats-auth" });
    const flags = [`--kubeconfig=${kubeconfig}`, `--namespace=${namespace}`, "--webhook-service=ingot-controller"];
    const ports = ["--bind-address=127.0.0.1", "--webhook-port=0", "--health-addr=127.0.0.1:0"];
    const args = [join(checkout, "services/controller/src/main.ts"), ...flags, ...ports];
    await using controller = startProcess({ name: "controller", command: process.execPath, args });
    await controller.ready(async () => expect(atob(await bundle())).toContain("BEGIN CERTIFICATE"));
    await controller.stop();

    const written = await bundle();
    await helm.run(["upgrade", "ingot", chartDir], least);
    expect(await bundle()).toBe(written);
    await helm.run(["rollback", "ingot", "1"]);
    expect(await kubectl(`get crd ${servers} -o jsonpath={.spec.versions[*].name}`)).toBe("v1alpha2");
  });

  test("leaves the CRDs and Servers when it is uninstalled, and takes them up again", async () => {
    const name = "00000000-0000-4000-8000-000000000001";
    await kubectl("create -f -", {
      apiVersion: "metal.sidero.dev/v1alpha2",
      kind: "Server",
      metadata: { name },
      spec: { accepted: true },
    });
    await helm.run(["uninstall", "ingot"]);

    const left = await kubectl("get deployments,clusterroles,crds -A -l app.kubernetes.io/part-of=ingot -o json");
    const { items } = JSON.parse(left) as { items: Manifest[] };
    expect(items.map(({ metadata }) => metadata.name).sort()).toEqual(crds.map(({ metadata }) => metadata.name).sort());
    expect(items.filter(({ metadata }) => "deletionTimestamp" in metadata)).toEqual([]);

    await helm.run(["install", "ingot", chartDir], least);
    expect(await kubectl("get servers -o name")).toContain(name);
  });
});
