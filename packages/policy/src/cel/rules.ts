export interface RuleText {
  /** Where the expression begins in the policy. */
  line: number;
  /** From the comments above the expression. It may be empty. */
  message: string;
  source: string;
}

const isCode = (line: string): boolean => !/^\s*(\/\/|$)/.test(line);

/** The parts of a policy between `---` lines, without those that hold only comments. */
export function rulesOf(text: string): RuleText[] {
  let next = 1;
  return text.split(/(?<=^|\n)[ \t]*---[ \t]*(?=\n|$)/).flatMap((part) => {
    const lines = part.split("\n");
    const [first, start] = [next, lines.findIndex(isCode)];
    next += lines.length - 1;
    if (start < 0) return [];
    const comments = lines.slice(0, start).map((line) => line.replace(/^\s*\/+/, "").trim());
    return { line: first + start, message: comments.filter(Boolean).join(" "), source: lines.slice(start).join("\n") };
  });
}
