import { CsvError, type Options, parse } from "csv-parse/sync";
import { columnOf, columnsOf, type Field, identifying } from "./columns.ts";
import { limits, tooManyRows } from "./input.ts";
import type { Table } from "./table.ts";

interface Header {
  line: number;
  /** Where it starts in the text. */
  offset: number;
  cells: string[];
  delimiter: string;
  known: number;
  identifying: number;
}

const separators = [",", ";", "\t", "|"];
const longestHeader = 16_384;
const quoteRemedy = "Put a cell that holds a double quote between two more, and write its own twice.";
const dialect = { record_delimiter: "\n", relax_quotes: true, relax_column_count: true } satisfies Options;

const isBlank = (cell: string): boolean => cell.trim() === "";
const breaksIn = (text: string): number => text.split("\n").length - 1;

/** A MAC, a UUID's start or an IPv4 address, as a whole cell. */
const machineValue = /^(?:(?:[\da-f]{2}[:.-]?){6}|[\da-f]{8}-[\da-f]{4}-.*|\d{1,3}(?:\.\d{1,3}){3})$/i;

/** A machine's row may hold a word such as "ipmi". Taken for the header, it would be printed, password and all. */
function isHeader(cells: readonly string[], fields: readonly Field[]): boolean {
  if (cells.some((cell) => machineValue.test(cell.trim()))) return false;
  const saysMore = fields.some((field) => field !== "bmc" && field !== "user");
  const isAllKnown = fields.length === cells.filter((cell) => !isBlank(cell)).length;
  return (saysMore || isAllKnown) && identifying.some((field) => fields.includes(field));
}

function headerAt(text: string, line: number, offset: number, delimiter: string): Header | undefined {
  try {
    const [cells = []] = parse(text.slice(offset, offset + longestHeader), { ...dialect, delimiter, to: 1 });
    const fields = cells.flatMap((cell) => columnOf(cell)?.field ?? []);
    const count = identifying.filter((field) => fields.includes(field)).length;
    if (!isHeader(cells, fields)) return undefined;
    return { line, offset, cells, delimiter, known: fields.length, identifying: count };
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

/** The line and the separator that give the most known columns. A title may well hold one such word. */
function findHeader(text: string): Header {
  const [, declared] = /^"?sep=(.)/i.exec(text) ?? [];
  let best: Header | undefined;
  let offset = 0;
  for (const [index, { length }] of text.split("\n", limits.titleLines + 1).entries()) {
    for (const delimiter of declared ? [declared] : separators) {
      const found = headerAt(text, index + 1, offset, delimiter);
      // A wrong separator makes one header of "MAC 1;MAC 2".
      const isFiner = found?.line === best?.line && found?.known === best?.known && found?.cells[1] !== undefined;
      if (found && (found.known > (best?.known ?? 0) || (isFiner && best?.cells.length === 1))) best = found;
    }
    // No title names that many, and a later table must not make this one pass for a title.
    if (best && best.identifying > 1 && best.known > 2) break;
    offset += length + 1;
  }
  if (best) return best;
  throw new Error(
    text.trim() === ""
      ? "The file is empty. It needs a header row, and a row for each machine."
      : `There is no header row in the first ${limits.titleLines} lines. Add one that names the columns, ` +
          "such as: serial,mac,bmc address,bmc user,bmc password",
  );
}

/** Calls back for each record that is not empty, from the header on. Returns the line of a quote that never closes. */
function eachRecord(text: string, header: Header, use: (cells: string[], line: number) => void): number | undefined {
  // Where even the header has a space after each separator, that space is layout and no part of a password.
  const named = header.cells.slice(1).filter((cell) => !isBlank(cell));
  const trim = named.length > 0 && named.every((cell) => cell.startsWith(" "));
  // Less the empty lines, which the parser counts.
  let line = header.line;
  const onRecord = (cells: string[], { empty_lines: empty }: { empty_lines: number }): null => {
    if (!cells.every(isBlank)) use(cells, line + empty);
    line += 1 + breaksIn(cells.join(""));
    if (line + empty > limits.lines)
      throw new Error(`The file has more than ${limits.lines.toLocaleString("en-US")} lines. Split it.`);
    return null;
  };
  try {
    const max_record_size = 2 ** 20;
    parse(text.slice(header.offset), {
      ...dialect,
      delimiter: header.delimiter,
      trim,
      skip_empty_lines: true,
      max_record_size,
      on_record: onRecord,
    });
    return undefined;
  } catch (error) {
    // Its message would quote the cell.
    if (error instanceof CsvError) return line + Number(error.empty_lines);
    throw error;
  }
}

/** Two stray quotes, such as in `"big` and `19"`, make one cell of the rows between them. */
function holdsRows(cell: string, delimiter: string, width: number): boolean {
  const lines = cell.split("\n").filter((line) => !isBlank(line));
  const parts = lines.flatMap((line) => line.split(delimiter));
  const hasTheirCells = width > 1 && lines.length > 1 && parts.length > (lines.length - 1) * width;
  return hasTheirCells && parts.some((part) => machineValue.test(part.trim()));
}

/** Reads CSV as spreadsheets save it. The text has \n for every line ending. */
export function readSheet(text: string): Table {
  const header = findHeader(text);
  const table: Table = { unit: "line", rows: [], ignored: [], faults: [] };
  const ignored = new Set<string>();
  const spelling = (cells: string[]): string => cells.join("").replace(/\s/g, "").toLowerCase();
  let headers: string[] | undefined;
  let columns: ReturnType<typeof columnsOf> = [];

  const brokenLine = eachRecord(text, header, (cells, line) => {
    if (!headers) {
      headers = cells;
      if (cells.findLastIndex((cell) => !isBlank(cell)) >= limits.columns) {
        throw new Error(`The header has more than ${limits.columns} columns. Remove those that Ingot does not read.`);
      }
      columns = columnsOf(cells);
      for (const [index, cell] of cells.entries()) if (!columns[index] && !isBlank(cell)) ignored.add(cell.trim());
      return;
    }
    // A sheet that was joined from several, or laid out for printing, repeats its header.
    if (spelling(cells) === spelling(headers)) return;
    if (table.rows.length + table.faults.length >= limits.rows) throw tooManyRows();
    if (!cells.slice(headers.length).every(isBlank)) {
      const remedy = "Put a cell that holds the separator between double quotes.";
      table.faults.push({ line, message: `It has ${cells.length} cells, and the header ${headers.length}. ${remedy}` });
      return;
    }
    const width = headers.length;
    // A cell that is read has checks of its own.
    if (cells.some((cell, index) => !columns[index] && holdsRows(cell, header.delimiter, width))) {
      table.faults.push({ line, message: `A double quote makes one cell of this row and the next. ${quoteRemedy}` });
      return;
    }
    for (const [index, name] of headers.entries()) {
      if (isBlank(name) && !isBlank(cells[index] ?? "")) ignored.add(`(column ${index + 1})`);
    }
    table.rows.push({
      line,
      cells: columns.flatMap((column, index) => (column ? { column, text: cells[index] ?? "" } : [])),
    });
  });

  if (brokenLine !== undefined) {
    const message = `A double quote is not closed, or the row is over 1 MiB, so the rest was not read. ${quoteRemedy}`;
    table.faults.push({ line: brokenLine, message });
  }
  return { ...table, ignored: [...ignored] };
}
