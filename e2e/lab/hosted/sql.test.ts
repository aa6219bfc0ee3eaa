import { randomUUID } from "node:crypto";
import { configMaps } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { describe, expect, test } from "@jest/globals";
import { openHosting, running } from "../../src/hosted/hosting.ts";
import { type SqlServer, startMariaDb, startPostgresql } from "../../src/hosted/sql.ts";
import { writeSteadily } from "../../src/hosted/steady-writer.ts";
import { storeContract } from "../../src/hosted/store-contract.ts";
import { register } from "../../src/hosted/store-server.ts";
import { namespace } from "../../src/hosted/tenants.ts";

describe.each([
  ["PostgreSQL", startPostgresql],
  ["MariaDB", startMariaDb],
])("%s", (_, start) => {
  describe("passes the store contract", () => {
    storeContract<SqlServer>({
      start: () => start(),
      admin: "keeper",
      write: (server, tenancy, value, schema = tenancy.schema) =>
        server.sql(`INSERT INTO kine (name, value) VALUES ('${value}', '${randomUUID()}')`, { ...tenancy, schema }),
      values: async (server, tenancy, schema = tenancy.schema) =>
        (await server.sql("SELECT name FROM kine ORDER BY id", { ...tenancy, schema })).split("\n").filter(Boolean),
      async foreign(server, schema) {
        await server.sql(`CREATE DATABASE ${schema}`);
        const admin = { user: "keeper", password: server.settings.login.password, schema };
        await server.sql("CREATE TABLE theirs (id integer)", admin);
        return async () => (await server.sql("SELECT count(*) FROM theirs", admin)) === "0\n";
      },
      // With gaps, as compaction leaves them.
      row: (_tenancy, at, value) => ({
        fields: [String(3 * at + 1), `/key/${at}`, "1", "0", "0", String(at), "0", value, null],
      }),
    });
  });

  test("runs a real API server through real kine, and migrates it under writes that it does not lose", async () => {
    await using hosting = await openHosting();
    const { site, tenants } = hosting;
    await using first = await start();
    await using second = await start();
    await register(site.kube, "first", first.settings);
    await register(site.kube, "second", second.settings);
    const name = await tenants.create({ ...running("kine"), dataStore: "first" });
    await tenants.says(name, "Ready");
    const client = await tenants.client(name);
    const watcher = client.cache(configMaps, { namespace });
    await watcher.start();

    await using writer = await writeSteadily(() => tenants.client(name));
    await tenants.edit(name, { dataStore: "second" });
    await tenants.says(
      name,
      "Ready",
      ({ status: { storage } }) => storage.dataStoreName === "second" && !storage.leftovers,
    );
    await first.kill();
    expect(await writer.finish()).toMatchObject({ lost: [] });
    await eventually(async () => expect(watcher.size).toBe((await client.list(configMaps, { namespace })).length));
    await tenants.remove(name);
  });
});
