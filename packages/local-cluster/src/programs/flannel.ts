import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fetchGoModule, type GoModule } from "./go-module.ts";
import { goInstall, homeOf } from "./go.ts";
import { installOnce } from "./install.ts";

const flannel: GoModule = {
  path: "github.com/flannel-io/flannel",
  version: "v0.27.4",
  sha256: "e2d05726b411d5c205db64d7f107e48aca10835c5630d4aad163179c5257ce95",
};

/** From the last release of the CNI project that had it. */
const flannelPlugin = "github.com/containernetworking/plugins/plugins/meta/flannel@v0.9.1";

/** Flannel's daemon and its CNI plugin. */
export async function findFlannel(): Promise<{ daemon: string; plugin: string }> {
  const home = homeOf(`flannel-${process.arch}`, flannel);
  await installOnce(home, "Flannel, which Go must build", async (dir) => {
    const source = join(dir, "source");
    await fetchGoModule(flannel, "", source);
    // One backend needs a C compiler, and two others bring in large libraries. None of them is the default.
    const main = join(source, "main.go");
    await writeFile(main, (await readFile(main, "utf8")).replace(/^.*\/backend\/(udp|tencentvpc|ipsec)"$/gm, ""));
    await goInstall(["."], join(dir, "daemon"), source);
    await rm(source, { recursive: true });
    await goInstall([flannelPlugin], join(dir, "plugin"), dir);
  });
  return { daemon: join(home, "daemon/flannel"), plugin: join(home, "plugin/flannel") };
}
