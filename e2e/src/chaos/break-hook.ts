// A service loads this first, by --import, with the rule to break as the URL's query.
import { readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { breaks, isRule, patched } from "./breaks.ts";

const rule = new URL(import.meta.url).search.slice(1);
if (!isRule(rule)) throw new Error(`There is no break named "${rule}".`);

registerHooks({
  load(url, context, next) {
    const patches = breaks[rule].patches.filter(({ file }) => url.endsWith(`/${file}`));
    if (patches.length === 0) return next(url, context);
    const source = patches.reduce(patched, readFileSync(new URL(url), "utf8"));
    return { format: "module-typescript", source, shortCircuit: true };
  },
});
