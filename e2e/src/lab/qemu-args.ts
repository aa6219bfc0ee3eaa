interface DiskSpec {
  bus: "nvme" | "sata" | "virtio" | "megaraid" | "usb" | "optical";
  serial: string;
  sizeBytes: number;
  /** How much of it starts out as noise, if not all. The rest is a hole, so such a disk can be large. */
  usedBytes?: number;
  sectorSize?: number;
  readOnly?: boolean;
  /** Whether a discarded range then reads as zeros. Otherwise it keeps its data. */
  discards?: boolean;
  /** How a disk on megaraid or usb names itself. */
  inquiry?: { vendor: string; product: string };
}

export interface VmSpec {
  /** The name of its folder of logs and disks. */
  name: string;
  firmware: "uefi" | "bios";
  /** UEFI only: it starts nothing but what Microsoft's keys vouch for, as a server from the factory does. */
  secureBoot?: boolean;
  /** UEFI only: it boots from the network by HTTP, and has no PXE. */
  httpBoot?: boolean;
  uuid: string;
  serial: string;
  /** 1024 unless given. */
  memoryMb?: number;
  /** The NIC that is plugged in. OVMF can boot only from virtio, which is the default. */
  mac: string;
  nic?: "virtio-net-pci" | "e1000";
  /** NICs with no cable. */
  spareNics?: { model: "e1000e" | "usb-net"; mac: string }[];
  disks: DiskSpec[];
  /** More arguments for QEMU. */
  extraArgs?: string[];
}

export interface Wiring {
  tap: string;
  consoleLog: string;
  uefiVariables: string;
  imageOf: (disk: DiskSpec) => string;
  /** Where the BMC listens for its host, if there is one. */
  bmcPort: number | undefined;
  first: "network" | "disk";
}

export function qemuArgs(spec: VmSpec, wiring: Wiring): string[] {
  const { firmware, nic = "virtio-net-pci", spareNics = [], disks } = spec;
  const [nicIndex, diskIndex] = wiring.first === "network" ? [1, 2] : [2, 1];
  const needsUsb = disks.some(({ bus }) => bus === "usb") || spareNics.some(({ model }) => model === "usb-net");
  const options: [string, string][] = [
    // /dev/kvm can open and yet be unable to run firmware, so it is no safe first choice.
    ["-accel", "tcg"],
    // Without graphics, SeaBIOS and iPXE write to the serial port.
    ["-machine", "q35,graphics=off"],
    ["-m", String(spec.memoryMb ?? 1024)],
    ["-display", "none"],
    ["-uuid", spec.uuid],
    ["-smbios", `type=1,manufacturer=Ingot,product=Lab machine,serial=${spec.serial}`],
    ["-chardev", `file,id=console,path=${wiring.consoleLog},append=on`],
    ["-serial", "chardev:console"],
    ...(firmware === "uefi" ? uefi(spec, wiring.uefiVariables) : []),
    ...(wiring.bmcPort === undefined ? [] : bmc(wiring.bmcPort)),
    ["-netdev", `tap,id=lan,ifname=${wiring.tap},script=no,downscript=no`],
    // The NIC's ROM is iPXE. Without it UEFI uses its own PXE client, as on a real server.
    ["-device", `${nic},netdev=lan,mac=${spec.mac},bootindex=${nicIndex}${firmware === "uefi" ? ",romfile=" : ""}`],
    ...(needsUsb ? [device("qemu-xhci")] : []),
    ...spareNics.map(({ model, mac }) => device(`${model},mac=${mac}${model === "usb-net" ? "" : ",romfile="}`)),
    ...disks.flatMap((disk, index) => diskOptions(disk, index, wiring.imageOf(disk), index === 0 ? diskIndex : -1)),
  ];
  return ["-nodefaults", ...options.flat(), ...(spec.extraArgs ?? [])];
}

const device = (description: string): [string, string] => ["-device", description];

/** The firmware, and the variables that it leaves the factory with. */
export function ovmfFiles({ secureBoot }: VmSpec): { code: string; variables: string } {
  const [code, variables] = secureBoot ? ["CODE_4M.secboot", "VARS_4M.ms"] : ["CODE_4M", "VARS_4M"];
  return { code: `/usr/share/OVMF/OVMF_${code}.fd`, variables: `/usr/share/OVMF/OVMF_${variables}.fd` };
}

function uefi(spec: VmSpec, variables: string): [string, string][] {
  const protectedFlash: [string, string][] = [
    ["-machine", "smm=on"],
    ["-global", "driver=cfi.pflash01,property=secure,value=on"],
  ];
  const noPxe = ["IPv4", "IPv6"].map((ip): [string, string] => [
    "-fw_cfg",
    `name=opt/org.tianocore/${ip}PXESupport,string=n`,
  ]);
  return [
    ["-drive", `if=pflash,format=raw,readonly=on,file=${ovmfFiles(spec).code}`],
    ["-drive", `if=pflash,format=raw,file=${variables}`],
    ...(spec.secureBoot ? protectedFlash : []),
    ...(spec.httpBoot ? noPxe : []),
  ];
}

function bmc(port: number): [string, string][] {
  return [
    ["-chardev", `socket,id=ipmi,host=127.0.0.1,port=${port},reconnect=1`],
    device("ipmi-bmc-extern,id=bmc,chardev=ipmi"),
    device("isa-ipmi-kcs,bmc=bmc"),
  ];
}

function diskOptions(disk: DiskSpec, index: number, image: string, bootIndex: number): [string, string][] {
  const { bus, sectorSize = 512, inquiry } = disk;
  const id = `disk${index}`;
  const readOnly = bus === "optical" || disk.readOnly ? "on" : "off";
  const drive = `if=none,id=${id},format=raw,file=${image},readonly=${readOnly},discard=${disk.discards ? "on" : "off"}`;
  const identity = `drive=${id},serial=${disk.serial},bootindex=${bootIndex}`;
  const common = `${identity},logical_block_size=${sectorSize},physical_block_size=${sectorSize}`;
  const scsi = `scsi-hd,bus=hba${index}.0,${common}${inquiry ? `,vendor=${inquiry.vendor},product=${inquiry.product}` : ""}`;
  const devices = {
    nvme: [`nvme,${common}`],
    sata: [`ide-hd,bus=ide.${index},${common}`],
    optical: [`ide-cd,bus=ide.${index},${identity}`],
    virtio: [`virtio-blk-pci,${common}`],
    megaraid: [`megasas-gen2,id=hba${index}`, scsi],
    usb: [`usb-bot,id=hba${index}`, scsi],
  };
  return [["-drive", drive], ...devices[bus].map(device)];
}
