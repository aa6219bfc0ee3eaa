import { readFileSync } from "node:fs";
import { join } from "node:path";
import { publicData } from "@ingot/local-cluster";
import { describe, expect, test } from "@jest/globals";
import { serveCanned } from "./canned.fixture.ts";

const dir = publicData("redfish");
const withData = dir ? describe : describe.skip;
const root = "/redfish/v1";
const image = "http://127.0.0.1/boot.iso";

/** A recording cannot change, so the little that the driver reads back is changed for it. */
async function replay(name: string, uuid?: string) {
  const resources = JSON.parse(readFileSync(join(dir, `${name}.json`), "utf8"));
  const canned = await serveCanned(resources, {
    uuid,
    onWrite(path, body) {
      if (body.Boot) Object.assign(resources[path].Boot, body.Boot);
      if (body.Image) Object.assign(resources[path.split("/Actions/")[0]], body, { Inserted: true });
    },
  });
  return { ...canned, resources };
}

withData.each([
  {
    name: "dell-r750",
    system: "Systems/System.Embedded.1",
    boot: { in: "Systems/System.Embedded.1", mode: {} },
    media: { slot: "Systems/System.Embedded.1/VirtualMedia/1", target: "Cd" },
    locator: { IndicatorLED: "Blinking" },
    ports: 5,
    inventory: {
      system: { manufacturer: "Dell Inc.", productName: "PowerEdge R750" },
      processors: Array(2).fill({ productName: expect.stringContaining("Xeon"), coreCount: 18, threadCount: 36 }),
      memorySize: 512 * 1024,
      firmware: { bios: "1.8.2", bmc: "6.00.30.00" },
      bootMode: "uefi",
      tpmVersion: "2.0",
    },
  },
  {
    name: "nvidia-dgx-h100",
    system: "Systems/DGX",
    boot: { in: "Systems/DGX/SD", mode: { BootSourceOverrideMode: "UEFI" } },
    media: undefined,
    locator: { IndicatorLED: "Blinking" },
    ports: 5,
    inventory: {
      system: { manufacturer: "NVIDIA", productName: "DGXH100" },
      processors: [{}, {}],
      memorySize: 2048 * 1024,
      firmware: { bios: "1.1.3", bmc: "23.11.20" },
      tpmVersion: "2.0",
    },
  },
  {
    name: "supermicro-821ge",
    system: "Systems/1",
    boot: { in: "Systems/1", mode: {} },
    media: { slot: "Managers/1/VirtualMedia/VirtualMedia1", target: "UsbCd" },
    locator: { LocationIndicatorActive: true },
    // Its twelfth is the USB link to the BMC.
    ports: 11,
    inventory: {
      system: { manufacturer: "Supermicro", productName: "SYS-821GE-TNHR" },
      processors: [{}, {}],
      memorySize: 2048 * 1024,
      firmware: { bios: "1.4", bmc: "11.01.01" },
      bootMode: "uefi",
    },
  },
])("the recording of $name", ({ name, system, boot, media, locator, ports, inventory }) => {
  test("the host is found on, and is reset with types that it allows", async () => {
    await using canned = await replay(name);
    const { bmc, resources, writes } = canned;
    expect(await bmc.power()).toBe("on");
    await bmc.shutDown();
    await bmc.setPower("off");
    resources[`${root}/${system}`].PowerState = "Off";
    expect(await bmc.power()).toBe("off");
    await bmc.setPower("on");
    const request = `POST ${root}/${system}/Actions/ComputerSystem.Reset`;
    expect(writes).toEqual(
      ["GracefulShutdown", "ForceOff", "On"].map((ResetType) => ({ request, body: { ResetType } })),
    );
  });

  test("a network boot and the locator are written where they belong, with the ETag", async () => {
    await using canned = await replay(name);
    await canned.bmc.bootFromNetworkOnce("uefi");
    await canned.bmc.setLocator(true);
    const patchOf = (path: string) => ({
      request: `PATCH ${root}/${path}`,
      etag: canned.resources[`${root}/${path}`]["@odata.etag"],
    });
    const Boot = { BootSourceOverrideEnabled: "Once", BootSourceOverrideTarget: "Pxe", ...boot.mode };
    expect(canned.writes).toEqual([
      { ...patchOf(boot.in), body: { Boot } },
      { ...patchOf(system), body: locator },
    ]);
  });

  test(media ? "the image goes into its CD slot" : "it has no media slot, and the driver says so", async () => {
    await using canned = await replay(name);
    const outcome = await canned.bmc.bootFromMediaOnce(image).catch((error) => error.reason);
    if (!media) return expect([outcome, canned.writes]).toEqual(["Unsupported", []]);
    expect(outcome).toBeUndefined();
    expect(canned.writes.map(({ request, body }) => [request, body])).toEqual([
      [`POST ${root}/${media.slot}/Actions/VirtualMedia.InsertMedia`, { Image: image }],
      [
        `PATCH ${root}/${system}`,
        { Boot: { BootSourceOverrideEnabled: "Once", BootSourceOverrideTarget: media.target } },
      ],
    ]);
  });

  test("its inventory is read, and its UUID leads back to it", async () => {
    await using canned = await replay(name);
    const found = await canned.bmc.inspect();
    const { UUID, SerialNumber } = canned.resources[`${root}/${system}`];
    expect(found).toMatchObject({ ...inventory, uuid: UUID.toLowerCase(), secureBoot: false });
    expect(found.system.serialNumber).toBe(SerialNumber);
    expect(found.interfaces.map(({ mac }) => mac)).toEqual(Array(ports).fill(expect.stringMatching(/^[\da-f:]{17}$/)));
    expect(canned.writes).toEqual([]);

    await using again = await replay(name, found.uuid);
    expect(await again.bmc.inspect()).toEqual(found);
  });
});
