import { createHash } from "node:crypto";
import { afterEach, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import { type BootNetwork, startBootNetwork } from "./boot-network.fixture.ts";
import type { Machine, MachineOptions } from "./index.ts";

let net: BootNetwork;
beforeEach(async () => {
  net = await startBootNetwork();
  net.script("kernel /vmlinuz quiet", "initrd /initrd", "boot");
});
afterEach(() => (jest.restoreAllMocks(), net[Symbol.asyncDispose]()));

const MAC = "02:00:00:00:00:01";
const reaches = (machine: Machine, state: string) => eventually(() => expect(machine.state).toBe(state));
const firstFailure = (machine: Machine) =>
  eventually(() => (expect(machine.bootFailures).not.toEqual([]), machine.bootFailures[0]));

async function start(options: Partial<MachineOptions> = {}, { withSystem = false } = {}) {
  const machine = await net.machine({ macs: [MAC], installerPausesBefore: "fetch", ...options });
  if (withSystem) await machine.disks[0]!.installSystem();
  machine.powerOn();
  return machine;
}

describe("firmware", () => {
  test.each([
    ["bios", [`dhcp bios pxe ${MAC}`, `pxe bios pxe ${MAC}`, "tftp sent bios.kpxe", `dhcp bios ipxe ${MAC}`]],
    [
      "uefi",
      [
        ...[`dhcp uefi-x64 pxe ${MAC}`, `pxe uefi-x64 pxe ${MAC}`, "tftp probed uefi.efi", "tftp sent uefi.efi"],
        `dhcp uefi-x64 ipxe ${MAC}`,
      ],
    ],
    ["uefi-http", [`dhcp uefi-x64 http ${MAC}`, "GET /uefi.efi", `dhcp uefi-x64 ipxe ${MAC}`]],
  ] as const)("%s boots over the wire, in silence", async (firmware, steps) => {
    const printed = jest.spyOn(console, "error");
    const machine = await start({ firmware });
    await reaches(machine, "installing");

    expect([...new Set(net.seen)]).toEqual([...steps, "GET /boot.ipxe", "GET /vmlinuz", "GET /initrd"]);
    expect(machine.bootLog).toMatchObject([
      {
        what: "installer",
        commandLine: "quiet",
        kernel: { url: `${net.url}/vmlinuz`, sha512: createHash("sha512").update("a kernel").digest("hex") },
        initrds: [{ sizeBytes: 9 }],
      },
    ]);
    expect(printed).not.toHaveBeenCalled();
  });

  test.each(["bios", "uefi"] as const)("%s gets past lost, repeated and cut-off datagrams", async (firmware) => {
    const sent = { dhcp: 0, pxe: 0, tftp: 0 };
    net.mangle = (datagram, from) => {
      if (from === "tftp") {
        // Only tftp2 needs shielding from runts. The other client fails that attempt, and says why.
        return ++sent.tftp === 2 ? [] : [...(firmware === "bios" ? [datagram.subarray(0, 1)] : []), datagram, datagram];
      }
      return ++sent[from] === 1 ? [] : [datagram.subarray(0, 1), datagram.subarray(0, 241), datagram];
    };
    const machine = await start({ firmware });
    await reaches(machine, "installing");
    expect(machine.bootFailures).toEqual([]);
    expect(machine.consoleLog[0]).toBe(
      firmware === "bios" ? "Loaded bios.kpxe (1536 bytes)" : "Loaded uefi.efi (9000 bytes)",
    );
  });

  test.each([
    ["bios", "/bios.kpxe", 404, /refused bios\.kpxe: "File not found"/],
    ["bios", "/bios.kpxe", "MZ", /not a program for a BIOS/],
    ["uefi", "/uefi.efi", 404, /refused uefi\.efi/],
    ["uefi", "/uefi.efi", "<html>", /not a program for UEFI/],
    ["uefi-http", "/uefi.efi", 503, /HTTP 503/],
  ] as const)("%s tries again after %s was %s", async (firmware, path, reply, failure) => {
    const good = net.files.get(path)!;
    net.files.set(path, reply);
    const machine = await start({ firmware });
    expect(await firstFailure(machine)).toMatch(failure);
    expect(machine.state).toBe("booting");
    net.files.set(path, good);
    await reaches(machine, "installing");
  });

  test("falls back to the disk when DHCP is silent", async () => {
    net.mangle = () => [];
    const machine = await start({ dhcpMs: 20 }, { withSystem: true });
    await reaches(machine, "running");
    expect(machine.bootFailures).toEqual([expect.stringMatching(/^No DHCP answer from 127\.0\.0\.1/)]);
  });

  test("that prefers the disk uses the network once when its BMC says so", async () => {
    const machine = await start({ bootFirst: "disk", bmc: "http" }, { withSystem: true });
    const post = (path: string) => fetch(`http://${machine.managementApi!.endpoint}/${path}`, { method: "POST" });
    await reaches(machine, "running");
    expect(net.seen).toEqual([]);
    await post("pxeboot");
    await post("reboot");
    await reaches(machine, "installing");
    await post("reboot");
    await reaches(machine, "running");
    expect(machine.bootLog.map(({ what }) => what)).toEqual(["disk", "installer", "disk"]);
  });
});

describe("iPXE", () => {
  test.each([
    [{}, "4c4c4544-0039-3010-8048-b7c04f384432"],
    [{ ipxeUpperCaseUuid: true }, "4C4C4544-0039-3010-8048-B7C04F384432"],
    [{ ipxeSwapsUuid: true }, "44454c4c-3900-1030-8048-b7c04f384432"],
  ])("says who the machine is, with the quirks %j", async (quirks, spelling) => {
    net.script("chain /ask?uuid=${uuid}&mac=${netX/mac:hexhyp}&serial=${serial:uristring}&arch=${buildarch}");
    const uuid = "4c4c4544-0039-3010-8048-b7c04f384432";
    await start({ uuid, macs: [MAC, "02:00:00:00:00:02"], bootNic: 1, system: { serialNumber: "a&b c" }, ...quirks });
    const request = `GET /ask?uuid=${spelling}&mac=02-00-00-00-00-02&serial=a%26b%20c&arch=x86_64`;
    await eventually(() => expect(net.seen).toContain(request));
    expect(net.seen[0]).toBe("dhcp uefi-x64 pxe 02:00:00:00:00:02");
  });

  test("reaches the network only through the NIC that is plugged in, while that is open", async () => {
    net.script("ifclose", "chain /closed ||", "dhcp net0 && chain /wrong ||", "dhcp net1 && chain /vmlinuz right");
    const machine = await start({ macs: [MAC, "02:00:00:00:00:02"], bootNic: 1 });
    await reaches(machine, "installing");
    expect(net.seen.filter((event) => event.startsWith("GET"))).toEqual(["GET /boot.ipxe", "GET /vmlinuz"]);
  });

  test("chains relative to the running script, and drops what imgfree frees", async () => {
    net.script("initrd /initrd", "imgfree", "prompt --key 0x02 --timeout 2000 Hi || chain --timeout 30000 env/a");
    net.files.set("/env/a", "#!ipxe\nkernel k a=1  b=2\nboot").set("/env/k", "another kernel");
    const machine = await start();
    await reaches(machine, "installing");
    expect(machine.bootLog).toMatchObject([{ commandLine: "a=1 b=2", kernel: { sizeBytes: 14 }, initrds: [] }]);
  });

  test.each(["exit", "sanboot --no-describe --drive 0x80", "chain /absent || iseq ${errno} 0x2d0c618e && exit 1"])(
    "leaves the machine to its disk, or to the network again if that is empty, after %s",
    async (line) => {
      net.script(line, "kernel /vmlinuz", "boot");
      const machine = await start();
      await eventually(() => expect(net.seen.filter((event) => event === "GET /boot.ipxe").length).toBeGreaterThan(1));
      expect(machine.bootLog).toEqual([]);
      await machine.disks[0]!.installSystem();
      await reaches(machine, "running");
    },
  );

  test("reboots the machine", async () => {
    net.script("sleep 5", "reboot");
    const machine = await start();
    await eventually(() => expect(machine.powerLog[1]).toMatchObject({ action: "reboot", by: "ipxe" }));
  });

  test.each([
    ["frobnicate ||", 'the command "frobnicate" is unknown'],
    ["chain --fast /vmlinuz ||", 'the option "fast" is unknown'],
    ["chain /boot.ipxe", "its chain has no end"],
  ])("halts at %s rather than fall back to the disk", async (line, problem) => {
    net.script(line, "exit");
    const machine = await start({}, { withSystem: true });
    expect(await firstFailure(machine)).toBe(`Halted: The simulated iPXE cannot run this script: ${problem}`);
    expect(machine.state).toBe("booting");
  });

  test("keeps the query, which may hold a token, out of a failure", async () => {
    net.script("kernel /absent?token=secret");
    expect(await firstFailure(await start())).toBe(`iPXE gave up: ${net.url}/absent: HTTP 404 ""`);
  });
});

describe("the installer", () => {
  const requests = () => net.seen.filter((event) => /config|installed/.test(event));
  beforeEach(() => {
    net.script(`kernel /vmlinuz ingot.config=${net.url}/config ingot.installed=${net.url}/installed`, "boot");
    net.files.set("/config", "café: true\n").set("/installed", () => (net.script("exit"), 204));
  });

  test("waits for its config, installs it on the first real disk, says so and reboots into it", async () => {
    const replies = [503, 429, 404];
    net.files.set("/config", () => replies.shift() ?? "café: true\n");
    const disks = [{ type: "optical" as const }, { sectorSize: 4096 }, {}];
    const machine = await start({ installerPausesBefore: "nothing", disks });
    await reaches(machine, "running");

    expect(requests()).toEqual([...Array(4).fill("GET /config"), "POST /installed"]);
    expect(machine.configs).toEqual(["café: true\n"]);
    expect(await machine.disks[1]!.installedSystem()).toEqual({ config: "café: true\n" });
    expect(machine.disks.map(({ writes }) => writes > 0)).toEqual([false, true, false]);
    expect(machine.powerLog.map(({ action, by }) => `${action} ${by}`)).toEqual(["on button", "reboot installer"]);
  });

  test("reboots without installing when it keeps being refused", async () => {
    net.files.set("/config", 403);
    const machine = await start({ installerPausesBefore: "nothing" });
    await eventually(() => expect(machine.powerLog[1]).toMatchObject({ action: "reboot" }));
    expect(machine.disks[0]!.writes).toBe(0);
  });

  test.each([
    [{ installerSkipsFetch: true }, "POST /installed"],
    [{ installerSkipsMark: true }, "GET /config"],
  ])("with %j makes only %s", async (quirks, request) => {
    const machine = await start({ installerPausesBefore: "nothing", ...quirks });
    await eventually(() => expect(machine.powerLog[1]).toMatchObject({ action: "reboot" }));
    expect([...new Set(requests())]).toEqual([request]);
  });

  test("pauses where it is told to", async () => {
    const machine = await start({ installerPausesBefore: "mark" });
    await eventually(() => expect(machine.consoleLog).toContain("Installed a system on /dev/sda"));
    expect(await machine.disks[0]!.installedSystem()).toBeDefined();
    expect(requests()).toEqual(["GET /config"]);
    machine.quirks.installerPausesBefore = "nothing";
    await reaches(machine, "running");
  });
});
