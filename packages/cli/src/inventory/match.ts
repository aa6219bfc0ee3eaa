import type { Server } from "@ingot/api";
import { macsOf, parseUuid, uuidKey, uuidKeyOf } from "@ingot/lifecycle";
import { addressKey } from "./cells.ts";
import type { Entry } from "./entry.ts";
import { BadRow, type Remark } from "./table.ts";

/** The ways in which a machine is known, with one spelling for each value. */
type Marks = Record<"name" | "UUID" | "MAC" | "serial number" | "BMC address", string[]>;
type MarkName = keyof Marks;

/** What firmware reports where nobody set a serial number. */
const filler = /^(?:0+|0?1234567890?|none|unknown|default string|not specified|system serial number)$|o\.e\.m/;

function serialKey(serial = ""): string {
  const key = serial.trim().toLowerCase();
  return filler.test(key) ? "" : key;
}

const given = (value: string | undefined): string[] => (value ? [value] : []);

function marksOfEntry({ name, uuid, macs, serial, bmc }: Entry): Marks {
  return {
    name: given(name),
    UUID: given(uuidKey(uuid ?? name ?? "")),
    MAC: macs,
    "serial number": given(serialKey(serial)),
    "BMC address": given(bmc && addressKey(bmc)),
  };
}

function marksOfServer(server: Server): Marks {
  const { metadata, spec } = server;
  return {
    name: [metadata.name],
    UUID: given(uuidKeyOf(server)),
    MAC: macsOf(server),
    "serial number": given(serialKey(spec.hardware?.system?.serialNumber)),
    "BMC address": given(spec.bmc && addressKey(spec.bmc)),
  };
}

function pairsOf(marks: Marks): [MarkName, string][] {
  return (Object.keys(marks) as MarkName[]).flatMap((mark) =>
    marks[mark].map((value): [MarkName, string] => [mark, `${mark} ${value}`]),
  );
}

const listed = (words: Iterable<string>): string => new Intl.ListFormat("en").format(words);

/** The name of a new Server. Only the machine's own UUID may look like one, since a name that does is taken for it. */
export function nameFor({ name, uuid = "", serial, macs, bmc }: Entry): string {
  if (name) return name;
  if (uuidKey(uuid)) return uuid;
  const slug = (text: string): string =>
    text
      .replace(/[^a-z\d]+/g, "-")
      .slice(0, 59)
      .replace(/^-|-$/g, "");
  const fromSerial = slug(serialKey(serial));
  if (fromSerial) return parseUuid(fromSerial) ? `sn-${fromSerial}` : fromSerial;
  const [mac] = macs;
  return mac ? `mac-${mac.replaceAll(":", "")}` : `bmc-${slug(bmc ? addressKey(bmc) : "")}`;
}

/** A fault for each row that has something of an earlier row's. */
export function duplicatesIn(entries: readonly Entry[], unit: string): Remark[] {
  const firstLines = new Map<string, number>();
  return entries.flatMap((entry) => {
    const shared = new Map<number, Set<MarkName>>();
    for (const [mark, key] of pairsOf(marksOfEntry(entry))) {
      const first = firstLines.get(key);
      if (first === undefined) firstLines.set(key, entry.line);
      else shared.set(first, (shared.get(first) ?? new Set<MarkName>()).add(mark));
    }
    return [...shared].map(([first, marks]) => ({
      line: entry.line,
      message: `It has the same ${listed(marks)} as ${unit} ${first}. Correct one of the two, or remove it.`,
    }));
  });
}

/** Refuses a Server that has something of the row's, but may be another machine. */
function checkSameMachine(ours: Marks, server: Server): void {
  const theirs = marksOfServer(server);
  const compared = (Object.keys(ours) as MarkName[]).filter((mark) => ours[mark].length > 0 && theirs[mark].length > 0);
  const same = compared.filter((mark) => ours[mark].some((value) => theirs[mark].includes(value)));
  const other = compared.filter((mark) => !same.includes(mark) && mark !== "name" && mark !== "BMC address");
  // Vendors and firmware often disagree on the serial number, and a NIC may have been swapped.
  const isSettled = same.length > 1 || same.includes("MAC") || (same.includes("UUID") && !other.includes("MAC"));
  if (other.length === 0 || (isSettled && !other.includes("UUID"))) return;
  throw new BadRow(
    `It has the ${listed(same)} of Server ${server.metadata.name}, but another ${listed(other)}. ` +
      "Correct the row, or delete that Server if it is wrong or its machine is gone.",
  );
}

/** Gives the Server that a row's machine has already, if it has one. A BadRow if that is in doubt. */
export function serverMatcher(all: readonly Server[]): (entry: Entry) => Server | undefined {
  const pairs = all.flatMap((server) => pairsOf(marksOfServer(server)).map(([, key]) => ({ key, server })));
  const index = Map.groupBy(pairs, ({ key }) => key);
  return (entry) => {
    const marks = marksOfEntry(entry);
    // The name that an earlier import gave still leads there after the machine has reported another serial number.
    if (marks.UUID.length === 0) marks.name = [nameFor(entry)];
    const hits = pairsOf(marks).flatMap(([mark, key]) => {
      const found = index.get(key)?.map(({ server }) => server);
      return found ? { mark, found } : [];
    });
    if (hits.length === 0) return undefined;
    const [server, ...others] = new Set(
      hits[0]?.found.filter((each) => hits.every(({ found }) => found.includes(each))),
    );
    if (server && others.length === 0) {
      checkSameMachine(marks, server);
      return server;
    }
    const names = (found: Server[]): string => listed(found.slice(0, 3).map(({ metadata }) => metadata.name));
    const ways = new Set(hits.map(({ mark, found }) => `the ${mark} of ${names(found)}`));
    throw new BadRow(
      `It fits more than one Server: it has ${listed(ways)}. Correct the row, or delete the Server that is wrong.`,
    );
  };
}
