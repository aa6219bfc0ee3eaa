import { UnsupportedScript } from "./unsupported-script.ts";

const MAX_EXPANSIONS = 1000;

const FORMATS: Record<string, ((value: string) => string) | undefined> = {
  string: (value) => value,
  int32: (value) => value,
  hex: (value) => value,
  hexhyp: (value) => value.replaceAll(":", "-"),
  hexraw: (value) => value.replaceAll(":", ""),
  uristring: encodeURIComponent,
};

/** iPXE's settings, each kept as the text of its default type. A name may end in ":type". */
export class Settings {
  readonly #values: Map<string, string>;

  constructor(values: Record<string, string> = {}) {
    this.#values = new Map(Object.entries(values));
  }

  get(typedName: string): string {
    const [name, format] = split(typedName);
    return format(this.#values.get(name) ?? "");
  }

  set(typedName: string, value: string): void {
    this.#values.set(split(typedName)[0], value);
  }

  /** Innermost first, and then again in the result, as iPXE does. So a value that holds "${" is not just text. */
  expand(word: string): string {
    for (let count = 0; count < MAX_EXPANSIONS; count++) {
      const expanded = word.replace(/\$\{((?:(?!\$\{)[^}])*)\}/, (_, name: string) => this.get(name));
      if (expanded === word) return word;
      word = expanded;
    }
    throw new UnsupportedScript("a setting expands to itself for ever");
  }
}

function split(typedName: string): [name: string, format: (value: string) => string] {
  const [name = "", type = "string"] = typedName.split(":");
  const format = Object.hasOwn(FORMATS, type) ? FORMATS[type] : undefined;
  if (!format) throw new UnsupportedScript(`the setting type "${type}" is unknown`);
  return [name, format];
}
