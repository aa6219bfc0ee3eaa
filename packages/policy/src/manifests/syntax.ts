import { Composer, CST, Lexer, type ParsedNode, Parser } from "yaml";
import { limits } from "./limits.ts";

export type Refuse = (offset: number, message: string) => never;

export const tooDeep = `Values are nested more than ${limits.depth} deep. Flatten them.`;

// The library's own messages quote the source.
const causes: Record<string, string> = {
  TAB_AS_INDENT: "a tab is used to indent. Use spaces",
  BAD_INDENT: "the indentation is wrong or a bracket is not closed. Line it up or close it",
  MISSING_CHAR: "a quote, colon, comma or bracket is missing. Add it",
  BAD_DQ_ESCAPE: "a backslash escape is unknown. Double the backslash or use single quotes",
  BLOCK_AS_IMPLICIT_KEY: "the indentation is wrong or a value with a colon lacks quotes. Line it up or quote it",
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon or the space after it. Add that",
};

/** Names what a template or a web page leaves on a line. */
function leftOver(text: string, offset: number): string | undefined {
  const [line = ""] = text.slice(text.slice(0, offset).lastIndexOf("\n") + 1).split("\n", 1);
  if (line.startsWith("```")) return "a Markdown fence is left in. Remove it";
  if (line.includes("\u00a0")) return "a no-break space stands for a space. Type it again";
  return /^\s*\{\{/.test(line) ? "a template is not rendered. Render it first" : undefined;
}

/** Whether the document so far is one whole JSON object or array. */
function isWholeJson({ stack: [document, open, deeper] }: Parser): boolean {
  // At the end of its line, the parser moves it from the stack into the document.
  const root = open ?? (document?.type === "document" ? document.value : undefined);
  return root?.type === "flow-collection" && root.end.length > 0 && !deeper;
}

function* tokensOf(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if ((lexeme === "{" || lexeme === "[") && isWholeJson(parser)) {
      // As jq prints them, JSON documents have no --- between them.
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    // YAML 1.1 ends a line at these, so kubectl would read fields in what is a comment here.
    if (lexeme.startsWith("#") && !lexeme.includes("\n") && /[\u0085\u2028\u2029]./.test(lexeme)) {
      refuse(parser.offset, "A comment holds a Unicode line separator. Remove it.");
    }
    yield* parser.next(lexeme);
    count = parser.stack.length > 1 ? count + 1 : 0;
    if (count > limits.tokens) refuse(parser.offset, "The document has too many values. Split it at --- lines.");
    if (parser.stack.length > limits.depth + 2) refuse(parser.offset, tooDeep);
  }
  yield* parser.end();
}

/** The root of each document, one at a time, with every scalar still text. */
export function* rootsOf(text: string, refuse: Refuse): Generator<ParsedNode | null> {
  const invalid = (offset: number, code = ""): never =>
    refuse(
      Math.min(offset, text.trimEnd().length),
      `This is not valid YAML: ${leftOver(text, offset) ?? causes[code] ?? "the syntax is wrong. Correct this line"}.`,
    );

  for (const token of tokensOf(text, refuse)) {
    if (token.type === "error") invalid(token.offset);
    if (token.type === "doc-end" && token.end?.some(({ type }) => !["space", "comment", "newline"].includes(type))) {
      invalid(token.offset);
    }
    if (token.type !== "document") continue;
    const composer = new Composer({ schema: "failsafe", resolveKnownTags: false, merge: false, uniqueKeys: false });
    for (const { errors, contents } of composer.compose([token])) {
      if (errors[0]) invalid(errors[0].pos[0], errors[0].code);
      yield contents;
    }
  }
}
