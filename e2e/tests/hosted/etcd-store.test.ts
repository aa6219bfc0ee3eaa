import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { copyTenant, EtcdClient, openStore, revisionsBehind, tenantCertificate } from "@ingot/datastore";
import { reservePort } from "@ingot/local-cluster";
import { describe, expect, test } from "@jest/globals";
import { startEtcd } from "../../src/hosted/etcd.ts";
import { etcdctl } from "../../src/hosted/etcdctl.ts";
import { storeContract } from "../../src/hosted/store-contract.ts";

async function as({ settings }, user: string, ...args: string[]) {
  const { cert, key } = tenantCertificate(settings, user);
  return etcdctl(settings.endpoints, { "ca.crt": settings.tls.ca, "tls.crt": cert, "tls.key": key }, ...args);
}
const linesOf = (text: string) => text.split("\n").filter(Boolean);

describe("the store contract", () => {
  storeContract({
    start: () => startEtcd(),
    admin: "root",
    write: (server, { user, schema: own }, value, schema = own) =>
      as(server, user, "put", `/${schema}/${randomUUID()}`, value),
    values: async (server, { user, schema: own }, schema = own) =>
      linesOf(await as(server, user, "get", "--prefix", "--print-value-only", `/${schema}/`)),
    async foreign(server, schema) {
      await as(server, "root", "put", `/${schema}/key`, "theirs");
      return async () => (await as(server, "root", "get", `/${schema}/key`)).includes("theirs");
    },
    row: ({ schema }, at, value) => ({ fields: [`/${schema}/${String(at).padStart(3, "0")}`, value] }),
  });
});

const tenancy = { owner: "default/a", schema: "a", user: "a", password: "" };

test("an etcd that checks no rights is unsafe", async () => {
  await using server = await startEtcd({ auth: false });
  await expect(server.store.check()).rejects.toMatchObject({ reason: "StoreUnsafe" });
});

test("a copy keeps leases, passes over a member that is down, and counts revisions", async () => {
  await using from = await startEtcd();
  await using to = await startEtcd();
  const { endpoints, tls } = from.settings;
  await using source = await openStore({
    ...from.settings,
    endpoints: [`127.0.0.1:${await reservePort()}`, ...endpoints],
  });
  await Promise.all([source, to.store].map((store) => store.provision(tenancy)));
  using root = new EtcdClient(endpoints, tls.ca, tls.client);
  const { id: lease } = await root.call((member) => member.lease.leaseGrant({ ttl: 3000n }));
  await root.call(({ kv }) => kv.txn({ success: [{ put: { key: Buffer.from("/a/event"), lease } }] }));
  await copyTenant(tenancy, source, to.store, () => undefined);
  const [[copied]] = await Array.fromAsync(to.store.read(tenancy));
  expect(Number(copied.lease.seconds)).toBeGreaterThan(2800);

  await source.revision.advance(500);
  // A write whose answer was cut off is made again.
  expect(await revisionsBehind(source, to.store)).toBeGreaterThanOrEqual(501);
});

test("a connection that is cut under many calls fails none of them", async () => {
  await using server = await startEtcd();
  const [host, port] = server.settings.endpoints[0].split(":");
  let sent = 0;
  const proxy = createServer((near) => {
    const far = connect(Number(port), host);
    const isFirst = sent === 0;
    near.on("data", ({ length }) => (sent += length) > 20_000 && isFirst && near.destroy());
    pipeline(near, far, near, () => far.destroy());
  });
  await once(proxy.listen(0, host).unref(), "listening");
  await using store = await openStore({ ...server.settings, endpoints: [`${host}:${proxy.address().port}`] });
  await store.revision.advance(2000);
  expect(await store.revision.current()).toBeGreaterThan(2000n);
  proxy.close();
});

test("a freeze that does not hold is not taken for one", async () => {
  await using server = await startEtcd();
  await server.store.provision(tenancy);
  await as(server, "root", "user", "grant-role", "a", "root");
  await expect(server.store.freeze(tenancy)).rejects.toMatchObject({ reason: "NotFrozen" });
});
