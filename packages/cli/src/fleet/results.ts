import type { KubeObject } from "@ingot/api";
import { type DataFormat, formatData, isDataFormat } from "../output.ts";
import { say } from "./batch.ts";

export interface ResultOptions {
  output: "text" | "name" | DataFormat;
  dryRun?: boolean;
}

/** Prints a line for each object as it is done, or all of them as data at the end. */
export class Results implements Disposable {
  readonly #options: ResultOptions;
  readonly #isOne: boolean;
  readonly #items: KubeObject[] = [];

  /** As with kubectl, one name gives an object, and anything else a List. */
  constructor(words: readonly string[], options: ResultOptions) {
    this.#options = options;
    this.#isOne = words.length === 1;
  }

  add(object: KubeObject, outcome: string): void {
    const { output, dryRun } = this.#options;
    const subject = `${object.kind.toLowerCase()}/${object.metadata.name}`;
    if (isDataFormat(output)) this.#items.push(object);
    else say(output === "name" ? subject : `${subject} ${outcome}${dryRun ? " (dry run)" : ""}`);
  }

  [Symbol.dispose](): void {
    const [{ output }, items] = [this.#options, this.#items];
    if (!isDataFormat(output) || items.length === 0) return;
    console.log(formatData(this.#isOne ? items[0] : { apiVersion: "v1", kind: "List", items }, output));
  }
}
