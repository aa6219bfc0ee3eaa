import { type Field, type Pages, pageRows, type Row, type Tenancy } from "../store.ts";
import type { EtcdClient } from "./client.ts";
import { rangeOf } from "./keys.ts";

/** etcd takes 1.5 MiB in a request. A larger row than this goes alone. */
const batchBytes = 512 * 1024;
/** A lease must outlast the writing of its keys. */
const leastLeaseSeconds = 60n;

export async function* readRows(etcd: EtcdClient, tenancy: Tenancy): Pages {
  const leases = new Map<bigint, bigint>();
  async function leaseOf(id: bigint): Promise<Row["lease"]> {
    if (id === 0n) return undefined;
    const seconds = leases.get(id) ?? (await etcd.call(({ lease }) => lease.leaseTimeToLive({ id }))).ttl;
    leases.set(id, seconds);
    return { id, seconds };
  }

  for (let range = rangeOf(tenancy); ;) {
    const request = { ...range, limit: BigInt(pageRows) };
    const { kvs, more } = await etcd.call(({ kv }) => kv.range(request));
    const rows: Row[] = [];
    for (const { key, value, lease } of kvs) rows.push({ fields: [key, value], lease: await leaseOf(lease) });
    yield rows;
    const last = kvs.at(-1);
    if (!more || !last) return;
    range = { ...range, key: Buffer.concat([last.key, Buffer.of(0)]) };
  }
}

const bytesOf = (field: Field | undefined): Uint8Array =>
  field instanceof Uint8Array ? field : Buffer.from(field ?? "");

export async function replaceRows(etcd: EtcdClient, tenancy: Tenancy, pages: Pages): Promise<void> {
  const leases = new Map<bigint, { id: bigint; endsAt: number }>();
  async function leaseFor({ lease: old }: Row): Promise<bigint> {
    if (!old) return 0n;
    const known = leases.get(old.id);
    if (known && known.endsAt - performance.now() > 30_000) return known.id;
    const ttl = old.seconds > leastLeaseSeconds ? old.seconds : leastLeaseSeconds;
    const { id } = await etcd.call(({ lease }) => lease.leaseGrant({ ttl }));
    leases.set(old.id, { id, endsAt: performance.now() + Number(ttl) * 1000 });
    return id;
  }

  await etcd.call(({ kv }) => kv.txn({ success: [{ deleteRange: rangeOf(tenancy) }] }));
  for await (const page of pages) {
    let batch: { put: { key: Uint8Array; value: Uint8Array; lease: bigint } }[] = [];
    let size = 0;
    const flush = async (): Promise<void> => {
      const success = batch;
      [batch, size] = [[], 0];
      if (success.length > 0) await etcd.call(({ kv }) => kv.txn({ success }));
    };
    for (const row of page) {
      const [key, value] = [bytesOf(row.fields[0]), bytesOf(row.fields[1])];
      if (size + value.length > batchBytes) await flush();
      batch.push({ put: { key, value, lease: await leaseFor(row) } });
      size += key.length + value.length;
    }
    await flush();
  }
}
