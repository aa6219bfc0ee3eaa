import { LuaFactory } from "wasmoon";

type Allocator = (userData: number, block: number, oldSize: number, newSize: number) => number;

export const libraries = ["base", "coroutine", "debug", "math", "string", "table"] as const;

/**
 * Lua's C API. wasmoon's own layer is not used: it hands JavaScript's objects to scripts, ends strings at a zero byte,
 * and does not tell when it has refused memory.
 */
export interface Wasm extends Record<`_luaopen_${(typeof libraries)[number]}`, (state: number) => number> {
  /** Replaced whenever the memory grows. */
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  addFunction(allocator: Allocator, signature: string): number;
  removeFunction(pointer: number): void;
  _realloc(block: number, size: number): number;
  _free(block: number): void;
  _lua_newstate(allocator: number, userData: number): number;
  _lua_close(state: number): void;
  _lua_checkstack(state: number, slots: number): number;
  _lua_settop(state: number, index: number): void;
  _lua_setglobal(state: number, name: number): void;
  _lua_pushboolean(state: number, value: number): void;
  _lua_pushinteger(state: number, value: bigint): void;
  _lua_pushnumber(state: number, value: number): void;
  _lua_pushlstring(state: number, text: number, length: number): number;
  _lua_createtable(state: number, items: number, fields: number): void;
  _lua_rawset(state: number, table: number): void;
  _lua_rawgeti(state: number, table: number, index: bigint): number;
  _lua_tolstring(state: number, index: number, length: number): number;
  _luaL_loadbufferx(state: number, text: number, length: number, name: number, mode: number): number;
  _lua_pcallk(state: number, given: number, wanted: number, handler: number, context: number, then: number): number;
}

/**
 * Lua 5.4 adds ".0" to a float whose text has only these characters, so `"n" .. 6 / 2` is "n3.0" where 5.1 gives "n3".
 * No metamethod reaches that conversion, but with this constant emptied it never adds anything.
 */
function printWholeNumbersPlainly({ HEAPU8: heap }: Wasm): void {
  const constant = Buffer.from(heap.buffer).indexOf("\0-0123456789\0");
  if (constant < 0) throw new Error("This build of Lua lacks the constant that decides how whole numbers print.");
  heap[constant + 1] = 0;
}

export async function loadWasm(): Promise<Wasm> {
  const wasm = (await new LuaFactory().getLuaModule()).module as unknown as Wasm;
  printWholeNumbersPlainly(wasm);
  return wasm;
}
