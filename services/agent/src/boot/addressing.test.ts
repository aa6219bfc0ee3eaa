import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "@jest/globals";
import { dhcpEvents } from "./addressing.ts";

function report(event: string, lease: Record<string, string>): Buffer {
  const script = join(import.meta.dirname, "../initramfs/scripts/dhcp-report");
  return execFileSync("/bin/sh", [script, event], { env: { PATH: "/usr/bin:/bin", ...lease } });
}

test("a lease reaches the agent as the text that it was, however the output is cut", async () => {
  const lease = { ip: "10.0.0.5", hostname: "$(echo a) `echo b`\n\nevent=deconfig\n", domain: "" };
  const output = Buffer.concat([report("bound", lease), report("deconfig", {})]);
  const bytewise = Readable.from(
    [...output].map((byte) => Buffer.of(byte)),
    { objectMode: false, highWaterMark: 1 },
  );

  const events = await Array.fromAsync(dhcpEvents(bytewise));
  expect(events).toMatchObject([{ event: "bound", ...lease }, { event: "deconfig" }]);
  expect(events[1]).not.toHaveProperty("ip");
});
