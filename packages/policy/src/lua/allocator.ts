import { OutOfMemory } from "../outcome.ts";
import type { Wasm } from "./wasm.ts";

/**
 * The memory of one state. Refused once, Lua collects its garbage and asks again. If that does not help, the exception
 * thrown here unwinds the interpreter from outside, where `pcall` cannot catch it.
 */
export class Allocator {
  readonly pointer: number;
  readonly #wasm: Wasm;
  #left: number;
  #refusedSize: number | undefined;

  constructor(wasm: Wasm, limit: number) {
    this.#wasm = wasm;
    this.#left = limit;
    // For a new block, Lua passes a type in place of the old size.
    this.pointer = wasm.addFunction(
      (_, block, from, to) => this.#resize(block, block && from >>> 0, to >>> 0),
      "iiiii",
    );
  }

  /** Call this once the state is closed. String buffers do not ask twice, so their refusal may come out only here. */
  finish(): void {
    this.#wasm.removeFunction(this.pointer);
    if (this.#refusedSize !== undefined) throw new OutOfMemory();
  }

  #resize(block: number, from: number, to: number): number {
    if (to === 0) {
      this.#wasm._free(block);
      this.#left += from;
      return 0;
    }
    const moved = to - from > this.#left ? 0 : this.#wasm._realloc(block, to);
    if (to > from) {
      if (this.#refusedSize !== undefined && (!moved || this.#refusedSize !== to)) throw new OutOfMemory();
      this.#refusedSize = moved ? undefined : to;
    }
    if (moved) this.#left -= to - from;
    return moved;
  }
}
