import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export interface Contents {
  /** What holds the software, to begin a sentence with. */
  holder: string;
  ownLicence?: string;
  /** The folders of npm packages, Node among them. */
  packageDirs?: string[];
  /** A folder into which Debian packages were unpacked. */
  debianRoot?: string;
}

const DEBIAN_SOURCES = `The Debian packages are unmodified. Debian publishes the source of each under the name and version given here:
\`apt-get source NAME=VERSION\` fetches it, and Debian's snapshot archive keeps every past version.`;

/** The licences of all that is packed. */
export async function licenceNotices({ holder, ownLicence, packageDirs = [], debianRoot }: Contents): Promise<string> {
  const sections = [
    `${holder} holds the software below, each part under its own licence.`,
    ...(debianRoot === undefined ? [] : [DEBIAN_SOURCES]),
    ...(ownLicence === undefined ? [] : [section("Ingot", ownLicence)]),
    ...(await Promise.all(packageDirs.map(npmNotice))),
    ...(debianRoot === undefined ? [] : await debianNotices(debianRoot)),
  ];
  return `${sections.join("\n\n")}\n`;
}

/** The folders, under `root`, of the npm packages that a bundle's input files belong to. */
export function packageDirsOf(root: string, inputs: string[]): string[] {
  const dirs = inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return [...new Set(dirs)].sort().map((dir) => join(root, dir));
}

async function npmNotice(dir: string): Promise<string> {
  const manifest = JSON.parse(await readFile(join(dir, "package.json"), "utf8")) as Partial<Record<string, string>>;
  const { name = dir, version = "", license } = manifest;
  const files = (await readdir(dir)).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort();
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be packed.`);
  const texts = await Promise.all(files.map((file) => readFile(join(dir, file), "utf8")));
  return section(`${name} ${version}`, texts.join("\n") || `Licence: ${license ?? ""}`);
}

async function debianNotices(root: string): Promise<string[]> {
  const notices: string[] = [];
  // A package whose folder is a link shares the notice of the package that it points to.
  for (const entry of await readdir(join(root, "usr/share/doc"), { withFileTypes: true })) {
    if (!entry.isDirectory()) continue;
    const dir = join(entry.parentPath, entry.name);
    const [changelog = ""] = (await readdir(dir)).filter((file) => /^changelog(\.Debian)?\.gz$/.test(file)).sort();
    const source = /^\S+ \(.+?\)/.exec(gunzipSync(await readFile(join(dir, changelog))).toString())?.[0] ?? "";
    notices.push(section(`Debian's ${entry.name}, from ${source}`, await readFile(join(dir, "copyright"), "utf8")));
  }
  for (const entry of await readdir(join(root, "usr/share/common-licenses"), { withFileTypes: true })) {
    const text = entry.isFile() ? await readFile(join(entry.parentPath, entry.name), "utf8") : undefined;
    if (text) notices.push(section(`/usr/share/common-licenses/${entry.name}`, text));
  }
  return notices;
}

function section(title: string, text: string): string {
  return `==== ${title} ====\n\n${text.trimEnd()}`;
}
