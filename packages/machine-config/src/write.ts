import { limits, type Mapping, Problem, type Scalar, type Value } from "./tree.ts";

// Not the yaml library's writer: that one chooses quotes for one version of YAML, while a config may be read
// as 1.1 (cloud-init) or as 1.2 (Talos), and it leaves characters unescaped that only 1.1 takes for line breaks.

/** Collects text, and stops before aliases or indentation can make it large. */
export class Output {
  readonly #parts: string[] = [];
  #bytes = 0;

  add(text: string): void {
    this.#bytes += Buffer.byteLength(text);
    if (this.#bytes > limits.outputBytes) {
      throw new Problem(`it grows beyond ${limits.outputBytes / 2 ** 20} MiB once patched. Shorten it`);
    }
    this.#parts.push(text);
  }

  toString(): string {
    return this.#parts.join("");
  }
}

const unprintable = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
const longestImplicitKey = 1000;

/** A double-quoted string that is both JSON and YAML. */
function quote(text: string): string {
  return JSON.stringify(text).replace(unprintable, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function tagOf({ tag }: Value): string {
  if (!tag) return "";
  if (tag.startsWith("!")) return `${tag} `;
  return tag.startsWith("tag:yaml.org,2002:") ? `!!${tag.split(":")[2] ?? ""} ` : `!<${tag}> `;
}

function inline(scalar: Scalar): string {
  const { text, plain, bare, tag } = scalar;
  if (plain && text === "" && !tag) return "null";
  const unquoted = bare ?? (plain && !/^$|^---|^\.\.\.|\n/.test(text));
  return tagOf(scalar) + (unquoted ? text : quote(text));
}

/** Whether a literal block can hold the text with no indicator beyond "-". */
function fitsBlock(text: string): boolean {
  const tidy = /^\S/.test(text) && /\S\n?$/.test(text.slice(-2)) && text.includes("\n");
  return tidy && !/[^\P{Cc}\n\t]/u.test(text) && text.search(unprintable) < 0;
}

/** Writes what follows a "key:" or a "-". */
function writeValue(out: Output, value: Value, indent: string, inList: boolean): void {
  if (value.kind === "scalar") {
    if (!fitsBlock(value.text)) {
      out.add(` ${inline(value)}\n`);
      return;
    }
    const ended = value.text.endsWith("\n");
    out.add(` ${tagOf(value)}|${ended ? "" : "-"}\n`);
    for (const line of value.text.slice(0, ended ? -1 : undefined).split("\n")) {
      out.add(line ? `${indent}${line}\n` : "\n");
    }
  } else if (value.kind === "list" ? value.items.length === 0 : value.entries.size === 0) {
    out.add(` ${tagOf(value)}${value.kind === "list" ? "[]" : "{}"}\n`);
  } else if (value.kind === "mapping" && inList && !value.tag) {
    writeEntries(out, value, indent, " ");
  } else {
    out.add(`${` ${tagOf(value)}`.trimEnd()}\n`);
    if (value.kind === "mapping") {
      writeEntries(out, value, indent, indent);
      return;
    }
    for (const item of value.items) {
      out.add(`${indent}-`);
      writeValue(out, item, `${indent}  `, true);
    }
  }
}

function writeEntries(out: Output, mapping: Mapping, indent: string, firstIndent: string): void {
  let lead = firstIndent;
  for (const { key, value } of mapping.entries.values()) {
    const name = inline(key);
    out.add(name.length > longestImplicitKey ? `${lead}? ${name}\n${indent}:` : `${lead}${name}:`);
    writeValue(out, value, `${indent}  `, false);
    lead = indent;
  }
}

export function writeYaml(root: Mapping): string {
  const out = new Output();
  writeEntries(out, root, "", "");
  return root.entries.size === 0 ? "{}\n" : out.toString();
}

/** Only for a tree that was read from JSON, where every unquoted scalar is already JSON. */
export function writeJson(root: Mapping): string {
  const out = new Output();
  const write = (value: Value): void => {
    if (value.kind === "scalar") {
      out.add(value.plain ? value.text : quote(value.text));
      return;
    }
    const members =
      value.kind === "list"
        ? value.items.map((item) => ["", item] as const)
        : [...value.entries].map(([name, entry]) => [`${quote(name)}:`, entry.value] as const);
    out.add(value.kind === "list" ? "[" : "{");
    for (const [index, [label, member]] of members.entries()) {
      out.add(index > 0 ? `,${label}` : label);
      write(member);
    }
    out.add(value.kind === "list" ? "]" : "}");
  };
  write(root);
  return `${out.toString()}\n`;
}
