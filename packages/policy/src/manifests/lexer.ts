import { Lexer } from "yaml";

type Step = () => Generator<string, unknown>;

/** Private to the library, which has no option for this. The reader's tests fail if a release renames one. */
interface Internals {
  /** The least indentation that a further line of the current value needs. */
  indentNext: number;
  parseFlowCollection: Step;
  parseQuotedScalar: Step;
}

/** Between brackets or quotes, YAML 1.2 wants lines indented beyond their key. kubectl and helm ignore indentation. */
export function lexemesOf(text: string): Iterable<string> {
  const lexer = new Lexer();
  const internals = lexer as unknown as Internals;
  for (const name of ["parseFlowCollection", "parseQuotedScalar"] as const) {
    const step = internals[name];
    internals[name] = function* () {
      const { indentNext } = internals;
      internals.indentNext = 0;
      const next = yield* step.call(lexer);
      internals.indentNext = indentNext;
      return next;
    };
  }
  return lexer.lex(text);
}
