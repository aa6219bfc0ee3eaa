import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Plugin } from "esbuild";

const opensFiles = 'fs=require$1("fs")';

/**
 * wasmoon reads Lua's WebAssembly from a file beside its own, and cannot be handed the bytes. It reads no other file,
 * so this gives it an `fs` that answers with them, and a bundle stays JavaScript alone.
 */
export const withInlineLua: Plugin = {
  name: "with-inline-lua",
  setup(build) {
    build.onLoad({ filter: /node_modules\/wasmoon\/dist\/index\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!source.includes(opensFiles)) throw new Error("This wasmoon loads its files otherwise. Adapt inline-lua.ts.");
      const wasm = await readFile(join(dirname(path), "glue.wasm"), "base64");
      // An ES module has no __filename. Any absolute path will do, since nothing is read from it.
      const prelude = `const __filename = process.execPath, luaBytes = () => Buffer.from("${wasm}", "base64");`;
      const stub = "fs={readFileSync:luaBytes,readFile:(_path,_encoding,done)=>done(null,new Uint8Array(luaBytes()))}";
      return { contents: prelude + source.replace(opensFiles, stub) };
    });
  },
};
