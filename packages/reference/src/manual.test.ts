import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "@jest/globals";

const root = join(import.meta.dirname, "../../..");
const read = (path: string): string => readFileSync(join(root, path), "utf8");
const filesOf = (...patterns: string[]): string[] => globSync(patterns, { cwd: root });
const proseOf = (page: string): string => read(page).replaceAll(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them. Of headings that are alike, only the first can be linked to. */
const anchorsOf = (page: string): string[] =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** Its relative links and pictures, as paths from the root. */
const linksOf = (page: string): string[] =>
  [...proseOf(page).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link]) =>
    link.startsWith("#") ? page + link : normalize(join(dirname(page), link)),
  );

function isBroken(link: string): boolean {
  const [path, anchor] = link.split("#");
  return !existsSync(join(root, path)) || (link.includes("#") && !anchorsOf(path).includes(anchor));
}

const brokenIn = (files: string[], links: (file: string) => string[]): string[] =>
  files.flatMap((file) =>
    links(file)
      .filter(isBroken)
      .map((link) => `${file}: ${link}`),
  );

test("every link of the manual leads to a file and a heading that exist", () => {
  expect(brokenIn(filesOf("README.md", "docs/**/*.md"), linksOf)).toEqual([]);
});

test("so does every page that the code, the chart and the examples name", () => {
  const files = filesOf(
    "{packages,services}/*/src/**/*.{ts,js}",
    "services/console/web/src/**/*.{ts,tsx}",
    "charts/ingot/{files,templates}/*",
    "examples/*",
  );
  expect(brokenIn(files, (file) => read(file).match(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g) ?? [])).toEqual([]);
});

test("the index lists every page", () => {
  const listed = ["docs/README.md", ...linksOf("docs/README.md")];
  expect(filesOf("docs/*.md").filter((page) => !listed.includes(page))).toEqual([]);
});
