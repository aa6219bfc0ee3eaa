import { lstatSync, mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { undoGlobalLink } from "./global-link.js";

test.each([
  { what: "replaces npm's link to its temporary clone", target: "clone", preparing: "git+file:///x", stays: false },
  { what: "keeps the link that `npm link` makes", target: "clone", preparing: undefined, stays: true },
  { what: "keeps a link to another checkout", target: "other", preparing: "git+file:///x", stays: true },
])("$what", async ({ target, preparing, stays }) => {
  await using dir = tempDir();
  const prefix = realpathSync(dir.path);
  for (const name of [target, "lib/node_modules"]) mkdirSync(join(prefix, name), { recursive: true });
  const link = join(prefix, "lib/node_modules/ingot");
  symlinkSync(join(prefix, target), link);

  undoGlobalLink(join(prefix, "clone"), { _PACOTE_NO_PREPARE_: preparing, npm_config_global_prefix: prefix });

  expect([lstatSync(link).isSymbolicLink(), lstatSync(link).isDirectory()]).toEqual([stays, !stays]);
});
