import pg from "pg";
import { callMs, notFrozen, type Store, StoreError, type StoreSettings, taken, type Tenancy } from "../store.ts";
import { type Connect, isRefused, type Session, Sessions, writeRows } from "./session.ts";

const { escapeIdentifier: name, escapeLiteral: literal } = pg;
const insufficientPrivilege = "42501";

/** kine adds its indexes when it starts. */
const kineTable = `CREATE TABLE IF NOT EXISTS kine (id bigserial PRIMARY KEY, name text COLLATE "C", created integer,
  deleted integer, create_revision bigint, prev_revision bigint, lease integer, value bytea, old_value bytea)`;

const connect: Connect = async ({ tls, database = "postgres", ...login }) => {
  const limits = { connectionTimeoutMillis: callMs, query_timeout: callMs, lock_timeout: callMs / 2 };
  const client = new pg.Client({ ...login, database, ssl: tls ?? false, ...limits });
  // The query that is under way, or the next, fails with it too.
  client.on("error", () => undefined);
  await client.connect();
  return {
    async query(sql, values) {
      let place = 0;
      const text = values ? sql.replaceAll("?", () => `$${++place}`) : sql;
      return (await client.query({ text, values, rowMode: "array" })).rows;
    },
    [Symbol.asyncDispose]: () => client.end(),
  };
};

/** It is the role's comment. A database is the tenant's if that role owns it. */
const markOf = ({ owner, schema }: Tenancy): string => `ingot ${owner} ${schema}`;

async function lookUp(
  admin: Session,
  tenancy: Tenancy,
): Promise<Record<"role" | "database", "own" | "other" | "none">> {
  const [role] = await admin.query("SELECT shobj_description(oid, 'pg_authid') FROM pg_roles WHERE rolname = ?", [
    tenancy.user,
  ]);
  const [database] = await admin.query("SELECT pg_get_userbyid(datdba) FROM pg_database WHERE datname = ?", [
    tenancy.schema,
  ]);
  const isOwn = role?.[0] === markOf(tenancy);
  return {
    role: !role ? "none" : isOwn ? "own" : "other",
    database: !database ? "none" : isOwn && database[0] === tenancy.user ? "own" : "other",
  };
}

async function makePlace(admin: Session, tenancy: Tenancy): Promise<void> {
  const [role, database] = [name(tenancy.user), name(tenancy.schema)];
  const found = await lookUp(admin, tenancy);
  if (found.role === "other" || found.database === "other") throw taken(tenancy);
  if (found.role === "none") {
    await admin.query("BEGIN");
    await admin.query(`CREATE ROLE ${role}`);
    await admin.query(`COMMENT ON ROLE ${role} IS ${literal(markOf(tenancy))}`);
    // An administrator who is no superuser must be a member to give it a database, or to drop that.
    await admin.query(`GRANT ${role} TO CURRENT_USER`);
    await admin.query("COMMIT");
  }
  if (found.database === "none") await admin.query(`CREATE DATABASE ${database} OWNER ${role}`);
  await admin.query(`REVOKE ALL ON DATABASE ${database} FROM PUBLIC`);
  await admin.query(`ALTER ROLE ${role} LOGIN PASSWORD ${literal(tenancy.password)}`);
}

export function postgresqlStore(settings: StoreSettings): Store {
  const sessions = new Sessions(settings, connect);
  return {
    check: () =>
      sessions.asAdmin(async (admin) => {
        const rights = "SELECT rolsuper OR (rolcreaterole AND rolcreatedb) FROM pg_roles WHERE rolname = CURRENT_USER";
        if ((await admin.query(rights))[0]?.[0] === true) return;
        throw new StoreError("StoreFailed", "The login cannot make tenants. Give it CREATEROLE and CREATEDB.");
      }),

    holds: (tenancy) => sessions.asAdmin(async (admin) => (await lookUp(admin, tenancy)).database === "own"),

    async provision(tenancy) {
      await sessions.asAdmin((admin) => makePlace(admin, tenancy));
      await sessions.asTenant(tenancy, async (tenant) => {
        await tenant.query(kineTable);
        await tenant.query("GRANT INSERT, UPDATE, DELETE ON kine TO CURRENT_USER");
      });
    },

    remove: (tenancy) =>
      sessions.asAdmin(async (admin) => {
        const found = await lookUp(admin, tenancy);
        if (found.role !== "own") return;
        await admin.query(`ALTER ROLE ${name(tenancy.user)} NOLOGIN`);
        if (found.database === "own") await admin.query(`DROP DATABASE ${name(tenancy.schema)} WITH (FORCE)`);
        await admin.query(`DROP ROLE ${name(tenancy.user)}`);
      }),

    freeze: (tenancy) =>
      sessions.asTenant(tenancy, async (tenant) => {
        await tenant.query("BEGIN");
        // The lock waits for the writes that are under way. Those behind it have their rights checked afterwards.
        await tenant.query("LOCK TABLE kine");
        await tenant.query("REVOKE INSERT, UPDATE, DELETE ON kine FROM CURRENT_USER");
        await tenant.query("COMMIT");
        const write = "INSERT INTO kine (id) SELECT 0 WHERE false";
        if (!(await isRefused(tenant, write, insufficientPrivilege))) throw notFrozen();
      }),

    read: (tenancy) => sessions.read(tenancy),

    replace: (tenancy, pages) =>
      sessions.asTenant(tenancy, async (tenant) => {
        await tenant.query("BEGIN");
        await writeRows(tenant, pages);
        await tenant.query("SELECT setval('kine_id_seq', coalesce(max(id), 0) + 1, false) FROM kine");
        await tenant.query("COMMIT");
      }),

    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}
