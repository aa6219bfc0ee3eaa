import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Architecture, ARCHITECTURES, CHECKOUT } from "./targets.ts";

const ENGINES = ["buildah", "docker"];

/** The options of `npm run images`, which docs/images.md describes. */
export interface ImageOptions {
  engine?: string;
  base?: string;
  arch?: string;
  repository?: string;
  tag?: string;
  out?: string;
  amd64Agent?: string;
  arm64Agent?: string;
  arm64Ipxe?: string;
  refresh?: boolean;
}

export interface Settings extends ImageOptions {
  arch: Architecture;
  repository: string;
  tag: string;
}

const PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const REPOSITORY = new RegExp(`^${PATH_PART}(?::\\d+)?(?:/${PATH_PART})*$`);
const TAG = /^\w[\w.-]{0,127}$/;
const IMAGE = /^\w[\w.:/@-]*$/;

/** Fills in the defaults, and refuses a mistake before any work is done. */
export function settingsOf(options: ImageOptions): Settings {
  const { engine, base, arch = "amd64", repository = "localhost/ingot", tag = version() } = options;
  if (engine !== undefined && !ENGINES.includes(engine)) refuse("--engine", ENGINES.join(" or "), engine);
  if (!isArchitecture(arch)) refuse("--arch", Object.keys(ARCHITECTURES).join(" or "), arch);
  if (base !== undefined && !IMAGE.test(base)) refuse("--base", "the name of an image", base);
  if (!REPOSITORY.test(repository)) refuse("--repository", "HOST[:PORT]/PATH in lower case, with no tag", repository);
  if (!TAG.test(tag)) refuse("--tag", "up to 128 letters, digits, dots, dashes and underscores", tag);
  if ((options.arm64Agent === undefined) !== (options.arm64Ipxe === undefined)) {
    throw new Error("Give --arm64-ipxe and --arm64-agent together: an arm64 machine needs both to boot.");
  }
  return { ...options, base: base === "scratch" ? undefined : base, arch, repository, tag };
}

function isArchitecture(name: string): name is Architecture {
  return Object.hasOwn(ARCHITECTURES, name);
}

function refuse(option: string, expected: string, given: string): never {
  throw new Error(`${option} must be ${expected}, not ${JSON.stringify(given)}.`);
}

export function version(): string {
  return (JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8")) as { version: string }).version;
}
