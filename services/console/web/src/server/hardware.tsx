import { formatBytes } from "@ingot/operations/text";
import type { Hardware as Inventory, ServerRow } from "@ingot/proto/console";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import { Empty, Facts } from "../parts/frame.tsx";
import { Table } from "../parts/table.tsx";

const amount = (count: number | undefined, unit = ""): string => (count ? `${count.toLocaleString("en")} ${unit}` : "");
const mono = (text: string): ReactNode => <span className="mono">{text}</span>;

function Part<T>(props: ComponentProps<typeof Table<T>>): ReactNode {
  return (
    props.rows.length > 0 && (
      <>
        <h2>{props.label}</h2>
        <Table {...props} />
      </>
    )
  );
}

export function Hardware({ server, hardware }: { server: ServerRow; hardware: Inventory | undefined }): ReactNode {
  const { nics = [], disks = [], processors = [], memoryModules = [], pciDevices = [], firmware } = hardware ?? {};
  const labels = Object.entries(server.labels).map((pair) => pair.join("="));
  return (
    <>
      <Facts
        facts={{
          UUID: server.uuid && mono(server.uuid),
          Firmware: `${firmware?.biosVendor ?? ""} ${firmware?.biosVersion ?? ""}`.trim(),
          "Boot mode":
            firmware?.bootMode && `${firmware.bootMode.toUpperCase()}${firmware.secureBoot ? ", Secure Boot" : ""}`,
          "BMC firmware": firmware?.bmcVersion,
          TPM: hardware?.tpmVersion,
        }}
      />
      {nics.length + disks.length + processors.length === 0 && (
        <Empty title="No inventory yet">The agent takes it when the machine boots from the network.</Empty>
      )}
      <Part
        label="Network and switch ports"
        rows={nics}
        columns={{
          Interface: (nic) => nic.name,
          MAC: (nic) => mono(nic.mac),
          Addresses: (nic) => nic.addresses.join(" "),
          Speed: (nic) => amount(nic.speed, "Mbit/s"),
          Switch: ({ lldp }) =>
            lldp ? lldp.systemName || lldp.chassisId : <span className="muted">No LLDP heard</span>,
          Port: ({ lldp }) =>
            lldp && (
              <>
                {lldp.portId} <span className="muted">{lldp.portDescription}</span>
              </>
            ),
          VLAN: ({ lldp }) => lldp?.vlan || "",
        }}
      />
      <Part
        label="Disks"
        rows={disks}
        columns={{
          Device: (disk) => (
            <>
              {disk.deviceName} {disk.unusable && <span className="tag">{disk.unusable}</span>}
            </>
          ),
          Type: (disk) => disk.type,
          Size: (disk) => formatBytes(disk.size),
          Model: (disk) => disk.productName,
          Serial: (disk) => mono(disk.serialNumber),
          Firmware: (disk) => disk.firmwareVersion,
        }}
      />
      <Part
        label="Processors"
        rows={processors}
        columns={{
          Model: (cpu) => cpu.productName,
          Cores: (cpu) => amount(cpu.coreCount),
          Threads: (cpu) => amount(cpu.threadCount),
          Speed: (cpu) => amount(cpu.speed, "MHz"),
        }}
      />
      <Part
        label="Memory"
        rows={memoryModules}
        columns={{
          Module: (dimm) => `${dimm.manufacturer} ${dimm.productName}`,
          Type: (dimm) => dimm.type,
          Size: (dimm) => formatBytes(dimm.size * 2 ** 20),
          Speed: (dimm) => amount(dimm.speed, "MT/s"),
          Serial: (dimm) => mono(dimm.serialNumber),
        }}
      />
      <Part
        label="PCI devices"
        rows={pciDevices}
        columns={{
          Address: (device) => mono(device.address),
          ID: (device) => mono(`${device.vendorId}:${device.deviceId}`),
          Class: (device) => mono(device.class),
          Driver: (device) => device.driver,
        }}
      />
      {labels.length > 0 && <h2>Labels</h2>}
      <p className="labels">
        {labels.sort().map((label) => (
          <Link key={label} className="tag" href={`/?q=${encodeURIComponent(label)}`}>
            {label}
          </Link>
        ))}
      </p>
    </>
  );
}
