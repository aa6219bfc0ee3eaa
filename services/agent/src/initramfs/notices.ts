import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { DebianTree } from "./debian.ts";

const INTRODUCTION = `The Ingot agent's kernel and initramfs hold the software below, each part under its own licence.
The Debian packages are unmodified. Debian publishes the source of each under the name and version given here.`;

/** The licences of all that is packed. `packageDirs` are the folders of npm packages, Node among them. */
export async function licenceNotices(tree: DebianTree, ownLicence: string, packageDirs: string[]): Promise<string> {
  const sections = [
    INTRODUCTION,
    section("Ingot", ownLicence),
    ...(await Promise.all(packageDirs.map(npmNotice))),
    ...(await debianNotices(tree)),
  ];
  return `${sections.join("\n\n")}\n`;
}

async function npmNotice(dir: string): Promise<string> {
  const manifest = JSON.parse(await readFile(join(dir, "package.json"), "utf8")) as Partial<Record<string, string>>;
  const { name = dir, version = "", license } = manifest;
  const files = (await readdir(dir)).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort();
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be packed.`);
  const texts = await Promise.all(files.map((file) => readFile(join(dir, file), "utf8")));
  return section(`${name} ${version}`, texts.join("\n") || `Licence: ${license ?? ""}`);
}

async function debianNotices({ root }: DebianTree): Promise<string[]> {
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
