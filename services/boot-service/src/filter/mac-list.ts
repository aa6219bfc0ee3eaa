const maxEntries = 10_000;

const spellings = [
  // 52:54:00:12:34:56, or with the leading zeros left out as macOS and Solaris print it
  { pattern: /^[0-9a-f]{1,2}([:-][0-9a-f]{1,2}){5}$/, pad: true },
  // 52:54:00, 52-54-00-1 and 52:54:00:*
  { pattern: /^([0-9a-f]{2}[:-]){1,5}[0-9a-f]{0,2}\*?$/, pad: false },
  // 5254.0012.3456 and 5254-0012-3456, as switches print it
  { pattern: /^([0-9a-f]{4}[.-]){1,2}[0-9a-f]{0,4}\*?$/, pad: false },
  { pattern: /^[0-9a-f]{2,12}\*?$/, pad: false },
];

/** Whole MACs and prefixes, as bare hex digits. */
export type MacList = ReadonlySet<string>;

export function parseMacList(text: string): MacList {
  const entries = text.split(/[\s,]+/).filter(Boolean);
  if (entries.length > maxEntries) throw new Error(`expected at most ${maxEntries} entries; use prefixes`);
  return new Set(entries.map(digitsOf));
}

function digitsOf(entry: string): string {
  const text = entry.toLowerCase();
  const spelling = spellings.find(({ pattern }) => pattern.test(text));
  if (!spelling) {
    throw new Error(
      `expected MACs such as 52:54:00:12:34:56 or prefixes such as 52:54:00, not ${JSON.stringify(entry)}`,
    );
  }
  const groups = text.split(/[^0-9a-f]/);
  return groups.map((group) => (spelling.pad ? group.padStart(2, "0") : group)).join("");
}

export function isListed(list: MacList, mac: string): boolean {
  const digits = mac.replaceAll(":", "");
  for (let length = 2; length <= digits.length; length++) if (list.has(digits.slice(0, length))) return true;
  return false;
}
