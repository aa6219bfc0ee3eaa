import { cpu, system, type Facet } from "./hardware.ts";
import { isEmpty, listOf, recordOf, sameFlat, withFields, type Json } from "./json.ts";

/** One entry of `qualifiers.hardware`, while it is being edited. */
interface Entry {
  hardware: Json;
}

const shown = (entries: unknown[], facet: Facet): Json[] =>
  entries.map(facet.read).filter((item) => item !== undefined);
const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);

/** v1alpha1's two lists, from `qualifiers.hardware`. */
export function olderLists(hardware: unknown): Json {
  const entries = listOf(hardware);
  return { systemInformation: unlessEmpty(shown(entries, system)), cpu: unlessEmpty(shown(entries, cpu)) };
}

/**
 * Writes each item into its entry, and returns those in the items' order. An item belongs to the entry that shows the
 * same values; failing that it is an edit of the first entry that is left; failing that it is new.
 */
function place(items: Json[], entries: Entry[], facet: Facet): Entry[] {
  // Indexed by what they show, because a search for each item would take the square of the list's length.
  const showing = entries.filter(({ hardware }) => facet.read(hardware));
  const keyOf = (item: Json | undefined): string => JSON.stringify(Object.entries(item ?? {}).sort());
  const byValue = Map.groupBy(showing, ({ hardware }) => keyOf(facet.read(hardware)));
  const unchanged = items.map((item) => byValue.get(keyOf(item))?.shift());
  const taken = new Set(unchanged);
  const left = showing.filter((entry) => !taken.has(entry));

  const placed = items.map((item, index) => {
    const entry = unchanged[index] ?? left.shift() ?? { hardware: {} };
    entry.hardware = facet.write(entry.hardware, item);
    return entry;
  });
  for (const entry of left) entry.hardware = facet.write(entry.hardware, undefined);
  return placed;
}

/** Systems first, as in Sidero, except where an entry with both parts would put the processors out of order. */
function inOrder(systems: Entry[], cpus: Entry[]): Entry[] {
  const hasSystem = new Set(systems);
  const positions = new Map(cpus.map((entry, index) => [entry, index]));
  let next = 0;
  const cpusBefore = (end: number): Entry[] => {
    const due = cpus.slice(next, end).filter((entry) => !hasSystem.has(entry));
    next = Math.max(next, end);
    return due;
  };
  return [...systems.flatMap((entry) => [...cpusBefore(positions.get(entry) ?? 0), entry]), ...cpusBefore(cpus.length)];
}

/** `qualifiers.hardware`, from v1alpha1's two lists and what it was when they were read. */
export function storedList(qualifiers: Json, before: unknown): unknown {
  const systems = listOf(qualifiers.systemInformation).map(recordOf);
  const cpus = listOf(qualifiers.cpu).map(recordOf);
  const isUnchanged = (items: Json[], facet: Facet): boolean => {
    const was = shown(listOf(before), facet);
    return was.length === items.length && was.every((item, index) => sameFlat(item, items[index]));
  };
  if (isUnchanged(systems, system) && isUnchanged(cpus, cpu)) return before;

  const entries = listOf(before).map((hardware) => ({ hardware: withFields(hardware, {}) }));
  const hidden = entries.filter(({ hardware }) => !system.read(hardware) && !cpu.read(hardware));
  const listed = inOrder(place(systems, entries, system), place(cpus, entries, cpu));
  // Entries are ORed, so what is left of a removed one would let more servers in. That is wanted only of the last.
  const isHidden = new Set(hidden);
  const kept =
    listed.length > 0
      ? [...listed, ...hidden]
      : entries.filter((each) => isHidden.has(each) || !isEmpty(each.hardware));
  return unlessEmpty(kept.map(({ hardware }) => hardware));
}
