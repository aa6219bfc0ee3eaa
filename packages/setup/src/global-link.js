import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

/**
 * To prepare a git dependency, npm runs `npm install` in a temporary clone. That inherits `--global`, and so links the
 * clone to where the package is about to be unpacked. The package would be deleted with the clone, and npm would
 * report success. This puts a real folder back.
 * @param {string} clone
 * @param {NodeJS.ProcessEnv} env
 */
export function undoGlobalLink(clone, { _PACOTE_NO_PREPARE_: preparingClone, npm_config_global_prefix: prefix }) {
  if (!preparingClone || !prefix) return;
  const path = join(prefix, "lib/node_modules/ingot");
  if (!existsSync(path) || !lstatSync(path).isSymbolicLink() || realpathSync(path) !== clone) return;
  unlinkSync(path);
  mkdirSync(path);
}
