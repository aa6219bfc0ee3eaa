import { readYaml } from "./read-yaml.ts";
import { type Budget, limits, type Mapping, Problem, type Value } from "./tree.ts";
import { Output, writeJson, writeYaml } from "./write.ts";

function decode(bytes: Uint8Array): string {
  if (bytes.length > limits.inputBytes) throw new Problem(`it is over ${limits.inputBytes / 2 ** 20} MiB. Shorten it`);
  // Windows PowerShell writes UTF-16. Either way the byte order mark is dropped: it would hide "#cloud-config".
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    // Reported below, like any other binary content.
  }
  throw new Problem("it is not UTF-8 text. Store it as UTF-8 and uncompressed, or remove the patches");
}

interface Section {
  /** Comments, directives and the "---" before the content. */
  head: string;
  body: string;
  firstLine: number;
}

/**
 * Cuts a stream into documents without losing a character. No parser is needed: YAML forbids
 * "---" and "..." at the start of a line anywhere else, even inside quotes.
 */
function split(text: string): Section[] {
  let section: Section = { head: "", body: "", firstLine: 1 };
  const sections = [section];
  let opened = false;
  for (const [index, line] of (text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []).entries()) {
    const marker = /^(---|\.\.\.)(?=[ \t\r\n]|$)/.exec(line)?.[1];
    if (marker && (opened || section.body)) {
      section = { head: "", body: "", firstLine: index + 1 };
      if (sections.push(section) > limits.documents) {
        throw new Problem(`it holds more than ${limits.documents} documents. Shorten it`);
      }
      opened = false;
    }
    opened ||= marker === "---";
    const content = line.slice(marker?.length ?? 0);
    const isPreamble = /^[ \t]*(?:[#\r\n]|$)/.test(content) || (!opened && line.startsWith("%"));
    if (!section.body && isPreamble) section.head += line;
    else section.body += line;
  }
  return sections;
}

function parse({ head, body, firstLine }: Section, budget: Budget): Value | undefined {
  if (!body) return undefined;
  // A "..." ends the document before this one, and would start an empty one here.
  return readYaml((head + body).replace(/\r\n?/g, "\n").replace(/^\.\.\.(?=\s)/gm, ""), firstLine, budget);
}

/** Among several documents, Talos's machine config is the one without a `kind`. */
function chooseTarget(roots: (Value | undefined)[]): number {
  const filled = roots.flatMap((root, index) => (root ? [{ root, index }] : []));
  if (filled.length <= 1) return filled[0]?.index ?? roots.length - 1;

  const has = (root: Value, key: string): boolean => root.kind === "mapping" && root.entries.has(key);
  const kindless = filled.filter(({ root }) => root.kind === "mapping" && !has(root, "kind"));
  const [target, rival] =
    kindless.length > 1 ? kindless.filter(({ root }) => has(root, "machine") || has(root, "cluster")) : kindless;
  if (target && !rival) return target.index;
  throw new Problem(
    `it holds ${filled.length} documents, and patches need exactly one of them to be the machine config, ` +
      `which has no "kind". Add or merge that document`,
  );
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

interface Document extends Pick<Section, "head" | "body"> {
  root: Value | undefined;
  /** `root` is to be written in place of `body`. */
  edited?: boolean;
}

function textOf({ head, body, root, edited }: Document): string {
  if (!edited || root?.kind !== "mapping") return head + body;
  const lineEnd = /[^\r\n]$/.test(head.slice(-1)) ? "\n" : "";
  return head + lineEnd + (/^---\s/.test(body) ? "---\n" : "") + writeYaml(root);
}

/** A config's documents. One that nothing edits is written back byte for byte. */
export class Config {
  readonly #isJson: boolean;
  readonly #budget: Budget;
  #documents: Document[];
  #main: Mapping | undefined;

  constructor(bytes: Uint8Array, budget: Budget) {
    const text = decode(bytes);
    this.#documents = split(text).map((section) => ({ ...section, root: parse(section, budget) }));
    this.#isJson = isJson(text);
    this.#budget = budget;
  }

  mappings(): Mapping[] {
    this.#budget.step(this.#documents.length);
    return this.#documents.flatMap(({ root }) => (root?.kind === "mapping" ? [root] : []));
  }

  /** The document that RFC 6902 operations apply to. */
  main(): Mapping {
    if (this.#main) return this.#main;
    const document = this.#documents[chooseTarget(this.#documents.map(({ root }) => root))];
    if (document) document.root ??= { kind: "mapping", entries: new Map() };
    if (document?.root?.kind === "mapping") return (this.#main = document.root);
    throw new Problem("it is not a YAML mapping. Store YAML or JSON, or remove the patches");
  }

  /** Call it before changing a document. */
  edit(root: Mapping): Mapping {
    for (const document of this.#documents) if (document.root === root) document.edited = true;
    return root;
  }

  append(root: Mapping): void {
    if (this.#documents.push({ head: "---\n", body: "", root, edited: true }) > limits.documents) {
      throw new Problem(`it makes more than ${limits.documents} documents. Shorten it`);
    }
  }

  remove(root: Mapping): void {
    this.#documents = this.#documents.filter((document) => document.root !== root);
  }

  putFirst(root: Mapping): void {
    const first = this.#documents.find((document) => document.root);
    if (!first || first.root === root) return;
    // What opens a stream cannot stand in the middle of one, so the former first document is written anew.
    Object.assign(first, { head: "---\n", body: first.root?.kind === "mapping" ? "" : first.body, edited: true });
    const others = this.#documents.filter((document) => document.root && document.root !== root);
    this.#documents = [{ head: "", body: "", root, edited: true }, ...others];
  }

  /** Whoever was given JSON, as Ignition is, may not read YAML: "as-read" keeps it JSON. */
  write(format: "yaml" | "as-read"): Buffer {
    if (format === "as-read" && this.#isJson) return Buffer.from(writeJson(this.main()));
    const out = new Output();
    for (const [index, document] of this.#documents.entries()) {
      const text = textOf(document);
      out.add(index < this.#documents.length - 1 && /[^\r\n]/.test(text.slice(-1)) ? `${text}\n` : text);
    }
    return Buffer.from(out.toString());
  }
}

/** The documents of a patch, without the empty ones. */
export function readDocuments(text: string, budget: Budget): Value[] {
  return split(decode(Buffer.from(text))).flatMap((section) => parse(section, budget) ?? []);
}
