import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { environments } from "@ingot/api";
import { joinToken, linkSecret } from "@ingot/fleet";
import { secretData, secrets } from "@ingot/kube";
import { eventually, reservePort } from "@ingot/local-cluster";
import { verifyToken } from "@ingot/pki/tokens";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { type Origin, startOrigin } from "./testing/origin.ts";
import { type Replica, startReplica } from "./testing/replica.ts";
import { type Site, startSite } from "./testing/site.ts";

const link = { "join-key": "key", api: "127.0.0.1:8081", events: "[fd00::1]:4002", logs: "[fd00::1]:4001" };
const sinks = `talos.logging.kernel=tcp://${link.logs} talos.events.sink=${link.events}`;
let site: Site;
let origin: Origin;
let replica: Replica;

beforeAll(async () => {
  [site, origin] = await Promise.all([startSite(), startOrigin()]);
  const metadata = { name: linkSecret.name, namespace: "ingot-system" };
  await site.kube.create(secrets, { metadata, data: secretData(link) });
  const nobody = `127.0.0.1:${await reservePort()}`;
  const flags = {
    siderolink: "true",
    "api-port": "8081",
    "endpoint-aliases": "sidero.example",
    "metadata-upstream": nobody,
    "link-upstream": nobody,
    "embed-script": "false",
    "cache-dir": join(site.dir, "cache"),
  };
  replica = await startReplica({ ...site.flags, ...flags });
});

afterAll(async () => {
  for (const part of [replica, origin, site]) await part?.[Symbol.asyncDispose]();
});

async function booting(name: string, args: string[]) {
  await site.addEnvironment(name, { kernel: { url: origin.serve(`/${name}`, name), args } });
  return site.addMachine({ spec: { environmentRef: { name } }, allocated: {} });
}

const commandLine = (ask: string) =>
  eventually(async () => /kernel \/env\/(?!agent)\S+ (.*)/.exec(await (await replica.get(ask)).text())![1]);

test("a claimed machine is told of SideroLink, and gets its join token only if it names its MAC", async () => {
  const { name, uuid, ask } = await booting("plain", []);
  const line = await commandLine(ask);
  const { allocation } = verifyToken(site.ring, /token=([\w.-]+)/.exec(line)![1], "config");
  expect(line).toContain(
    `&uuid= siderolink.api=grpc://${link.api}?jointoken=${joinToken("key", name, allocation)} ${sinks} ingot.config=`,
  );
  expect(await commandLine(`/ipxe?uuid=${uuid}`)).toBe(sinks);
});

test("an Environment's own URLs get their tokens and their variables", async () => {
  const { uuid, ask } = await booting("own", [
    "talos.config=http://sidero.example:8081/configdata?uuid=${uuid}&s=${serial}",
    "siderolink.api=sidero.example:8081",
  ]);
  expect((await commandLine(`${ask}&serial=SN%201`)).replace(/token=[\w.-]+/g, "token=T")).toContain(
    `talos.config=http://sidero.example:8081/configdata?token=T&uuid=${uuid}&s=SN%201 ` +
      `siderolink.api=grpc://sidero.example:8081?jointoken=T ${sinks}`,
  );
});

test("an Environment that leaves no room for SideroLink says so", async () => {
  await booting("long", ["a".repeat(1000)]);
  await eventually(async () =>
    expect((await site.kube.get(environments, "long"))?.status?.conditions).toMatchObject([
      { reason: "InvalidKernelArgs", message: expect.stringContaining("only 2039 fit") },
    ]),
  );
});

test("with --embed-script=false, iPXE is served as it is", async () => {
  const program = Buffer.from(await (await replica.get("/tftp/undionly.kpxe")).arrayBuffer());
  expect(program.equals(await readFile(join(site.ipxeDir, "undionly.kpxe")))).toBe(true);
  expect((await replica.get("/tftp/autoexec.ipxe")).status).toBe(404);
});
