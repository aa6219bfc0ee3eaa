import { generateKeyPairSync, X509Certificate } from "node:crypto";
import { Resolver } from "node:dns/promises";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type AttestationPolicy, managedClusters, nodePools, serverClasses, servers } from "@ingot/api";
import { csrs } from "@ingot/clusters";
import { type Client, configMaps, connect, findCondition, nodes, secretData, secrets } from "@ingot/kube";
import { findProgram } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { startControlPlane } from "../src/lab/cluster/control-plane.ts";
import { supportImage } from "../src/lab/cluster/images.ts";
import { command } from "../src/lab/command.ts";
import { labContext } from "../src/lab/context.ts";
import { CLAIMED_ADDRESS, imageMachine, type ImageRig, ONE_HOST_KEY, startImageRig } from "../src/lab/image-rig.ts";
import {
  afterBoot,
  createVm,
  type LabStack,
  MIB,
  soon,
  startLabStack,
  startNetwork,
  story,
  type Vm,
} from "../src/lab/index.ts";
import { ip } from "../src/lab/network.ts";
import { makeNodeDisk, MOUNT_NODE_PROGRAMS } from "../src/lab/node-disk.ts";
import { startTpm, tpmMakerCa } from "../src/lab/tpm.ts";

const parts = new AsyncDisposableStack();
const step = story();
const { dir } = labContext();
const metadata = { namespace: "default", name: "lab" };
const root = { bus: "virtio", serial: "ROOT", sizeBytes: 2048 * MIB, usedBytes: 4 * MIB, discards: true } as const;
let stack: LabStack;
let rig: ImageRig;
let second: Client;
let kubectl: (...args: string[]) => Promise<string>;
let vm: Vm;
let impostor: Vm;
let keyed: Vm;
let nodeName: string;
let policy: AttestationPolicy;

beforeAll(async () => {
  const network = parts.use(await startNetwork());
  stack = parts.use(await startLabStack(network));
  rig = parts.use(await startImageRig(stack));
  const { kubeconfig } = parts.use(await startControlPlane(network.host, { verifiesKubelets: true }));
  second = parts.adopt(await connect({ name: "lab", kubeconfig }), (client) => client.close());
  kubectl = async (...args) => command(await findProgram("kubectl"), [`--kubeconfig=${kubeconfig}`, ...args]);
  await kubectl(
    "create",
    "clusterrolebinding",
    "logs",
    "--clusterrole=system:kubelet-api-admin",
    "--user=kube-apiserver-kubelet-client",
  );
  const Corefile = ".:53 {\n  hosts /etc/coredns/hosts\n}\n";
  await second.create(configMaps, { metadata: { namespace: "kube-system", name: "coredns" }, data: { Corefile } });

  const data = secretData({
    value: `#cloud-config\n${ONE_HOST_KEY}\n${MOUNT_NODE_PROGRAMS}\n`,
    kubeconfig: await readFile(kubeconfig),
  });
  await stack.kube.create(secrets, { metadata, data });
  await stack.kube.create(managedClusters, {
    metadata,
    spec: { kubeconfigSecretRef: { name: "lab", key: "kubeconfig" } },
  });

  const [own, other] = [parts.use(await startTpm("node")), parts.use(await startTpm("impostor"))];
  await stack.kube.create(configMaps, {
    metadata: { namespace: "ingot-system", name: "makers" },
    data: { "ca.pem": await tpmMakerCa() },
  });
  const spec = { ...imageMachine, memoryMb: 1536, disks: [root] };
  vm = parts.use(
    await createVm(
      network,
      { ...spec, name: "node", extraArgs: [...own.qemuArgs, ...(await makeNodeDisk())] },
      { withBmc: true },
    ),
  );
  impostor = parts.use(
    await createVm(network, {
      ...spec,
      name: "impostor",

      extraArgs: other.qemuArgs,
    }),
  );
  keyed = parts.use(
    await createVm(network, {
      ...{
        name: "keyed",
        firmware: "bios",
        uuid: "5c4b3a29-1807-4f6e-9d5c-4b3a29180802",
        serial: "KEYED",
        mac: "52:54:00:77:08:02",
      },
      disks: [
        { ...root, serial: "SMALL", sizeBytes: 16 * MIB },
        { bus: "usb", serial: "KEY", sizeBytes: 4 * MIB },
      ],
    }),
  );
});

afterAll(() => parts.disposeAsync());

const readyOf = async (machine: Vm) => findCondition((await stack.serverOf(machine)).status?.conditions, "Ready");
const reaches = (machine: Vm, reason: string) =>
  afterBoot(async () => {
    const ready = await readyOf(machine);
    expect(ready).toMatchObject({ reason });
    return ready!.message!;
  });
const poolSays = (reason: string) =>
  afterBoot(async () =>
    expect(findCondition((await stack.kube.get(nodePools, metadata))?.status?.conditions, "Ready")).toMatchObject({
      reason,
    }),
  );
const scale = (replicas: number) => stack.kubernetes.run(["scale", "nodepool", "lab", `--replicas=${replicas}`]);

async function acceptUnder(machine: Vm, attestation: AttestationPolicy, identity?: object) {
  const { name } = machine.spec;
  await stack.kube.create(serverClasses, {
    metadata: { name },
    spec: { selector: { matchLabels: { own: name } }, attestation },
  });
  const labels = { own: name, "topology.ingot.dev/rack": "r7" };
  await stack.kube.patch(servers, await afterBoot(() => stack.serverOf(machine)), {
    metadata: { labels },
    spec: { accepted: true, identity },
  });
}

test(
  "a machine proves itself by the key on its USB stick, is called back, and is wiped",
  step(async () => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    const [stick, file] = [keyed.disk("KEY").path, join(dir, "ingot-machine-key.pem")];
    await writeFile(file, privateKey.export({ type: "pkcs8", format: "pem" }));
    await command("mkfs.fat", ["-I", stick]);
    await command("mcopy", ["-i", stick, file, "::"]);
    keyed.powerOn();
    vm.powerOn();
    await acceptUnder(
      keyed,
      { verifier: "machineKey" },
      { machineKey: publicKey.export({ type: "spki", format: "pem" }) },
    );
    await reaches(keyed, "Clean");
    expect(await keyed.console()).toContain("Attested by machineKey");
    await keyed.powerOff();
  }),
);

test(
  "a TPM is checked against its maker, and refused until the policy has what the firmware measured",
  step(async () => {
    await acceptUnder(vm, { verifier: "tpm", vendorCAs: "makers", pcrs: [{ index: 7, values: ["0".repeat(64)] }] });
    const [measured] = /\b[0-9a-f]{64}\b/.exec(await reaches(vm, "WrongPcr"))!;
    policy = { verifier: "tpm", vendorCAs: "makers", pcrs: [{ index: 7, values: [measured] }] };
    await stack.kube.patch(serverClasses, "node", { spec: { attestation: policy } });
    await reaches(vm, "Clean");
    // From here on it is the pool that asks.
    await stack.kube.patch(serverClasses, "node", { spec: { attestation: null } });
  }),
);

test(
  "a second VM with the same UUID and MAC, and another TPM of the same maker, gets nothing",
  step(async () => {
    // With no BMC to start it by, the real machine stays off while its config is due.
    const server = await stack.serverOf(vm);
    await stack.kube.patch(servers, server, { spec: { bmc: null } });
    await stack.kube.create(nodePools, {
      metadata,
      spec: {
        ...{ replicas: 1, serverClassRef: { name: "node" }, imageRef: { name: "debian" }, subnetRef: { name: "lab" } },
        ...{ clusterRef: { kind: "ManagedCluster", name: "lab" }, configSecretRef: { name: "lab", key: "value" } },
        ...{
          attestation: policy,
          labels: { "node-role.kubernetes.io/worker": "" },
          sshAuthorizedKeys: rig.sshAuthorizedKeys,
        },
        podRanges: [{ cidr: "10.244.4.0/22", prefixLength: 24 }],
      },
    });
    await reaches(vm, "Booting");
    const digest = () => command("cksum", [impostor.disk("ROOT").path]);
    const before = await digest();
    impostor.powerOn();
    await poolSays("WrongTpm");
    await impostor.powerOff();
    expect(await digest()).toBe(before);
    expect([await second.list(nodes), await second.list(csrs)]).toEqual([[], []]);
    await stack.kube.patch(servers, server, { spec: { bmc: server.spec.bmc } });
  }),
);

test(
  "the real machine is attested and installed, and its kubelet becomes Ready with its labels and range",
  step(async () => {
    await poolSays("Ready");
    const [node] = await second.list(nodes);
    nodeName = node!.metadata.name;
    expect(node).toMatchObject({
      metadata: {
        name: expect.stringMatching(/^lab-\w{5}$/),
        labels: {
          "node-role.kubernetes.io/worker": "",
          "topology.ingot.dev/rack": "r7",
          "hardware.ingot.dev/tpm": "2.0",
          "kubernetes.io/os": "linux",
        },
      },
      spec: { providerID: `sidero://${vm.spec.uuid}`, podCIDRs: ["10.244.4.0/24"] },
      status: { nodeInfo: { kubeletVersion: expect.stringMatching(/^v1\.34\./), systemUUID: vm.spec.uuid } },
    });
    expect(await vm.console()).toContain("Attested by tpm");
  }),
);

test(
  "it runs CoreDNS in a pod, whose log comes over verified TLS, and which resolves the node's name",
  step(async () => {
    const spec = {
      automountServiceAccountToken: false,
      dnsPolicy: "Default",
      containers: [
        {
          name: "dns",
          image: supportImage("coredns"),
          args: ["-conf", "/etc/coredns/Corefile"],
          volumeMounts: [{ name: "config", mountPath: "/etc/coredns" }],
        },
      ],
      volumes: [{ name: "config", configMap: { name: "coredns" } }],
    };
    const inSystem = (...args: string[]) => kubectl("--namespace=kube-system", ...args);
    await inSystem("run", "dns", "--image=none", `--overrides=${JSON.stringify({ spec })}`);
    await afterBoot(async () => expect(await inSystem("logs", "dns")).toContain("CoreDNS-1."));
    const podAddress = await soon(async () => {
      const address = await inSystem("get", "pod", "dns", "--output=jsonpath={.status.podIP}");
      expect(address).toMatch(/^10\.244\.4\.\d+$/);
      return address;
    });
    await ip(`route add 10.244.4.0/24 via ${CLAIMED_ADDRESS}`);
    const resolver = new Resolver();
    resolver.setServers([podAddress]);
    await afterBoot(async () => expect(await resolver.resolve4(`${nodeName}.lab.internal`)).toEqual([CLAIMED_ADDRESS]));
  }),
);

test(
  "the kubelet renews both certificates as they near their end",
  step(async () => {
    const certificate = async (use: string) =>
      new X509Certificate(await rig.ssh("node", `sudo cat /var/lib/kubelet/pki/kubelet-${use}-current.pem`));
    const first = await Promise.all(["client", "server"].map(certificate));
    await rig.ssh("node", "sudo date -s '+350 days' && sudo systemctl restart kubelet");
    await afterBoot(async () => {
      const now = await Promise.all(["client", "server"].map(certificate));
      for (const [at, each] of now.entries())
        expect(each.validToDate.getTime()).toBeGreaterThan(first[at]!.validToDate.getTime());
    });
    await rig.ssh("node", "sudo date -s '-350 days' && sudo systemctl restart kubelet");
    const answers = (await second.list(csrs)).flatMap(({ status }) => status?.conditions ?? []);
    expect(answers[0]).toMatchObject({ type: "Approved", reason: "IngotInventory" });
    await afterBoot(async () =>
      expect(await kubectl("--namespace=kube-system", "logs", "dns")).toContain("CoreDNS-1."),
    );
  }),
);

test(
  "scaling to 0 drains it, deletes its Node and wipes it",
  step(async () => {
    await scale(0);
    await afterBoot(async () => expect(await second.list(nodes)).toEqual([]));
    expect(await kubectl("get", "pods", "--all-namespaces", "--output=name")).toBe("");
    await reaches(vm, "Clean");
    await command("cmp", ["-n", String(root.sizeBytes), vm.disk("ROOT").path, "/dev/zero"]);
    await poolSays("Ready");
  }),
);
