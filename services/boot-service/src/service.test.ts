import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { baseKernelArgs, type Environment, environments, serverClasses, servers, subnets } from "@ingot/api";
import { decodeDhcp, messageTypeOf } from "@ingot/dhcp";
import { openTimeline } from "@ingot/events";
import { environmentFault } from "@ingot/lifecycle";
import { eventually, reservePort, type LocalNats, startNats } from "@ingot/local-cluster";
import { verifyToken } from "@ingot/pki/tokens";
import { Step } from "@ingot/proto";
import { fetchTftp, probeTftpSize } from "@ingot/tftp";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { withScript } from "./ipxe/embed.ts";
import { bootstrapScript } from "./ipxe/scripts.ts";
import { writeShimFolder } from "./testing/boot-folders.ts";
import { askDhcp, bootRequest, socketAt } from "./testing/firmware.ts";
import { type Origin, startOrigin } from "./testing/origin.ts";
import { type Replica, startReplica } from "./testing/replica.ts";
import { pin, type Site, startSite } from "./testing/site.ts";

const host = "127.0.0.1";
const exit = "#!ipxe\nexit\n";
let site: Site;
let nats: LocalNats;
let origin: Origin;
let replica: Replica;

const start = (name: string, flags = {}, probe?: string) =>
  startReplica({ ...site.flags, "nats-url": nats.url, "cache-dir": join(site.dir, name), ...flags }, probe);
const sha512 = (text: string) => createHash("sha512").update(text).digest("hex");
const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());
const conditions = async (name: string) => (await site.kube.get(environments, name))?.status?.conditions;
const drops = (protocol: string, reason: string) =>
  replica.metric(`ingot_boot_drops_total{protocol="${protocol}",reason="${reason}"}`);

/** Waits for the caches to catch up, and returns the body. */
function answers(path: string, status: number, body: string | RegExp, from = replica): Promise<string> {
  return eventually(async () => {
    const response = await from.get(path);
    const text = await response.text();
    expect([response.status, text]).toEqual([status, typeof body === "string" ? body : expect.stringMatching(body)]);
    return text;
  });
}

/** A file of the site, which if it is iPXE has the script built in. */
async function served(path: string, by = replica): Promise<Buffer> {
  const file = await readFile(join(site.dir, path));
  const script = bootstrapScript(`http://${host}:${by.ports.http}`, { builtIn: true });
  return (path.startsWith("ipxe/") && withScript(file, script)) || file;
}

async function machineBooting(name: string, spec: Environment["spec"]) {
  await site.addEnvironment(name, spec);
  return site.addMachine({ spec: { environmentRef: { name } }, allocated: {} });
}

beforeAll(async () => {
  [site, nats, origin] = await Promise.all([startSite(), startNats(), startOrigin()]);
  await site.addEnvironment("default", {
    kernel: { url: origin.serve("/kernel", "kernel"), sha512: sha512("kernel"), args: ["console=ttyS0"] },
    initrd: { url: origin.serve("/initrd", "initrd") },
  });
  replica = await start("first");
});

afterAll(async () => {
  for (const part of [replica, origin, nats, site]) await part?.[Symbol.asyncDispose]();
});

test.each([
  [host, 1],
  ["192.0.2.77", 0],
])("with the endpoint %s, the gauge of whether it is local is %i", async (endpoint, local) => {
  await using checked = await start(`at-${endpoint}`, { "api-endpoint": endpoint, "expect-local-endpoint": "true" });
  expect(await (await checked.health("/metrics")).text()).toContain(`ingot_boot_endpoint_local ${local}\n`);
  await eventually(() => expect(checked.output().includes("is not an address of this host")).toBe(!local));
});

describe("DHCP and TFTP", () => {
  test.each([
    [0, "undionly.kpxe"],
    [7, "snponly.efi"],
    [9, "snponly.efi"],
    [11, "arm64/snponly.efi"],
    [16, "snponly.efi"],
    [19, "arm64/snponly.efi"],
  ])("what architecture %i is offered on both ports can be fetched, and is %s", async (architecture, expected) => {
    const offer = await askDhcp(replica.ports.dhcp, [bootRequest({ type: 1, architecture })]);
    const ack = await askDhcp(replica.ports.pxe, [bootRequest({ type: 3, architecture })]);
    expect([messageTypeOf(offer), messageTypeOf(ack), ack.file]).toEqual([2, 5, offer.file]);
    const program = offer.file.startsWith("http:")
      ? await bytesOf(await fetch(offer.file))
      : await fetchTftp({ host: offer.siaddr, port: replica.ports.tftp, file: offer.file });
    expect(program.equals(await served(`ipxe/${expected}`))).toBe(true);

    const more: [number, Buffer][] = [[77, Buffer.from("iPXE")]];
    const { file } = await askDhcp(replica.ports.dhcp, [bootRequest({ type: 1, architecture, more })]);
    await answers(file, 200, new RegExp(`^#!ipxe\n[^]*chain .*http://${host}:${replica.ports.http}/ipxe\\?uuid=`));
  });

  test("a relayed request is answered to the relay", async () => {
    const port = await reservePort();
    const [relay, uplink] = await Promise.all([socketAt("127.0.0.9", port), socketAt("127.0.0.8", port)]);
    // Sub-option 19 asks for the reply at the sender's port. Without it that is 67, which a test cannot bind.
    const relayAgent = Buffer.of(1, 1, 5, 19, 0);
    const request = bootRequest({ type: 1, architecture: 7, giaddr: "127.0.0.9", more: [[82, relayAgent]] });
    uplink.send(request, replica.ports.dhcp, host, () => uplink.close());
    const [reply] = await once(relay, "message");
    relay.close();
    expect(decodeDhcp(reply).options.get(82)).toEqual(relayAgent);
  });

  test("what is cut off or cannot be booted is counted, and gets no answer", async () => {
    const good = bootRequest({ type: 1, architecture: 7, xid: 3 });
    const bad = [Buffer.alloc(0), good.subarray(0, 245), bootRequest({ type: 1, architecture: 6, xid: 2 })];
    expect(await askDhcp(replica.ports.dhcp, [...bad, good])).toMatchObject({ xid: 3 });
    await expect(fetchTftp({ host, port: replica.ports.tftp, file: "../x" })).rejects.toMatchObject({ code: 2 });
    expect(await drops("dhcp", "malformed")).toBe(2);
    expect(await drops("dhcp", "unknown-architecture")).toBe(1);
    expect(await drops("tftp", "outside-root")).toBe(1);
  });

  test("an offer that no replica hears of again is counted, and is on the timeline", async () => {
    await using hasty = await start("hasty", { "offer-timeout": "5s" });
    const [silent, stalled, elsewhere, here] = await Promise.all([1, 2, 3, 4].map(() => site.addMachine()));
    const offer = ({ mac, uuid }, options: [number, Buffer][] = []) => {
      const more = [[97, Buffer.from(`00${uuid.replaceAll("-", "")}`, "hex")], ...options];
      return askDhcp(hasty.ports.dhcp, [bootRequest({ type: 1, architecture: 7, chaddr: mac, more })]);
    };
    const outcomes = () =>
      Promise.all(
        ["program-not-fetched", "script-not-fetched", "fetched", "unconfirmed"].map((outcome) =>
          hasty.metric(`ingot_boot_offers_total{outcome="${outcome}"}`),
        ),
      );
    await eventually(async () => expect(await hasty.metric("ingot_timeline_connected")).toBe(1));
    await offer(stalled, [[77, Buffer.from("iPXE")]]);
    await offer(elsewhere).then(() => replica.get(elsewhere.ask));
    await offer(here).then(() => hasty.get(here.ask));
    await offer(silent);
    await eventually(async () => expect(await outcomes()).toEqual([1, 1, 2, 0]));

    const quiet = () => undefined;
    const timeline = openTimeline({ url: nats.url, source: "test", log: { info: quiet, warn: quiet } });
    await eventually(async () => {
      expect(await timeline.read({ server: silent.name, macs: [silent.mac] })).toMatchObject([
        { step: Step.DHCP_OFFERED },
        { step: Step.OFFER_NOT_FETCHED, warning: true, detail: expect.stringContaining("did not come for it") },
      ]);
    });
    await timeline.stop();
  });

  test("a boot appears on the machine's timeline, step by step", async () => {
    const { name, mac, ask } = await site.addMachine();
    await askDhcp(replica.ports.dhcp, [bootRequest({ type: 1, architecture: 7, chaddr: mac })], "127.0.0.7");
    await askDhcp(replica.ports.pxe, [bootRequest({ type: 3, architecture: 7, chaddr: mac })], "127.0.0.7");
    const tftp = { host, port: replica.ports.tftp, file: "snp.efi", localAddress: "127.0.0.7" };
    expect(await probeTftpSize(tftp)).toBe((await fetchTftp(tftp)).length);
    await eventually(async () => expect(await replica.metric("ingot_boot_tftp_active_transfers")).toBe(0));
    await replica.get(ask);

    const quiet = () => undefined;
    const timeline = openTimeline({ url: nats.url, source: "test", log: { info: quiet, warn: quiet } });
    await eventually(async () => {
      const steps = (await timeline.read({ server: name, macs: [mac] })).map(({ step }) => step);
      expect(steps).toEqual([Step.DHCP_OFFERED, Step.PXE_ACKNOWLEDGED, Step.BOOT_FILE_SENT, Step.BOOTING_AGENT]);
    });
    await timeline.stop();
    expect(await replica.metric('ingot_boot_tftp_transfers_total{outcome="probed"}')).toBe(1);
  });
});

describe("the other UEFI programs", () => {
  let other: Replica;
  const byTftp = (file: string) =>
    fetchTftp({ host, port: other.ports.tftp, file, options: { blksize: 1468, windowsize: 16 } });
  async function offerTo(chaddr: string, architecture: number, uuid = "0".repeat(32)): Promise<string> {
    const more: [number, Buffer][] = [[97, Buffer.from(`00${uuid.replaceAll("-", "")}`, "hex")]];
    return (await askDhcp(other.ports.dhcp, [bootRequest({ type: 1, architecture, chaddr, more })])).file;
  }

  beforeAll(async () => {
    other = await start("shim", {
      "shim-dir": await writeShimFolder(site.dir),
      "uefi-program": "shim",
      "deny-macs": "02:00:00",
    });
  });
  afterAll(() => other[Symbol.asyncDispose]());

  test.each([
    [7, "x64"],
    [11, "aa64"],
  ])("shim for architecture %i can be fetched, with GRUB beside it", async (architecture, suffix) => {
    const shim = await byTftp(await offerTo(`52:54:00:ff:01:${10 + architecture}`, architecture));
    expect(shim.equals(await served(`shim/shim${suffix}.efi`))).toBe(true);
    expect((await byTftp(`grub${suffix}.efi`)).equals(await served(`shim/grubnet${suffix}.efi`))).toBe(true);
  });

  test.each([
    [16, "x64", "amd64"],
    [19, "aa64", "arm64"],
  ])("the disc for architecture %i can be fetched, and has its shim and agent", async (architecture, suffix, agent) => {
    const url = await offerTo(`52:54:00:ff:01:${10 + architecture}`, architecture);
    const [head, disc] = [await fetch(url, { method: "HEAD" }), await bytesOf(await fetch(url))];
    expect(head.headers.get("content-length")).toBe(String(disc.length));
    for (const file of [`shim/shim${suffix}.efi`, `agent/${agent}/initramfs.xz`]) {
      expect(disc.includes(await served(file))).toBe(true);
    }
  });

  test.each([
    [7, "ipxe.efi"],
    [11, "arm64/ipxe.efi"],
    [16, "ipxe.efi"],
    [19, "arm64/ipxe.efi"],
  ])("a Server of architecture %i that asks for ipxe can fetch %s", async (architecture, expected) => {
    const { mac, uuid } = await site.addMachine({ spec: { boot: { uefiProgram: "ipxe" } } });
    const file = await eventually(async () => {
      const offered = await offerTo(mac, architecture, uuid);
      expect(offered).toContain("ipxe");
      return offered;
    });
    const program = file.startsWith("http:") ? await bytesOf(await fetch(file)) : await byTftp(file);
    expect(program.equals(await served(`ipxe/${expected}`, other))).toBe(true);
  });

  test("firmware that sends no UUID gets its Server's program, and no disc that it is not due", async () => {
    const installed = await site.addMachine({ allocated: { installed: true } });
    const claimed = await site.addMachine({ allocated: {} });
    const free = await site.addMachine({ spec: { accepted: false, boot: { uefiProgram: "ipxe" } } });
    const offer = async ({ mac }, architecture = 16) =>
      (await askDhcp(other.ports.dhcp, [bootRequest({ type: 1, architecture, chaddr: mac })])).file;
    await eventually(async () => expect(await offer(free, 7)).toBe("ipxe.efi"));
    expect(await offer(claimed)).toContain("/shim/-/");
    await answers(await offer(installed), 404, "", other);
    await answers(await offer(claimed), 404, /a MAC alone earns no token/, other);
    expect((await other.get(`/shim/-/${free.mac}/amd64.iso`, { method: "HEAD" })).status).toBe(200);
  });

  test("shim is guessed only where no replica heard iPXE, and an installed machine gets it only with a lease", async () => {
    const flags = { "shim-dir": join(site.dir, "shim"), "offer-timeout": "3s", "api-endpoint": "localhost" };
    await using guesser = await start("guesser", flags);
    await eventually(async () => expect(await guesser.metric("ingot_timeline_connected")).toBe(1));
    const offer = ({ mac }, from = host, more: [number, Buffer][] = []) =>
      askDhcp(guesser.ports.dhcp, [bootRequest({ type: 1, architecture: 7, chaddr: mac, more })], from);
    const withSecureBoot = (secureBoot: boolean, mac: string, allocated?: object) => {
      const spec = { hardware: { firmware: { secureBoot }, network: { interfaces: [{ mac }] } } };
      return site.addMachine({ spec, allocated }).then(() => ({ mac }));
    };
    const fetchesIpxe = async (machine: { mac: string }, localAddress: string) => {
      const { file } = await offer(machine, localAddress);
      await fetchTftp({
        host,
        port: guesser.ports.tftp,
        file,
        localAddress,
        options: { blksize: 1468, windowsize: 16 },
      });
    };
    const heard = { mac: "52:54:00:ff:03:01" };
    const changed = await withSecureBoot(false, "52:54:00:ff:03:02");
    const installed = await withSecureBoot(true, "52:54:00:ff:03:03", { installed: true });

    await answers(`/ipxe?mac=${heard.mac}`, 200, /kernel/);
    await fetchesIpxe(heard, "127.0.0.21");
    await replica.get(`/ipxe?mac=${heard.mac}`);
    await fetchesIpxe(changed, "127.0.0.22");
    await eventually(async () => expect((await offer(changed)).file).toBe("shimx64.efi"));
    expect([(await offer(heard)).file, (await offer(installed)).file]).toEqual(["snp.efi", "snp.efi"]);

    // The pool is this service's own address, which is given to it by name, and one more.
    const dhcp = { pools: [{ start: host, end: "127.0.0.2" }] };
    await site.kube.create(subnets, { metadata: { name: "loopback" }, spec: { cidr: "127.0.0.0/24", dhcp } });
    try {
      await eventually(async () => {
        const leased = await offer(installed, host, [[50, Buffer.of(127, 0, 0, 1)]]);
        expect(leased).toMatchObject({ yiaddr: "127.0.0.2", file: "shimx64.efi" });
      });
    } finally {
      await site.kube.delete(subnets, "loopback");
    }
  });

  test("a machine that is kept out gets no token from GRUB's config, and no disc", async () => {
    expect(String(await byTftp("grub/ask?mac=52:54:00:ff:02:01"))).toContain("ingot.token=");
    expect(String(await byTftp("grub/ask?mac=02:00:00:ff:02:01"))).toMatch(/^echo '[^\n]*'\nexit\n$/);
    expect((await other.get("/shim/-/02-00-00-ff-02-01/amd64.iso")).status).toBe(404);
  });

  test.each(["grub/ask?mac=x", "grub/failed?", "env/agent-amd64/NOTICES.txt", "env/absent/vmlinuz"])(
    "TFTP has no %s",
    (file) => expect(byTftp(file)).rejects.toMatchObject({ code: 1 }),
  );

  test.each(["/shim/-/x/amd64.iso", "/shim/x/52-54-00-ff-02-01/amd64.iso", "/shim/-/52-54-00-ff-02-01/riscv.iso"])(
    "%s is malformed",
    async (path) => expect((await other.get(path)).status).toBe(400),
  );
});

describe("files over HTTP", () => {
  test.each([
    ["/tftp/undionly.kpxe.0", "ipxe/undionly.kpxe"],
    ["/tftp/ipxe.efi", "ipxe/ipxe.efi"],
    ["/tftp/ipxe-arm64.efi", "ipxe/arm64/ipxe.efi"],
    ["/env/agent-amd64/vmlinuz", "agent/amd64/vmlinuz"],
    ["/env/agent-arm64/initramfs.xz", "agent/arm64/initramfs.xz"],
  ])("%s is served whole, by HEAD and in ranges", async (path, source) => {
    const file = await served(source);
    expect(file.equals(await bytesOf(await replica.get(path)))).toBe(true);
    const { headers } = await replica.get(path, { method: "HEAD" });
    expect(headers.get("content-length")).toBe(String(file.length));
    expect(headers.get("content-type")).toBe(path.endsWith(".efi") ? "application/efi" : "application/octet-stream");

    const part = await replica.get(path, { headers: { range: "bytes=10-19", "if-range": headers.get("etag")! } });
    expect([part.status, part.headers.get("content-range")]).toEqual([206, `bytes 10-19/${file.length}`]);
    expect(await bytesOf(part)).toEqual(file.subarray(10, 20));
    const changed = await replica.get(path, { method: "HEAD", headers: { range: "bytes=10-", "if-range": '"old"' } });
    const beyond = await replica.get(path, { headers: { range: `bytes=${file.length}-` } });
    expect([changed.status, beyond.status]).toEqual([200, 416]);
  });

  test.each([
    ["GET", "/tftp/..%2fagent%2famd64%2fvmlinuz", 404],
    ["GET", "/env/agent-amd64/..%2f..%2fipxe%2fipxe.efi", 404],
    ["GET", "/env/x%2fdefault/vmlinuz", 404],
    ["GET", "/env/%ff/vmlinuz", 400],
    ["GET", "/ipxe", 400],
    ["GET", "/ipxe?uuid=1%0Ashell", 400],
    ["GET", "/ipxe?mac=52-54-00-00-00-01%20%26%26%20shell", 400],
    ["GET", "/ipxe?mac=52-54-00-00-00-01&mac=52-54-00-00-00-02", 400],
    ["GET", `/ipxe?serial=${"s".repeat(9000)}`, 431],
    ["PUT", "/tftp/snp.efi", 405],
  ])("bad request %# is refused", async (method, path, status) => {
    const response = await replica.get(path, { method });
    expect([response.status, await response.text()]).toEqual([status, expect.not.stringContaining("shell")]);
  });
});

describe("/ipxe", () => {
  test.each([
    ["i386", "amd64"],
    ["arm64", "arm64"],
  ])("sends an unknown %s machine to the agent, with a token for its hardware", async (arch, agent) => {
    const uuid = "4c4c4544-0042-3510-8052-b4c04f564433";
    const path = `/ipxe?uuid=${uuid.toUpperCase()}&mac=52-54-00-AB-CD-EF&arch=${arch}&hostname=%0Ashell&serial=\${x}`;
    const script = await answers(path, 200, /ingot.token/);
    const token = /ingot.token=(\S+)/.exec(script)![1];
    expect(script.split("\n")).toEqual([
      "#!ipxe",
      `kernel /env/agent-${agent}/vmlinuz ${baseKernelArgs.join(" ")} panic=30 sidero.mac=52:54:00:ab:cd:ef ` +
        `sidero.endpoint=${host}:${replica.ports.http} ingot.api=${host}:8083 ingot.metadata=${host}:8082 ingot.pins=${pin} ingot.token=${token}`,
      `initrd /env/agent-${agent}/initramfs.xz`,
      "boot",
      "",
    ]);
    expect(verifyToken(site.ring, token, "boot")).toMatchObject({ uuid, mac: "52:54:00:ab:cd:ef", allocation: "" });
  });

  test("sends a claimed machine to its Environment with a config token, and to its disk once installed", async () => {
    const { name, uuid, ask } = await site.addMachine({ allocated: {} });
    const script = await answers(ask, 200, /env\/default/);
    const token = /token=([\w.-]+)/.exec(script)![1];
    expect(script).toBe(
      `#!ipxe\nkernel /env/default/vmlinuz console=ttyS0 initrd=initramfs.xz ` +
        `talos.config=http://${host}:8082/configdata?token=${token}&uuid= ` +
        `ingot.config=http://${host}:8082/configdata?token=${token} ` +
        `ingot.installed=http://${host}:8082/installed?token=${token}\ninitrd /env/default/initramfs.xz\nboot\n`,
    );
    const { allocation, server, uid } = verifyToken(site.ring, token, "config");
    expect({ name: server, uid }).toEqual({ name, uid: (await site.kube.get(servers, name))?.metadata.uid });
    expect(await answers(`/ipxe?uuid=${uuid}`, 200, /env\/default/)).not.toContain("token");

    const annotations = { "records.ingot.dev/installed": JSON.stringify({ allocation }) };
    await site.kube.patch(servers, name, { metadata: { annotations } });
    for (const path of [ask, `/ipxe?uuid=${uuid}`, ask.replace("1a2b3c4d-5e6f-4a8b", "4D3C2B1A-6F5E-8B4A")]) {
      await answers(path, 200, exit);
    }
  });

  test("sends a machine to its disk on word of its install, ahead of the watch", async () => {
    const { name, ask } = await site.addMachine({ allocated: {} });
    const token = /token=([\w.-]+)/.exec(await answers(ask, 200, /env\/default/))![1];
    const { allocation } = verifyToken(site.ring, token, "config");
    const timeline = openTimeline({ url: nats.url, source: "test", log: site.kube.log });
    timeline.publish({ step: Step.INSTALLED, server: name, allocation });
    await answers(ask, 200, exit).finally(() => timeline.stop());
  });

  test("takes the boot-from-disk method from the Server, then from its class", async () => {
    await site.kube.create(serverClasses, { metadata: { name: "old" }, spec: { bootFromDiskMethod: "ipxe-sanboot" } });
    const allocated = { className: "old", installed: true };
    await answers((await site.addMachine({ allocated })).ask, 200, "#!ipxe\nsanboot --no-describe --drive 0x80\n");
    await answers((await site.addMachine({ allocated, spec: { bootFromDiskMethod: "http-404" } })).ask, 404, "");
  });

  test("tells twins apart by MAC, and refuses their UUID alone", async () => {
    const first = await site.addMachine({ allocated: { installed: true } });
    const second = await site.addMachine({ uuid: first.uuid });
    await answers(`/ipxe?uuid=${first.uuid}`, 409, /Add the parameter mac/);
    await answers(first.ask, 200, exit);
    await answers(second.ask, 200, /agent-amd64/);
  });

  test("names a missing Environment or class", async () => {
    const spec = { environmentRef: { name: "absent" } };
    await answers((await site.addMachine({ spec, allocated: {} })).ask, 404, /Environment absent does not exist/);
    await answers((await site.addMachine({ allocated: { className: "gone" } })).ask, 404, /ServerClass gone does not/);
  });
});

describe("Environments", () => {
  test("get one Ready condition per file", async () => {
    const { kernel, initrd } = (await site.kube.get(environments, "default"))!.spec;
    await eventually(async () =>
      expect(await conditions("default")).toEqual([
        { type: "Ready", status: "True", url: kernel?.url, sha512: kernel?.sha512 },
        { type: "Ready", status: "True", url: initrd?.url },
      ]),
    );
    await answers("/env/default/initramfs.xz", 200, "initrd");
  });

  test("never serve a download that broke off, and recover by themselves", async () => {
    const url = origin.serve("/broken", (_, response) => {
      response.writeHead(200, { "content-length": 100 }).write("half", () => response.destroy());
    });
    const { ask } = await machineBooting("broken", { kernel: { url: url.replace("//", "//me:hunter2@") } });
    await answers(ask, 412, /Environment broken is not ready \(DownloadFailed\)/);
    await answers("/env/broken/vmlinuz", 404, /has not been fetched/);
    const byTftp = () => fetchTftp({ host, port: replica.ports.tftp, file: "env/broken/vmlinuz" });
    await expect(byTftp()).rejects.toMatchObject({ code: 1 });
    const failed = { type: "Ready", status: "False", url, reason: "DownloadFailed" };
    const message = `Cannot fetch ${url}: the download broke off. Check the server and the network.`;
    await eventually(async () => expect(await conditions("broken")).toEqual([{ ...failed, message }]));

    origin.serve("/broken", "whole");
    expect(await answers(ask, 200, /env\/broken/)).not.toContain("initrd");
    await answers("/env/broken/vmlinuz", 200, "whole");
    expect(String(await byTftp())).toBe("whole");
    await answers("/env/broken/initramfs.xz", 404, /no such file/);
    await eventually(async () =>
      expect(environmentFault("broken", await site.kube.get(environments, "broken"))).toBeUndefined(),
    );
    expect(replica.output()).not.toContain("hunter2");
  });

  test("stop serving a file as soon as another is wanted", async () => {
    const { ask } = await machineBooting("moving", { kernel: { url: origin.serve("/moving", "old") } });
    await answers("/env/moving/vmlinuz", 200, "old");
    await site.kube.patch(environments, "moving", { spec: { kernel: { sha512: sha512("new") } } });
    await answers(ask, 412, /ChecksumMismatch/);
    await answers("/env/moving/vmlinuz", 404, /has not been fetched/);
    origin.serve("/moving", "new");
    await answers("/env/moving/vmlinuz", 200, "new");
  });

  test("cannot carry iPXE syntax, or take the agent's name", async () => {
    const url = origin.serve("/other", "other");
    const { ask } = await machineBooting("syntax", { kernel: { url, args: ["quiet", "|| shell"] } });
    await answers(ask, 412, /InvalidKernelArgs/);
    await answers((await machineBooting("agent-amd64", { kernel: { url } })).ask, 412, /ReservedName/);
    await eventually(async () => {
      expect(await conditions("syntax")).toMatchObject([
        { status: "False", message: expect.stringMatching(/^Kernel argument 2 has/) },
      ]);
      expect(await conditions("agent-amd64")).toMatchObject([{ status: "False", reason: "ReservedName" }]);
    });
    expect(await bytesOf(await replica.get("/env/agent-amd64/vmlinuz"))).toHaveLength(100_000);
  });

  test("come back after the cache folder is emptied", async () => {
    const dir = join(site.dir, "first");
    for (const name of await readdir(dir)) await rm(join(dir, name));
    expect(await (await replica.get("/env/default/vmlinuz")).text()).toBe("kernel");
    expect(await (await replica.get("/env/default/initramfs.xz")).text()).toBe("initrd");
  });

  test("that a new replica is still fetching keep it unready, and are served all the same once they arrive", async () => {
    const { ask } = await machineBooting("slow", { kernel: { url: origin.serve("/slow", "slow") } });
    await site.addEnvironment("absent-file", {
      kernel: { url: origin.serve("/absent", (_, to) => to.writeHead(404).end()) },
    });
    await eventually(async () => expect(await conditions("slow")).toMatchObject([{ status: "True" }]));
    const arrives = Promise.withResolvers();
    origin.serve("/slow", (_, response) => void arrives.promise.then(() => response.end("slow")));

    await using fresh = await start("fresh", {}, "/healthz");
    await answers(ask, 200, /env\/slow/, fresh);
    const kernel = fresh.get("/env/slow/vmlinuz");
    await eventually(async () =>
      expect(await (await fresh.health("/readyz")).text()).toBe("not ready: the files of Environments and Images\n"),
    );
    arrives.resolve(undefined);
    expect(await (await kernel).text()).toBe("slow");
    await eventually(async () => expect((await fresh.health("/readyz")).status).toBe(200));
  });

  test("are fetched by every replica, and a new leader writes only what has changed", async () => {
    const before = origin.requests("/kernel");
    const { resourceVersion } = (await site.kube.get(environments, "default"))!.metadata;
    const first = replica;
    replica = await start("second", { "boot-from-disk-method": "ipxe-sanboot", "disable-dhcp-proxy": "true" });
    await answers("/env/default/vmlinuz", 200, "kernel");
    expect([origin.requests("/kernel"), await replica.metric('ingot_leader{lease="ingot-boot-service"}')]).toEqual([
      before + 1,
      0,
    ]);
    (await socketAt(host, replica.ports.dhcp)).close();

    expect(await first.stop()).toEqual({ code: 0, signal: null });
    await site.addEnvironment("later", { kernel: { url: origin.serve("/later", "later") } });
    await eventually(async () => expect(await conditions("later")).toMatchObject([{ status: "True" }]));
    expect((await site.kube.get(environments, "default"))!.metadata.resourceVersion).toBe(resourceVersion);
  });
});

test("with the API server down, files and the agent are still served, and a claimed machine boots its disk", async () => {
  const { ask } = await site.addMachine({ allocated: {} });
  await answers(ask, 200, /env\/default/);
  await site.kubernetes.stopApiServer();

  await answers(ask, 200, "#!ipxe\nsanboot --no-describe --drive 0x80\n");
  await answers("/ipxe?mac=52-54-00-aa-aa-aa", 200, /agent-amd64/);
  await answers("/env/default/vmlinuz", 200, "kernel");
  expect(await probeTftpSize({ host, port: replica.ports.tftp, file: "snp.efi" })).toBeGreaterThan(0);
});
