import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, type Server, serverBindings, serverClaims, servers } from "@ingot/api";
import { type Client, leases, type Secret, secretData, secrets, secretText } from "@ingot/kube";
import type { Machine } from "@ingot/simulator";
import { serviceNames } from "@ingot/stack";
import { type Claim, type Cluster, type FloatingAddress, type Load, type Release } from "../src/lab/cluster/index.ts";
import { floatAddress, Hall, packageChart, serveEnvironment, startCluster } from "../src/lab/cluster/index.ts";
import { confinementOf, isReady, natsAnswer, servedPin, supportImage, underLoad } from "../src/lab/cluster/index.ts";
import { afterBoot, buildInstaller, createVm, ingot, MIB, serverOf, soon, startNetwork } from "../src/lab/index.ts";
import { labContext, type LabNetwork, makeTunDevice, story, uefiMachine, type Vm } from "../src/lab/index.ts";
import { expectTalosConfigOn, talosConfig, TalosPeer } from "../src/lab/index.ts";
import { evidenceOf, isBlank, joinTokenOf, powerLogOf } from "../src/site/index.ts";

/** NET_BIND_SERVICE and NET_ADMIN. */
const CAPABILITIES: Partial<Record<string, bigint>> = { "boot-service": 1n << 10n, "link-service": 1n << 12n };

const step = story();
const parts: AsyncDisposable[] = [];
let network: LabNetwork;
let cluster: Cluster;
let kube: Client;
let release: Release;
let endpoint: FloatingAddress;
let values: Record<string, string>;

function kept<T extends AsyncDisposable>(part: T): T {
  parts.unshift(part);
  return part;
}

beforeAll(async () => {
  network = kept(await startNetwork());
  cluster = kept(await startCluster(network));
  kube = cluster.kube;
  release = await packageChart(cluster);
  endpoint = kept(floatAddress(cluster.nodes, network.spareAddress(), "8081/boot.ipxe"));

  const [repository = "", tag = ""] = supportImage("nats").split(":");
  values = {
    "global.endpoint": endpoint.address,
    "global.siderolink.enabled": "true",
    "control-plane-service.enabled": "true",
    "control-plane-service.kubernetesRegistry": "localhost/lab",
    "addon-service.enabled": "true",
    "console.enabled": "true",
    "link-service.tunDevice": await makeTunDevice(join(labContext().dir, "tun")),
    "nats.image.repository": repository,
    "nats.image.tag": tag,
    "controller.flags.key-propagation-delay": "20s",
  };
});

afterAll(async () => {
  for (const part of parts) await part[Symbol.asyncDispose]();
});

const secret = async (name: string): Promise<Secret> =>
  (await kube.get(secrets, { namespace: release.namespace, name }))!;
const addressOf = (service: string): Promise<string> =>
  release.kubectl("get", `service/ingot-${service}`, "--output=jsonpath={.spec.clusterIP}");
const podNames = async (): Promise<string[]> => (await release.pods()).map(({ metadata }) => metadata.name);
const podUids = async (): Promise<unknown[]> => (await release.pods()).map(({ metadata }) => metadata.uid);

/** With nothing but the kubeconfig, so through the command's own port-forward. */
const timelineOf = (server: string): Promise<string> => ingot(cluster.kubeconfig, ["timeline", server]);

/** Waits until each service has just this many pods, all ready, and checks that none has crashed. */
async function settlesAt(replicas: number): Promise<void> {
  await soon(async () => {
    for (const service of serviceNames) {
      expect([service, (await release.pods(service)).map(isReady)]).toEqual([service, Array(replicas).fill(true)]);
    }
  });
  const crashed = (await release.pods()).filter(({ status }) => status.containerStatuses?.[0]?.restartCount);
  expect(crashed.map(({ metadata }) => metadata.name)).toEqual([]);
}

/** The webhook lets everything pass while it cannot be reached, so only a refusal shows that it answers. */
function webhookRefuses(): Promise<void> {
  return soon(async () => {
    const mistake = { metadata: { name: "mistake" }, spec: { kernel: { url: "ftp://files.invalid/vmlinuz" } } };
    const created = kube.create(environments, mistake).then((object) => kube.delete(environments, object));
    await expect(created).rejects.toThrow(/admission webhook "validate.ingot.dev" denied.*spec\.kernel\.url/);
  });
}

/** Servers are stored as v1alpha2, so this shows that the API server reaches and trusts the conversion webhook. */
function converts(): Promise<void> {
  return soon(async () => {
    const [{ metadata, spec }] = (await kube.list(servers)) as [Server];
    const older = await kube.get({ ...servers, version: "v1alpha1" }, metadata.name);
    expect(older?.spec).toHaveProperty("system.manufacturer", spec.hardware?.system?.manufacturer);
    expect(older?.spec).not.toHaveProperty("hardware");
  });
}

describe("the packaged chart", () => {
  test(
    "installs with --wait on two nodes",
    step(async () => {
      await release.install(values);
      const pods = await release.pods();
      expect(pods.map(isReady)).toEqual([...serviceNames, "nats"].map(() => true));
      expect(new Set(pods.map(({ spec }) => spec.nodeName))).toEqual(new Set(["node-1", "node-2"]));
      await settlesAt(1);
    }),
  );

  test(
    "runs every pod without root, on a read-only root, and gives only boot-service and link-service a capability",
    step(async () => {
      for (const service of [...serviceNames, "nats"]) {
        const [pod] = await release.pods(service);
        const capabilities = CAPABILITIES[service] ?? 0n;
        const { uid, root, capabilities: held } = await confinementOf(cluster.nodes, pod!);
        expect([service, uid, root, String(held)]).toEqual([service, 65532, "ro", String(capabilities)]);
      }
    }),
  );

  test("has a webhook that answers through its Service", step(webhookRefuses));

  test(
    "has a console that serves its page through its Service, and its API only with a token",
    step(async () => {
      const origin = `http://${await addressOf("console")}:8088`;
      const page = await soon(async () => (await fetch(origin)).text());
      const [, script = ""] = /<script [^>]*src="([^"]+)"/.exec(page) ?? [];
      expect((await fetch(origin + script)).headers.get("content-type")).toContain("javascript");

      const session = (headers = {}): Promise<Response> =>
        fetch(`${origin}/ingot.console.v1.ConsoleService/GetSession`, {
          method: "POST",
          headers: { "content-type": "application/json", ...headers },
          body: "{}",
        });
      expect((await session()).status).toBe(401);
      // The API server must see this token, and not the pod's own.
      await release.kubectl("create", "serviceaccount", "viewer");
      const token = (await release.kubectl("create", "token", "viewer")).trim();
      expect(await (await session({ authorization: `Bearer ${token}` })).text()).toContain(":viewer");
    }),
  );

  test(
    "has a NATS that refuses a client without the password",
    step(async () => {
      const [address, login] = [await addressOf("nats"), await secret("ingot-nats-auth")];
      const [user, pass] = [secretText(login, "user"), secretText(login, "password")];
      await soon(async () => expect(await natsAnswer(address, { user, pass })).toMatch(/^PONG/));
      expect(await natsAnswer(address, {})).toBe("-ERR 'Authorization Violation'");
      expect(await natsAnswer(address, { user, pass: "wrong" })).toBe("-ERR 'Authorization Violation'");
    }),
  );
});

describe("a QEMU machine with a BMC", () => {
  const claim = { namespace: "default", name: "worker" };
  let vm: Vm;

  const reaches = (status: Record<string, unknown>): Promise<Server> =>
    afterBoot(async () => {
      const server = await serverOf(kube, vm);
      expect(server.status).toMatchObject(status);
      return server;
    });

  test(
    "registers, and once accepted is wiped and powered off",
    step(async () => {
      const { kernel, initrd, args } = await buildInstaller("/dev/nvme0n1");
      const files = { kernel: await readFile(kernel), initrd: await readFile(initrd), args };
      kept(await serveEnvironment(kube, network.host, "installer", files));
      await soon(() => expect(endpoint.holder()).toBeDefined());

      const disks = [{ bus: "nvme", serial: "NVME", sizeBytes: 32 * MIB, discards: true } as const];
      vm = kept(await createVm(network, { ...uefiMachine, spareNics: [], disks }, { withBmc: true }));
      vm.powerOn();
      const server = await reaches({ phase: "Discovered" });
      expect(await vm.disk("NVME").isUntouched()).toBe(true);

      await kube.patch(servers, server, { spec: { accepted: true } });
      await reaches({ phase: "Available", isClean: true, power: "off" });
      expect(await vm.disk("NVME").countNonZero()).toBe(0);
      expect(vm.bmc.orders).toEqual(["power 0"]);
    }),
  );

  test("can be read through v1alpha1", step(converts));

  test(
    "is reached, says ingot doctor, which finds no fault but that the default Environment cannot be downloaded here",
    step(() =>
      soon(async () => {
        const report = await ingot(cluster.kubeconfig, ["doctor"]).catch(({ stdout }: { stdout: string }) => stdout);
        const complaints = report.split("\n").filter((line) => /^(warning|failed|skipped)/.test(line));
        expect(complaints).toEqual([expect.stringMatching(/^failed +assets\/environments .* Environment default /)]);
        expect(report).toMatch(/^ok +bmcs\/reach +1 of 1 /m);
      }),
    ),
  );

  test(
    "is powered on by a claim, and installs its config",
    step(async () => {
      await kube.create(secrets, { metadata: claim, data: secretData({ value: talosConfig }) });
      await kube.create(serverClaims, {
        metadata: claim,
        spec: {
          serverRef: { name: vm.spec.uuid },
          environmentRef: { name: "installer" },
          configSecretRef: { name: claim.name, key: "value" },
        },
      });
      await reaches({ phase: "Provisioned", inUse: true, power: "on" });
      expect(vm.bmc.orders).toEqual(["power 0", "boot pxe", "power 1"]);
      await expectTalosConfigOn(vm.disk("NVME"), vm.spec.uuid, endpoint.address);
    }),
  );

  test(
    "is wiped again when the claim is deleted",
    step(async () => {
      await kube.delete(serverClaims, claim);
      const { status } = await reaches({ phase: "Available", isClean: true, inUse: false, power: "off" });
      expect(status?.lastWipe?.cause).toBe("Released");
      expect(await vm.disk("NVME").countNonZero()).toBe(0);
      expect(vm.isOn()).toBe(false);
      expect(await vm.kernelBoots()).toBe(3);
    }),
  );

  test(
    "has its life on the timeline in the chart's NATS",
    step(async () => {
      const life = [
        ...["DHCP offered", "Booting agent", "Registered", "Wipe started", "Wiped", "Powered off", "Claimed"],
        ...["Booting environment", "Config served", "Installed", "Released", "Booting agent", "Wiped", "Powered off"],
      ];
      const inOrder = new RegExp(life.map((name) => ` ${name}\\b`).join("[^]*"));
      await afterBoot(async () => expect(await timelineOf(vm.spec.uuid)).toMatch(inOrder));
    }),
  );
});

describe("while simulated machines provision and others are in the middle of a wipe", () => {
  let hall: Hall;
  let load: Load;
  /** It runs its installed system throughout. */
  let resident: Machine;
  let residentClaim: Claim;
  /** Holds the resident's end of its SideroLink tunnel. */
  let talos: TalosPeer;

  async function tunnelCarries(hostname: string): Promise<void> {
    await soon(() => talos.publish("AddressEvent", { hostname }));
    expect((await kube.get(serverBindings, resident.uuid))?.spec.hostname).toBe(hostname);
  }

  /** What an operator would miss: the objects themselves, and the resident's disks and power. */
  async function belongings(): Promise<unknown> {
    return {
      servers: (await kube.list(servers)).map(({ metadata, spec }) => [metadata.uid, metadata.deletionTimestamp, spec]),
      claims: (await kube.list(serverClaims)).map(({ metadata, status }) => [metadata.uid, status?.phase]),
      resident: [(await hall.server(resident)).status?.phase, resident.state, await evidenceOf(resident)],
    };
  }

  async function losesNothing(disturb: () => Promise<void>): Promise<void> {
    const before = await belongings();
    await underLoad(hall, load, disturb);
    await soon(async () => expect(await belongings()).toEqual(before));
  }

  async function replacesEveryPod(change: () => Promise<void>): Promise<void> {
    const old = await podUids();
    await change();
    await settlesAt(2);
    await soon(async () => expect((await podUids()).filter((uid) => old.includes(uid))).toEqual([]));
  }

  test(
    "(the machines come into service)",
    step(async () => {
      const standIn = Buffer.from("Simulated machines fetch this, and run nothing.\n");
      kept(await serveEnvironment(kube, network.host, "stand-in", { kernel: standIn, initrd: standIn, args: [] }));
      hall = kept(new Hall({ kube, address: network.host, endpoint: endpoint.address, environment: "stand-in" }));
      async function available(firmware: "bios" | "uefi" | "uefi-http"): Promise<Machine> {
        const machine = await hall.discovered(firmware);
        await hall.accept(machine);
        await hall.rests(machine);
        expect(await isBlank(machine)).toBe(true);
        return machine;
      }
      const [busy, wiping, first] = await Promise.all([
        Promise.all([available("bios"), available("uefi"), available("uefi-http")]),
        Promise.all([available("bios"), available("uefi")]),
        available("uefi"),
      ]);
      [load, resident] = [{ busy, wiping }, first];
      residentClaim = await hall.provision(resident);
    }),
  );

  test(
    "a WireGuard peer gets its tunnel at the endpoint, and sends an event through it",
    step(async () => {
      talos = kept(await TalosPeer.create(network, "talos"));
      const joinToken = await joinTokenOf(kube, resident.uuid);
      const { serverEndpoint } = await soon(() => talos.boot(`${endpoint.address}:8081`, resident.uuid, joinToken));
      expect(serverEndpoint).toEqual([`${endpoint.address}:51821`]);
      await tunnelCarries("first");
    }),
  );

  test(
    "each service is scaled to 2 with kubectl, and has a pod deleted",
    step(() =>
      losesNothing(async () => {
        const before = await podNames();
        await release.kubectl("scale", "--replicas=2", ...serviceNames.map((name) => `deployment/ingot-${name}`));
        await settlesAt(2);

        // Each time the pod that matters: the leader, the one at the endpoint, and those that served until now.
        for (const name of ["ingot-controller", "ingot-link-service"]) {
          await soon(async () => {
            const lease = await kube.get(leases, { namespace: release.namespace, name });
            await release.kubectl("delete", "pod", lease!.spec!.holderIdentity!.split("_")[0]!);
          });
        }
        const holder = endpoint.holder()?.name;
        const atEndpoint = (await release.pods("boot-service")).find(({ spec }) => spec.nodeName === holder);
        await release.kubectl("delete", "pod", atEndpoint!.metadata.name);
        await soon(() => expect(endpoint.holder()?.name).not.toBe(holder));
        for (const service of ["agent-api", "metadata-service", "power-service"]) {
          await release.kubectl(
            "delete",
            "pod",
            before.find((name) => name.startsWith(`ingot-${service}-`))!,
          );
        }
        await settlesAt(2);
      }),
    ),
  );

  test(
    "the tunnel has followed the endpoint and link-service's new leader, past its standby",
    step(() => tunnelCarries("second")),
  );

  test(
    "helm upgrade replaces every pod, and keeps the number that kubectl set",
    step(async () => {
      const images = (await Promise.all(serviceNames.map((name) => release.pods(name)))).map(
        ([pod]) => pod!.spec.containers[0]!.image,
      );
      for (const node of cluster.nodes) {
        for (const image of images) await node.ctr("images", "tag", image, image.replace(/[^:]+$/, "next"));
      }
      const changes = { "global.imageTag": "next", "nats.podAnnotations.upgraded": "yes" };
      await losesNothing(() => replacesEveryPod(() => release.upgrade(changes)));
    }),
  );

  test(
    "the keys are rotated, and agents trust an agent-api that starts with the new ones",
    step(async () => {
      const keysInUse = async (): Promise<unknown[]> => [
        (JSON.parse(secretText(await secret("ingot-boot-keys"), "token-keys") ?? "") as { id: string }[])[0]?.id,
        await servedPin(endpoint.address, 8083),
        await servedPin(await addressOf("controller"), 443),
      ];
      const old = await keysInUse();
      const waiting = await hall.discovered();

      await losesNothing(async () => {
        await release.kubectl("annotate", "secret/ingot-boot-keys", "ingot.dev/rotate=lab");
        await soon(async () => {
          const { metadata } = await secret("ingot-boot-keys");
          expect(metadata.annotations).toMatchObject({ "ingot.dev/rotated": "lab" });
        });
        await release.kubectl("delete", "pods", "--selector=app.kubernetes.io/name=ingot-agent-api");
        await settlesAt(2);
      });
      expect((await keysInUse()).filter((key) => old.includes(key))).toEqual([]);
      await webhookRefuses();
      await converts();

      await hall.accept(waiting);
      await hall.rests(waiting);
      expect(await isBlank(waiting)).toBe(true);
      expect(powerLogOf(waiting)).toEqual(["on by button", "off by bmc"]);
    }),
  );

  test(
    "helm rollback replaces every pod again, and keeps the keys",
    step(async () => {
      const keys = async (): Promise<unknown> =>
        Promise.all(["ingot-boot-keys", "ingot-nats-auth"].map(async (name) => (await secret(name)).data));
      const before = await keys();
      await losesNothing(() => replacesEveryPod(() => release.rollback()));
      expect(await keys()).toEqual(before);
      await webhookRefuses();
      await converts();
    }),
  );

  test(
    "helm uninstall deletes no Server and wipes nothing, and a new install carries on",
    step(async () => {
      const before = await belongings();
      await release.uninstall();
      await soon(async () => expect(await podNames()).toEqual([]));
      expect(await belongings()).toEqual(before);

      await release.install(values);
      await underLoad(hall, { busy: load.busy, wiping: [] }, () => settlesAt(1));
      await soon(async () => expect(await belongings()).toEqual(before));
      expect(await resident.disks[0]!.installedSystem()).toEqual({ config: residentClaim.config });
      await tunnelCarries("third");
    }),
  );
});
