import { once } from "node:events";
import { createServer } from "node:http";
import { images, nodePools } from "@ingot/api";
import { mib, rawImage, sha256 } from "@ingot/disk-image/testing";
import { reservePort } from "@ingot/local-cluster";
import { serviceNames } from "@ingot/stack/options";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import type { Browser } from "playwright-core";
import { Estate } from "../src/addons/estate.ts";
import { celAgainst, configMap } from "../src/addons/objects.ts";
import { inspect, launchChromium, visit } from "../src/console/browser.ts";
import { shows } from "../src/console/desk.ts";
import { startEtcd } from "../src/hosted/etcd.ts";
import { register } from "../src/hosted/store-server.ts";
import { Tenants } from "../src/hosted/tenants.ts";

let estate: Estate;
let browser: Browser;
let token: string;
beforeAll(async () => {
  [estate, browser] = await Promise.all([Estate.open({ services: [...serviceNames] }), launchChromium()]);
  token = await estate.site.stack.tokenFor({ name: "viewer", roles: ["ingot-viewer"] });
});
afterAll(async () => {
  await browser.close();
  await estate[Symbol.asyncDispose]();
});

const open = (path: string) => visit(browser, `http://${estate.site.stack.addresses.console}${path}#token=${token}`);

test("empty pages say what to do next", async () => {
  await using seat = await open("/claims");
  const { page } = seat;
  for (const [name, next] of [
    ["Claims", "ingot claim"],
    ["Images", "Apply an Image"],
    ["Clusters", "Apply a TenantControlPlane"],
  ]) {
    await page.getByRole("link", { name }).click();
    await shows(page.getByRole("main"), next);
    await inspect(page, `${name.toLowerCase()}-empty`);
  }
});

test("an Image shows how far its download has got, and never its URL's secrets", async () => {
  const file = await rawImage(estate.site.stack.dir);
  const rest = Promise.withResolvers();
  await using origin = createServer((_, response) => {
    response.writeHead(200, { "content-length": file.length, connection: "close" }).write(file.subarray(0, 3 * mib));
    void rest.promise.then(() => response.end(file.subarray(3 * mib)));
  });
  const port = await reservePort();
  await once(origin.listen(port, "127.0.0.1"), "listening");
  const url = `http://me:hunter2@127.0.0.1:${port}/debian.raw?signature=hunter2`;
  await estate.kube.create(images, {
    metadata: { name: "debian" },
    spec: { url, checksum: sha256(file), format: "raw" },
  });

  await using seat = await open("/images");
  const table = seat.page.getByRole("region", { name: "Images" });
  try {
    await shows(table, "8 MiB", "Fetching: 3 MiB, 37%", "/debian.raw");
    await inspect(seat.page, "images");
  } finally {
    rest.resolve(undefined);
  }
  await shows(table, "Ready");
  expect(await table.innerText()).not.toMatch(/hunter2|Fetching/);
  expect((await estate.kube.get(images, "debian")).status.download).toBeUndefined();
});

test("a cluster shows its control plane, pools, add-ons and violations", async () => {
  await using seat = await open("/clusters");
  await estate.cluster("shop");
  await estate.source("settings", [configMap("settings", { colour: "blue" })]);
  await estate.addon("settings", { clusterSelector: "case=shop" });
  const shop = seat.page.getByRole("article", { name: "default/shop" });
  await shows(shop, /Control plane\s+Ready/, /v1\.\d+/, /default\/settings\s+Ready\s+\d+\s+None/);

  await estate.policy("shop", "cel", celAgainst("red"));
  await estate.source("shop", [configMap("banner")]);
  await estate.addon("shop", { complianceRefs: [{ name: "shop" }] });
  const refs = {
    serverClassRef: { name: "any" },
    imageRef: { name: "debian" },
    clusterRef: { kind: "ManagedCluster", name: "shop" },
  } as const;
  await estate.kube.create(nodePools, {
    metadata: { namespace: "default", name: "workers" },
    spec: { replicas: 2, ...refs },
  });
  await shows(shop, "workers", "0 of 2 ready", /ConfigMap shop\/banner: .*red is not allowed/);

  await using etcd = await startEtcd();
  await register(estate.kube, "default", etcd.settings);
  const tenant = await new Tenants(estate.kube).create();
  await shows(seat.page.getByRole("article", { name: tenant }), "hosted", /Data store\s+default/);
  await inspect(seat.page, "clusters");
});
