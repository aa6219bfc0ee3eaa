import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runTool, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { bootFilesLayer } from "./boot-files-layer.ts";
import { type Context, writeContexts } from "./contexts.ts";
import { settingsOf } from "./options.ts";
import { SERVICES } from "./targets.ts";

const work = tempDir();
const supplied = join(work.path, "supplied");
const arch = process.arch === "arm64" ? "arm64" : "amd64";
const settings = settingsOf({ arch, amd64Agent: supplied, arm64Agent: supplied, arm64Ipxe: supplied });
let contexts: Context[];

async function filesOf(service: string, archive: string): Promise<string[]> {
  const listing = await runTool("tar", ["-tf", join(work.path, service, archive)]);
  return listing.split("\n").filter((path) => path !== "" && !path.endsWith("/"));
}

/** A file's text, by way of the disk: it is longer than the output that is kept of a program. */
async function textOf(service: string, archive: string, path: string): Promise<string> {
  await using dir = tempDir();
  await runTool("tar", ["-xf", join(work.path, service, archive), "-C", dir.path, path]);
  return await readFile(join(dir.path, path), "utf8");
}

beforeAll(async () => {
  await mkdir(supplied);
  for (const name of ["vmlinuz", "initramfs.xz", "snponly.efi", "NOTICES.txt", "unrelated"]) {
    await writeFile(join(supplied, name), name);
  }
  contexts = await writeContexts(settings, work.path);
}, 300_000);

afterAll(() => work[Symbol.asyncDispose]());

test("each context holds just the archives that its stages of the recipe add", async () => {
  expect(contexts.map(({ service }) => service)).toEqual(SERVICES);
  for (const { dir, target } of contexts) {
    const stages = (await readFile(join(dir, "Containerfile"), "utf8")).split(/^FROM \S+ AS /m);
    const used = stages.filter((stage) => ["runtime", target].includes(stage.split("\n")[0] ?? "")).join("");
    const added = [...used.matchAll(/^ADD (\S+)/gm)].map(([, file]) => file);
    expect((await readdir(dir)).sort()).toEqual(["Containerfile", ...added].sort());
  }
});

test("Node is the base's only program", async () => {
  const files = await filesOf("controller", "runtime.tar");
  expect(files.filter((path) => path.includes("bin/"))).toEqual(["usr/local/bin/node"]);
  expect(files).toEqual(expect.arrayContaining(["etc/passwd", "etc/ssl/certs/ca-certificates.crt"]));
});

test.each(SERVICES)("%s has no other service's code, and no source map", async (service) => {
  const files = await filesOf(service, "app.tar");
  expect(files.filter((path) => !/\.js$|^app\/web\/assets\/.*\.(css|svg)$/.test(path))).toEqual([
    ...(service === "boot-service" ? [`app/node_modules/@koromix/koffi-linux-${process.arch}/index.node`] : []),
    "app/package.json",
    ...(service === "console" ? ["app/web/index.html", "app/web/licenses.txt"] : []),
    "usr/share/doc/ingot/app.txt",
  ]);

  // esbuild names each source file in a comment, relative to the service's folder.
  const code = await textOf(service, "app.tar", "app/main.js");
  const sources = [...code.matchAll(/^\/\/ (\S+\.[cm]?[jt]s)$/gm)].map(([, path = ""]) => path);
  expect(sources).toContain("src/main.ts");
  expect(sources.filter((path) => /^\.\.\/\w|^\.\.\/\.\.\/services\//.test(path))).toEqual([]);

  const notices = await textOf(service, "app.tar", "usr/share/doc/ingot/app.txt");
  const packages = new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  expect(packages).toContain("pino");
  expect([...packages].filter((name) => !notices.includes(`==== ${name} `))).toEqual([]);
});

test("boot-service has what machines of both architectures boot, each with its notices", async () => {
  expect(await filesOf("boot-service", "boot-files.tar")).toEqual([
    ...["amd64-agent", "arm64-agent", "arm64-ipxe", "ipxe", "shim"].map((name) => `usr/share/doc/ingot/${name}.txt`),
    ...["amd64/initramfs.xz", "amd64/vmlinuz", "arm64/initramfs.xz", "arm64/vmlinuz"].map(
      (path) => `usr/share/ingot/agent/${path}`,
    ),
    ...["arm64/snponly.efi", "ipxe.efi", "snponly.efi", "undionly.kpxe"].map((path) => `usr/share/ingot/ipxe/${path}`),
    ...["gcdx64.efi", "grubnetx64.efi", "shimx64.efi"].map((path) => `usr/share/ingot/shim/${path}`),
  ]);
});

test("the notices of Debian's binaries name their source packages and hold the GPL", async () => {
  const ipxe = await textOf("boot-service", "boot-files.tar", "usr/share/doc/ingot/ipxe.txt");
  const system = await textOf("boot-service", "runtime.tar", "usr/share/doc/ingot/system.txt");
  expect(ipxe).toMatch(/Debian's ipxe, from ipxe \(\S+\)/);
  const shim = await textOf("boot-service", "boot-files.tar", "usr/share/doc/ingot/shim.txt");
  for (const source of ["shim", "grub2"]) expect(shim).toContain(`from ${source} (`);
  for (const source of ["glibc", "gcc-\\d+", "ca-certificates"]) expect(system).toMatch(RegExp(`from ${source} \\(`));
  for (const text of [ipxe, shim, system]) expect(text).toMatch(/apt-get source[^]*GNU GENERAL PUBLIC LICENSE/);
});

test("link-service has the programs that make its interface, each with its notices", async () => {
  const programs = (await filesOf("link-service", "wireguard.tar")).filter((path) => path.includes("bin/"));
  expect(programs).toEqual(["ip", "setpriv", "wg", "wireguard-go"].map((name) => `usr/bin/${name}`));
  const notices = await textOf("link-service", "wireguard.tar", "usr/share/doc/ingot/wireguard.txt");
  for (const name of ["iproute2", "util-linux", "wireguard-tools", "wireguard-go", "libbpf1", "libcap-ng0"]) {
    expect(notices).toContain(`==== Debian's ${name}, from `);
  }
  expect(notices).toContain("The Go Authors");
});

test("addon-service has helm and kustomize, with the notices of what is compiled into them", async () => {
  expect(await filesOf("addon-service", "renderers.tar")).toEqual([
    ...["usr/bin/helm", "usr/bin/kustomize"],
    ...["usr/share/doc/ingot/helm.txt", "usr/share/doc/ingot/kustomize.txt"],
  ]);
  for (const name of ["helm", "kustomize"]) {
    expect(await textOf("addon-service", "renderers.tar", `usr/share/doc/ingot/${name}.txt`)).toContain(
      "Apache License",
    );
  }
});

test("the console has every file that its page names, and the notices of what runs in the browser", async () => {
  const page = await textOf("console", "app.tar", "app/web/index.html");
  const named = [...page.matchAll(/(?:src|href)="(\/[^"]+)"/g)].map(([, path = ""]) => `app/web${path}`);
  expect(named).toContainEqual(expect.stringMatching(/\.js$/));
  expect(await filesOf("console", "app.tar")).toEqual(expect.arrayContaining(named));
  const notices = await textOf("console", "app.tar", "app/web/licenses.txt");
  for (const name of ["react-dom", "@xterm/xterm"]) expect(notices).toContain(`## ${name} `);
});

test("a changed file changes only the context that holds it, and leaves no old layer behind", async () => {
  const layers = await readdir(join(work.path, "layers"));
  await writeFile(join(supplied, "vmlinuz"), "newer");
  const again = await writeContexts(settings, work.path);
  const changed = again.filter(({ digest }, index) => digest !== contexts[index]?.digest);
  expect(changed.map(({ service }) => service)).toEqual(["boot-service"]);
  expect(await readdir(join(work.path, "layers"))).toHaveLength(layers.length);
}, 300_000);

test("binaries are not shipped without their notices", async () => {
  await rm(join(supplied, "NOTICES.txt"));
  await expect(bootFilesLayer(settings)).rejects.toThrow(`--arm64-ipxe: ${supplied} lacks NOTICES.txt`);
});
