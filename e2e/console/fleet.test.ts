import { readFile } from "node:fs/promises";
import { servers } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { eventually } from "@ingot/local-cluster";
import { Step } from "@ingot/proto";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { inspect } from "../src/console/browser.ts";
import { Desk, shows } from "../src/console/desk.ts";

const count = 120;
const markup = `<img src=x onerror=alert(1)>`;
let desk: Desk;

beforeAll(async () => {
  desk = await Desk.open({ services: ["controller", "console"] });
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  await Promise.all(
    numbers.map((number) => {
      const nic = { mac: `02:00:00:ab:cd:${number.toString(16).padStart(2, "0")}` };
      return desk.site.kube.create(servers, {
        metadata: { name: `m${number}`, labels: { rack: String(Math.ceil(number / 10)) } },
        spec: {
          accepted: false,
          hardware: { system: { serialNumber: `SN${7000 + number}` }, network: { interfaces: [nic] } },
        },
      });
    }),
  );
});
afterAll(() => desk[Symbol.asyncDispose]());

const named = async (labelSelector: string) =>
  (await desk.site.kube.list(servers, { labelSelector })).map(({ metadata }) => metadata.name);

test("only the rows in sight are drawn, and filters live in the URL", async () => {
  await using seat = await desk.visit("/");
  const { page } = seat;
  const [status, grid] = [page.getByRole("status"), page.getByRole("grid")];
  await shows(page.getByRole("main"), new RegExp(`${count}\\s+Discovered`));
  expect(await page.getByRole("row").count()).toBeLessThan(40);
  await grid.press("End");
  await shows(grid, `m${count}`);

  for (const query of ["sn7042", "02-00-00-AB-CD-2A", "0200.00ab.cd2a"]) {
    await page.getByRole("searchbox").fill("");
    await shows(status, `${count} servers`);
    await page.getByRole("searchbox").fill(query);
    await shows(status, /^1 server$/);
    await shows(grid, "m42");
  }
  await page.getByRole("searchbox").fill("nothing-like-it");
  await shows(page.getByRole("main"), "No server matches");
  await page.getByRole("searchbox").fill("rack=1");
  await page.getByRole("button", { name: "Discovered" }).click();
  for (const _ of ["ascending", "descending"]) await page.getByRole("button", { name: /^Server/ }).click();
  expect(new URL(page.url()).search).toBe("?q=rack%3D1&phase=Discovered&sort=-Server");
  await page.reload();
  await shows(status, "10 servers");
  await shows(page.getByRole("row").nth(1), "m10");
});

test("the keyboard alone searches, selects, labels and opens", async () => {
  await using seat = await desk.visit("/");
  const { page } = seat;
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await shows(page.getByRole("status"), "servers");
  await press("/");
  await page.keyboard.type("rack=2");
  await shows(page.getByRole("status"), "10 servers");
  await press("ArrowDown", "Space", "ArrowDown", "ArrowDown", "Shift+ArrowDown");
  await shows(page.getByRole("status"), "3 selected");
  await inspect(page, "fleet-selected");
  while ((await page.locator(":focus").innerText()) !== "Label") await press("Shift+Tab");
  await press("Enter");
  await page.keyboard.type("tier=gold");
  await inspect(page, "label");
  await press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  expect(await named("tier=gold")).toEqual(["m11", "m13", "m14"]);
  await press("/", "ArrowDown", "Enter");
  await shows(page.getByRole("heading", { level: 1 }), "m14");
  await page.goBack();
  await shows(page.getByRole("status"), "10 servers");
});

test("a bulk action reaches all that are selected, none that a filter hides, and reports each refusal", async () => {
  await using seat = await desk.visit("/");
  const { page } = seat;
  const dialog = page.getByRole("dialog");
  await page.getByRole("checkbox", { name: "Select all" }).check();
  await page.getByRole("searchbox").fill("rack!=1");
  await shows(page.getByRole("status"), `${count - 10} selected`);
  await page.getByRole("button", { name: "Cordon", exact: true }).click();
  await dialog.getByRole("button", { name: "Cordon" }).click();
  await dialog.waitFor({ state: "detached" });
  const left = (await desk.site.kube.list(servers)).filter(({ spec }) => !spec.cordoned);
  expect(left.map(({ metadata }) => metadata.name)).toEqual(await named("rack=1"));

  await page.getByRole("searchbox").fill("rack=3");
  await shows(page.getByRole("status"), /^10 servers, 10 selected/);
  await page.getByRole("button", { name: "Power" }).click();
  await dialog.getByLabel("Power on").check();
  await dialog.getByRole("button", { name: "Power on" }).click();
  await shows(dialog, "Done for 0 of 10 servers", /m21 was refused.*accepted/, "m30 was refused");
});

test("a bulk action that is cancelled stops, and says how far it got", async () => {
  await using seat = await desk.visit("/");
  const { page } = seat;
  const dialog = page.getByRole("dialog");
  const cancelled = Promise.withResolvers();
  await page.route("**/ChangeServers", (route) => cancelled.promise.then(() => route.continue()));
  await page.getByRole("checkbox", { name: "Select all" }).check();
  await page.getByRole("button", { name: "Label" }).click();
  await page.keyboard.type("half=done\n");
  await dialog.getByRole("progressbar").waitFor();
  await dialog.getByRole("button", { name: "Cancel" }).click();
  cancelled.resolve(undefined);
  await shows(dialog, `Done for 25 of ${count} servers`);
  expect(await named("half=done")).toHaveLength(25);
});

test("what a machine says stays text, in the page and in the export", async () => {
  const system = { serialNumber: "=cmd|' /C calc'!A0", productName: markup, manufacturer: "\u202eevil\u001b[2J" };
  await desk.site.kube.create(servers, {
    metadata: { name: "hostile" },
    spec: { accepted: false, hardware: { system } },
  });
  const timeline = openTimeline({ url: desk.site.stack.nats.url, source: "test", log: desk.site.kube.log });
  await timeline.start();
  timeline.publish({ server: "hostile", step: Step.MACHINE_LOG, detail: `${markup}\n12:00:00 controller Wiped` });
  await eventually(() => expect(timeline.counts().published).toBe(1));
  await timeline.stop();

  await using seat = await desk.visit("/?q=hostile");
  const { page } = seat;
  await shows(page.getByRole("grid"), markup, "\\u202eevil\\u001b[2J");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export CSV" }).click(),
  ]);
  const [, row] = (await readFile(await download.path(), "utf8")).split("\r\n");
  expect(row.split(",").slice(0, 8)).toEqual([
    "hostile",
    `'${system.serialNumber}`,
    "",
    "",
    "",
    "",
    "\\u202eevil\\u001b[2J",
    markup,
  ]);
  await page.getByRole("link", { name: "hostile" }).click();
  await page.getByRole("link", { name: "Logs" }).click();
  await shows(page.getByRole("log"), markup);
  expect(await page.getByRole("log").innerText()).not.toMatch(/^12:00:00/m);
  expect(await page.getByRole("main").locator("img").count()).toBe(0);
});

test("the theme that a person picks beats the system's, and lasts", async () => {
  await using seat = await desk.visit("/");
  const { page } = seat;
  const background = () => page.evaluate("getComputedStyle(document.documentElement).backgroundColor");
  await page.getByLabel("Theme").waitFor();
  const light = await background();
  await page.getByLabel("Theme").selectOption("Dark");
  await page.reload();
  await page.getByRole("grid").waitFor();
  expect(await background()).not.toBe(light);
  await page.setViewportSize({ width: 420, height: 820 });
  await inspect(page, "fleet-narrow");
});
