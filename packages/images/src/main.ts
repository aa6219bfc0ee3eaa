import { parseArgs } from "node:util";
import { buildImages } from "./build.ts";

const USAGE = `Usage: npm run images -- [options]

Builds the image REPOSITORY/SERVICE:TAG of each service. Needs no registry.

  --engine NAME       buildah or docker (default: the first of them on PATH)
  --base IMAGE        build on this image, which must have glibc and libstdc++ (default: a minimal base of our own)
  --arch ARCH         amd64 or arm64: where the images run (default: amd64)
  --repository NAME   (default: localhost/ingot)
  --tag TAG           (default: Ingot's version)
  --out DIR           also write each image as DIR/SERVICE.tar
  --amd64-agent DIR   take vmlinuz, initramfs.xz and NOTICES.txt from here, instead of building the agent
  --arm64-agent DIR   add vmlinuz, initramfs.xz and NOTICES.txt for arm64 machines
  --arm64-ipxe DIR    add snponly.efi and NOTICES.txt for arm64 machines
  --refresh           download Debian's current packages, instead of using those downloaded before
  --help              show this`;

const text = { type: "string" } as const;

try {
  const { values } = parseArgs({
    options: {
      engine: text,
      base: text,
      arch: text,
      repository: text,
      tag: text,
      out: text,
      "amd64-agent": text,
      "arm64-agent": text,
      "arm64-ipxe": text,
      refresh: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { help, "amd64-agent": amd64Agent, "arm64-agent": arm64Agent, "arm64-ipxe": arm64Ipxe, ...rest } = values;
  if (help) {
    console.log(USAGE);
  } else {
    await buildImages({ ...rest, amd64Agent, arm64Agent, arm64Ipxe }, ({ image, archive, reused }) => {
      console.log(`${reused ? "Up to date:" : "Built"} ${image}${archive ? ` (${archive})` : ""}`);
    });
  }
} catch (error) {
  console.error(`images: ${(error as Error).message}`);
  process.exitCode = 1;
}
