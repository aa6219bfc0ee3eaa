import { copyFile, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDir, fetchDebian, findProgram, tempDir } from "@ingot/local-cluster";
import { command } from "../command.ts";

type SupportImage = "pause" | "coredns" | "nats";

export const supportImage = (name: SupportImage): string => `localhost/lab/${name}:dev`;

/** Holds a docker-archive of each image that the nodes get. */
export const imagesDir = (): string => join(cacheDir(), "lab-images");

export async function imageArchives(): Promise<string[]> {
  const files = await readdir(imagesDir());
  return files.filter((file) => file.endsWith(".tar")).map((file) => join(imagesDir(), file));
}

/** Builds what a cluster would pull from a registry, each from one program and its libraries. */
export async function buildSupportImages(): Promise<void> {
  await using work = tempDir();
  const debian = join(work.path, "debian");
  await fetchDebian(["catatonit", "nats-server"], debian);
  await buildImage(work.path, "pause", join(debian, "usr/bin/catatonit"), ["catatonit", "-P"]);
  await buildImage(work.path, "coredns", await findProgram("coredns"), ["coredns"]);
  await buildImage(work.path, "nats", join(debian, "usr/sbin/nats-server"), ["nats-server"]);
}

async function buildImage(
  work: string,
  name: SupportImage,
  program: string,
  entrypoint: [string, ...string[]],
): Promise<void> {
  const context = join(work, name);
  // ldd fails on a program that is linked statically.
  const libraries = (await command("ldd", [program]).catch(() => "")).match(/\/\S+/g) ?? [];
  const files = new Map([[`/usr/local/bin/${entrypoint[0]}`, program], ...libraries.map((at) => [at, at] as const)]);
  for (const [inside, source] of files) {
    await mkdir(join(context, "root", dirname(inside)), { recursive: true });
    await copyFile(source, join(context, "root", inside));
  }
  await command("chmod", ["-R", "a+rX", context]);
  const recipe = ["FROM scratch", "COPY root /", "ENV PATH=/usr/local/bin", `ENTRYPOINT ${JSON.stringify(entrypoint)}`];
  await writeFile(join(context, "Containerfile"), recipe.join("\n"));

  const store = [`--root=${join(work, "store")}`, `--runroot=${join(work, "run")}`, "--storage-driver=vfs"];
  const [tag, archive] = [supportImage(name), join(imagesDir(), `${name}.tar`)];
  await command("buildah", [...store, "bud", "--isolation=chroot", "--pull-never", `--tag=${tag}`, context]);
  await mkdir(imagesDir(), { recursive: true });
  await rm(archive, { force: true });
  await command("buildah", [...store, "push", tag, `docker-archive:${archive}:${tag}`]);
}
