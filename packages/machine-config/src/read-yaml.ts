import { isAlias, isMap, isScalar, Lexer, parseDocument, type ParsedNode, type YAMLMap } from "yaml";
import { type Budget, copyOf, type Mapping, Problem, type Scalar, type Value } from "./tree.ts";

const nothing: Scalar = { kind: "scalar", text: "", plain: true };

// The parser's own messages quote the source, which is secret.
const syntaxHints: Record<string, string> = {
  TAB_AS_INDENT: "a tab is used to indent",
  BAD_INDENT: "the indentation is wrong or a bracket is not closed",
  MISSING_CHAR: "a quote, colon or comma is missing",
  BAD_DQ_ESCAPE: "a backslash escape is unknown",
  BLOCK_AS_IMPLICIT_KEY: "the indentation is wrong or a value with a colon lacks quotes",
  RESOURCE_EXHAUSTION: "it nests too deeply",
};

/** Names what copying from a web page leaves on a line, which is hard to see there. */
function pasteHint(text: string, offset: number): string | undefined {
  const [line = ""] = text.slice(text.slice(0, offset).lastIndexOf("\n") + 1).split("\n", 1);
  if (line.startsWith("```")) return "a Markdown fence is left in";
  return line.includes("\u00a0") ? "a no-break space stands for a space" : undefined;
}

/**
 * Parses one document with LF line ends, which begins on line `firstLine` of the config.
 * Aliases and merge keys are expanded, so that a patch changes only the place that it names.
 */
export function readYaml(text: string, firstLine: number, budget: Budget): Value | undefined {
  // The parser needs up to a kilobyte for each token, a gigabyte for a Secret full of brackets. The lexer needs none.
  for (const _ of new Lexer().lex(text)) budget.spendToken();

  // The failsafe schema leaves every scalar as text. The library's check for repeated keys is quadratic.
  const document = parseDocument(text, {
    schema: "failsafe",
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const anchors = new Map<string, Value>();

  function invalid(offset: number, cause: string): Problem {
    const line = firstLine + text.slice(0, offset).split("\n").length - 1;
    return new Problem(`it is not valid YAML at line ${line}: ${cause}. Correct that line`);
  }

  function convert(node: ParsedNode | null, depth: number): Value {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target) throw invalid(node.range[0], "an alias names no finished anchor");
      return copyOf(target, depth, budget);
    }
    budget.spend(depth);
    if (node === null) return nothing;

    const { tag } = node;
    let value: Value;
    if (isScalar(node)) value = { kind: "scalar", text: node.source, plain: node.type === "PLAIN", tag };
    else if (isMap(node)) value = { kind: "mapping", entries: entriesOf(node, depth + 1), tag };
    else value = { kind: "list", items: node.items.map((item) => convert(item, depth + 1)), tag };
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  }

  function entriesOf(node: YAMLMap.Parsed, depth: number): Mapping["entries"] {
    const entries: Mapping["entries"] = new Map();
    const own = new Set<string>();
    for (const pair of node.items) {
      const [offset] = pair.key.range;
      const key = convert(pair.key, depth);
      if (key.kind !== "scalar") throw invalid(offset, "a key is not text, as happens with an unquoted {{ template }}");
      const value = convert(pair.value, depth);

      if (key.plain && key.text === "<<") {
        for (const base of value.kind === "list" ? value.items : [value]) {
          if (base.kind !== "mapping") throw invalid(offset, "a merge key holds something other than mappings");
          for (const [name, entry] of base.entries) if (!entries.has(name)) entries.set(name, entry);
        }
      } else {
        if (own.has(key.text)) throw invalid(offset, "a key is repeated");
        own.add(key.text);
        entries.set(key.text, { key, value });
      }
    }
    return entries;
  }

  const [error] = document.errors;
  if (error)
    throw invalid(error.pos[0], pasteHint(text, error.pos[0]) ?? syntaxHints[error.code] ?? "the syntax is wrong");
  const root = convert(document.contents, 0);
  return root.kind === "scalar" && root.plain && root.text === "" ? undefined : root;
}
