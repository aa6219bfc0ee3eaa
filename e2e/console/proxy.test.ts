import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { cacheDir, fetchConda, installOnce, reservePort, startProcess, tempDir } from "@ingot/local-cluster";
import { beforeAll, expect, test } from "@jest/globals";
import { visit } from "../src/console/browser.ts";
import { Desk, shows } from "../src/console/desk.ts";
import { startIdentityProvider } from "../src/console/identity-provider.ts";

const version = "7.15.1";
const home = join(cacheDir(), `oauth2-proxy-${version}-${process.arch}`);
beforeAll(() => installOnce(home, "oauth2-proxy", (dir) => fetchConda("oauth2-proxy", version, dir)), 600_000);

test("behind oauth2-proxy, a person has the rights of their OIDC groups, and another site cannot borrow them", async () => {
  await using dir = tempDir();
  await using provider = await startIdentityProvider(dir.path, "operator@example.com", ["metal"]);
  const { issuer, clientId, caFile } = provider;
  const oidc = {
    "issuer-url": issuer,
    "client-id": clientId,
    "ca-file": caFile,
    "username-claim": "email",
    "groups-claim": "groups",
  };
  await using desk = await Desk.open({
    apiServerFlags: Object.entries(oidc).map(([name, value]) => `--oidc-${name}=${value}`),
  });
  const machine = await desk.site.available();

  const address = `127.0.0.1:${await reservePort()}`;
  await using proxy = startProcess({
    name: "oauth2-proxy",
    command: join(home, "bin/oauth2-proxy"),
    args: [
      ...["--provider=oidc", `--oidc-issuer-url=${issuer}`, `--provider-ca-file=${caFile}`, `--client-id=${clientId}`],
      ...["--client-secret=unchecked", `--cookie-secret=${randomBytes(16).toString("hex")}`, "--cookie-secure=false"],
      ...[`--http-address=${address}`, `--redirect-url=http://${address}/oauth2/callback`, "--email-domain=*"],
      ...[`--upstream=${desk.url}`, "--pass-authorization-header", "--skip-provider-button"],
    ],
  });
  await proxy.ready(() => fetch(`http://${address}/ping`));

  await using seat = await visit(desk.browser, `http://${address}/servers/${machine.uuid}/serial`);
  const { page } = seat;
  await shows(page.getByRole("banner"), "operator@example.com");
  await shows(page.getByRole("alert"), "operator@example.com may not get servers");
  // The role that the stack made for its own operator.
  await desk.site.kubectl(
    "create",
    "clusterrolebinding",
    "metal",
    "--group=metal",
    "--clusterrole=ingot-people-operator",
  );

  await page.getByRole("button", { name: "Cordon", exact: true }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Cordon" }).click();
  await shows(page.getByRole("main"), "The server is cordoned");
  await page.getByRole("button", { name: "Connect" }).click();
  await shows(page.locator(".xterm-rows"), `${machine.hostname} is off`);

  // Another port is another origin, to which the proxy's cookie goes all the same.
  const other = await page
    .context()
    .browser()
    .newContext({ storageState: await page.context().storageState() });
  const foreign = await other.newPage();
  await foreign.goto(`http://${desk.site.stack.addresses.http}/boot.ipxe`);
  const { uid } = (await desk.site.server(machine)).metadata;
  const body = JSON.stringify({ servers: [{ name: machine.uuid, uid }], cordon: false });
  const url = `http://${address}/ingot.console.v1.ConsoleService/ChangeServers`;
  const asked = foreign.waitForResponse(url);
  await foreign.evaluate(
    ([url, body]) =>
      fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body }).catch(() => undefined),
    [url, body],
  );
  expect((await asked).status()).toBe(415);
  const opened = foreign.evaluate(
    (url) =>
      new Promise((resolve) =>
        Object.assign(new WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) }),
      ),
    `ws://${address}/serial`,
  );
  expect([await opened, (await desk.site.server(machine)).spec.cordoned]).toEqual([false, true]);
  await other.close();
});
