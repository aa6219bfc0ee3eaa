import { isEmpty, isRecord, listOf, recordOf, sameFlat, withFields, type Json } from "./json.ts";

/** A piece of `hardware` that v1alpha1 shows as an object of its own. */
export interface Facet {
  read: (hardware: unknown) => Json | undefined;
  /** Undefined removes what `read` shows, and nothing else. */
  write: (hardware: unknown, value: Json | undefined) => Json;
}

/** `names` has the stored name of each older field. */
function facet(
  names: Record<string, string>,
  get: (hardware: Json) => unknown,
  set: (hardware: Json, part: Json | undefined) => Json,
): Facet {
  const pairs = Object.entries(names);

  function read(hardware: unknown): Json | undefined {
    const part = get(recordOf(hardware));
    if (!isRecord(part)) return undefined;
    const shown = withFields({}, Object.fromEntries(pairs.map(([older, stored]) => [older, part[stored]])));
    return isEmpty(shown) && !isEmpty(part) ? undefined : shown;
  }

  function write(hardware: unknown, value: Json | undefined): Json {
    const whole = recordOf(hardware);
    if (sameFlat(read(whole), value)) return whole;
    const part = withFields(get(whole), Object.fromEntries(pairs.map(([older, stored]) => [stored, value?.[older]])));
    return set(whole, !value && isEmpty(part) ? undefined : part);
  }

  return { read, write };
}

const systemFields = ["manufacturer", "productName", "version", "serialNumber", "skuNumber", "family"];

export const system = facet(
  Object.fromEntries(systemFields.map((name) => [name, name])),
  (hardware) => hardware.system,
  (hardware, part) => withFields(hardware, { system: part }),
);

const processorsOf = (hardware: Json): unknown[] => listOf(recordOf(hardware.compute).processors);

export const cpu = facet(
  { manufacturer: "manufacturer", version: "productName" },
  (hardware) => processorsOf(hardware)[0],
  (hardware, first) => {
    // Lists are matched by position, so later processors keep theirs.
    const later = processorsOf(hardware).slice(1);
    const processors = first || later.length > 0 ? [first ?? {}, ...later] : undefined;
    const compute = withFields(hardware.compute, { processors });
    return withFields(hardware, { compute: isEmpty(compute) ? undefined : compute });
  },
);
