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

/** Aligned lines, one per row. Every cell is made printable. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, cell.length)));
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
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
