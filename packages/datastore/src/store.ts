import type { TlsIdentity } from "@ingot/pki";

export type Driver = "etcd" | "PostgreSQL" | "MySQL";

export interface StoreSettings {
  driver: Driver;
  /** Each is HOST:PORT. */
  endpoints: string[];
  login?: { username: string; password: string } | undefined;
  /** All in PEM. With `caKey`, tenants get client certificates. */
  tls?: { ca: string; caKey?: string | undefined; client?: TlsIdentity | undefined } | undefined;
}

/** One tenant's place in a store. */
export interface Tenancy {
  /** Written into the store with the place. Whatever has another's mark, or none, is never touched. */
  owner: string;
  /** Its database, or its prefix in etcd. */
  schema: string;
  user: string;
  /** etcd goes by certificates instead. */
  password: string;
}

export type Field = Uint8Array | string | null;

/** A key of etcd, or a row of kine's table. */
export interface Row {
  fields: Field[];
  /** etcd removes the key by itself when this lease ends. */
  lease?: { id: bigint; seconds: bigint } | undefined;
}

export type Pages = AsyncIterable<Row[]>;

/** The message has the cause and the remedy, and no secret. */
export class StoreError extends Error {
  override readonly name = "StoreError";
  readonly reason: "StoreFailed" | "StoreUnsafe" | "SchemaTaken" | "NotFrozen" | "CopyDiffers";

  constructor(reason: StoreError["reason"], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Every method can be called again after a failure, or after its process was killed. All reject with StoreError. */
export interface Store extends AsyncDisposable {
  /** It answers, takes the login, and can keep tenants apart. */
  check(): Promise<void>;
  holds(tenancy: Tenancy): Promise<boolean>;
  /** Makes the place if need be, and lets its user read and write there. This also ends a freeze. */
  provision(tenancy: Tenancy): Promise<void>;
  /** Removes the user and the data, if they are this owner's. */
  remove(tenancy: Tenancy): Promise<void>;
  /** Resolves once no write is under way, and one with the tenant's own login has been refused. Reads go on. */
  freeze(tenancy: Tenancy): Promise<void>;
  /** In an order that is the same in every store of the driver. */
  read(tenancy: Tenancy): Pages;
  /** Makes these the tenant's only rows. */
  replace(tenancy: Tenancy, pages: Pages): Promise<void>;
  /** Only etcd has one: it numbers the writes of all tenants in one sequence, which a copy cannot bring along. */
  readonly revision?: { current(): Promise<bigint>; advance(by: number): Promise<void> };
}

export const taken = ({ schema, user }: Tenancy): StoreError =>
  new StoreError(
    "SchemaTaken",
    `The schema ${schema} or the user ${user} exists, and is not this tenant's. ` +
      "Make the tenant anew with another dataStoreSchema and dataStoreUsername, or with none.",
  );

export const notFrozen = (): StoreError =>
  new StoreError("NotFrozen", "The tenant's user can still write. Take away any rights that Ingot did not give it.");

export function failed(what: string, error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  // Node reports a name with several addresses as an AggregateError that has no message.
  const { message, code } = error as { message?: string; code?: string };
  const cause = [message, code].find(Boolean) ?? "it gave no reason";
  return new StoreError("StoreFailed", `${what} failed: ${cause.slice(0, 300)}. Check the server, and the DataStore.`);
}

/** How long one call may take. */
export const callMs = 20_000;
/** A row may have 1.5 MiB, and kine's twice that. */
export const pageRows = 32;
