import { createConnection } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import mysql from "mysql2/promise";
import { callMs, notFrozen, type Store, type StoreSettings, taken, type Tenancy } from "../store.ts";
import { type Connect, isRefused, type Session, Sessions, writeRows } from "./session.ts";

/** kine adds its indexes when it starts. */
const kineTable = `CREATE TABLE IF NOT EXISTS kine (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(630) CHARACTER SET ascii, created INTEGER, deleted INTEGER, create_revision BIGINT UNSIGNED,
  prev_revision BIGINT UNSIGNED, lease INTEGER, value MEDIUMBLOB, old_value MEDIUMBLOB)`;

/** MySQL cannot make a user and mark it in one step, so the marks have a table. No tenant's schema has a "$". */
const marks = "ingot$owners.tenants";
const marksTable = `CREATE TABLE IF NOT EXISTS ${marks} (database_name VARBINARY(64) PRIMARY KEY,
  user_name VARBINARY(64) NOT NULL UNIQUE, owner VARBINARY(320) NOT NULL)`;

const writes = "INSERT, UPDATE, DELETE";

const connect: Connect = async ({ tls, ...login }) => {
  const connection = await mysql.createConnection({
    ...login,
    ...(tls && { ssl: { ...tls, rejectUnauthorized: true, verifyIdentity: true } }),
    // Given an address, the client tells TLS no host, and Node then expects the socket's own, or else "localhost".
    stream: () => Object.assign(createConnection(login.port, login.host).setNoDelay(), { _host: login.host }),
    ...{ connectTimeout: callMs, rowsAsArray: true, supportBigNumbers: true, bigNumberStrings: true },
    // Otherwise a server could ask for any file of this process.
    flags: ["-LOCAL_FILES"],
  });
  // The query that is under way, or the next, fails with it too.
  connection.on("error", () => undefined);
  return {
    async query(sql, values) {
      const buffers = values?.map((value) => (value instanceof Uint8Array ? Buffer.from(value) : value));
      const [rows] = await connection.query({ sql, values: buffers, timeout: callMs });
      return Array.isArray(rows) ? (rows as unknown[][]) : [];
    },
    [Symbol.asyncDispose]: () => connection.end().catch(() => connection.destroy()),
  };
};

const account = ({ user }: Tenancy): string => `${mysql.escape(user)}@'%'`;
/** In a grant, "_" stands for any character, which would let in a tenant with a similar name. */
const grantable = ({ schema }: Tenancy): string => `${mysql.escapeId(schema.replaceAll("_", "\\_"))}.*`;

const finds = async (admin: Session, sql: string, ...values: string[]): Promise<boolean> =>
  (await admin.query(sql, values)).length > 0;

const hasDatabase = (admin: Session, schema: string): Promise<boolean> =>
  finds(admin, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", schema);

const hasUser = (admin: Session, user: string): Promise<boolean> =>
  finds(admin, "SELECT 1 FROM mysql.user WHERE user = ?", user);

async function makeMarks(admin: Session): Promise<void> {
  await admin.query("CREATE DATABASE IF NOT EXISTS ingot$owners");
  await admin.query(marksTable);
}

async function isMarked(admin: Session, { schema, user, owner }: Tenancy): Promise<boolean> {
  await makeMarks(admin);
  const sql = `SELECT 1 FROM ${marks} WHERE database_name = ? AND user_name = ? AND owner = ?`;
  return finds(admin, sql, schema, user, owner);
}

async function claim(admin: Session, tenancy: Tenancy): Promise<void> {
  const { schema, user, owner } = tenancy;
  if ((await hasDatabase(admin, schema)) || (await hasUser(admin, user))) {
    throw taken(tenancy);
  }
  await admin.query(`INSERT IGNORE INTO ${marks} VALUES (?, ?, ?)`, [schema, user, owner]);
  if (!(await isMarked(admin, tenancy))) throw taken(tenancy);
}

/** A connection keeps the rights on its database that it began with. */
async function disconnect(admin: Session, { user }: Tenancy): Promise<void> {
  const open = async (): Promise<number[]> =>
    (await admin.query("SELECT id FROM information_schema.processlist WHERE user = ?", [user])).map(([id]) =>
      Number(id),
    );
  const ended = await open();
  for (const id of ended) await isRefused(admin, `KILL ${id}`, "ER_NO_SUCH_THREAD");
  const deadline = performance.now() + callMs;
  while ((await open()).some((id) => ended.includes(id))) {
    if (performance.now() > deadline) throw new Error("the tenant's connections do not end");
    await sleep(20);
  }
}

export function mysqlStore(settings: StoreSettings): Store {
  const sessions = new Sessions(settings, connect);
  return {
    check: () =>
      sessions.asAdmin(async (admin) => {
        await makeMarks(admin);
        await admin.query("SELECT 1 FROM mysql.user LIMIT 1");
        // It takes PROCESS, without which a freeze would not see the tenant's connections.
        await admin.query("SELECT 1 FROM information_schema.innodb_trx LIMIT 1");
      }),

    holds: (tenancy) =>
      sessions.asAdmin(async (admin) => (await isMarked(admin, tenancy)) && hasDatabase(admin, tenancy.schema)),

    async provision(tenancy) {
      await sessions.asAdmin(async (admin) => {
        if (!(await isMarked(admin, tenancy))) await claim(admin, tenancy);
        const login = `${account(tenancy)} IDENTIFIED BY ${mysql.escape(tenancy.password)}`;
        await admin.query(`CREATE DATABASE IF NOT EXISTS ${mysql.escapeId(tenancy.schema)}`);
        await admin.query(`CREATE USER IF NOT EXISTS ${login}`);
        await admin.query(`ALTER USER ${login}`);
        if (await finds(admin, "SELECT 1 FROM mysql.db WHERE user = ? AND insert_priv = 'N'", tenancy.user)) {
          // Connections from the time of the freeze would never write again. The lock keeps new ones from joining them.
          await admin.query(`ALTER USER ${account(tenancy)} ACCOUNT LOCK`);
          await disconnect(admin, tenancy);
        }
        await admin.query(
          `GRANT SELECT, CREATE, ALTER, INDEX, ${writes} ON ${grantable(tenancy)} TO ${account(tenancy)}`,
        );
        await admin.query(`ALTER USER ${account(tenancy)} ACCOUNT UNLOCK`);
      });
      await sessions.asTenant(tenancy, (tenant) => tenant.query(kineTable));
    },

    remove: (tenancy) =>
      sessions.asAdmin(async (admin) => {
        if (!(await isMarked(admin, tenancy))) return;
        // A name that was too long to be made is too long for IF EXISTS as well.
        if (await hasUser(admin, tenancy.user)) await admin.query(`DROP USER IF EXISTS ${account(tenancy)}`);
        await disconnect(admin, tenancy);
        await admin.query(`DROP DATABASE IF EXISTS ${mysql.escapeId(tenancy.schema)}`);
        await admin.query(`DELETE FROM ${marks} WHERE database_name = ?`, [tenancy.schema]);
      }),

    async freeze(tenancy) {
      await sessions.asAdmin(async (admin) => {
        await admin.query(`REVOKE ${writes} ON ${grantable(tenancy)} FROM ${account(tenancy)}`);
        await disconnect(admin, tenancy);
      });
      await sessions.asTenant(tenancy, async (tenant) => {
        const write = "INSERT INTO kine (id) SELECT 0 FROM DUAL WHERE false";
        if (!(await isRefused(tenant, write, "ER_TABLEACCESS_DENIED_ERROR"))) throw notFrozen();
      });
    },

    read: (tenancy) => sessions.read(tenancy),

    replace: (tenancy, pages) =>
      sessions.asTenant(tenancy, async (tenant) => {
        await tenant.query("BEGIN");
        await writeRows(tenant, pages);
        await tenant.query("COMMIT");
      }),

    [Symbol.asyncDispose]: () => Promise.resolve(),
  };
}
