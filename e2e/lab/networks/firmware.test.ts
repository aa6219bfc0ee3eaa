import { randomUUID } from "node:crypto";
import { servers, subnets } from "@ingot/api";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { afterBoot, createVm, MIB, startLabStack, startNetwork } from "../../src/lab/index.ts";
import type { LabNetwork, LabStack, Vm } from "../../src/lab/index.ts";
import type { VmSpec } from "../../src/lab/qemu-args.ts";
import { installSignedLoaders } from "../../src/lab/system-disk.ts";

const macs = {
  pxe: "52:54:00:77:05:01",
  disk: "52:54:00:77:05:02",
  http: "52:54:00:77:05:03",
  disc: "52:54:00:77:05:04",
};
const reserved = "10.77.0.50";
const awkwardArgs = 'lab.text=$root;{a}*(b)#<c>|d lab.words="two words" lab.own=${mac:hexhyp},${serial},${hostname}';
const lockedDown = "Kernel is locked down from EFI Secure Boot";
let network: LabNetwork;
let stack: LabStack;

beforeAll(async () => {
  const dnsmasqArgs = [
    // The signed GRUB heeds no proxy, so the site's server names Ingot as the next server, and no file.
    ...[`--dhcp-host=${macs.pxe},set:grub,node-1`, "--dhcp-boot=tag:grub,,,10.77.0.1"],
    // For this one Ingot is the DHCP server.
    `--dhcp-host=${macs.disk},ignore`,
  ];
  network = await startNetwork({ dnsmasqArgs });
  stack = await startLabStack(network, { set: { "boot-service": { "extra-agent-kernel-args": awkwardArgs } } });
  const dhcp = { reservations: [{ mac: macs.disk, address: reserved }] };
  await stack.kube.create(subnets, { metadata: { name: "lab" }, spec: { cidr: "10.77.0.0/24", dhcp } });
});

afterAll(async () => {
  for (const part of [stack, network]) await part?.[Symbol.asyncDispose]();
});

function rack(name: keyof typeof macs, spec: Partial<VmSpec>, withBmc = false): Promise<Vm> {
  // A machine with the disk serial of another would be held as its replacement.
  const disks = [{ bus: "nvme" as const, serial: name, sizeBytes: 16 * MIB }];
  const common = { name, firmware: "uefi" as const, mac: macs[name], uuid: randomUUID(), serial: "A&B C", disks };
  return createVm(network, { ...common, ...spec }, { withBmc });
}

function netboot(vm: Vm): void {
  vm.bootNext("network");
  vm.powerOn();
}

const prints = (vm: Vm, text: string) => afterBoot(async () => expect(await vm.console()).toContain(text));

/** Runs the tests that it wraps one after the other. With two of these, two machines run at a time. */
function lane(): (body: () => Promise<void>) => () => Promise<void> {
  let free = Promise.resolve();
  return (body) => () => {
    const turn = free.then(body);
    free = turn.catch(() => undefined);
    return turn;
  };
}
const [byPxe, byHttp] = [lane(), lane()];

test.concurrent(
  "an unknown machine with Secure Boot on refuses iPXE, gets shim next, and is wiped under lockdown",
  byPxe(async () => {
    await using vm = await rack("pxe", { secureBoot: true }, true);
    netboot(vm);
    await prints(vm, "Access Denied");
    await vm.powerOff();
    netboot(vm);

    const server = await afterBoot(() => stack.serverOf(vm));
    expect(await vm.console()).toContain(lockedDown);
    expect(await vm.console()).toContain(
      'lab.text=$root;{a}*(b)#<c>|d "lab.words=two words" lab.own=52-54-00-77-05-01,A%26B%20C,node-1',
    );
    expect(await stack.ingot("timeline", server.metadata.name)).toMatch(/shimx64.efi .*fetched iPXE and never ran it/);

    await stack.kube.patch(servers, server, { spec: { accepted: true } });
    const managed = { spec: { bmc: { endpoint: vm.bmc.address } }, status: { phase: "Available" } };
    await afterBoot(async () => expect(await stack.serverOf(vm)).toMatchObject(managed));
    expect(await vm.disk("pxe").countNonZero(0, 2 * MIB)).toBe(0);
    expect(await vm.console()).not.toMatch(/ingot: Warning|Lockdown: (?!swapper)/);
    expect(server.spec.hardware).toMatchObject({
      system: { uuid: vm.spec.uuid, serialNumber: "A&B C" },
      storage: { devices: [{ serialNumber: "pxe" }] },
      firmware: { secureBoot: true },
    });
  }),
);

test.concurrent(
  "a machine with no PXE reaches the agent by HTTP boot, through the proxy",
  byHttp(async () => {
    await using vm = await rack("http", { httpBoot: true });
    netboot(vm);
    await afterBoot(() => stack.serverOf(vm));
    expect(await vm.console()).toContain(`URI: http://${network.host}:8081/tftp/snp.efi`);
  }),
);

test.concurrent(
  "with Secure Boot on, HTTP boot reaches the agent from a disc image, which is not taken for a disk",
  byHttp(async () => {
    await using vm = await rack("disc", { httpBoot: true, secureBoot: true });
    await stack.kube.create(servers, { metadata: { name: vm.spec.uuid }, spec: { boot: { uefiProgram: "shim" } } });
    netboot(vm);
    const { spec } = await afterBoot(() => stack.serverOf(vm));
    expect(await vm.console()).toContain(`/shim/${vm.spec.uuid}/52-54-00-77-05-04/amd64.iso`);
    expect(await vm.console()).toContain(lockedDown);
    expect(spec.hardware?.storage?.devices).toMatchObject([{ serialNumber: "disc" }]);
  }),
);

test.concurrent(
  "with Ingot as the DHCP server, GRUB hands a machine that holds a system to its disk's own shim",
  byPxe(async () => {
    await using vm = await rack("disk", { secureBoot: true });
    await installSignedLoaders(vm.disk("disk").path, "lab: the system on the disk");
    const annotations = { "records.ingot.dev/inspection": JSON.stringify({ server: "", found: "a system" }) };
    await stack.kube.create(servers, {
      metadata: { name: vm.spec.uuid, annotations },
      spec: { accepted: true, bootFromDiskMethod: "ipxe-sanboot", boot: { uefiProgram: "shim" } },
    });
    netboot(vm);
    await prints(vm, "lab: the system on the disk");
    expect(await vm.console()).toContain(`Station IP address is ${reserved}`);
    // The firmware started the network boot, and nothing after it.
    expect((await vm.console()).match(/BdsDxe: starting/g)).toHaveLength(1);
  }),
);
