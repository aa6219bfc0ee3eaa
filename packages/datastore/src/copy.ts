import { createHash } from "node:crypto";
import { type Pages, type Store, StoreError, type Tenancy } from "./store.ts";

/** `onPage` may throw, to give up. */
async function* watched(pages: Pages, onPage: () => void): Pages {
  for await (const page of pages) {
    onPage();
    yield page;
  }
}

/** The source must be frozen, and the target provisioned. */
export async function copyTenant(tenancy: Tenancy, from: Store, to: Store, onPage: () => void): Promise<void> {
  await to.replace(tenancy, watched(from.read(tenancy), onPage));
}

/** Keys with a lease are left out, since either store may end them at any moment. */
async function summaryOf(pages: Pages): Promise<{ rows: number; digest: string }> {
  const hash = createHash("sha256");
  let rows = 0;
  for await (const page of pages) {
    for (const { fields } of page.filter(({ lease }) => !lease)) {
      rows++;
      for (const field of fields) hash.update(`${field === null ? -1 : Buffer.byteLength(field)}:`).update(field ?? "");
    }
  }
  return { rows, digest: hash.digest("hex") };
}

/** Reads both anew. Gives the number of rows that were compared. */
export async function verifyCopy(tenancy: Tenancy, from: Store, to: Store, onPage: () => void): Promise<number> {
  const summary = (store: Store): ReturnType<typeof summaryOf> => summaryOf(watched(store.read(tenancy), onPage));
  const [source, copy] = await Promise.all([summary(from), summary(to)]);
  if (source.digest === copy.digest) return source.rows;
  throw new StoreError(
    "CopyDiffers",
    `The copy (${copy.rows} rows) differs from the source (${source.rows} rows). Check what else writes to either.`,
  );
}

/** How many writes `to` needs until its revision is past that of `from`. */
export async function revisionsBehind(from: Store, to: Store): Promise<number> {
  if (!from.revision || !to.revision) return 0;
  const source = await from.revision.current();
  return Math.max(0, Number(source + 1n - (await to.revision.current())));
}
