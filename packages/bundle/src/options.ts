import type { BuildOptions } from "esbuild";
import { withInlineLua } from "./inline-lua.ts";
import { withoutUnused } from "./unused.ts";

/** How a program is bundled, with paths relative to its package. */
export const bundleOptions = {
  entryPoints: ["src/main.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  platform: "node",
  target: "node24",
  format: "esm",
  sourcemap: "linked",
  // koffi finds its native code beside its own files.
  external: ["koffi"],
  // CommonJS dependencies call require, which an ES module lacks.
  banner: {
    js: 'import { createRequire as bundleRequire } from "node:module"; const require = bundleRequire(import.meta.url);',
  },
  plugins: [withoutUnused, withInlineLua],
  logLevel: "warning",
} satisfies BuildOptions;
