import { readYaml } from "./read-yaml.ts";
import { type Budget, limits, type Mapping, Problem, type Value } from "./tree.ts";
import { writeJson, writeYaml } from "./write.ts";

/** The document that patches apply to, and the way to put it back among the others. */
export interface OpenConfig {
  root: Mapping;
  close(root: Mapping): Buffer;
}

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

export function openConfig(bytes: Uint8Array, budget: Budget): OpenConfig {
  const text = decode(bytes);
  const sections = split(text);
  const roots = sections.map((section) => parse(section, budget));
  const target = chooseTarget(roots);
  const root = roots[target] ?? { kind: "mapping", entries: new Map() };
  if (root.kind !== "mapping") throw new Problem("it is not a YAML mapping. Store YAML or JSON, or remove the patches");

  const rewrite = ({ head, body }: Section, patched: Mapping): string => {
    const lineEnd = /[^\r\n]$/.test(head.slice(-1)) ? "\n" : "";
    return head + lineEnd + (/^---\s/.test(body) ? "---\n" : "") + writeYaml(patched);
  };
  return {
    root,
    close(patched) {
      // Whoever was given JSON, as Ignition is, may not read YAML.
      if (isJson(text)) return Buffer.from(writeJson(patched));
      const parts = sections.map((part, index) => (index === target ? rewrite(part, patched) : part.head + part.body));
      return Buffer.from(parts.join(""));
    },
  };
}

/** The documents of a patch, without the empty ones. */
export function readDocuments(text: string, budget: Budget): Value[] {
  return split(decode(Buffer.from(text))).flatMap((section) => parse(section, budget) ?? []);
}
