import { join } from "node:path";
import { serviceNames } from "@ingot/api/names";

export const CHECKOUT = join(import.meta.dirname, "../../..");

export const SERVICES = serviceNames;
export type Service = (typeof SERVICES)[number];

/** By the name that Debian and the OCI give each. */
export const ARCHITECTURES = {
  amd64: { node: "x64", conda: "linux-64", libraryDir: "/lib/x86_64-linux-gnu", loader: "/lib64/ld-linux-x86-64.so.2" },
  arm64: {
    node: "arm64",
    conda: "linux-aarch64",
    libraryDir: "/lib/aarch64-linux-gnu",
    loader: "/lib/ld-linux-aarch64.so.1",
  },
};
export type Architecture = keyof typeof ARCHITECTURES;

export const NOTICES_DIR = "/usr/share/doc/ingot";
