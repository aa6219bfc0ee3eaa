import { OutOfMemory } from "../outcome.ts";
import { Allocator } from "./allocator.ts";
import { libraries, type Wasm } from "./wasm.ts";

/** No message is kept at a greater length. */
const MAX_ANSWER_BYTES = 4096;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** A Lua state for one call. If that throws, the interpreter was left halfway and must not be used again. */
class State {
  readonly #wasm: Wasm;
  readonly #allocator: Allocator;
  readonly #state: number;
  #scratch = 0;
  #scratchBytes = 0;

  constructor(wasm: Wasm, memoryBytes: number) {
    this.#wasm = wasm;
    this.#allocator = new Allocator(wasm, memoryBytes);
    this.#state = wasm._lua_newstate(this.#allocator.pointer, 0);
    if (!this.#state) throw new OutOfMemory();
    for (const name of libraries) {
      wasm[`_luaopen_${name}`](this.#state);
      this.#write(`${name === "base" ? "_G" : name}\0`);
      wasm._lua_setglobal(this.#state, this.#scratch);
      wasm._lua_settop(this.#state, 0);
    }
  }

  call(program: string, values: unknown[]): string[] | undefined {
    const name = "=driver\0";
    const length = this.#write(name + program) - name.length;
    if (this.#wasm._luaL_loadbufferx(this.#state, this.#scratch + name.length, length, this.#scratch, 0)) return;
    for (const value of values) this.#push(value);
    return this.#wasm._lua_pcallk(this.#state, values.length, 1, 0, 0, 0) ? undefined : this.#strings();
  }

  close(): void {
    this.#wasm._lua_close(this.#state);
    this.#wasm._free(this.#scratch);
    this.#allocator.finish();
  }

  /** Puts the text in the scratch block, and gives its length in bytes. */
  #write(text: string): number {
    const needed = Buffer.byteLength(text);
    if (needed > this.#scratchBytes) {
      this.#scratch = this.#wasm._realloc(this.#scratch, needed);
      this.#scratchBytes = needed;
      if (!this.#scratch) throw new OutOfMemory();
    }
    return encoder.encodeInto(text, this.#wasm.HEAPU8.subarray(this.#scratch, this.#scratch + needed)).written;
  }

  #push(value: unknown): void {
    const [wasm, state] = [this.#wasm, this.#state];
    if (typeof value === "string") {
      const length = this.#write(value);
      wasm._lua_pushlstring(state, this.#scratch, length);
    } else if (typeof value === "boolean") wasm._lua_pushboolean(state, Number(value));
    else if (typeof value !== "number") this.#pushTable(value as object);
    else if (Number.isSafeInteger(value)) wasm._lua_pushinteger(state, BigInt(value));
    else wasm._lua_pushnumber(state, value);
  }

  #pushTable(value: object): void {
    // A list closes up over a null, since ipairs would stop at the hole and miss the rest.
    const items = Array.isArray(value) ? (value as unknown[]).filter((item) => item !== null) : undefined;
    const fields = items ? [] : Object.entries(value).filter(([, field]) => field !== null);
    if (!this.#wasm._lua_checkstack(this.#state, 3)) throw new OutOfMemory();
    this.#wasm._lua_createtable(this.#state, items?.length ?? 0, fields.length);
    for (const [key, field] of items?.map((item, index) => [index + 1, item]) ?? fields) {
      this.#push(key);
      this.#push(field);
      this.#wasm._lua_rawset(this.#state, -3);
    }
  }

  #strings(): string[] {
    const [wasm, state] = [this.#wasm, this.#state];
    const strings: string[] = [];
    while (wasm._lua_rawgeti(state, -1, BigInt(strings.length + 1))) {
      const start = wasm._lua_tolstring(state, -1, this.#scratch);
      const length = Math.min(wasm.HEAPU32[this.#scratch / 4] ?? 0, MAX_ANSWER_BYTES);
      strings.push(decoder.decode(wasm.HEAPU8.subarray(start, start + length)));
      wasm._lua_settop(state, -2);
    }
    return strings;
  }
}

/** Runs a program that returns a list of strings, in a fresh state. Gives undefined if it raises an error. */
export function runLua(wasm: Wasm, memoryBytes: number, program: string, values: unknown[]): string[] | undefined {
  const state = new State(wasm, memoryBytes);
  const strings = state.call(program, values);
  state.close();
  return strings;
}
