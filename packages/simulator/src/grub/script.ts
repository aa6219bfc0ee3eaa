import { UnsupportedScript } from "../ipxe/unsupported-script.ts";

/** A part of a word. Only what is outside quotes can be a keyword or a wildcard. */
interface Piece {
  text: string;
  quoting: "none" | "single" | "double";
}
type Word = Piece[];

type Statement =
  | { kind: "command"; words: Word[] }
  | { kind: "if"; test: Word[]; body: Statement[] }
  | { kind: "for"; name: string; items: Word[]; body: Statement[] };

export interface GrubShell {
  variables: Map<string, string>;
  /** Each says whether it succeeded. A script goes on either way. */
  commands: Partial<Record<string, (args: string[]) => boolean | Promise<boolean>>>;
  /** The paths that match a pattern. */
  glob(pattern: string): Promise<string[]>;
}

const unsupported = (problem: string): Error => new UnsupportedScript(problem, "GRUB");

/** Runs the part of GRUB's language that has commands, quotes, ${variables}, `if` and `for`. */
export function runConfig(text: string, shell: GrubShell): Promise<void> {
  return run(parseUntil(splitLines(text), undefined), shell);
}

function splitLines(text: string): Word[][] {
  const lines: Word[][] = [];
  let [line, word]: [Word[], Word] = [[], []];
  const token = /([;\n])|([ \t]+)|'([^']*)'|"([^"\\]*)"|\\(.)|([^\s;'"\\#|&<>]+)|([^])/g;
  for (const [, end, space, single, double, escaped, bare, other] of `${text}\n`.matchAll(token)) {
    if (other !== undefined) throw unsupported(`it has a stray ${JSON.stringify(other)}`);
    if (end === undefined && space === undefined) {
      const quoting = bare !== undefined ? "none" : double === undefined ? "single" : "double";
      word.push({ text: single ?? double ?? escaped ?? bare ?? "", quoting });
      continue;
    }
    if (word.length > 0) line.push(word);
    word = [];
    if (end === undefined || line.length === 0) continue;
    lines.push(line);
    line = [];
  }
  return lines;
}

const keywordOf = (word: Word | undefined): string | undefined =>
  word?.length === 1 && word[0]?.quoting === "none" ? word[0].text : undefined;

/** Takes lines up to and including the keyword `end`. */
function parseUntil(lines: Word[][], end: string | undefined): Statement[] {
  const bodyOf = (start: string, stop: string): Statement[] => {
    const [first, ...rest] = lines.shift() ?? [];
    if (keywordOf(first) !== start) throw unsupported(`it lacks a "${start}"`);
    if (rest.length > 0) lines.unshift(rest);
    return parseUntil(lines, stop);
  };
  const statements: Statement[] = [];
  for (let words = lines.shift(); words; words = lines.shift()) {
    const keyword = keywordOf(words[0]);
    if (end !== undefined && keyword === end) return statements;
    if (keyword === "if") {
      statements.push({ kind: "if", test: words.slice(1), body: bodyOf("then", "fi") });
    } else if (keyword === "for") {
      const name = keywordOf(words[1]) ?? "";
      statements.push({ kind: "for", name, items: words.slice(3), body: bodyOf("do", "done") });
    } else {
      statements.push({ kind: "command", words });
    }
  }
  if (end !== undefined) throw unsupported(`it lacks a "${end}"`);
  return statements;
}

async function run(statements: Statement[], shell: GrubShell): Promise<void> {
  for (const statement of statements) {
    if (statement.kind === "command") {
      await execute(statement.words, shell);
    } else if (statement.kind === "if") {
      if (await execute(statement.test, shell)) await run(statement.body, shell);
    } else {
      for (const item of await expand(statement.items, shell)) {
        shell.variables.set(statement.name, item);
        await run(statement.body, shell);
      }
    }
  }
}

async function execute(words: Word[], shell: GrubShell): Promise<boolean> {
  const [name = "", ...args] = await expand(words, shell);
  const command = Object.hasOwn(shell.commands, name) ? shell.commands[name] : undefined;
  if (!command) throw unsupported(`the command "${name}" is unknown`);
  return command(args);
}

async function expand(words: Word[], shell: GrubShell): Promise<string[]> {
  const filled = ({ text, quoting }: Piece): string =>
    quoting === "single" ? text : text.replace(/\$\{(\w+)\}/g, (_, name: string) => shell.variables.get(name) ?? "");
  const args: string[] = [];
  for (const word of words) {
    const text = word.map(filled).join("");
    const isPattern = word.some((piece) => piece.quoting === "none" && piece.text.includes("*"));
    const matches = isPattern ? await shell.glob(text) : [];
    args.push(...(matches.length > 0 ? matches : [text]));
  }
  return args;
}
