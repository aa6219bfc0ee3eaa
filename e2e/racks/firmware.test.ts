import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { environments, servers } from "@ingot/api";
import { openTimeline, type Timeline } from "@ingot/events";
import { eventually, findShim, tempDir } from "@ingot/local-cluster";
import type { Machine, MachineOptions } from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { isBlank, isIn, Site } from "../src/site/index.ts";

type Options = Partial<MachineOptions>;
let site: Site;
let timeline: Timeline;
let hosts = 0;

beforeAll(async () => {
  site = await Site.open({ set: { "boot-service": { "offer-timeout": "10s" } } });
  timeline = openTimeline({ url: site.stack.nats.url, source: "test", log: site.kube.log });
});
afterAll(async () => {
  await timeline.stop();
  await site[Symbol.asyncDispose]();
});

/** A fetch by TFTP is put down to a machine by its address, so each has its own, as on a real network. */
const own = (options: Options): Options => ({ address: `127.77.0.${++hosts}`, ...options });

const loaded = ({ consoleLog }: Machine) => consoleLog.flatMap((line) => /^Loaded (\S+\.efi)/.exec(line)?.[1] ?? []);

function onTimeline(machine: Machine, text: RegExp): Promise<void> {
  return eventually(async () => {
    const { metadata } = await site.server(machine);
    const steps = await timeline.read({ server: metadata.name, macs: [...machine.macs] });
    expect(steps.map(({ detail }) => detail).join("\n")).toMatch(text);
  });
}

/** A machine that is off, and whose Server was written before it ever booted. */
async function listed(options: Options, spec: object): Promise<Machine> {
  const machine = await site.rack(own(options));
  const hardware = { network: { interfaces: machine.macs.map((mac) => ({ mac })) } };
  await site.kube.create(servers, { metadata: { name: machine.uuid }, spec: { hardware, ...spec } });
  return machine;
}

async function environmentWith(args: string[]): Promise<{ name: string }> {
  const { spec } = (await site.kube.get(environments, "default"))!;
  const name = `environment-${randomUUID().slice(0, 8)}`;
  await site.kube.create(environments, { metadata: { name }, spec: { ...spec, kernel: { ...spec.kernel, args } } });
  return { name };
}

test.concurrent(
  "a machine with Secure Boot on is found, wiped, installed, started from disk and released",
  async () => {
    const machine = await site.discovered(
      own({ secureBoot: true, hostname: "node-1", system: { serialNumber: "A&B" } }),
    );
    expect(loaded(machine)).toEqual(["snp.efi", "shimx64.efi", "grubx64.efi"]);
    expect(machine.bootFailures).toEqual(["Secure Boot refused snp.efi: Access Denied"]);
    await onTimeline(machine, /shimx64.efi .*fetched iPXE and never ran it[^]*agent-amd64 \(through GRUB\)/);
    await site.accept(machine);
    await site.reaches(machine, "Available");

    const environmentRef = await environmentWith(["a=$root;*", 'b="c d"', "ip=${ip}:${hostname}:${serial}"]);
    await site.edit(machine, { spec: { environmentRef } });
    const claim = await site.claimMachine(machine);
    await site.runs(machine, claim);
    expect(machine.configs).toEqual([claim.config]);
    const installer = machine.bootLog.find(({ what }) => what === "installer");
    expect(installer?.commandLine).toMatch(/^BOOT_IMAGE=\S+ a=\$root;\* "b=c d" ip=127\.77\.0\.\d+:node-1:A%26B /);
    const { spec } = (await site.kube.get(environments, environmentRef.name))!;
    const initrd = Buffer.from(await (await fetch(spec.initrd?.url ?? "")).arrayBuffer());
    expect(installer?.initrds).toMatchObject([{ sha512: createHash("sha512").update(initrd).digest("hex") }]);
    await onTimeline(machine, /its inventory says that Secure Boot is on[^]*ipxe-exit \(through GRUB\)/);

    await site.release(claim);
    await site.reaches(machine, "Available");
    expect(await isBlank(machine)).toBe(true);
    expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent", "installer", "disk", "agent"]);
    expect(machine.bootFailures).toHaveLength(1);
  },
);

test.concurrent("by HTTP boot, such a machine gets discs until it has a system, and then nothing", async () => {
  const { machine } = await site.provisioned(own({ secureBoot: true, firmware: "uefi-http" }));
  expect(machine.bootLog.map(({ what, kernel }) => `${what} ${kernel?.url ?? ""}`)).toEqual([
    "agent cd:/vmlinuz",
    "installer cd:/vmlinuz",
    "disk ",
  ]);
  expect(machine.bootFailures).toEqual([expect.stringMatching(/Access Denied/), expect.stringMatching(/HTTP 404/)]);
});

test.concurrent("twins that come through GRUB stay two Servers, and accepting one leaves the other alone", async () => {
  const twin = { uuid: randomUUID(), secureBoot: true };
  const [first, second] = [await site.discovered(own(twin)), await site.discovered(own(twin))];
  const before = await second.disks[0]?.digest();
  await site.accept(first);
  await site.reaches(first, "Available");
  await site.runs(first, await site.claimMachine(first));

  second.powerCycle();
  await eventually(() => expect(second.bootLog.map(({ what }) => what)).toEqual(["agent", "agent"]));
  expect(await second.disks[0]?.digest()).toBe(before);
});

test.concurrent("an Environment that GRUB cannot start is on the timeline, with the reason", async () => {
  const machine = await site.available(own({ secureBoot: true, distrustsEnvironments: true }));
  await site.edit(machine, { spec: { environmentRef: await environmentWith(["name=it's"]) } });
  await site.claimMachine(machine);
  await onTimeline(machine, /GRUB cannot pass that on unchanged/);
  await site.edit(machine, { spec: { environmentRef: { name: "default" } } });
  await onTimeline(machine, /could not start the kernel.*must be signed/);
  expect(machine.bootLog.map(({ what }) => what)).toEqual(["agent"]);
});

test.concurrent("a GRUB that the site's DHCP server sends elsewhere is reported, with the remedy", async () => {
  const machine = await listed({ secureBoot: true, grubLacksServer: true }, { boot: { uefiProgram: "shim" } });
  machine.powerOn();
  await eventually(() => expect(machine.bootFailures.at(-1)).toBe("Halted: GRUB waits at its prompt"));
  await onTimeline(machine, /GRUB, which never asked what to boot.*next server/);
});

test.concurrent("a NIC that only the firmware's driver suits works by default", async () => {
  expect(loaded(await site.discovered(own({ nicNeeds: "snp" })))).toEqual(["snp.efi"]);
});

test.concurrent("a NIC that only iPXE's own driver suits works once its Server says so", async () => {
  const machine = await listed({ nicNeeds: "ipxe" }, {});
  machine.powerOn();
  await eventually(() => expect(machine.bootFailures[0]).toBe("snp.efi found no network interface"));
  await site.edit(machine, { spec: { boot: { uefiProgram: "ipxe" } } });
  await isIn(machine, "agent");
  expect(loaded(machine).at(-1)).toBe("ipxe.efi");
  await onTimeline(machine, /ipxe.efi for uefi-x64: its spec.boot.uefiProgram says so/);
});

test.concurrent.each<[Options, string]>([
  [{ haltsAfter: "exit" }, "http-404"],
  [{ haltsAfter: "exitOrFailure", firmware: "bios" }, "ipxe-sanboot"],
  [{ haltsAfter: "exit", secureBoot: true }, "http-404"],
])("firmware with %j halts by default, and starts its disk with %s", async (options, bootFromDiskMethod) => {
  const { machine } = await site.provisioned(own({ ...options, haltsAfter: "nothing" }));
  machine.quirks.haltsAfter = options.haltsAfter!;
  machine.powerCycle();
  await eventually(() => expect(machine.bootFailures.at(-1)).toBe("Halted: The firmware shows its menu"));

  await site.edit(machine, { spec: { bootFromDiskMethod } });
  const ask = `http://${site.stack.addresses.http}/ipxe?uuid=${machine.uuid}&mac=${machine.macs[0] ?? ""}`;
  await eventually(async () => expect(await (await fetch(ask)).text()).not.toContain("exit"));
  machine.powerCycle();
  await isIn(machine, "running");
  expect(machine.bootLog.filter(({ what }) => what === "installer")).toHaveLength(1);
});

test.concurrent.each<Options>([
  { tftpProbesSize: false },
  { tftpBehindNat: true },
  { tftpSpelling: "slash" },
  { tftpSpelling: "backslash", firmware: "bios" },
  { tftpSpelling: "endMark", firmware: "bios" },
  { tftpSpelling: "upperCase" },
  { tftpIsLossy: true },
  { tftpIsLossy: true, firmware: "bios" },
])("firmware with %j boots at its first try", async (options) => {
  const machine = await site.rack(own(options));
  machine.powerOn();
  await isIn(machine, "agent");
  expect(machine.bootFailures).toEqual([]);
});

test.concurrent("a program of more than 65,535 blocks arrives whole", async () => {
  const shim = await readFile(join(await findShim(), "shimx64.efi"));
  const tftpBlockBytes = Math.floor(shim.length / 66_000);
  const machine = await listed({ tftpBlockBytes, secureBoot: true }, { boot: { uefiProgram: "shim" } });
  machine.powerOn();
  await isIn(machine, "agent");
  expect(machine.consoleLog).toContain(`Loaded shimx64.efi (${shim.length} bytes)`);
});

test("without shim, a fleet that should get it boots by iPXE, and the log and the timeline say why", async () => {
  await using empty = tempDir();
  const service = site.stack.services["boot-service"];
  await service.stop();
  await service.start({ "shim-dir": empty.path, "uefi-program": "shim" });
  const machine = await site.discovered(own({}));
  expect(loaded(machine)).toEqual(["snp.efi"]);
  await onTimeline(machine, /shim cannot be offered, although --uefi-program says so: .*shimx64.efi is missing/);
  expect(await readFile(service.log, "utf8")).toMatch(/"warn".*Not offering shim.*--shim-dir/);
});
