import { release } from "./release.ts";

const [gitTag, repository, ...extra] = process.argv.slice(2);

try {
  if (!gitTag || !repository || extra.length > 0) throw new Error("Give two arguments: vVERSION and HOST/PATH.");
  await release(gitTag, repository, console.log);
} catch (error) {
  console.error(`release: ${(error as Error).message}`);
  process.exitCode = 1;
}
