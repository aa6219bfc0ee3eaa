import type { ServerRow } from "@ingot/proto/console";

type Searchable = Pick<
  ServerRow,
  "key" | "uuid" | "serial" | "hostname" | "manufacturer" | "model" | "owner" | "bmc" | "macs" | "addresses" | "labels"
>;

const bare = (mac: string): string => mac.toLowerCase().replace(/[:.-]/g, "");
const texts = new WeakMap<Searchable, { all: string; macs: string }>();

function textOf(row: Searchable): { all: string; macs: string } {
  let text = texts.get(row);
  if (!text) {
    const { key, uuid, serial, hostname, manufacturer, model, owner, bmc, macs, addresses, labels } = row;
    const all = [key, uuid, serial, hostname, manufacturer, model, owner, bmc, macs, addresses, Object.entries(labels)];
    texts.set(row, (text = { all: all.flat(2).join("\n").toLowerCase(), macs: macs.map(bare).join("\n") }));
  }
  return text;
}

/** A label's prefix can be left out. Its value must be whole, or a bulk action on rack=1 would reach rack 12. */
function hasLabel({ labels }: Searchable, key: string, value: string): boolean {
  return Object.entries(labels).some(
    ([each, its]) => its.toLowerCase() === value && `/${each.toLowerCase()}`.endsWith(`/${key}`),
  );
}

/** Whole groups of digits, so that an address such as 10.0.0.1 is not taken for a part of a MAC. */
const macPart = /^(?:[\da-f]{2}(?:[:-][\da-f]{2})+|[\da-f]{4}(?:[.-][\da-f]{4})+|[\da-f]{6}-[\da-f]{6}|[\da-f]{6,12})$/;

function testFor(word: string): (row: Searchable) => boolean {
  const [, key, not, value = ""] = /^([^!=]+)(!?)==?(.*)$/.exec(word) ?? [];
  if (key) return (row) => hasLabel(row, key, value) !== Boolean(not);
  const mac = macPart.test(word) && bare(word);
  return (row) => textOf(row).all.includes(word) || (mac !== false && textOf(row).macs.includes(mac));
}

/** Every word must be found in a server's text, or as part of a MAC in any spelling, or hold as key=value or key!=value. */
export function searchFor(query: string): (row: Searchable) => boolean {
  const tests = query
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .map(testFor);
  return (row) => tests.every((test) => test(row));
}
