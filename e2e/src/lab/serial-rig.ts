import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { addFile, baseSystem, debianTree, writeBootFiles } from "@ingot/agent/initramfs";
import { ipmi } from "@ingot/bmc";
import { findProgram, reservePort, startProcess } from "@ingot/local-cluster";
import { labContext } from "./context.ts";
import type { LabNetwork } from "./network.ts";
import { afterBoot } from "./story.ts";
import { createVm, type Vm } from "./vm.ts";

export const SERIAL_LOGIN = { user: "admin", password: "factory" };

/** The first port is the lab's log. As on most servers, the BMC is wired to the second. */
const INIT = `#!/bin/busybox sh
export PATH=/bin
/bin/busybox --install -s /bin
mount -t devtmpfs devtmpfs /dev
mount -t proc proc /proc
mount -t sysfs sysfs /sys
echo "lab: the shell is starting" >/dev/ttyS0
while true; do setsid sh -c 'exec sh </dev/ttyS1 >/dev/ttyS1 2>&1'; done
`;

export interface SerialRig extends AsyncDisposable {
  vm: Vm;
  /** The BMC's, which listens on port 623. */
  address: string;
}

/** A running VM with a shell on a serial port, and an ipmi_sim that serves that port over the LAN. */
export async function startSerialRig(network: LabNetwork, uuid: string): Promise<SerialRig> {
  await using undo = new AsyncDisposableStack();
  const dir = join(labContext().dir, "serial-rig");
  await mkdir(dir);
  await buildShell(dir);
  const port = await reservePort();
  // Telnet, because a break must pass too.
  const line = `socket,id=sol,host=127.0.0.1,port=${port},server=on,wait=off,telnet=on,logfile=${join(dir, "sol.log")}`;
  const extraArgs = [
    ...["-kernel", join(dir, "vmlinuz"), "-initrd", join(dir, "initramfs.xz")],
    ...["-append", "console=ttyS1 loglevel=5 sysrq_always_enabled"],
    ...["-chardev", line, "-serial", "chardev:sol"],
  ];
  const spec = { name: "shell", uuid, serial: "SOL-1", mac: "52:54:00:77:05:01", memoryMb: 256, disks: [], extraArgs };
  const vm = undo.use(await createVm(network, { ...spec, firmware: "bios" }));
  vm.powerOn();
  await afterBoot(async () => {
    if (!(await vm.console()).includes("lab: the shell is starting")) throw new Error("The VM has started no shell.");
  });

  // ipmi_sim looks for the port only every 10 seconds, so it starts last.
  const address = await network.addAddress();
  const files = {
    "lan.conf": lanConfig(address, uuid, port),
    "bmc.emu": "mc_setbmc 0x20\nmc_add 0x20 0 no-device-sdrs 1 1 0 0x80 0 0\nmc_enable 0x20\n",
  };
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), text);
  const args = ["-c", "lan.conf", "-f", "bmc.emu", "-s", ".", "-n"];
  const command = await findProgram("ipmi_sim");
  await undo
    .use(startProcess({ name: "ipmi_sim", command, args, cwd: dir, log: join(dir, "ipmi_sim.log") }))
    .ready(async () => {
      await using probe = ipmi({ host: address, ...SERIAL_LOGIN });
      await probe.power();
    });

  const parts = undo.move();
  return { vm, address, [Symbol.asyncDispose]: () => parts.disposeAsync() };
}

async function buildShell(dir: string): Promise<void> {
  const tree = await debianTree("amd64");
  // The serial driver is built in, but the list may not be empty.
  const archive = await baseSystem(tree, ["virtio_pci"]);
  await writeFile(join(dir, "init"), INIT);
  await addFile(archive, "/init", join(dir, "init"), { executable: true });
  await writeBootFiles(dir, archive, { vmlinuz: await readFile(tree.find(`/boot/vmlinuz-${tree.kernelVersion}`)) });
}

const lanConfig = (address: string, uuid: string, serialPort: number): string => `name "sol"
set_working_mc 0x20
sol "telnet:127.0.0.1:${serialPort}" 115200
user 2 true "${SERIAL_LOGIN.user}" "${SERIAL_LOGIN.password}" admin 10 md5
startlan 1
  addr ${address} 623
  guid ${uuid.replaceAll("-", "")}
  priv_limit admin
endlan
`;
