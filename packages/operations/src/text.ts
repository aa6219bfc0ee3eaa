// The console runs this in the browser, so it imports nothing.

// Control characters, and the invisible ones that reorder text or break a line.
const unsafe = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Text from a machine, made safe for one line of a terminal. The escapes are also valid inside a JSON string. */
export function printable(text: string): string {
  return text.replace(unsafe, (char) =>
    char
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** Like `printable`, for text whose line breaks are meant. */
export function printableLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

/** A duration in its two largest units. */
export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const pair = (count: number, size: number, [large, small]: string): string =>
    `${Math.floor(count / size)}${large ?? ""}${String(count % size).padStart(2, "0")}${small ?? ""}`;
  if (seconds < 3600) return pair(seconds, 60, "ms");
  if (seconds < 86_400) return pair(Math.floor(seconds / 60), 60, "hm");
  return pair(Math.floor(seconds / 3600), 24, "dh");
}

/** One word of a command that the reader will paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes) / 10), 0), units.length - 1);
  const size = bytes / 1024 ** power;
  return `${Number(size.toFixed(size < 100 ? 1 : 0))} ${units[power] ?? ""}`;
}

/** "1 server", "2,000 servers". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
function csvCell(text: string): string {
  // Where the separator is the semicolon, a spreadsheet starts a cell after each one, inside quotes too.
  const inert = printable(text).replace(/(?<=^|;)(?=['"\s]*[=+\-@＝＋－＠])/g, "'");
  return /[",;]|^\s|\s$/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A sheet whose cells stay text in a spreadsheet and in a terminal. */
export function csvOf(rows: readonly (readonly string[])[]): string {
  return rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
}
