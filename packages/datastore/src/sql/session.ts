import { splitHostPort } from "@ingot/endpoint";
import { failed, type Field, type Pages, pageRows, type StoreSettings, type Tenancy } from "../store.ts";
import { tenantCertificate } from "../tenant-certificate.ts";

interface Login {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string | undefined;
  tls: { ca: string; cert?: string; key?: string } | undefined;
}

export interface Session extends AsyncDisposable {
  /** `?` stands for a value. It rejects with the client's own error. */
  query(sql: string, values?: Field[]): Promise<unknown[][]>;
}

export type Connect = (login: Login) => Promise<Session>;
type Work<T> = (session: Session) => Promise<T>;

/** Opens a connection for each piece of work: they are rare, and an idle one would count against the server's limit. */
export class Sessions {
  readonly #settings: StoreSettings;
  readonly #connect: Connect;

  constructor(settings: StoreSettings, connect: Connect) {
    this.#settings = settings;
    this.#connect = connect;
  }

  asAdmin<T>(work: Work<T>): Promise<T> {
    const { login, tls } = this.#settings;
    return this.#run(work, () => this.#open(login?.username ?? "", login?.password ?? "", undefined, tls?.client));
  }

  asTenant<T>(tenancy: Tenancy, work: Work<T>): Promise<T> {
    return this.#run(work, () => this.#openFor(tenancy));
  }

  /** kine's table in the order of its ids, which are the tenant's resource versions. */
  async *read(tenancy: Tenancy): Pages {
    try {
      await using session = await this.#openFor(tenancy);
      for (let after: Field = "0"; ;) {
        const found = await session.query(`SELECT ${columns} FROM kine WHERE id > ? ORDER BY id LIMIT ${pageRows}`, [
          after,
        ]);
        const rows = found.map((row) => ({ fields: row.map(fieldOf) }));
        yield rows;
        if (rows.length < pageRows) return;
        after = rows.at(-1)?.fields[0] ?? null;
      }
    } catch (error) {
      throw this.#failed(error);
    }
  }

  #openFor({ user, password, schema }: Tenancy): Promise<Session> {
    return this.#open(user, password, schema, tenantCertificate(this.#settings, user));
  }

  #open(user: string, password: string, database: string | undefined, client: object | undefined): Promise<Session> {
    const { endpoints, tls } = this.#settings;
    const { host = "", port = 0 } = splitHostPort(endpoints[0] ?? "") ?? {};
    if (!host) throw new Error("its endpoint is not HOST:PORT");
    return this.#connect({ host, port, user, password, database, tls: tls && { ca: tls.ca, ...client } });
  }

  async #run<T>(work: Work<T>, open: () => Promise<Session>): Promise<T> {
    try {
      await using session = await open();
      return await work(session);
    } catch (error) {
      throw this.#failed(error);
    }
  }

  #failed(error: unknown): Error {
    return failed(`${this.#settings.driver} at ${this.#settings.endpoints.join()}`, error);
  }
}

const columns = "id, name, created, deleted, create_revision, prev_revision, lease, value, old_value";

const fieldOf = (value: unknown): Field =>
  value === null || value instanceof Uint8Array ? value : (value as string | number).toString();

/** MySQL takes 16 MiB in a statement by default, in which bytes are spelled in hexadecimal. */
const batchBytes = 1024 * 1024;

/** In one transaction, which the caller has begun. */
export async function writeRows(session: Session, pages: Pages): Promise<void> {
  await session.query("DELETE FROM kine");
  for await (const page of pages) {
    for (let rows = page.map(({ fields }) => fields); rows.length > 0;) {
      let size = 0;
      const excess = rows.findIndex(
        (row) => (size += row.reduce((sum, each) => sum + (each?.length ?? 0), 0)) > batchBytes,
      );
      const batch = excess < 0 ? rows : rows.slice(0, Math.max(1, excess));
      rows = rows.slice(batch.length);
      const places = batch.map((row) => `(${row.map(() => "?").join()})`).join();
      await session.query(`INSERT INTO kine (${columns}) VALUES ${places}`, batch.flat());
    }
  }
}

/** Whether the statement fails with one of these codes of the client's. */
export async function isRefused(session: Session, sql: string, ...codes: string[]): Promise<boolean> {
  try {
    await session.query(sql);
    return false;
  } catch (error) {
    if (codes.includes((error as { code?: string }).code ?? "")) return true;
    throw error;
  }
}
