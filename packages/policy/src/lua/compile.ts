import { type Compiler, type Finding, PolicyFault } from "../outcome.ts";
import type { Manifest } from "../types.ts";
import { driver, failures } from "./driver.ts";
import { type Script, scriptsOf } from "./scripts.ts";
import { runLua } from "./state.ts";
import { loadWasm } from "./wasm.ts";

function* findingsOf([status = "error", ...rest]: string[], script: Script): Generator<Finding> {
  if (status !== "ok") {
    const [line, said] = rest;
    throw new PolicyFault(
      Number(line) || script.line,
      failures[status as keyof typeof failures],
      said && `Lua: ${said}`,
    );
  }
  for (let index = 0; index < rest.length; index += 2) {
    const [number, message = ""] = rest.slice(index, index + 2);
    yield { rule: String(script.line), message, ...(number && { object: Number(number) - 1 }) };
  }
}

/** Each script of a policy gets a state of its own in each check, with `memoryBytes` for itself and the objects. */
export async function luaCompiler(memoryBytes: number): Promise<Compiler> {
  const wasm = await loadWasm();

  function* run(scripts: Script[], objects?: readonly Manifest[]): Generator<Finding> {
    for (const script of scripts) {
      // With the padding, Lua counts lines as the policy does.
      const source = "\n".repeat(script.line - 1) + script.source;
      yield* findingsOf(runLua(wasm, memoryBytes, driver, objects ? [source, objects] : [source]) ?? [], script);
    }
  }

  return (text) => {
    const scripts = scriptsOf(text);
    return { lint: () => void Array.from(run(scripts)), check: ({ objects }) => run(scripts, objects) };
  };
}
