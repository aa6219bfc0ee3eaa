import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { onPath, runTool } from "@ingot/local-cluster";
import type { Context } from "./contexts.ts";
import type { Settings } from "./options.ts";

export interface Engine {
  name: string;
  build(context: Context, image: string, settings: Settings): Promise<void>;
  /** The ID of the image that has this name now, if any. */
  idOf(image: string): Promise<string | undefined>;
  /** Writes a docker-archive to a file that does not exist yet. */
  save(image: string, file: string): Promise<void>;
}

/** The engine asked for, or else buildah, or else Docker. */
export function findEngine(wanted: string | undefined): Engine {
  const candidates = wanted === undefined ? ["buildah", "docker"] : [wanted];
  const name = candidates.find((candidate) => onPath(candidate).length > 0);
  if (name === undefined) {
    throw new Error(`Found no ${candidates.join(" or ")} on PATH. On Debian, \`apt-get install buildah\` is enough.`);
  }
  const isBuildah = name === "buildah";

  return {
    name,
    async build({ dir, target }, image, { arch, base = "scratch" }) {
      await runTool(name, [
        "build",
        // Docker keeps layers for other builds unasked. Without dates, the same files give the same image.
        ...(isBuildah ? ["--layers", "--timestamp=0", "--isolation=chroot"] : []),
        ...[`--file=${join(dir, "Containerfile")}`, `--target=${target}`, `--platform=linux/${arch}`],
        ...[`--build-arg=BASE=${base}`, `--tag=${image}`, dir],
      ]);
    },
    async idOf(image) {
      // Of a missing image, buildah complains and Docker prints nothing. Any other fault will show in the build.
      const listed = await promisify(execFile)(name, ["images", "--quiet", "--no-trunc", image]).catch(() => undefined);
      return /[0-9a-f]{64}/.exec(listed?.stdout ?? "")?.[0];
    },
    async save(image, file) {
      await runTool(name, isBuildah ? ["push", image, `docker-archive:${file}:${image}`] : ["save", "-o", file, image]);
    },
  };
}
