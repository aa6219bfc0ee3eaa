import { copyFile, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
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
  const build = (name: SupportImage, program: string, entrypoint: [string, ...string[]]): Promise<void> =>
    buildImage(supportImage(name), join(imagesDir(), `${name}.tar`), {
      programs: { [entrypoint[0]]: program },
      entrypoint,
    });
  await build("pause", join(debian, "usr/bin/catatonit"), ["catatonit", "-P"]);
  await build("coredns", await findProgram("coredns"), ["coredns"]);
  await build("nats", join(debian, "usr/sbin/nats-server"), ["nats-server"]);
}

interface Contents {
  /** The path of each, by the name under which it is on the image's PATH, or by its path there. */
  programs: Record<string, string>;
  /** More files, which keep their paths. */
  files?: string[];
  entrypoint?: string[];
}

/** Makes a docker-archive of programs and their libraries. */
export async function buildImage(
  tag: string,
  archive: string,
  { programs, files: more = [], entrypoint = [] }: Contents,
): Promise<void> {
  await using temporary = tempDir();
  const [work, context] = [temporary.path, join(temporary.path, "context")];
  // ldd fails on a program that is linked statically. kube-apiserver needs the loader all the same.
  const listed = await Promise.all(
    [...Object.values(programs), ...more].map((each) => command("ldd", [each]).catch(() => "")),
  );
  const kept = [...more, ...(listed.join("").match(/\/\S+/g) ?? []), "/lib64/ld-linux-x86-64.so.2"];
  const files = new Map([
    ...Object.entries(programs).map(([name, path]) => [resolve("/usr/local/bin", name), path] as const),
    ...kept.map((path) => [path, path] as const),
  ]);
  for (const [inside, source] of files) {
    await mkdir(join(context, "root", dirname(inside)), { recursive: true });
    await copyFile(source, join(context, "root", inside));
  }
  await command("chmod", ["-R", "a+rX", context]);
  const recipe = ["FROM scratch", "COPY root /", "ENV PATH=/usr/local/bin", `ENTRYPOINT ${JSON.stringify(entrypoint)}`];
  await writeFile(join(context, "Containerfile"), recipe.join("\n"));

  const store = [`--root=${join(work, "store")}`, `--runroot=${join(work, "run")}`, "--storage-driver=vfs"];
  await command("buildah", [...store, "bud", "--isolation=chroot", "--pull-never", `--tag=${tag}`, context]);
  await mkdir(dirname(archive), { recursive: true });
  await rm(archive, { force: true });
  await command("buildah", [...store, "push", tag, `docker-archive:${archive}:${tag}`]);
}
