import { expect, test } from "@jest/globals";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { eventually, reservePort, startProcess } from "./index.ts";

test("a reserved port takes TCP and UDP, and is not one that the kernel hands out", async () => {
  const port = await reservePort();
  await using tcp = createServer().listen(port, "127.0.0.1");
  await using udp = createSocket("udp4").bind(port, "127.0.0.1");
  await Promise.all([once(tcp, "listening"), once(udp, "listening")]);

  const [low, high] = readFileSync("/proc/sys/net/ipv4/ip_local_port_range", "utf8").split(/\s+/).map(Number);
  const ports = await Promise.all(Array.from({ length: 30 }, reservePort));
  expect(ports.filter((each) => each >= low && each <= high)).toEqual([]);
});

test("processes that reserve at once never share a port", async () => {
  // Unguarded, 900 random picks would collide about fifteen times.
  const script = `
    import { reservePort } from ${JSON.stringify(join(import.meta.dirname, "ports.ts"))};
    const ports = [];
    while (ports.length < 300) ports.push(await reservePort());
    console.log(JSON.stringify(ports));
    setInterval(() => {}, 1000);`;
  await using all = new AsyncDisposableStack();
  const args = ["--input-type=module", "-e", script];
  const rivals = [1, 2, 3].map(() => all.use(startProcess({ name: "rival", command: process.execPath, args })));

  const ports = await eventually(() => rivals.flatMap((rival) => JSON.parse(rival.output())));
  expect(new Set(ports).size).toBe(900);
});
