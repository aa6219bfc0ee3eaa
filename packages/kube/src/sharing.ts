type Json = Record<string, unknown>;

/**
 * Makes parsed JSON use the parts of `like` that equal its own, so that they are in memory once. What it holds stays
 * the same. Gives `like` itself if the two are equal throughout.
 */
export function sharing<T>(value: T, like: unknown): T {
  // Equal strings can be two copies.
  if (value === like) return like as T;
  if (typeof value !== "object" || typeof like !== "object" || value === null || like === null) return value;
  if (Array.isArray(value) !== Array.isArray(like)) return value;
  const equal = Array.isArray(value) ? shareItems(value, like as unknown[]) : shareFields(value as Json, like as Json);
  return equal ? (like as T) : value;
}

function shareItems(items: unknown[], like: unknown[]): boolean {
  let equal = items.length === like.length;
  for (let index = 0; index < items.length; index++) {
    items[index] = sharing(items[index], like[index]);
    equal &&= items[index] === like[index];
  }
  return equal;
}

function shareFields(fields: Json, like: Json): boolean {
  let same = 0;
  let equal = true;
  for (const key in fields) {
    if (Object.hasOwn(like, key) && (fields[key] = sharing(fields[key], like[key])) === like[key]) same++;
    else equal = false;
  }
  return equal && same === Object.keys(like).length;
}
