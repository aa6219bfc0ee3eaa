import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { cacheDir, findProgram, isRunning, type RunningProcess, startProcess, tempDir } from "@ingot/local-cluster";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";

const checkout = resolve(import.meta.dirname, "../..");
const parts = new AsyncDisposableStack();
const home = parts.use(tempDir()).path;
const clone = join(home, "clone");
const gitUrl = `git+${pathToFileURL(clone).href}`;
const cache = join(home, "cache/ingot");

// A user's shell: the machine's own Node, and no trace of the npm and pnpm that run these tests.
const ours = /^(npm_(?!config_)|npm_config_(user_agent|local_prefix)$|pnpm_|INGOT_|INIT_CWD$|NODE_(ENV|PATH)$)/i;
const env = {
  ...Object.fromEntries(Object.keys(process.env).flatMap((name) => (ours.test(name) ? [[name, undefined]] : []))),
  PATH: process.env
    .PATH!.split(delimiter)
    .filter((dir) => !dir.split("/").includes("node_modules"))
    .join(delimiter),
  INGOT_CACHE_DIR: cache,
};

function start([command, ...args]: string[], cwd = home, more: NodeJS.ProcessEnv = {}): RunningProcess {
  return parts.use(startProcess({ name: command!, command: command!, args, cwd, env: { ...env, ...more } }));
}

async function succeed(...how: Parameters<typeof start>): Promise<string> {
  const child = start(...how);
  const { code } = await child.exited;
  if (code !== 0) throw new Error(`${how[0].join(" ")} ended with ${code}:\n${child.output()}`);
  return child.output();
}

const json = (path: string) => JSON.parse(readFileSync(path, "utf8"));
const manifest = () => json(join(clone, "package.json"));
const filesIn = (dir: string) => readdirSync(dir, { recursive: true, encoding: "utf8" }).sort();

beforeAll(async () => {
  await succeed(["git", "clone", "--quiet", checkout, clone]);
  // Only the downloads are shared: the checkout's own demo may be running in its cache.
  mkdirSync(cache, { recursive: true });
  const programs = join(cacheDir(), "programs");
  if (existsSync(programs)) symlinkSync(programs, join(cache, "programs"));
});

afterAll(() => parts.disposeAsync());

describe("the tarball, installed globally", () => {
  const prefix = join(home, "a prefix");
  const ingot = join(prefix, "bin/ingot");
  let tarball: string;

  beforeAll(async () => {
    await succeed(["npm", "pack"], clone);
    tarball = join(clone, `ingot-${manifest().version}.tgz`);
    await succeed(["npm", "install", "--global", "--prefix", prefix, "--ignore-scripts", tarball]);
  });

  test("holds the programs and their licences, and nothing else", async () => {
    const expected = [
      /^(package\.json|README\.md|LICENSE|dist\/NOTICES\.txt)$/,
      /^packages\/setup\/src\/[\w-]+\.js$/,
      /^dist\/(packages\/cli|services\/[\w-]+)\/dist\/[^/]+\.js$/,
      /^dist\/services\/console\/dist\/web\/(index\.html|licenses\.txt|assets\/[^/]+\.(js|css|svg))$/,
      /^dist\/charts\/ingot\/charts\/[\w-]+\/rbac\.yaml$/,
      /^dist\/node_modules\/@koromix\/[\w-]+\/index\.node$/,
    ];
    const files = (await succeed(["tar", "-tzf", tarball]))
      .trim()
      .replaceAll(/^package\//gm, "")
      .split("\n");
    expect(files.filter((file) => !expected.some((pattern) => pattern.test(file)))).toEqual([]);

    const installed = join(prefix, "lib/node_modules/ingot");
    expect(readFileSync(join(installed, "package.json"), "utf8")).not.toMatch(/"(workspace|catalog):/);
    const notices = readFileSync(join(installed, "dist/NOTICES.txt"), "utf8");
    for (const name of ["commander", "express", "koffi", "@conda-org/rattler"]) expect(notices).toContain(name);
  });

  test("gives its version, and passes on exit codes", async () => {
    expect(await succeed([ingot, "--version"])).toBe(`${manifest().version}\n`);
    expect((await start([ingot, "demo", "--machines=many"]).exited).code).toBe(2);
  });

  test("is a plugin of kubectl, with completion", async () => {
    const kubectl = await findProgram("kubectl");
    const onPath = { PATH: [join(prefix, "bin"), env.PATH].join(delimiter) };
    expect(await succeed([kubectl, "ingot", "why", "--help"], home, onPath)).toMatch(/^Usage: kubectl ingot why /);
    expect(await succeed([kubectl, "__complete", "ingot", "servers", "-o", "y"], home, onPath)).toMatch(/^yaml\n:4$/m);
  });

  test("runs the demo to its end in the user's cache folder, and writes nothing into the package", async () => {
    const before = filesIn(prefix);
    const defaults = { INGOT_CACHE_DIR: undefined, XDG_CACHE_HOME: join(home, "cache") };
    const output = await succeed([ingot, "demo", "--exit"], home, defaults);
    expect(output).toContain("12 of 12 machines are Available");
    expect(output).toContain(join(cache, "demo/stack.json"));
    expect(filesIn(prefix)).toEqual(before);
  });

  test("runs on the pinned Node, suggests commands that work, and stops everything on SIGTERM", async () => {
    const demo = start([ingot, "demo", "--machines=1"]);
    await demo.ready(() => expect(demo.output()).toContain("The demo keeps running"));
    const { pids } = json(join(cache, "demo/stack.json"));
    const node = await succeed([readlinkSync(`/proc/${pids.controller}/exe`), "--version"]);
    expect(node).toBe(`v${manifest().optionalDependencies[`node-linux-${process.arch}`]}\n`);

    expect(demo.output()).not.toContain("npm run");
    const lines = demo.output().match(/^ {2}(export|ingot timeline) .*/gm)!;
    expect(lines).toHaveLength(3);
    await succeed(["sh", "-ec", lines.join("\n")]);

    const link = /^Open the console: (\S+)$/m.exec(demo.output())![1]!;
    const script = /<script [^>]*src="([^"]+)"/.exec(await (await fetch(link)).text())![1]!;
    expect((await fetch(new URL(script, link))).headers.get("content-type")).toContain("javascript");

    expect((await demo.stop({ grace: 60_000 })).code).toBe(0);
    expect(Object.values<number>(pids).filter(isRunning)).toEqual([]);
  });

  test("has native code that loads", async () => {
    const dir = join(prefix, "lib/node_modules/ingot/dist/services/boot-service/dist");
    const chunk = readdirSync(dir).find((name) => name.startsWith("all-addresses-"))!;
    await succeed([process.execPath, join(dir, chunk)]);
  });
});

describe("a git URL", () => {
  const demo = ["demo", "--exit", "--machines=3"];

  test("installed into a project runs the demo through npx", async () => {
    const project = join(home, "project");
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}");
    await succeed(["npm", "install", gitUrl], project);
    expect(await succeed(["npx", "--no", "--", "ingot", ...demo], project)).toContain("3 of 3 machines are Available");
  });

  test("installed globally outlives npm's temporary clone, and fetches the Node that npm lost", async () => {
    const prefix = join(home, "git-prefix");
    await succeed(["npm", "install", "--global", "--prefix", prefix, gitUrl]);
    expect(await succeed([join(prefix, "bin/ingot"), ...demo])).toContain("3 of 3 machines are Available");
  });
});
