import type { Environment } from "@ingot/api";
import type { Link } from "@ingot/fleet";
import { expect, test } from "@jest/globals";
import type { AssetState } from "./asset.ts";
import { unreadyReason } from "./readiness.ts";

const environmentWith = (args: string[]) =>
  ({ metadata: { name: "installer" }, spec: { kernel: { url: "http://origin/kernel", args } } }) as Environment;

test("what was found of an Environment outlives no change of it, of its files or of SideroLink's addresses", () => {
  let link: Link = { joinKey: "key", api: "boot:8081", events: "link:4002", logs: "link:4001" };
  let state: AssetState = { state: "ready", path: "kernel" };
  const context = { addresses: { metadata: "boot:8081" }, link: { current: () => link } };
  const reason = (environment: Environment) =>
    unreadyReason(environment, () => state, context as Parameters<typeof unreadyReason>[2]);

  const environment = environmentWith(["x".repeat(600)]);
  expect(reason(environment)).toBeUndefined();
  expect(reason(environmentWith(["|| shell"]))).toBe("InvalidKernelArgs");
  state = { state: "failed", reason: "DownloadFailed", message: "" };
  expect(reason(environment)).toBe("DownloadFailed");
  link = { ...link, api: `${"long.".repeat(100)}:8081` };
  expect(reason(environment)).toBe("InvalidKernelArgs");
});
