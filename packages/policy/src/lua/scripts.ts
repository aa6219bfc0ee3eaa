import { emptyPolicy, PolicyFault } from "../outcome.ts";
import { isCode, sourceOf, tokensOf } from "./tokens.ts";

export interface Script {
  /** Where its first line is in the policy. */
  line: number;
  source: string;
}

interface Word {
  text: string;
  line: number;
  /** Outside every block and bracket. */
  outermost: boolean;
}

interface Piece extends Script {
  words: Word[];
}

const foreign = "The code holds a character such as a no-break space or a curly quote. Type it again in ASCII.";
const opens = new Set(["function", "if", "do", "repeat", "(", "{"]);
const closes = new Set(["end", "until", ")", "}"]);

/** Cuts where Sveltos would, after a comment that ends in `---`, unless that is inside a statement. */
function piecesOf(text: string): Piece[] {
  let piece: Piece = { line: 1, source: "", words: [] };
  const pieces = [piece];
  let [line, depth] = [1, 0];
  for (const token of tokensOf(text)) {
    // Lua's own complaint would give only the number of a byte.
    if (token.kind === "code" && /[^!-~]/.test(token.text)) throw new PolicyFault(line, foreign);
    piece.source += sourceOf(token);
    if (isCode(token)) piece.words.push({ text: token.text, line, outermost: depth === 0 });
    depth += Number(opens.has(token.text)) - Number(closes.has(token.text));
    line += token.text.split("\n").length - 1;
    if (depth === 0 && !isCode(token) && token.text.trimEnd().endsWith("---")) {
      pieces.push((piece = { line, source: "", words: [] }));
    }
  }
  return pieces;
}

function definitionsOf({ words }: Piece): Word[] {
  return words.filter(({ text }, index) => {
    const [before, after] = [words[index - 1], words[index + 1]];
    if (/^["']evaluate["']$/.test(text)) return before?.text === "[" && before.outermost;
    if (text !== "evaluate") return false;
    return before?.text === "function" ? before.outermost : after?.text === "=" && after.outermost;
  });
}

/** Whether the word is the name in an outermost `function name` or `name = function`. */
function namesFunction({ text, outermost }: Word, index: number, words: Word[]): boolean {
  const before = words[index - 1];
  if (before?.text === "function") return before.outermost && text !== "(";
  const isAssigned = words[index + 1]?.text === "=" && words[index + 2]?.text === "function";
  return isAssigned && outermost && /^\w/.test(text) && before?.text !== ".";
}

/** A policy whose `evaluate` is misspelt would otherwise pass for the helpers of its neighbour, and never run. */
function refuseUncalled({ words }: Piece, used: Set<string>): void {
  const judges = words.some(({ text }) => /^["']?(?:valid|violations)["']?$/.test(text));
  const uncalled = words
    .filter(namesFunction)
    .find(({ text }) => !used.has(text) && (judges || text.toLowerCase() === "evaluate"));
  if (!uncalled) return;
  throw new PolicyFault(uncalled.line, "Nothing calls this function, and its part has no evaluate. Name it evaluate.");
}

/** The scripts of a policy, one for each `evaluate`. A piece that has none belongs to the next, or else the last. */
export function scriptsOf(text: string): Script[] {
  const pieces = piecesOf(text);
  const words = pieces.flatMap((piece) => piece.words);
  if (words.length === 0) throw emptyPolicy();
  const used = new Set(words.filter((word, index) => !namesFunction(word, index, words)).map((word) => word.text));
  const last = pieces.findLastIndex((piece) => definitionsOf(piece).length > 0);
  const scripts: Script[] = [];
  let open: Script | undefined;
  for (const [index, piece] of pieces.entries()) {
    const [first, second] = definitionsOf(piece);
    if (second) {
      throw new PolicyFault(
        second.line,
        "evaluate is defined again, so the first would not run. Put --- between them.",
      );
    }
    if (!first && last >= 0) refuseUncalled(piece, used);
    if (!open) scripts.push((open = { line: piece.line, source: "" }));
    open.source += piece.source;
    if (first && index < last) open = undefined;
  }
  return scripts;
}
