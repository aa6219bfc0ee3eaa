import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { redfish, type Bmc, type RedfishOptions } from "@ingot/bmc";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { labContext } from "../src/lab/context.ts";
import { startSushy, type Sushy } from "../src/lab/sushy-tools.ts";

// The Redfish driver against sushy-tools, which shares no code with it.

const machines = [false, true, true, false].map((isOn, index) => ({
  uuid: `0a0b0c0${index}-1122-4344-8566-778899aabbcc`,
  mac: `52:54:00:00:00:0${index}`,
  isOn,
}));
const [starting, stopping, closing, idle] = machines.map(({ uuid }) => uuid);
const pathOf = (uuid: string): string => `/redfish/v1/Systems/${uuid}`;
let sushy: Sushy;

beforeAll(async () => void (sushy = await startSushy(labContext().dir, machines)));
afterAll(() => sushy?.[Symbol.asyncDispose]());

function open(options: Partial<RedfishOptions>): Bmc {
  const { endpoint, user, password, ca } = sushy;
  return redfish({ endpoint, user, password, tls: { ca }, ...options });
}

test("one machine is started from the network, one is cut off and one is shut down, and the fourth is left", async () => {
  await using byPath = open({ endpoint: sushy.endpoint + pathOf(starting), tls: { fingerprint: sushy.fingerprint } });
  await using byUuid = open({ uuid: stopping });
  await using bySwappedUuid = open({ uuid: "020C0B0A-2211-4443-8566-778899AABBCC" });
  const powers = () => Promise.all([byPath, byUuid, bySwappedUuid].map((bmc) => bmc.power()));
  expect(await powers()).toEqual(["off", "on", "on"]);

  await byPath.bootFromNetworkOnce("bios");
  await byPath.setPower("on");
  await byUuid.setPower("off");
  await bySwappedUuid.shutDown();

  // The emulator takes up to 11 seconds over each.
  await eventually(async () => expect(await powers()).toEqual(["on", "off", "off"]));
  expect(await Promise.all([starting, stopping, closing, idle].map((uuid) => sushy.show(pathOf(uuid))))).toMatchObject([
    { PowerState: "On", Boot: { BootSourceOverrideTarget: "Pxe", BootSourceOverrideMode: "Legacy" } },
    { PowerState: "Off" },
    { PowerState: "Off" },
    { PowerState: "Off", Boot: { BootSourceOverrideTarget: "Hdd", BootSourceOverrideMode: "UEFI" } },
  ]);
});

test("an image is fetched, inserted, set to boot, replaced and ejected", async () => {
  const fetched: string[] = [];
  await using images = createServer((request, response) => {
    fetched.push(request.url);
    response.writeHead(request.url.endsWith(".iso") ? 200 : 404).end("an image");
  }).listen(0, "127.0.0.1");
  await once(images, "listening");
  const base = `http://127.0.0.1:${(images.address() as AddressInfo).port}`;
  const drive = () => sushy.show(`${pathOf(idle)}/VirtualMedia/Cd`);
  await using bmc = open({ uuid: idle });

  for (const name of ["old", "new", "new"]) await bmc.bootFromMediaOnce(`${base}/${name}.iso`);
  expect(fetched).toEqual(["/old.iso", "/new.iso"]);
  expect(await drive()).toMatchObject({ Inserted: true, Image: `${base}/new.iso` });
  expect(await sushy.show(pathOf(idle))).toMatchObject({ Boot: { BootSourceOverrideTarget: "Cd" } });

  await bmc.ejectMedia();
  expect(await drive()).toMatchObject({ Inserted: false });
  await expect(bmc.bootFromMediaOnce(`${base}/missing`)).rejects.toThrow("refused to insert the image");
});

test("the locator is switched, and the machine inspected", async () => {
  await using bmc = open({ uuid: idle });
  for (const [on, IndicatorLED] of [
    [true, "Blinking"],
    [false, "Off"],
  ] as const) {
    await bmc.setLocator(on);
    expect(await sushy.show(pathOf(idle))).toMatchObject({ IndicatorLED });
  }
  expect(await bmc.inspect()).toMatchObject({
    uuid: idle,
    system: { manufacturer: "Sushy Emulator" },
    interfaces: [{ mac: machines[3].mac }],
  });
});

test("a wrong password, an unknown CA, another host name and an open choice of System are each named", async () => {
  const faults: [Partial<RedfishOptions>, string, string][] = [
    [{ password: "wrong" }, "CredentialsRejected", "rejected the login"],
    [{ tls: undefined }, "CertificateRejected", sushy.fingerprint],
    [
      { endpoint: sushy.endpoint.replace("127.0.0.1", "localhost") },
      "CertificateRejected",
      "not made out to localhost",
    ],
    [{}, "SystemNotFound", pathOf(idle)],
  ];
  for (const [options, reason, words] of faults) {
    await using bmc = open(options);
    await expect(bmc.power()).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });
  }
});
