// Run before the tests, so that no download counts against a test's time limit.
import { catalog, type ProgramName } from "./programs/catalog.ts";
import { findClusterApiManifests } from "./programs/cluster-api.ts";
import { findProgram } from "./programs/find.ts";
import { findIpxe } from "./programs/ipxe.ts";
import { findShim } from "./programs/shim.ts";
import { messageOf, progress } from "./programs/tools.ts";

try {
  for (const name of Object.keys(catalog) as ProgramName[]) await findProgram(name);
  await findIpxe();
  await findShim();
  await findClusterApiManifests();
} catch (error) {
  progress(messageOf(error));
  process.exitCode = 1;
}
