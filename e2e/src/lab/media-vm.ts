import { emptyChassis, type SimulatedRedfish, startRedfishBmc } from "@ingot/simulator";
import type { LabNetwork } from "./network.ts";
import type { VmSpec } from "./qemu-args.ts";
import { createVm, type Vm } from "./vm.ts";

export interface MediaVm extends AsyncDisposable {
  vm: Vm;
  bmc: SimulatedRedfish;
  /** The URL of the image that it last started with. */
  image(): string | undefined;
}

/**
 * A VM behind the simulator's Redfish BMC, which knows its UUID and none of its MACs. The virtual CD is a USB drive
 * that QEMU's own HTTP client reads in ranges, from `httpPort` if that is given.
 */
export async function createMediaVm(network: LabNetwork, spec: VmSpec, httpPort?: number): Promise<MediaVm> {
  const extraArgs: string[] = [];
  const vm = await createVm(network, { ...spec, extraArgs });
  const empty = emptyChassis();
  let inserted: string | undefined;
  let started: URL | undefined;
  let bootsFromCd = false;

  function powerOn(): void {
    started = bootsFromCd && inserted ? new URL(inserted) : undefined;
    if (started && httpPort) started.port = String(httpPort);
    bootsFromCd = false;
    extraArgs.splice(0, Infinity, ...(spec.extraArgs ?? []), ...(started ? cdDrive(started) : []));
    vm.powerOn();
  }
  const bmc = await startRedfishBmc({
    chassis: {
      ...empty,
      isOn: () => vm.isOn(),
      setPower: (on) => (on ? powerOn() : void vm.powerOff()),
      setBootDevice: (device) => void (bootsFromCd = device === "cd"),
      setMedia: (url) => void (inserted = url),
      describe: () => ({ ...empty.describe(), uuid: spec.uuid, interfaces: [] }),
    },
  });
  return {
    vm,
    bmc,
    image: () => started?.href,
    async [Symbol.asyncDispose]() {
      await bmc[Symbol.asyncDispose]();
      await vm[Symbol.asyncDispose]();
    },
  };
}

function cdDrive({ href }: URL): string[] {
  const devices = [
    "qemu-xhci,id=bmc-usb",
    "usb-bot,id=cd-usb,bus=bmc-usb.0",
    "scsi-cd,bus=cd-usb.0,drive=cd,bootindex=0",
  ];
  return [
    "-drive",
    `if=none,id=cd,format=raw,readonly=on,file=${href}`,
    ...devices.flatMap((each) => ["-device", each]),
  ];
}
