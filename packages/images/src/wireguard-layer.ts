import { join } from "node:path";
import { licenceNotices } from "@ingot/agent/initramfs";
import { debianPackages, fileIn } from "./downloads.ts";
import type { Layer } from "./layer.ts";
import { type Architecture, ARCHITECTURES, NOTICES_DIR } from "./targets.ts";

/** What ip and setpriv are linked to beyond the C library, by package. */
const LIBRARIES = {
  libbpf1: "libbpf.so.1",
  libbsd0: "libbsd.so.0",
  libcap2: "libcap.so.2",
  "libcap-ng0": "libcap-ng.so.0",
  libelf1: "libelf.so.1",
  libmd0: "libmd.so.0",
  libmnl0: "libmnl.so.0",
  zlib1g: "libz.so.1",
};
const PROGRAMS = { iproute2: "ip", "util-linux": "setpriv", "wireguard-go": "wireguard-go", "wireguard-tools": "wg" };
/** Compiled into wireguard-go, so their notices go with it. Go's own library has the same authors and licence. */
const BUILT_IN = ["crypto", "net", "sys"].map((name) => `golang-golang-x-${name}-dev`);

/** The programs with which link-service makes its interface. */
export async function wireguardLayer(arch: Architecture): Promise<Layer> {
  const root = await debianPackages([...Object.keys(PROGRAMS), ...Object.keys(LIBRARIES), ...BUILT_IN], arch);
  const layer: Layer = {
    [`${NOTICES_DIR}/wireguard.txt`]: { text: await licenceNotices({ holder: "/usr/bin", debianRoot: root }) },
  };
  for (const name of Object.values(PROGRAMS)) {
    // Only setpriv has the capability, and passes it on. Node would ignore NODE_EXTRA_CA_CERTS if its own file had it.
    const capability = name === "setpriv" ? "net_admin" : undefined;
    layer[`/usr/bin/${name}`] = { from: fileIn(root, `bin/${name}`), executable: true, capability };
  }
  for (const name of Object.values(LIBRARIES)) {
    const path = join(ARCHITECTURES[arch].libraryDir, name);
    layer[path] = { from: fileIn(root, path) };
  }
  return layer;
}
