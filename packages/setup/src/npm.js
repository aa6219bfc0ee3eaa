/**
 * The arguments with which npm fetches one package into `dir`/node_modules, and runs none of its scripts.
 * @param {string} spec
 * @param {string} dir
 */
export function fetchArgs(spec, dir) {
  const plain = ["--ignore-scripts", "--include=optional", "--no-save", "--no-audit", "--no-fund", "--loglevel=error"];
  // An npm that runs us hands down its own options, such as those of `npm install --global` or `npm pack --dry-run`.
  const undone = ["--no-global", "--location=project", "--no-dry-run", "--no-package-lock-only", "--no-json"];
  return ["install", "--prefix", dir, ...plain, ...undone, spec];
}
