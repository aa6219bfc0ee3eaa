import { readFile } from "node:fs/promises";
import { serverClaims } from "@ingot/api";
import { eventually } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { inspect } from "../src/console/browser.ts";
import { Desk, shows } from "../src/console/desk.ts";
import { isBlank, isIn } from "../src/site/index.ts";

let desk: Desk;
beforeAll(async () => {
  desk = await Desk.open({ audit: true });
});
afterAll(() => desk[Symbol.asyncDispose]());

const button = (within, name: string) => within.getByRole("button", { name, exact: true });
const link = (within, name: string) => within.getByRole("link", { name, exact: true });

test("a person signs in, watches a machine appear, accepts it, and follows it to Available", async () => {
  await using seat = await desk.visit("/", "");
  const { page } = seat;
  await page.getByLabel("Kubernetes token").fill("not-a-token");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "Kubernetes does not take this token");
  await inspect(page, "sign-in");
  await page.getByLabel("Kubernetes token").fill(` ${desk.token} `);
  await page.keyboard.press("Enter");
  await shows(page.getByRole("main"), "No servers yet", "boot from the network");
  await inspect(page, "fleet-empty");

  const machine = await desk.site.rack({ disks: [{ serial: "DISK-A" }, { type: "nvme" }] });
  for (const disk of machine.disks) await disk.fillWithRandomData();
  machine.powerOn();
  const row = page.getByRole("row").filter({ hasText: machine.uuid });
  await shows(row, "Discovered", "Nobody has accepted", machine.macs[0]);
  await button(page, "1 Discovered").waitFor();

  await row.getByRole("checkbox").check();
  await button(page, "Accept").click();
  await shows(page.getByRole("dialog"), `Accept ${machine.uuid}?`, "wipes all of its disks");
  await inspect(page, "accept");
  // The focus is on Cancel.
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect((await desk.site.server(machine)).spec.accepted).toBe(false);

  machine.disks[0].quirks.hangsOn = "writes";
  await button(page, "Accept").click();
  await button(page.getByRole("dialog"), "Accept").click();
  await shows(row, "Wiping");
  machine.disks[0].quirks.hangsOn = "nothing";
  await shows(row, "Available", "clean and free");
  expect(await isBlank(machine)).toBe(true);
  const audited = (await readFile(desk.site.stack.kubernetes.auditLog, "utf8")).split("\n");
  const patches = audited.filter(
    (line) => line.includes('"userAgent":"ingot-console"') && line.includes('"verb":"patch"'),
  );
  expect(patches.map((line) => JSON.parse(line).user.username)).toEqual([
    "system:serviceaccount:ingot-people:operator",
  ]);

  await row.getByRole("link").click();
  await shows(page.getByRole("main"), "Nothing is wrong", "DHCP offered", "Registered", /Wiped\s+[\d.]+m?s/);
  await inspect(page, "server-timeline");
  await link(page, "Hardware").click();
  await shows(page.getByRole("region", { name: "Network and switch ports" }), machine.macs[0], "sim-switch");
  await shows(page.getByRole("region", { name: "Disks" }), "DISK-A");
  await inspect(page, "server-hardware");
  await link(page, "Wipes").click();
  await shows(page.getByRole("region", { name: "Disks of the last wipe" }), /DISK-A\s+Wiped/);
  await inspect(page, "server-wipes");
});

test("a read-only person sees the fleet, and is refused every change and the serial console", async () => {
  const machine = await desk.site.discovered();
  const token = await desk.site.stack.tokenFor({ name: "viewer", roles: ["ingot-viewer"] });
  await using seat = await desk.visit(`/servers/${machine.uuid}`, token);
  const { page } = seat;
  await shows(page.getByRole("banner"), "viewer", "read-only");
  expect(page.url()).not.toContain("token");
  await button(page, "Accept").click();
  await button(page.getByRole("dialog"), "Accept").click();
  await shows(page.getByRole("dialog"), "Done for 0 of 1 server", 'viewer" cannot patch resource "servers"');
  await inspect(page, "refused");
  await button(page, "Close").click();
  await link(page, "Serial console").click();
  await button(page, "Connect").click();
  await shows(page.getByRole("alert"), "may not create servers/console");
  expect([(await desk.site.server(machine)).spec.accepted, machine.disks[0].writes]).toEqual([false, 0]);

  const tab = await page.context().newPage();
  await tab.goto(`${desk.url}/classes`);
  await shows(tab.getByRole("banner"), "viewer");
  await button(tab, "Sign out").click();
  await page.getByLabel("Kubernetes token").waitFor();
  expect(await page.evaluate("sessionStorage.length + localStorage.length + document.cookie.length")).toBe(0);
});

test("a server in use has live logs and a serial console, and is neither switched off nor released unasked", async () => {
  const machine = await desk.site.available({ talos: true });
  await using seat = await desk.visit(`/servers/${machine.uuid}/logs`);
  const { page } = seat;
  await shows(page.getByRole("log"), "Wiped");
  const claim = await desk.site.claimMachine(machine);
  await desk.site.runs(machine, claim);
  await shows(page.getByRole("log"), "Config served", /\d machine\s/);
  await inspect(page, "server-logs");

  await link(page, "Serial console").click();
  await button(page, "Connect").click();
  await shows(page.getByRole("status"), "Connected");
  await page.keyboard.type("hardware\n");
  await shows(page.locator(".xterm-rows"), /> hardware\s/u, machine.macs[0]);
  await inspect(page, "server-serial");
  await page.keyboard.press("Control+]");
  expect(await page.locator(":focus").innerText()).toBe("Disconnect");
  {
    await using other = await desk.visit(`/servers/${machine.uuid}/serial`);
    await button(other.page, "Connect").click();
    await button(other.page, "Take over").click();
    await button(other.page.getByRole("dialog"), "Take over").click();
    await shows(other.page.getByRole("status"), "Connected");
    await button(page, "Connect").waitFor();
  }

  await button(page, "Power").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Power off").check();
  await shows(dialog, `Power off ${machine.uuid}?`, `in use by default/${claim.metadata.name}`);
  await inspect(page, "power");
  expect(await button(dialog, "Power off").isDisabled()).toBe(true);
  await dialog.getByLabel("Interrupt 1 server in use").check();
  await button(dialog, "Power off").click();
  await isIn(machine, "off");

  await link(page, `default/${claim.metadata.name}`).click();
  await page.getByRole("region", { name: "Claims" }).getByRole("link", { name: claim.metadata.name }).click();
  await button(page, "Release").click();
  await shows(dialog, `wipes all disks of server ${machine.uuid}`);
  await button(dialog, "Release").click();
  await shows(page.getByRole("main"), "There is no such claim");
  expect(await desk.site.kube.get(serverClaims, claim)).toBeUndefined();
  await desk.site.reaches(machine, "Available");
});

test("a page says when the console or NATS is away, and catches up by itself", async () => {
  const { stack } = desk.site;
  const machine = await desk.site.discovered();
  await using seat = await desk.visit(`/servers/${machine.uuid}`);
  const main = seat.page.getByRole("main");
  await shows(main, "Registered");
  await stack.services.console.stop();
  await shows(main, "cannot be reached", "out of date");
  await stack.nats.stop();
  await desk.site.edit(machine, { spec: { cordoned: true } });
  await stack.services.console.start();
  await shows(main, "cordoned", "Cannot read timelines from NATS", "Waiting at Acceptance");
  await stack.restart("nats-server");
  await shows(main, "Registered");
  await eventually(async () => expect(await main.innerText()).not.toMatch(/Cannot read|out of date/));
});
