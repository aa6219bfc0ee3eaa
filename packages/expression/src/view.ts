import { totalsOf, type Hardware } from "@ingot/api";

/** What an expression is asked about: a Server, or a machine that is about to become one. */
export interface Subject {
  metadata: { name: string; labels?: Record<string, string> };
  spec: { hardware?: Hardware };
}

interface Given {
  string: string;
  int: number;
  bool: boolean;
}

interface Struct<F extends Record<string, keyof Given>> {
  fields: F;
  ctor: new () => object;
  /** A field that is not given has its type's zero value. */
  of: (values: { [K in keyof F]?: Given[F[K]] }) => object;
}

function struct<const F extends Record<string, keyof Given>>(fields: F): Struct<F> {
  // eslint-disable-next-line @typescript-eslint/no-extraneous-class -- The library tells types apart by their class.
  const ctor = class {};
  const types = Object.entries(fields);
  return {
    fields,
    ctor,
    of(values) {
      const made = new ctor() as Record<string, unknown>;
      for (const [name, type] of types) {
        const value = values[name];
        made[name] = type === "int" ? BigInt(Math.floor(Number(value ?? 0))) : (value ?? (type === "string" && ""));
      }
      return made;
    },
  };
}

const [string, int, bool] = ["string", "int", "bool"] as const;
const pciIdentity = { address: string, vendorId: string, deviceId: string };

export const types = {
  System: struct({ vendor: string, model: string, serial: string, uuid: string, sku: string, family: string }),
  Cpu: struct({ vendor: string, model: string, sockets: int, cores: int, threads: int, mhz: int }),
  Memory: struct({ gib: int, modules: int, type: string }),
  Disk: struct({ type: string, gb: int, gib: int, model: string, serial: string, firmware: string }),
  Nic: struct({
    ...{ name: string, mac: string, mbps: int, driver: string, firmware: string },
    ...{ switchName: string, switchId: string, port: string, portDescription: string, vlan: int },
  }),
  PciDevice: struct({ ...pciIdentity, class: string, driver: string }),
  Gpu: struct({ ...pciIdentity, vendor: string }),
  Firmware: struct({
    ...{ biosVendor: string, biosVersion: string, biosDate: string, bmcVersion: string },
    ...{ bootMode: string, secureBoot: bool },
  }),
  Tpm: struct({ present: bool, version: string }),
};

export const variables = {
  name: "string",
  labels: "map<string, string>",
  system: "System",
  cpu: "Cpu",
  memory: "Memory",
  disks: "list<Disk>",
  nvme: "list<Disk>",
  ssd: "list<Disk>",
  hdd: "list<Disk>",
  nics: "list<Nic>",
  pci: "list<PciDevice>",
  gpus: "list<Gpu>",
  firmware: "Firmware",
  tpm: "Tpm",
};

export function viewOf({ metadata, spec: { hardware = {} } }: Subject): Record<keyof typeof variables, unknown> {
  const { system = {}, compute, memory, network, pciDevices = [], gpus = [], firmware = {}, tpm } = hardware;
  const { cores, threads, sockets, memoryMiB, disks: usable } = totalsOf(hardware);
  const { manufacturer: vendor, productName: model, serialNumber: serial, uuid, skuNumber: sku, family } = system;
  const [processor = {}] = compute?.processors ?? [];
  const disks = usable.map(({ type, size = 0, productName: model, serialNumber: serial, firmwareVersion: firmware }) =>
    types.Disk.of({ type: type?.toLowerCase(), gb: size / 1e9, gib: size / 2 ** 30, model, serial, firmware }),
  );
  const disksOf = (type: string): object[] => disks.filter((_, index) => usable[index]?.type === type);
  return {
    name: metadata.name,
    labels: new Map(Object.entries(metadata.labels ?? {})),
    system: types.System.of({ vendor, model, serial, uuid, sku, family }),
    cpu: types.Cpu.of({
      ...{ vendor: processor.manufacturer, model: processor.productName, mhz: processor.speed },
      ...{ sockets, cores, threads },
    }),
    memory: types.Memory.of({
      gib: memoryMiB / 1024,
      modules: memory?.moduleCount ?? memory?.modules?.length,
      type: memory?.modules?.[0]?.type,
    }),
    disks,
    nvme: disksOf("NVMe"),
    ssd: disksOf("SSD"),
    hdd: disksOf("HDD"),
    nics: (network?.interfaces ?? []).map(
      ({ name, mac, speed: mbps, driver, firmwareVersion: firmware, lldp = {} }) => {
        const { systemName: switchName, chassisId: switchId, portId: port, portDescription, vlan } = lldp;
        return types.Nic.of({ name, mac, mbps, driver, firmware, switchName, switchId, port, portDescription, vlan });
      },
    ),
    pci: pciDevices.map(types.PciDevice.of),
    gpus: gpus.map(types.Gpu.of),
    firmware: types.Firmware.of(firmware),
    tpm: types.Tpm.of({ present: tpm !== undefined, version: tpm?.version }),
  };
}
