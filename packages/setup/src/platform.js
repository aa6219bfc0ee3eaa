import { Failure } from "./report.js";

export function checkPlatform() {
  if (process.platform !== "linux" || !["x64", "arm64"].includes(process.arch)) {
    throw new Failure(`Ingot needs Linux on x64 or arm64, and this is ${process.platform} on ${process.arch}.`);
  }
  if (parseInt(process.versions.node) < 20) {
    throw new Failure(`Ingot needs Node 20 or newer to set itself up, and this is ${process.version}.`);
  }
}
