import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { type ServerClaim, serverClaims, serverClasses, servers } from "@ingot/api";
import { findCondition, secretData, secrets } from "@ingot/kube";
import { command } from "../src/lab/command.ts";
import {
  CLAIMED_ADDRESS,
  firmwareRuns,
  imageMachine,
  type ImageRig,
  ONE_HOST_KEY,
  startImageRig,
} from "../src/lab/image-rig.ts";
import { afterBoot, buildInstaller, createVm, MIB, soon, startLabStack, startNetwork } from "../src/lab/index.ts";
import { type LabStack, story, type Vm } from "../src/lab/index.ts";

const parts = new AsyncDisposableStack();
const step = story();
let stack: LabStack;
let rig: ImageRig;
let vm: Vm;
let claim: ServerClaim;

// In the form of Cluster API's kubeadm bootstrap data.
const userData = `## template: jinja
#cloud-config
${ONE_HOST_KEY}
write_files:
  - path: /run/kubeadm/kubeadm-join-config.yaml
    content: |
      name: '{{ ds.meta_data.local_hostname }}'
      provider-id: '{{ ds.meta_data.provider_id }}'
runcmd:
  - mkdir -p /run/cluster-api && echo success > /run/cluster-api/bootstrap-success.complete
`;

beforeAll(async () => {
  const network = parts.use(await startNetwork());
  stack = parts.use(await startLabStack(network, { environment: await buildInstaller("/dev/vda") }));
  rig = parts.use(await startImageRig(stack));
  vm = parts.use(await createVm(network, imageMachine, { withBmc: true }));
  await stack.kube.create(secrets, {
    metadata: { namespace: "default", name: "web" },
    data: secretData({ value: userData }),
  });
});

afterAll(() => parts.disposeAsync());

const isWarm = () =>
  afterBoot(async () =>
    expect(findCondition((await stack.serverOf(vm)).status?.conditions, "Ready")?.reason).toBe("Warm"),
  );

test(
  "a class keeps a new machine warm: it is wiped, and stays in the agent",
  step(async () => {
    await soon(() => stack.kube.patch(serverClasses, "any", { spec: { warmServers: 1 } }));
    vm.powerOn();
    const server = await afterBoot(() => stack.serverOf(vm));
    expect(server.spec.hardware?.storage?.devices?.map(({ path }) => path)).toEqual([
      expect.stringMatching(/^pci-0000:00:0\d\.0$/),
      expect.stringMatching(/^pci-0000:00:0\d\.0$/),
    ]);
    expect(await firmwareRuns(vm)).toBe(1);
    await stack.kube.patch(servers, server, { spec: { accepted: true } });
    await isWarm();
  }),
);

test(
  "a claim gets Debian, and ssh logs in with its key, with no run of the firmware since discovery",
  step(async () => {
    claim = await rig.claim("web", { hostname: "web-1", configSecretRef: { name: "web", key: "value" } });
    await rig.reaches(claim, "Starting");
    const seen = await afterBoot(() =>
      rig.ssh("first", "hostname; ip -4 -brief address show scope global; ip -4 route show default"),
    );

    expect(seen).toMatch(new RegExp(`^web-1\nnic0 +UP +${CLAIMED_ADDRESS}/24 *\ndefault via 10.77.0.1 `));
    expect(await firmwareRuns(vm)).toBe(1);
    expect(await vm.kernelBoots()).toBe(2);
    expect(vm.bmc.orders).toEqual([]);
    expect(rig.origin.requests).toHaveLength(1);
  }),
);

test(
  "the system reports in, having run its bootstrap data and grown its root up to the config",
  step(async () => {
    const { status } = await rig.reaches(claim, "Installed");
    expect(status).toMatchObject({ phase: "Provisioned", image: "debian", addresses: [{ address: CLAIMED_ADDRESS }] });
    expect(await rig.ssh("first", "cat /run/kubeadm/*.yaml /run/cluster-api/*")).toBe(
      `name: 'web-1'\nprovider-id: 'sidero://${imageMachine.uuid}'\nsuccess\n`,
    );
    expect(Number(await rig.ssh("first", "lsblk -bndo SIZE $(findmnt -no SOURCE /)"))).toBe((2048 - 33 - 2) * MIB);
    expect(await command("sgdisk", ["--verify", vm.disk("ROOT").path])).toContain("No problems found");
  }),
);

test(
  "cloud-init's own schema accepts the vendor data and the rendered user data",
  step(async () => {
    const check = (file: string) => `sudo cloud-init schema --config-file /var/lib/cloud/instance/${file}`;
    const said = await rig.ssh("first", `${check("vendor-data.txt")} && ${check("cloud-config.txt")}`);
    expect(said.match(/^Valid cloud-config/gm)).toHaveLength(2);
  }),
);

test(
  "after a power cycle with Ingot stopped, it boots by its UEFI entry, with the same host keys",
  step(async () => {
    const keys = await rig.ssh(
      "first",
      "echo precious | sudo tee /dev/vdb >/dev/null; sync; cat /etc/ssh/ssh_host_*.pub",
    );
    await Promise.all(stack.started().map((service) => service.stop()));
    await vm.powerOff();
    vm.powerOn();

    expect(await afterBoot(() => rig.ssh("first", "cat /etc/ssh/ssh_host_*.pub"))).toBe(keys);
    expect(keys).toContain("ssh-ed25519");
    expect(await firmwareRuns(vm)).toBe(2);
    expect(await vm.console()).toMatch(/BdsDxe: starting Boot\w{4} "Ingot installed system"/);
  }),
);

test(
  "a reimage keeps the server and its data disk, and sets up a bond and a VLAN",
  step(async () => {
    await Promise.all(stack.started().map((service) => service.start()));
    await stack.kube.patch(servers, await stack.serverOf(vm), {
      spec: { wipePolicy: { keep: [{ serialNumber: "DATA" }] } },
    });
    const { status } = await rig.reaches(claim, "Installed");
    await stack.kube.patch(serverClaims, claim, {
      metadata: { annotations: { "ingot.dev/reimage": status?.reimageCode ?? "" } },
      spec: {
        hostname: "web-2",
        network: {
          bonds: [{ name: "bond0", mode: "active-backup" }],
          vlans: [{ id: 100, addresses: ["10.77.100.5/24"] }],
        },
      },
    });
    await rig.reaches(claim, "Starting");

    const seen = await afterBoot(() =>
      rig.ssh("second", "hostname; ip -4 -brief address show scope global; sudo head -c 9 /dev/vdb"),
    );
    expect(seen).toMatch(
      new RegExp(`^web-2\nbond0 +UP +${CLAIMED_ADDRESS}/24 *\nvlan100@bond0 +UP +10.77.100.5/24 *\nprecious\n$`),
    );
    await expect(rig.ssh("first", "true")).rejects.toThrow("HOST IDENTIFICATION HAS CHANGED");
    expect((await rig.reaches(claim, "Installed")).status?.serverName).toBe(imageMachine.uuid);
    expect(await firmwareRuns(vm)).toBe(3);
  }),
);

test(
  "released and warm again, it starts an Environment by kexec",
  step(async () => {
    await stack.kube.delete(serverClaims, claim);
    await isWarm();
    const before = await firmwareRuns(vm);
    const next = await rig.claim("next", {
      imageRef: undefined,
      subnetRef: undefined,
      configSecretRef: { name: "web", key: "value" },
    });
    await rig.reaches(next, "Installed");

    const [, sinceHandOver = ""] = /[^]*Handing over by kexec([^]*?)\] Linux version /.exec(await vm.console()) ?? [];
    expect(await stack.ingot("timeline", imageMachine.uuid)).toContain("default, for kexec");
    expect(sinceHandOver).toContain("kexec_core: Starting new kernel");
    expect(sinceHandOver).not.toContain("BdsDxe");
    expect(before).toBe(4);
  }),
);
