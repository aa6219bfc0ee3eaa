import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { findProgram, runTool, tempDir } from "@ingot/local-cluster";
import { expect, test } from "@jest/globals";
import { version } from "./options.ts";
import { checkTag, packageChart } from "./release.ts";
import { CHECKOUT, SERVICES } from "./targets.ts";

test("the workflows pass actionlint", async () => {
  const dir = join(CHECKOUT, ".github/workflows");
  const files = (await readdir(dir)).map((file) => join(dir, file));
  expect(files).not.toEqual([]);
  expect(await runTool(await findProgram("actionlint"), ["-oneline", ...files])).toBe("");
});

test("only the tag of this version may be released", async () => {
  await expect(checkTag(`v${version()}`)).resolves.toBeUndefined();
  for (const tag of [version(), `v${version()}-rc1`, "v99.0.0"]) {
    await expect(checkTag(tag)).rejects.toThrow(`The tag is "${tag}", but package.json's version is ${version()}`);
  }
});

test("the published chart pulls Ingot's images from where they were published, and NATS's from its own place", async () => {
  await using out = tempDir();
  const repository = "localhost:5000/team/ingot";
  const chart = await packageChart(repository, out.path);
  const rendered = await runTool(await findProgram("helm"), [
    "template",
    chart,
    "--set=global.endpoint=192.0.2.1,global.siderolink.enabled=true,control-plane-service.enabled=true",
    "--set=control-plane-service.kubernetesRegistry=localhost,addon-service.enabled=true,console.enabled=true",
  ]);

  const images = new Set([...rendered.matchAll(/^[ -]*image: "?([^"\s]+)/gm)].map(([, image = ""]) => image));
  const ours = SERVICES.map((service) => `${repository}/${service}:${version()}`);
  expect([...images]).toEqual(expect.arrayContaining(ours));
  expect([...images].filter((image) => !ours.includes(image))).toEqual([expect.stringMatching(/^nats:/)]);

  await runTool("tar", ["-xf", chart, "-C", out.path]);
  const alone = await runTool(await findProgram("helm"), ["template", join(out.path, "ingot/charts/agent-api")]);
  expect(alone).toContain(`image: "${repository}/agent-api:${version()}"`);
});
