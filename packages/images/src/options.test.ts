import { expect, test } from "@jest/globals";
import { type ImageOptions, settingsOf } from "./options.ts";

test("a registry may have a port and a path, and the base scratch is the default one", () => {
  const options = { repository: "localhost:5000/a-b/c_d", tag: "1.0.0-rc.1", arch: "arm64" };
  expect(settingsOf({ ...options, base: "scratch" })).toEqual(options);
});

test.each<[ImageOptions, string]>([
  [{ engine: "kaniko" }, '--engine must be buildah or docker, not "kaniko"'],
  [{ arch: "x64" }, "--arch must be amd64 or arm64"],
  [{ arch: "constructor" }, "--arch must be"],
  [{ base: "" }, "--base must be"],
  [{ base: "two words" }, "--base must be"],
  [{ repository: "localhost/Ingot" }, "--repository must be"],
  [{ repository: "localhost/ingot:1" }, "--repository must be"],
  [{ repository: "localhost/ingot/" }, "--repository must be"],
  [{ tag: "1.0+build" }, "--tag must be"],
  [{ tag: "1".repeat(129) }, "--tag must be"],
  [{ arm64Ipxe: "ipxe" }, "Give --arm64-ipxe and --arm64-agent together"],
])("%j is refused", (options, message) => {
  expect(() => settingsOf(options)).toThrow(message);
});
