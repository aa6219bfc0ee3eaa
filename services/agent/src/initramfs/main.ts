import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { cacheDir } from "@ingot/local-cluster";
import { buildInitramfs } from "./build.ts";
import { type Architecture, ARCHITECTURES } from "./drivers.ts";

const USAGE = `Usage: npm run initramfs -- [options]

Builds the agent's kernel and initramfs as DIR/ARCH/vmlinuz and DIR/ARCH/initramfs.xz.

  --out DIR        where to put them; give it to boot-service as --agent-dir (default: .cache/agent)
  --arch ARCH      ${Object.keys(ARCHITECTURES).join(", ")} (default: amd64)
  --firmware DIR   pack this folder as /lib/firmware, for devices that need non-free firmware
  --refresh        download Debian's current packages, instead of using those downloaded before
  --help           show this`;

function isArchitecture(name: string): name is Architecture {
  return Object.hasOwn(ARCHITECTURES, name);
}

try {
  const { values } = parseArgs({
    options: {
      out: { type: "string" },
      arch: { type: "string", default: "amd64" },
      firmware: { type: "string" },
      refresh: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { arch, refresh } = values;
  if (values.help) {
    console.log(USAGE);
  } else {
    if (!isArchitecture(arch))
      throw new Error(`--arch must be ${Object.keys(ARCHITECTURES).join(" or ")}, not ${arch}.`);
    // npm runs a script in the checkout's root, and names the folder that the user was in.
    const from = process.env.INIT_CWD ?? ".";
    const out = resolve(from, values.out ?? join(cacheDir(), "agent"));
    const firmware = values.firmware === undefined ? undefined : resolve(from, values.firmware);
    const outcome = await buildInitramfs({ out, arch, firmware, refresh });
    console.log(`${outcome === "built" ? "Built" : "Up to date:"} ${join(out, arch)}/{vmlinuz,initramfs.xz}`);
  }
} catch (error) {
  console.error(`initramfs: ${(error as Error).message}`);
  process.exitCode = 1;
}
