import { join } from "node:path";
import { findFlannel, findProgram, installOnce } from "@ingot/local-cluster";
import { buildImage, imagesDir } from "../cluster/images.ts";
import { IPTABLES, iptablesExtensions, REGISTRY } from "./images.ts";

const NAMES = ["flannel", "flannel-plugin", "curl"] as const;
type Name = (typeof NAMES)[number];

const VERSION = "v1";
const home = (): string => join(imagesDir(), `example-${VERSION}`);

export const exampleImage = (name: Name): string => `${REGISTRY}/${name}:${VERSION}`;
export const exampleArchives = (): string[] => NAMES.map((name) => join(home(), `${name}.tar`));

/** What the node of examples/cluster.yaml would pull, with its programs where Flannel's images have them, and a client. */
export async function buildExampleImages(): Promise<void> {
  const { daemon, plugin } = await findFlannel();
  await installOnce(home(), "the images of the example", async (dir) => {
    const build = (name: Name, programs: Record<string, string>, files?: string[]): Promise<void> =>
      buildImage(exampleImage(name), join(dir, `${name}.tar`), { programs, files });
    await build("flannel", { "/opt/bin/flanneld": daemon, cp: "/bin/cp", ...IPTABLES }, await iptablesExtensions());
    await build("flannel-plugin", { "/flannel": plugin, cp: "/bin/cp" });
    await build("curl", { curl: await findProgram("curl") });
  });
}
