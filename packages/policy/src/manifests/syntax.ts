import { Composer, CST, type ParsedNode, Parser, type YAMLError } from "yaml";
import { lexemesOf } from "./lexer.ts";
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

function refuseSyntax(text: string, refuse: Refuse, offset: number, code = ""): never {
  return refuse(
    Math.min(offset, text.trimEnd().length),
    `This is not valid YAML: ${leftOver(text, offset) ?? causes[code] ?? "the syntax is wrong. Correct this line"}.`,
  );
}

/** Whether a quoted string of several lines ends nowhere, or at a quote that was meant to open another. */
function runsOn(quoted: string, after: string): boolean {
  return quoted.includes("\n") && !(quoted.endsWith(quoted.charAt(0)) && /^[ \t]*(?:[\n#,:\]}]|$)/.test(after));
}

/** After a quote, a bracket or a comma, kubectl needs no space before a comment. */
const isTightComment = (text: string, { message, pos: [offset] }: YAMLError): boolean =>
  message.startsWith("Comments must be separated") && /["'[\]{},]/.test(text.charAt(offset - 1));

function* tokensOf(text: string, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser();
  // An open quote or bracket swallows the lines below it, so the library would blame one far from the mistake.
  const refuseOpenBracket = (): void => {
    const open = parser.stack.find((token) => token.type === "flow-collection" && token.end.length === 0);
    if (open && open !== parser.stack[1]) refuseSyntax(text, refuse, open.offset, "BAD_INDENT");
  };
  let [count, previous] = [0, ""];
  for (const lexeme of lexemesOf(text)) {
    if (lexeme === CST.FLOW_END) refuseOpenBracket();
    const isQuoted = previous !== CST.SCALAR && /^["']/.test(lexeme);
    if (isQuoted && runsOn(lexeme, text.slice(parser.offset + lexeme.length))) {
      refuseSyntax(text, refuse, parser.offset, "MISSING_CHAR");
    }
    previous = lexeme;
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
  refuseOpenBracket();
  yield* parser.end();
}

/** The root of each document, one at a time, with every scalar still text. */
export function* rootsOf(text: string, refuse: Refuse): Generator<ParsedNode | null> {
  const invalid = (offset: number, code?: string): never => refuseSyntax(text, refuse, offset, code);

  for (const token of tokensOf(text, refuse)) {
    if (token.type === "error") invalid(token.offset);
    if (token.type === "doc-end" && token.end?.some(({ type }) => !["space", "comment", "newline"].includes(type))) {
      invalid(token.offset);
    }
    if (token.type !== "document") continue;
    const composer = new Composer({ schema: "failsafe", resolveKnownTags: false, merge: false, uniqueKeys: false });
    for (const { errors, contents } of composer.compose([token])) {
      const error = errors.find((each) => !isTightComment(text, each));
      if (error) invalid(error.pos[0], error.code);
      yield contents;
    }
  }
}
