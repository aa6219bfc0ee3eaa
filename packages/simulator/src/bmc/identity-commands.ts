import { commands, completion, privilege } from "@ingot/bmc/wire";
import { encodeUuid } from "@ingot/smbios";
import type { Chassis } from "./chassis.ts";
import { ok, refuse, type Handler } from "./handler.ts";
import type { BmcQuirks } from "./quirks.ts";

const withChecksum = (bytes: number[]): number[] => [...bytes, -bytes.reduce((sum, byte) => sum + byte, 0) & 0xff];

/** A FRU device that has only a Product Info Area. */
function fruOf({ system }: ReturnType<Chassis["describe"]>): number[] {
  const [partNumber, assetTag, fileId] = ["", "", ""];
  const { manufacturer, productName, version, serialNumber } = system;
  const fields = [manufacturer, productName, partNumber, version, serialNumber, assetTag, fileId].flatMap(
    (text = "") => {
      // A length of one would read as the end of the fields.
      const bytes = Buffer.from(text.length === 1 ? `${text} ` : text, "latin1").subarray(0, 63);
      return [0xc0 | bytes.length, ...bytes];
    },
  );
  const blocks = Math.ceil((fields.length + 5) / 8);
  const area = [1, blocks, 0, ...fields, 0xc1];
  return [
    ...withChecksum([1, 0, 0, 0, 1, 0, 0]),
    ...withChecksum([...area, ...Buffer.alloc(8 * blocks - area.length - 1)]),
  ];
}

/** What the BMC says about its machine. */
export function identityCommands(chassis: Chassis, quirks: BmcQuirks): Handler[] {
  return [
    {
      command: commands.getSystemGuid,
      privilege: privilege.user,
      minLength: 0,
      run() {
        const { uuid } = chassis.describe();
        if (!uuid || quirks.guidOrder === "none") return refuse(completion.invalidCommand);
        const asWritten = Buffer.from(uuid.replaceAll("-", ""), "hex");
        if (quirks.guidOrder === "smbios") return ok(...encodeUuid(uuid, { major: 3, minor: 0 }));
        return ok(...(quirks.guidOrder === "ipmi" ? asWritten.reverse() : asWritten));
      },
    },
    {
      command: commands.getFruSize,
      privilege: privilege.user,
      minLength: 1,
      run(data) {
        if (!quirks.hasFru || data[0] !== 0) return refuse(completion.notPresent);
        const { length } = fruOf(chassis.describe());
        return ok(length & 0xff, length >> 8, 0);
      },
    },
    {
      command: commands.readFruData,
      privilege: privilege.user,
      minLength: 4,
      run(data) {
        if (!quirks.hasFru || data[0] !== 0) return refuse(completion.notPresent);
        const offset = data.readUInt16LE(1);
        const bytes = fruOf(chassis.describe()).slice(offset, offset + data.readUInt8(3));
        return ok(bytes.length, ...bytes);
      },
    },
  ];
}
