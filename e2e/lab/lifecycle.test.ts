import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { type Server, serverClaims, servers } from "@ingot/api";
import { secretData, secrets, secretText } from "@ingot/kube";
import { afterBoot, buildInstaller, createVm, MIB, startLabStack, startNetwork, story } from "../src/lab/index.ts";
import { type LabNetwork, type LabStack, twinMachine, uefiMachine, type Vm } from "../src/lab/index.ts";
import { expectTalosConfigOn, talosConfig } from "../src/lab/index.ts";

const parts: AsyncDisposable[] = [];
let network: LabNetwork;
let stack: LabStack;

function kept<T extends AsyncDisposable>(part: T): T {
  parts.unshift(part);
  return part;
}

beforeAll(async () => {
  const dnsmasqArgs = [`--dhcp-host=${uefiMachine.mac},node-1`, "--dhcp-option=option:mtu,1400"];
  network = kept(await startNetwork({ dnsmasqArgs }));
  stack = kept(await startLabStack(network, { environment: await buildInstaller("/dev/nvme0n1") }));
});

afterAll(async () => {
  for (const part of parts) await part[Symbol.asyncDispose]();
});

function reaches(vm: Vm, status: Record<string, unknown>): Promise<Server> {
  return afterBoot(async () => {
    const server = await stack.serverOf(vm);
    expect(server.status).toMatchObject(status);
    return server;
  });
}

async function accept(vm: Vm): Promise<void> {
  await stack.kube.patch(servers, await stack.serverOf(vm), { spec: { accepted: true } });
}

/** The agent has its orders, so whatever it was going to do unasked, it has done. */
const waitsForAcceptance = (vm: Vm) => afterBoot(async () => expect(await vm.console()).toMatch(/ingot: .*accept/i));

async function untouchedDisks(vm: Vm): Promise<string[]> {
  const untouched: string[] = [];
  for (const { serial } of vm.spec.disks) if (await vm.disk(serial).isUntouched()) untouched.push(serial);
  return untouched;
}

async function expectEndsZeroed(vm: Vm, serial: string): Promise<void> {
  const disk = vm.disk(serial);
  const left = { serial, head: await disk.countNonZero(0, 2 * MIB), tail: await disk.countNonZero(-2 * MIB) };
  expect(left).toEqual({ serial, head: 0, tail: 0 });
}

let bystander: Vm | undefined;

describe("two BIOS machines with one UUID and no BMC", () => {
  const step = story();
  let first: Vm;
  let second: Vm;

  test(
    "register as two Servers",
    step(async () => {
      first = kept(await createVm(network, twinMachine(1)));
      second = bystander = kept(await createVm(network, twinMachine(2)));
      first.powerOn();
      second.powerOn();

      const twin = expect.arrayContaining([expect.objectContaining({ type: "UniqueUUID", status: "False" })]);
      for (const vm of [first, second]) {
        const { spec } = await reaches(vm, { phase: "Discovered", conditions: twin });
        const path = expect.stringMatching(vm === first ? /-scsi-0:\d+:\d+:0$/ : /^pci-0000:00:1f\.2-ata-1$/);
        expect(spec.hardware).toMatchObject({
          system: { uuid: vm.spec.uuid, serialNumber: "LAB-TWIN" },
          storage: { devices: [{ serialNumber: vm.spec.disks[0]?.serial, size: 16 * MIB, path }] },
          network: { interfaces: [{ mac: vm.spec.mac }] },
        });
        expect(await vm.console()).not.toContain("efi: EFI v");
      }
      expect(await stack.kube.list(servers)).toHaveLength(2);
    }),
  );

  test(
    "accepting one wipes it, and leaves the other's disk intact",
    step(async () => {
      await Promise.all([first, second].map(waitsForAcceptance));
      expect(await untouchedDisks(first)).toEqual(["TWIN1"]);

      await accept(first);
      await reaches(first, { phase: "Available", isClean: true });
      await expectEndsZeroed(first, "TWIN1");
      expect(await untouchedDisks(second)).toEqual(["TWIN2"]);
      expect(await stack.serverOf(second)).toMatchObject({
        spec: { accepted: false },
        status: { phase: "Discovered" },
      });
      await first.powerOff();
    }),
  );
});

describe("a UEFI machine with a BMC", () => {
  const step = story();
  const claim = { namespace: "default", name: "worker" };
  const inScope = ["NVME", "SATA", "VIRTIO"];
  let vm: Vm;

  test(
    "netboots through the proxy DHCP, and registers with its true inventory",
    step(async () => {
      vm = kept(await createVm(network, uefiMachine, { withBmc: true }));
      vm.powerOn();
      const { metadata, spec } = await reaches(vm, { phase: "Discovered" });

      expect(await vm.console()).toContain("efi: EFI v");
      expect(metadata.name).toBe(uefiMachine.uuid);
      const address = `${await network.leaseOf(uefiMachine.mac)}/24`;
      expect(spec).toMatchObject({
        accepted: false,
        hostname: "node-1",
        hardware: {
          system: {
            uuid: uefiMachine.uuid,
            serialNumber: "LAB-0001",
            manufacturer: "Ingot",
            productName: "Lab machine",
          },
          compute: { processorCount: 1 },
          memory: { totalSize: "1 GB", modules: [{ size: 1024 }] },
          firmware: { bootMode: "uefi", secureBoot: false },
          pciDevices: expect.arrayContaining([expect.objectContaining({ class: "0108", driver: "nvme" })]),
        },
      });
      // The port without a cable counts; the one on USB does not.
      expect(spec.hardware?.network?.interfaces?.toSorted((a, b) => a.mac!.localeCompare(b.mac!))).toMatchObject([
        { mac: "52:54:00:77:00:01", mtu: 1400, addresses: expect.arrayContaining([address]) },
        { mac: "52:54:00:77:00:02", flags: "broadcast|multicast" },
      ]);
      const disks = spec.hardware?.storage?.devices ?? [];
      expect(disks.map(({ size }) => size).sort()).toEqual(uefiMachine.disks.map(({ sizeBytes }) => sizeBytes).sort());
      expect(disks).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ serialNumber: "NVME", size: 32 * MIB, type: "NVMe" }),
          ...Object.entries({ NVME: "-nvme-1", SATA: "-ata-2" }).map(([serialNumber, port]) =>
            expect.objectContaining({ serialNumber, path: expect.stringMatching(`^pci-0000:00:..\\.\\d${port}$`) }),
          ),
          expect.objectContaining({ size: 6 * MIB, path: expect.stringMatching(/^pci-.*-usb-0:[\d.]+:1\.0-lun-0$/) }),
          expect.objectContaining({ serialNumber: "SATA", size: 24 * MIB, productName: "QEMU HARDDISK" }),
          expect.objectContaining({ serialNumber: "VIRTIO", size: 16 * MIB }),
          expect.objectContaining({ serialNumber: "LOCKED", size: 4 * MIB }),
        ]),
      );
    }),
  );

  test(
    "is only looked at until it is accepted",
    step(async () => {
      await waitsForAcceptance(vm);
      expect(await untouchedDisks(vm)).toEqual(uefiMachine.disks.map(({ serial }) => serial));
      expect(await vm.bmc.ipmitool(["user", "list", "1"])).not.toContain("ingot");
      expect(vm.bmc.orders).toEqual([]);
      expect(await vm.console()).not.toContain("ipmi_si");
    }),
  );

  test(
    "once accepted, is wiped with no reboot and powered off",
    step(async () => {
      await accept(vm);
      const { status } = await reaches(vm, { phase: "Available", isClean: true, power: "off" });

      expect(vm.isOn()).toBe(false);
      expect(vm.bmc.orders).toEqual(["power 0"]);
      expect(await vm.kernelBoots()).toBe(1);
      for (const serial of inScope) await expectEndsZeroed(vm, serial);
      // A quick wipe clears the middle only of a disk that honours a discard.
      expect(await vm.disk("NVME").countNonZero()).toBe(0);
      expect(await vm.disk("SATA").countNonZero()).toBe(0);
      expect(await vm.disk("VIRTIO").countNonZero()).toBeGreaterThan(MIB);
      expect(await untouchedDisks(vm)).toEqual(["DVD", "LOCKED", "STICK", "MEDIA"]);
      expect(status?.lastWipe?.cause).toBe("Accepted");
      expect(status?.lastWipe?.disks.map(({ method, reason }) => method ?? reason).sort()).toEqual([
        expect.stringMatching(/optical/i),
        ...inScope.map(() => "Quick"),
        expect.stringMatching(/read.?only/i),
        "USB",
        expect.stringMatching(/virtual.?media/i),
      ]);
    }),
  );

  test(
    "has a BMC user, made in-band, that ipmitool can log in with",
    step(async () => {
      const { bmc } = (await stack.serverOf(vm)).spec;
      expect(bmc).toMatchObject({ endpoint: vm.bmc.address, port: 623 });
      const { namespace, name, key } = bmc!.passFrom!.secretKeyRef!;
      const secret = (await stack.kube.get(secrets, { namespace, name }))!;
      const login = { user: secretText(secret, bmc!.userFrom!.secretKeyRef!.key)!, password: secretText(secret, key)! };

      expect(login.user).toBe("ingot");
      expect(await vm.bmc.ipmitool(["power", "status"], login)).toBe("Chassis Power is off\n");
      expect(await vm.console()).not.toContain(login.password);
    }),
  );

  test(
    "a claim powers it on over IPMI, and it boots the Environment and installs its config",
    step(async () => {
      await stack.kube.create(secrets, { metadata: claim, data: secretData({ value: talosConfig }) });
      await stack.kube.create(serverClaims, {
        metadata: claim,
        spec: { serverRef: { name: uefiMachine.uuid }, configSecretRef: { name: claim.name, key: "value" } },
      });
      await afterBoot(async () => {
        const claimed = await stack.kube.get(serverClaims, claim);
        expect(claimed?.status).toMatchObject({ phase: "Provisioned", serverName: uefiMachine.uuid });
      });
      await reaches(vm, { phase: "Provisioned", inUse: true, isClean: false, power: "on" });

      expect(vm.bmc.orders).toEqual(["power 0", "boot pxe", "power 1"]);
      expect(await vm.kernelBoots()).toBe(2);
      await expectTalosConfigOn(vm.disk("NVME"), vm.spec.uuid, network.host);
    }),
  );

  test(
    "deleting the claim wipes it again, this time in full and with its USB disk",
    step(async () => {
      await stack.services["agent-api"].stop();
      await stack.services["agent-api"].start({ "insecure-wipe": false });
      await stack.kube.patch(servers, await stack.serverOf(vm), { spec: { wipePolicy: { usb: true } } });
      await stack.kube.delete(serverClaims, claim);
      const { status } = await reaches(vm, { phase: "Available", isClean: true, inUse: false, power: "off" });

      for (const serial of [...inScope, "STICK"])
        expect([serial, await vm.disk(serial).countNonZero()]).toEqual([serial, 0]);
      expect(await untouchedDisks(vm)).toEqual(["DVD", "LOCKED", "MEDIA"]);
      expect(status?.lastWipe?.cause).toBe("Released");
      expect(status?.lastWipe?.disks).toContainEqual(
        expect.objectContaining({ serialNumber: "NVME", method: "Zero", verifiedBytes: 32 * MIB }),
      );
      expect(vm.isOn()).toBe(false);
      expect(await vm.kernelBoots()).toBe(3);
      expect(await stack.kube.get(serverClaims, claim)).toBeUndefined();
    }),
  );

  test(
    "ingot timeline tells its life in order",
    step(async () => {
      const life = [
        ...["DHCP offered", "Boot file sent", "Booting agent", "Registered", "Wipe started", "BMC configured", "Wiped"],
        ...["Powered off", "Claimed", "Booting environment", "Config served", "Installed"],
        ...["Released", "Booting agent", "Wiped", "Powered off"],
      ];
      const inOrder = new RegExp(life.map((name) => ` ${name}\\b`).join("[^]*"));
      await afterBoot(async () => expect(await stack.ingot("timeline", uefiMachine.uuid)).toMatch(inOrder));
    }),
  );
});

test("the twin that nobody accepted has renewed its lease, and is still waiting with its data", async () => {
  const vm = bystander!;
  // Only a renewal is a request with no offer before it.
  const renewal = /DHCPACK.*\n.*DHCPREQUEST.*\n.*DHCPACK/;
  await afterBoot(async () => {
    const lines = (await network.dhcpLog()).split("\n").filter((line) => line.includes(vm.spec.mac));
    expect(lines.join("\n")).toMatch(renewal);
  });
  expect(await vm.kernelBoots()).toBe(1);
  expect(await untouchedDisks(vm)).toEqual(["TWIN2"]);
  expect((await stack.serverOf(vm)).status?.phase).toBe("Discovered");
});
