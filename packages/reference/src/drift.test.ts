import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, test } from "@jest/globals";
import { folders, generatedFiles, root } from "./files.ts";

function filesUnder(base: string, folder: string) {
  return readdirSync(join(base, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [relative(base, path), readFileSync(path, "utf8")]);
}

test("the CRDs, the charts' values and the reference pages are what `npm run generate` writes", async () => {
  const generated = await generatedFiles();
  const committed = [
    ...Object.values(folders).flatMap((folder) => filesUnder(root, folder)),
    ...[...generated.keys()].map((path) => [path, readFileSync(join(root, path), "utf8")]),
  ];
  expect(Object.fromEntries(committed)).toEqual(Object.fromEntries(generated));
});

test("so is the protobuf code", () => {
  const proto = join(root, "packages/proto");
  const fresh = mkdtempSync(join(tmpdir(), "ingot-proto-"));
  try {
    execFileSync(join(root, "node_modules/.bin/buf"), ["generate", "--output", fresh], {
      cwd: proto,
      env: { ...process.env, PATH: `${join(proto, "node_modules/.bin")}:${process.env.PATH}` },
    });
    expect(Object.fromEntries(filesUnder(proto, "src/gen"))).toEqual(Object.fromEntries(filesUnder(fresh, "src/gen")));
  } finally {
    rmSync(fresh, { recursive: true });
  }
});
