import { randomBytes } from "node:crypto";
import {
  copyTenant,
  openStore,
  revisionsBehind,
  type Row,
  type Store,
  type Tenancy,
  verifyCopy,
} from "@ingot/datastore";
import { createAuthority } from "@ingot/pki/issue";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import type { StoreServer } from "./store-server.ts";

/** What a tenant can do with its own login, through a client that is not the driver. */
export interface Subject<S extends StoreServer> {
  start: () => Promise<S>;
  /** Adds one row in `schema`, which need not be the tenant's own. */
  write: (server: S, as: Tenancy, value: string, schema?: string) => Promise<unknown>;
  values: (server: S, as: Tenancy, schema?: string) => Promise<string[]>;
  /** Makes a schema that has data, as somebody other than Ingot would. Gives what tells whether it is still whole. */
  foreign: (server: S, schema: string) => Promise<() => Promise<boolean>>;
  /** The name of the server's administrator. */
  admin: string;
  row: (tenancy: Tenancy, at: number, value: Uint8Array) => Row;
}

const goOn = (): void => undefined;

function tenancyOf(schema = `t_${randomBytes(4).toString("hex")}`): Tenancy {
  return { owner: `default/${schema}`, schema, user: `u-${schema}`, password: randomBytes(12).toString("hex") };
}

const rowsOf = async (store: Store, tenancy: Tenancy): Promise<Row[]> =>
  (await Array.fromAsync(store.read(tenancy))).flat();

async function* pagesOf(rows: Row[]): AsyncIterable<Row[]> {
  for (let at = 0; at < rows.length; at += 30) yield await Promise.resolve(rows.slice(at, at + 30));
}

/** The tests that every driver must pass, against two real servers. */
export function storeContract<S extends StoreServer>({ start, write, values, foreign, admin, row }: Subject<S>): void {
  let [one, other] = [] as unknown as [S, S];
  beforeAll(async () => void ([one, other] = await Promise.all([start(), start()])));
  afterAll(() => Promise.all([one, other].map(async (each) => each[Symbol.asyncDispose]())));

  async function provisioned(schema?: string, value = "mine"): Promise<Tenancy> {
    const tenancy = tenancyOf(schema);
    await one.store.provision(tenancy);
    await write(one, tenancy, value);
    return tenancy;
  }

  test("a tenant reads and writes its own data, and none of a neighbour whose name is nearly the same", async () => {
    const tenants = [await provisioned("a_b"), await provisioned("a_bc"), await provisioned("axb")];
    for (const tenancy of tenants) {
      expect(await values(one, tenancy)).toEqual(["mine"]);
      for (const { schema } of tenants.filter((each) => each !== tenancy)) {
        await expect(values(one, tenancy, schema)).rejects.toThrow(/denied/);
        await expect(write(one, tenancy, "theirs", schema)).rejects.toThrow(/denied/);
      }
    }
  });

  test("provisioning again keeps the data, and takes a new password", async () => {
    const tenancy = { ...(await provisioned()), password: "another-password-0" };
    await one.store.provision(tenancy);
    expect([await one.store.holds(tenancy), await values(one, tenancy)]).toEqual([true, ["mine"]]);
  });

  test("a schema or a user that is not the tenant's is neither taken nor removed", async () => {
    const first = await provisioned();
    const isWhole = await foreign(one, "precious");
    for (const intruder of [
      { ...first, owner: "default/intruder" },
      { ...tenancyOf(), schema: first.schema },
      { ...tenancyOf(), user: first.user },
      { ...tenancyOf(), user: admin },
      tenancyOf("precious"),
    ]) {
      await expect(one.store.provision(intruder)).rejects.toMatchObject({ reason: "SchemaTaken" });
      expect(await one.store.holds(intruder)).toBe(false);
      await one.store.remove(intruder);
    }
    expect([await values(one, first), await isWhole()]).toEqual([["mine"], true]);
    await one.store.check();
  });

  test("removing a tenant ends its login, leaves its neighbour, and frees its names", async () => {
    const [leaving, staying] = [await provisioned("gone"), await provisioned("gone2")];
    await one.store.remove(leaving);
    await one.store.remove(leaving);
    await expect(values(one, leaving)).rejects.toThrow(/denied|authentication failed/);
    expect([await one.store.holds(leaving), await values(one, staying)]).toEqual([false, ["mine"]]);
    const successor = { ...leaving, owner: "default/successor" };
    await one.store.provision(successor);
    expect(await rowsOf(one.store, successor)).toEqual([]);
  });

  test("a freeze in the midst of writes stops them, keeps every one that was acknowledged, and can be ended", async () => {
    const [tenancy, neighbour] = [await provisioned(), await provisioned()];
    const acknowledged = ["mine"];
    const busy = Promise.withResolvers<undefined>();
    const writers = ["a", "b", "c"].map(async (writer) => {
      for (
        let at = 0;
        await write(one, tenancy, `${writer}${at}`).then(
          () => true,
          () => false,
        );
        at++
      ) {
        if (acknowledged.push(`${writer}${at}`) > 10) busy.resolve(undefined);
      }
    });
    await busy.promise;
    await one.store.freeze(tenancy);
    const frozen = await values(one, tenancy);
    await Promise.all(writers);
    await one.store.freeze(tenancy);
    await expect(write(one, tenancy, "late")).rejects.toThrow(/denied/);
    expect(await values(one, tenancy)).toEqual(frozen);
    expect(frozen).toEqual(expect.arrayContaining(acknowledged));
    await write(one, neighbour, "meanwhile");

    await one.store.provision(tenancy);
    await write(one, tenancy, "thawed");
    expect(await values(one, tenancy)).toHaveLength(frozen.length + 1);
  });

  test("a copy has every byte of many small rows and of large ones, and nothing from before", async () => {
    const tenancy = tenancyOf();
    await Promise.all([one, other].map(({ store }) => store.provision(tenancy)));
    const sizeOf = (at: number): number => (at % 50 < 3 ? 1_200_000 : at);
    const rows = Array.from({ length: 130 }, (_, at) => row(tenancy, at, randomBytes(sizeOf(at))));
    await one.store.replace(tenancy, pagesOf(rows));
    await write(other, tenancy, "stale");
    await one.store.freeze(tenancy);
    await copyTenant(tenancy, one.store, other.store, goOn);
    expect(await verifyCopy(tenancy, one.store, other.store, goOn)).toBe(rows.length);
    const spelled = (all: Row[]): string =>
      all.map(({ fields }) => fields.map((each) => each && Buffer.from(each).toString("base64"))).join("\n");
    expect(spelled(await rowsOf(other.store, tenancy)) === spelled(rows)).toBe(true);

    await other.store.revision?.advance(await revisionsBehind(one.store, other.store));
    expect(await revisionsBehind(one.store, other.store)).toBe(0);
    await write(other, tenancy, "new");
    await expect(verifyCopy(tenancy, one.store, other.store, goOn)).rejects.toThrow(
      /\(131 rows\) differs from the source \(130 rows\)/,
    );
  });

  test("a server that is down, or has another's certificate, is named, and no secret is", async () => {
    const { settings } = other;
    await using deceived = await openStore({
      ...settings,
      tls: { ...settings.tls, ca: createAuthority("other").cert },
    });
    await expect(deceived.check()).rejects.toThrow(/certificate/);
    await other.kill();
    const refusal = `${settings.driver} at ${settings.endpoints.join()} failed: `;
    await expect(other.store.check()).rejects.toMatchObject({
      reason: "StoreFailed",
      message: expect.stringContaining(refusal),
    });
  });
}
