import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram, runTool, tempDir } from "@ingot/local-cluster";
import { parse, parseDocument } from "yaml";
import { buildImages } from "./build.ts";
import { settingsOf, version } from "./options.ts";
import { ARCHITECTURES, CHECKOUT, SERVICES } from "./targets.ts";

const CHART = join(CHECKOUT, "charts/ingot");

/** Publishes REPOSITORY/SERVICE:VERSION for every architecture, and then the chart that names them. */
export async function release(gitTag: string, repository: string, report: (line: string) => void): Promise<void> {
  await checkTag(gitTag);
  const { tag } = settingsOf({ repository });
  await using out = tempDir();
  const chart = await packageChart(repository, out.path);

  const tags = [];
  for (const arch of Object.keys(ARCHITECTURES)) {
    tags.push(`${tag}-${arch}`);
    await buildImages({ engine: "buildah", arch, tag: `${tag}-${arch}` }, ({ image }) => report(`Built ${image}`));
  }
  for (const service of SERVICES) {
    const image = `${repository}/${service}:${tag}`;
    const local = `${settingsOf({}).repository}/${service}`;
    const parts = tags.map((part) => `containers-storage:${local}:${part}`);
    await pushList(`${local}:list-${process.pid}`, parts, image);
    report(`Published ${image}`);
  }
  await runTool(await findProgram("helm"), ["push", chart, `oci://${repository}/charts`]);
  report(`Published oci://${repository}/charts/ingot:${tag}`);
}

async function pushList(list: string, parts: string[], image: string): Promise<void> {
  await runTool("buildah", ["manifest", "create", list, ...parts]);
  try {
    await runTool("buildah", ["manifest", "push", "--all", list, `docker://${image}`]);
  } finally {
    await runTool("buildah", ["manifest", "rm", list]);
  }
}

/** The chart asks for images by its appVersion, so the tag, the package and the chart must all agree. */
export async function checkTag(gitTag: string): Promise<void> {
  const chart = parse(await readFile(join(CHART, "Chart.yaml"), "utf8")) as { version: string; appVersion: string };
  const versions = {
    "package.json's version": version(),
    "the chart's version": chart.version,
    "the chart's appVersion": chart.appVersion,
  };
  for (const [name, value] of Object.entries(versions)) {
    if (gitTag === `v${value}`) continue;
    throw new Error(
      `The tag is ${JSON.stringify(gitTag)}, but ${name} is ${value}. ` +
        "Set the version in package.json, run `npm run generate`, commit, and tag that commit vVERSION.",
    );
  }
}

/** Writes a chart archive that pulls Ingot's images from `repository`, and gives its path. */
export async function packageChart(repository: string, out: string): Promise<string> {
  await using copy = tempDir();
  await cp(CHART, copy.path, { recursive: true, dereference: true });
  // A subchart that is installed alone does not see the umbrella's values.
  for (const chart of [".", ...SERVICES.map((service) => join("charts", service))]) {
    const file = join(copy.path, chart, "values.yaml");
    const values = parseDocument(await readFile(file, "utf8"));
    // Not global.imageRegistry, which is the user's, and would send for NATS's image there too.
    values.setIn(["global", "releaseRegistry"], repository);
    await writeFile(file, values.toString());
  }
  await runTool(await findProgram("helm"), ["package", copy.path, "--destination", out]);
  return join(out, `ingot-${version()}.tgz`);
}
