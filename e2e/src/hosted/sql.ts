import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheDir, fetchDebian, installOnce, runTool } from "@ingot/local-cluster";
import { startStoreServer, type StoreServer } from "./store-server.ts";

const home = (): string => join(cacheDir(), "programs", "sql-servers");
const env = (): NodeJS.ProcessEnv => ({
  LD_LIBRARY_PATH: ["usr/lib/x86_64-linux-gnu", "lib/x86_64-linux-gnu"].map((each) => join(home(), each)).join(":"),
});
/** With characters that a URL or a statement would take for its own. */
const login = { username: "keeper", password: "p@ss:'w/ord" };
const quotedPassword = `'${login.password.replaceAll("'", "''")}'`;

/** Unpacked and not installed, since Debian would start them on this machine's own ports. */
export function fetchSqlServers(): Promise<void> {
  const packages = ["postgresql-15", "postgresql-client-15", "mariadb-server-core", "mariadb-client-core"];
  return installOnce(home(), "PostgreSQL and MariaDB", (dir) => fetchDebian(packages, dir, { missingLibraries: true }));
}

export interface SqlServer extends StoreServer {
  /** Runs a statement with the server's own client, and gives the rows. It logs in as the administrator by default. */
  sql(statement: string, as?: { user: string; password: string; schema: string }): Promise<string>;
}

/** Its administrator is no superuser, as with a hosted database. */
export async function startPostgresql(host = "127.0.0.1"): Promise<SqlServer> {
  const program = (name: string): string => join(home(), "usr/lib/postgresql/15/bin", name);
  // It refuses to run as root.
  const asOther = ["--map-user=1000", "--map-group=1000"];
  const server = await startStoreServer(host, {
    ...{ driver: "PostgreSQL", login, env: env() },
    async prepare({ dir, port }) {
      const options = { cwd: dir, env: env() };
      await runTool(
        "unshare",
        [...asOther, program("initdb"), "--no-sync", "--no-locale", "--username=postgres", "data"],
        options,
      );
      await writeFile(join(dir, "data/pg_hba.conf"), "hostssl all all all scram-sha-256\n");
      await writeFile(
        join(dir, "first.sql"),
        `CREATE ROLE ${login.username} LOGIN CREATEROLE CREATEDB PASSWORD ${quotedPassword}\n`,
      );
      await runTool(
        "unshare",
        [...asOther, "sh", "-c", '"$0" --single -D data postgres <first.sql', program("postgres")],
        options,
      );
      const settings = [
        "ssl=on",
        `ssl_cert_file=${dir}/server.crt`,
        `ssl_key_file=${dir}/server.key`,
        "fsync=off",
        "jit=off",
      ];
      return [
        "unshare",
        ...asOther,
        program("postgres"),
        "-D",
        "data",
        "-h",
        host,
        "-p",
        String(port),
        "-k",
        "",
        ...settings.flatMap((each) => ["-c", each]),
      ];
    },
  });
  const sql: SqlServer["sql"] = (
    statement,
    { user, password, schema } = { user: login.username, password: login.password, schema: "postgres" },
  ) =>
    runTool(
      program("psql"),
      ["-XAtq", `postgres://${user}@${server.settings.endpoints.join()}/${schema}`, "-c", statement],
      {
        env: { ...env(), PGPASSWORD: password },
      },
    );
  return { ...server, sql };
}

export async function startMariaDb(host = "127.0.0.1"): Promise<SqlServer> {
  const usr = join(home(), "usr");
  const server = await startStoreServer(host, {
    ...{ driver: "MySQL", login, env: env() },
    async prepare({ dir, port }) {
      const shared = [
        "--no-defaults",
        `--basedir=${usr}`,
        `--datadir=${dir}/data`,
        "--innodb-log-file-size=8M",
        "--skip-name-resolve",
      ];
      const scripts = ["mysql_system_tables", "mysql_system_tables_data"].map((name) =>
        join(usr, `share/mysql/${name}.sql`),
      );
      const bootstrap =
        'a=$1 b=$2; shift 2; mkdir data; { echo "CREATE DATABASE mysql;"; echo "USE mysql;"; cat "$a" "$b"; } | "$@"';
      await runTool(
        "sh",
        ["-c", bootstrap, "sh", ...scripts, join(usr, "sbin/mariadbd"), ...shared, "--user=root", "--bootstrap"],
        { cwd: dir, env: env() },
      );
      const account = `${login.username}@'%'`;
      const first = [
        `CREATE USER IF NOT EXISTS ${account} IDENTIFIED BY ${quotedPassword};`,
        `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION;`,
      ];
      await writeFile(join(dir, "first.sql"), first.join("\n"));
      return [
        ...[
          join(usr, "sbin/mariadbd"),
          ...shared,
          "--user=root",
          `--bind-address=${host}`,
          `--port=${port}`,
          "--socket=socket",
        ],
        ...[
          `--init-file=${dir}/first.sql`,
          `--ssl-cert=${dir}/server.crt`,
          `--ssl-key=${dir}/server.key`,
          "--require-secure-transport",
        ],
        "--innodb-flush-log-at-trx-commit=2",
      ];
    },
  });
  const [, port] = server.settings.endpoints.join().split(":");
  const sql: SqlServer["sql"] = (
    statement,
    { user, password, schema } = { user: login.username, password: login.password, schema: "mysql" },
  ) =>
    runTool(
      join(usr, "bin/mariadb"),
      ["--no-defaults", "--ssl", "-BN", `-h${host}`, `-P${port ?? ""}`, `-u${user}`, schema, "-e", statement],
      {
        env: { ...env(), MYSQL_PWD: password },
      },
    );
  return { ...server, sql };
}
