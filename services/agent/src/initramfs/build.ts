import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { DHCP_SCRIPT } from "../boot/addressing.ts";
import { RELEASE_FILE } from "../boot/guard.ts";
import { addFile, addFolder, addProgram, baseSystem } from "./base-system.ts";
import { debianTree } from "./debian.ts";
import { type Architecture, ARCHITECTURES } from "./drivers.ts";
import { licenceNotices, packageDirsOf } from "./notices.ts";
import { writeBootFiles } from "./output.ts";

const CHECKOUT = join(import.meta.dirname, "../../../..");
const AGENT_DIR = "/opt/ingot";

export interface BuildOptions {
  /** Gets a folder for the architecture, as boot-service's --agent-dir expects. */
  out: string;
  arch: Architecture;
  /** A folder to pack as /lib/firmware. */
  firmware?: string;
  /** Download Debian's packages again. */
  refresh?: boolean;
}

export async function buildInitramfs({ out, arch, firmware, refresh }: BuildOptions): Promise<"built" | "reused"> {
  const { node, drivers } = ARCHITECTURES[arch];
  const nodeDir = join(CHECKOUT, "node_modules", `node-linux-${node}`);
  if (process.platform !== "linux" || process.arch !== node || !existsSync(nodeDir)) {
    throw new Error(`The ${arch} initramfs is built on ${arch} Linux, in a checkout with its dependencies installed.`);
  }
  if (firmware !== undefined && !existsSync(firmware)) throw new Error(`There is no firmware folder ${firmware}.`);

  const tree = await debianTree(arch, { refresh });
  const archive = await baseSystem(tree, drivers);
  const agent = await bundleAgent();
  const notices = await licenceNotices({
    holder: "The Ingot agent, with its kernel and initramfs,",
    ownLicence: await readFile(join(CHECKOUT, "LICENSE"), "utf8"),
    packageDirs: [nodeDir, ...agent.packageDirs],
    debianRoot: tree.root,
  });

  await addFile(archive, "/init", join(import.meta.dirname, "scripts/init"), { executable: true });
  await addFile(archive, DHCP_SCRIPT, join(import.meta.dirname, "scripts/dhcp-report"), { executable: true });
  await addProgram(archive, tree, "/usr/bin/node", join(nodeDir, "bin/node"));
  // The bundled koffi asks for this package, whose own index only chooses between glibc and musl.
  const native = `@koromix/koffi-linux-${node}`;
  const koffi = createRequire(import.meta.resolve("koffi")).resolve(`${native}/linux_${node}/koffi.node`);
  await addProgram(archive, tree, `${AGENT_DIR}/node_modules/${native}/index.node`, koffi);
  if (firmware !== undefined) await addFolder(archive, "/lib/firmware", firmware);

  const texts = {
    [`${AGENT_DIR}/agent.mjs`]: agent.code,
    [`${AGENT_DIR}/NOTICES.txt`]: notices,
    [RELEASE_FILE]: `Ingot agent, ${arch}, Linux ${tree.kernelVersion}\n`,
    "/etc/hosts": "127.0.0.1 localhost\n::1 localhost\n",
    "/etc/nsswitch.conf": "hosts: files dns\n",
    // Never loaded just because a BMC is there: the agent asks for them by name when it may use the BMC.
    "/etc/modprobe.d/ipmi.conf": "blacklist ipmi_si\nblacklist ipmi_ssif\n",
  };
  for (const [path, text] of Object.entries(texts)) archive.set(path, { kind: "file", content: Buffer.from(text) });

  return writeBootFiles(join(out, arch), archive, {
    vmlinuz: await readFile(tree.find(`/boot/vmlinuz-${tree.kernelVersion}`)),
    "NOTICES.txt": Buffer.from(notices),
  });
}

/** The agent as one file, and the folders of the npm packages that went into it. */
async function bundleAgent(): Promise<{ code: string; packageDirs: string[] }> {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(import.meta.dirname, "../main.ts")],
    absWorkingDir: CHECKOUT,
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node24",
    // A CommonJS dependency asks for Node's own modules with it.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    metafile: true,
    write: false,
    logLevel: "error",
  });
  return {
    code: outputFiles.map((file) => file.text).join(""),
    packageDirs: packageDirsOf(CHECKOUT, Object.keys(metafile.inputs)),
  };
}
