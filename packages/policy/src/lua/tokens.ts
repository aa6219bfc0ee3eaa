export interface Token {
  /** A note is a line that begins with `#`, which Sveltos drops. */
  kind: "space" | "comment" | "note" | "string" | "code";
  text: string;
}

const lexeme =
  /(?<space>[ \t\n\v\f]+)|(?<comment>--(?:\[(?<outer>=*)\[[^]*?(?:\]\k<outer>\]|$)|[^\n]*))|(?<string>\[(?<inner>=*)\[[^]*?(?:\]\k<inner>\]|$)|"(?:\\z\s*|\\[^]|[^"\\\n])*"?|'(?:\\z\s*|\\[^]|[^'\\\n])*'?)|\w+|[=~<>]=|[^]/y;
const restOfLine = /[^\n]*/y;
const wantsOperand = /^(?:[-+*/%^<>=,([{.]|[=~<>]=|and|or|not|if|elseif|while|until|return)$/;

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Enough of Lua's syntax to tell code from strings and comments. Joined, the tokens give the text again. */
export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  let [offset, lastCode, startsLine] = [0, "", true];
  for (let match; (match = matchAt(lexeme, text, offset));) {
    const groups = match.groups ?? {};
    const kind = (["space", "comment", "string"] as const).find((name) => groups[name]) ?? "code";
    let token: Token = { kind, text: match[0] };
    // A wrapped expression may go on with the length operator.
    const isLength = wantsOperand.test(lastCode) && /[a-z_(]/i.test(text.charAt(offset + 1));
    if (token.text === "#" && startsLine && !isLength) {
      token = { kind: "note", text: matchAt(restOfLine, text, offset)?.[0] ?? "#" };
    }
    tokens.push(token);
    offset += token.text.length;
    if (isCode(token)) lastCode = token.text;
    startsLine = kind === "space" && (startsLine || token.text.includes("\n"));
  }
  return tokens;
}

export const isCode = ({ kind }: Token): boolean => kind === "code" || kind === "string";

/** The token as Lua 5.4 takes it. For 5.1, a backslash before a character that needs none is no error. */
export function sourceOf({ kind, text }: Token): string {
  if (kind === "note") return "";
  if (kind !== "string" || text.startsWith("[")) return text;
  return text.replace(
    /\\(?:[abfnrtvz\\"'\n\d]|x[\da-fA-F]{2}|u\{|([^]))/g,
    (escape, plain?: string) => plain ?? escape,
  );
}
