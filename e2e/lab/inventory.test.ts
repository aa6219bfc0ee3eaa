import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { baseKernelArgs } from "@ingot/api";
import { command } from "../src/lab/command.ts";
import { afterBoot, createVm, labContext, type LabStack, MIB, soon, type Vm } from "../src/lab/index.ts";
import { startLldpd } from "../src/lab/lldpd.ts";
import { startLabStack, startNetwork } from "../src/lab/index.ts";
import { ip } from "../src/lab/network.ts";
import { startTpm } from "../src/lab/tpm.ts";

const { dir, agentDir } = labContext();
const uuid = "5b1e0c52-7a57-4c3b-9d11-0000000000b2";
const [bootMac, spareMac] = ["52:54:00:77:02:01", "52:54:00:77:02:02"];
/** The switch's end of the spare NIC's cable. */
const port = "swp12";

const running = new AsyncDisposableStack();
let stack: LabStack;
let vm: Vm;

async function startSwitch(): Promise<void> {
  await ip(`tuntap add ${port} mode tap`);
  await ip(`link set ${port} alias to-node-7 up`);
  await ip(`addr add 192.0.2.1/24 dev ${port}`);
  const config = join(dir, "lldpd.conf");
  const settings = ["system hostname rack7-a", "lldp portidsubtype ifname", "lldp tx-interval 1", "lldp tx-hold 60"];
  await writeFile(config, settings.map((line) => `configure ${line}\n`).join(""));
  running.use(startLldpd(port, config));
}

beforeAll(async () => {
  const network = running.use(await startNetwork());
  const rules = { "rack-7": 'tpm.present && nics.exists(n, n.switchName == "rack7-a")' };
  stack = running.use(
    await startLabStack(network, { set: { "agent-api": { "auto-accept-rules": JSON.stringify(rules) } } }),
  );
  await startSwitch();

  // Firmware and iPXE are other suites' business, so the kernel is started directly, with the arguments that it is due.
  const script = await soon(() =>
    command("curl", ["-fsS", `http://${stack.addresses.http}/ipxe?uuid=${uuid}&mac=${bootMac}`]),
  );
  const args = script.match(/(?:ingot|sidero)\.\w+=\S+/g) ?? [];
  const files = join(agentDir, "amd64");
  vm = running.use(
    await createVm(network, {
      ...{ name: "inventory", firmware: "bios", uuid, serial: "LAB-0007", mac: bootMac },
      disks: [
        { bus: "nvme", serial: "NVME", sizeBytes: 8 * MIB },
        { bus: "sata", serial: "SATA", sizeBytes: 8 * MIB },
      ],
      extraArgs: [
        ...running.use(await startTpm("inventory")).qemuArgs,
        ...["-smbios", "type=0,vendor=Ingot,version=2.17.1,date=03/04/2026"],
        ...["-netdev", `tap,id=spare,ifname=${port},script=no,downscript=no`],
        ...["-device", `e1000e,netdev=spare,mac=${spareMac},romfile=`],
        // A console, and a Radeon.
        ...["-device", "bochs-display,romfile=", "-device", "ati-vga,model=rv100,romfile="],
        ...["-kernel", join(files, "vmlinuz"), "-initrd", join(files, "initramfs.xz")],
        ...["-append", [...baseKernelArgs, ...args, "ingot.settle=1"].join(" ")],
      ],
    }),
  );
  vm.powerOn();
  await afterBoot(() => stack.serverOf(vm));
}, 15 * 60_000);
afterAll(() => running.disposeAsync());

test("the agent finds the TPM, the firmware versions, the PCI devices and the GPU", async () => {
  const { hardware } = (await stack.serverOf(vm)).spec;
  expect(hardware).toMatchObject({
    tpm: { version: "2.0" },
    firmware: {
      biosVendor: "Ingot",
      biosVersion: "2.17.1",
      biosDate: "03/04/2026",
      bootMode: "bios",
      secureBoot: false,
    },
    gpus: [{ vendor: "amd", vendorId: "1002", deviceId: "5159" }],
  });
  // QEMU gives its own version as that of the disks.
  const version = expect.stringMatching(/^\d+\.\d/);
  expect(hardware?.storage?.devices).toMatchObject([{ firmwareVersion: version }, { firmwareVersion: version }]);
  expect(hardware?.pciDevices?.map((each) => `${each.class} ${each.vendorId} ${each.driver ?? "-"}`).sort()).toEqual([
    "0106 8086 ahci",
    "0108 1b36 nvme",
    "0200 1af4 virtio-pci",
    "0200 8086 e1000e",
    "0300 1002 -",
    "0380 1234 -",
  ]);
});

test("it hears lldpd on a port that it did not boot from, and a rule that names the switch accepts the machine", async () => {
  const { metadata, spec } = await soon(async () => {
    const server = await stack.serverOf(vm);
    expect(server.spec.accepted).toBe(true);
    return server;
  });
  const nics = spec.hardware?.network?.interfaces ?? [];
  expect(nics.find(({ mac }) => mac === bootMac)).not.toHaveProperty("lldp");
  expect(nics.find(({ mac }) => mac === spareMac)).toMatchObject({
    ...{
      driver: "e1000e",
      firmwareVersion: expect.stringMatching(/^\d+\.\d/),
      speed: 1000,
      flags: "broadcast|multicast",
    },
    lldp: {
      systemName: "rack7-a",
      portId: port,
      portDescription: "to-node-7",
      chassisId: expect.stringMatching(/^(..:){5}..$/),
    },
  });
  expect(metadata.labels).toMatchObject({
    "hardware.ingot.dev/switch": "rack7-a",
    "hardware.ingot.dev/link-mbps": "1000",
  });
  expect(await vm.console()).not.toContain("ingot: Warning");
});

test("it has sent nothing on that port, even when asked there for its address", async () => {
  const [{ address = "" } = {}] = (await stack.serverOf(vm)).status?.addresses ?? [];
  await ip(`neigh add ${address} dev ${port} use`);
  await soon(async () => expect(await ip(`neigh show ${address} dev ${port}`)).toMatch(/FAILED|lladdr/));
  expect((await command("cat", [`/sys/class/net/${port}/statistics/rx_packets`])).trim()).toBe("0");
});
