import { Document, Scalar, visit } from "yaml";
import { printable, printableLines } from "./terminal.ts";

export type DataFormat = "json" | "yaml";

export const isDataFormat = (format: string): format is DataFormat => format === "json" || format === "yaml";

/** YAML has no surrogate pairs. An escaped backslash is matched only so that it is passed over. */
function withWholeCharacters(yaml: string): string {
  return yaml.replace(/\\\\|\\u(d[89ab]..)\\u(d[c-f]..)/g, (escape: string, ...units: (string | undefined)[]) => {
    if (units[0] === undefined) return escape;
    const character = String.fromCharCode(...units.slice(0, 2).map((unit) => parseInt(unit ?? "", 16)));
    return `\\U${(character.codePointAt(0) ?? 0).toString(16).padStart(8, "0")}`;
  });
}

function yamlOf(value: unknown): string {
  // Kubernetes reads YAML 1.1, where a bare `on` is true.
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, node) {
      // Only between double quotes does an escape mean its character.
      if (typeof node.value === "string" && /[\p{C}\p{Zl}\p{Zp}\\]/u.test(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  const text = document.toString({ lineWidth: 0, indentSeq: false, doubleQuotedMinMultiLineLength: Infinity });
  return withWholeCharacters(text.split("\n").map(printable).join("\n")).replace(/\n$/, "");
}

/** Safe on a terminal, and a parser gets the exact value back. */
export function formatData(value: unknown, format: DataFormat): string {
  return format === "json" ? printableLines(JSON.stringify(value, undefined, 2)) : yamlOf(value);
}
