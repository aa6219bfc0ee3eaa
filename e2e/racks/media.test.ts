import { createHash, randomUUID } from "node:crypto";
import { environments, servers, type Server, subnetAddresses, subnets } from "@ingot/api";
import { openTimeline } from "@ingot/events";
import { eventually } from "@ingot/local-cluster";
import { Step } from "@ingot/proto";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { evidenceOf, isBlank, isIn, polledAgain, powerLogOf, Site } from "../src/site/index.ts";

type Options = Parameters<Site["rack"]>[0];
type Boot = Server["spec"]["boot"];

const method = "virtualMedia";
const address = { address: "10.9.0.5/24", router: "10.9.0.1", dns: ["10.9.0.2"] };
const macsOf = (count: number): string[] =>
  Array.from({ length: count }, () => randomUUID().replace(/^(..)(..)(..)(..)-(..).*/, "02:$1:$2:$3:$4:$5"));
let site: Site;
let secondReplica: string;

beforeAll(async () => {
  site = await Site.open();
  secondReplica = String((await site.stack.addReplica("boot-service")).flags["http-port"]);
});
afterAll(() => site[Symbol.asyncDispose]());

/** A machine on a network without DHCP, and a Server that knows only its BMC, which lists no NIC. */
async function declare(options: Options = {}, spec: Partial<Server["spec"]> = {}): Promise<Machine> {
  const redfishOptions = { listsNic: () => false, ...options.redfishOptions };
  const machine = await site.rack({ bmc: "redfish", noDhcp: true, bootFirst: "disk", ...options, redfishOptions });
  // Nothing but the drive can bring this machine's installer back.
  machine.quirks.installerMayReboot = () => Promise.resolve(machine.media === undefined);
  const { endpoint, user, password: pass, fingerprint } = machine.redfish;
  const bmc = { interface: "redfish", endpoint, user, pass, tls: { fingerprint } };
  await site.kube.create(servers, {
    metadata: { name: machine.uuid.toLowerCase() },
    spec: { accepted: true, bmc, ...spec, boot: { method, ...address, ...spec.boot } },
  });
  return machine;
}

async function available(options?: Options, spec?: Partial<Server["spec"]>): Promise<Machine> {
  const machine = await declare(options, spec);
  await site.reaches(machine, "Available");
  return machine;
}

/** The agent has not come, so the drive holds its ISO for as long as the test likes. */
async function stuckInPost(macs?: string[], boot?: Boot): Promise<{ machine: Machine; url: string }> {
  const machine = await declare({ postMs: 600_000, ...(macs && { macs }) }, { boot });
  await isIn(machine, "booting");
  return { machine, url: machine.media };
}

const bootsOf = ({ bootLog }: Machine): string[] => bootLog.map(({ what }) => what);
const isEmptied = (machine: Machine) => eventually(() => expect(machine.media).toBeUndefined());
const isRefused = (url: string) => eventually(async () => expect((await fetch(url)).status).toBe(404));
const isRefusedFor = (url: string | URL, status: number, why: string) =>
  eventually(async () => {
    const response = await fetch(url);
    expect([response.status, (await response.text()).slice(0, 500)]).toEqual([status, expect.stringContaining(why)]);
  });
const bytesAt = async (url: string, range?: string): Promise<Buffer> =>
  Buffer.from(await (await fetch(url, { headers: range ? { range } : {} })).arrayBuffer());
const sha256 = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("hex");

/** Restarts the machine as its own software would, once power-service has set a boot from CD after `change`. */
async function restartWhenReady(machine: Machine, change?: () => Promise<unknown>): Promise<void> {
  const timesSet = (): number => machine.redfish.commands.filter(({ name }) => name === "boot cd").length;
  const before = timesSet();
  await change?.();
  await eventually(() => expect(timesSet()).toBeGreaterThan(before));
  machine.timing.postMs = 10;
  machine.powerCycle();
}

/** Changing the drive takes several reads of the System, each of which the BMC counts as a poll. */
async function hadItsChance(machine: Machine): Promise<void> {
  await polledAgain(machine);
  await polledAgain(machine);
}

const failsWith = (machine: Machine, reason: string, message: RegExp) =>
  eventually(async () => {
    const { status } = await site.server(machine);
    expect(status?.powerControl?.error).toEqual({ reason, message: expect.stringMatching(message) });
  });

async function stepsOf(machine: Machine, ...wanted: Step[]): Promise<Step[]> {
  const timeline = openTimeline({ url: site.stack.nats.url, source: "test", log: site.kube.log });
  const events = await timeline.read({ server: machine.uuid.toLowerCase(), macs: [] });
  return events.map(({ step }) => step).filter((step) => wanted.includes(step));
}

describe("a machine that boots from virtual media", () => {
  test.concurrent("lives its whole life from a Server that has only a BMC, and never asks the network", async () => {
    const machine = await available({ macs: macsOf(2), bootNic: 1, bootVlan: 40 }, { boot: { vlan: 40 } });
    expect(machine.bootLog[0].commandLine).toContain(
      "ingot.address=10.9.0.5/24 ingot.router=10.9.0.1 ingot.dns=10.9.0.2",
    );
    expect((await site.server(machine)).status.addresses).toEqual([{ type: "InternalIP", address: "10.9.0.5" }]);
    await isEmptied(machine);

    machine.quirks.installerPausesBefore = "mark";
    const claim = await site.claimMachine(machine);
    await isIn(machine, "installing");
    const installer = machine.media;
    expect((await fetch(installer, { method: "HEAD" })).status).toBe(200);
    machine.quirks.installerPausesBefore = "nothing";
    await site.runs(machine, claim);
    expect(machine.configs).toEqual([claim.config]);
    await isRefused(installer);

    await site.release(claim);
    await site.reaches(machine, "Available");
    await isEmptied(machine);
    expect(await isBlank(machine)).toBe(true);
    expect(bootsOf(machine)).toEqual(["agent", "installer", "disk", "agent"]);
    // Any try of DHCP, and so of TFTP, would be listed here.
    expect(machine.bootFailures).toEqual([]);

    const { BOOTING_AGENT: agent, BOOTING_ENVIRONMENT: environment } = Step;
    await eventually(async () =>
      expect(await stepsOf(machine, agent, environment)).toEqual([agent, environment, agent]),
    );
  });

  test.concurrent("is started from its disk once installed, and its holder's own image stays in", async () => {
    const machine = await available();
    await site.runs(machine, await site.claimMachine(machine));
    machine.redfish.holdImage("http://127.0.0.1:9/rescue.iso");

    await machine.powerOff();
    await isIn(machine, "running");
    await hadItsChance(machine);
    expect(bootsOf(machine)).toEqual(["agent", "installer", "disk", "disk"]);
    expect(machine.media).toBe("http://127.0.0.1:9/rescue.iso");
  });

  test.concurrent("finds its Environment at its own restart while it is reopened or always boots it", async () => {
    const machine = await available();
    await site.runs(machine, await site.claimMachine(machine));
    const hasBooted = (...boots: string[]) => eventually(() => expect(bootsOf(machine).slice(3)).toEqual(boots));

    const { status } = await site.reaches(machine, "Provisioned");
    const annotations = { "ingot.dev/reopen-config": status.reopenCode };
    await restartWhenReady(machine, () => site.edit(machine, { metadata: { annotations } }));
    await hasBooted("installer", "disk");

    await restartWhenReady(machine, () => site.edit(machine, { spec: { pxeBootAlways: true } }));
    await hasBooted("installer", "disk", "installer");
    await restartWhenReady(machine);
    await hasBooted("installer", "disk", "installer", "installer");
  });

  test.concurrent("finds the agent again when it restarts by itself", async () => {
    const { machine } = await stuckInPost();
    // With a system on its disk, only a new one-time boot leads to the CD.
    await machine.disks[0].installSystem("precious");
    await restartWhenReady(machine);

    // The agent finds that system, and is ordered to reboot into it.
    await isIn(machine, "running");
    await isEmptied(machine);
    expect(bootsOf(machine)).toEqual(["agent", "disk"]);
  });

  test.concurrent("is given its installer if it is claimed and then found running", async () => {
    const machine = await available();
    await isEmptied(machine);
    machine.redfish.quirks.mediaLicensed = false;
    const claim = await site.claimMachine(machine);
    await eventually(async () => expect((await site.server(machine)).status.powerControl.error).toBeDefined());

    machine.powerOn();
    await polledAgain(machine);
    machine.redfish.quirks.mediaLicensed = true;
    await site.runs(machine, claim);
    expect(powerLogOf(machine).slice(2)).toEqual(["on by button", "reboot by installer"]);
  });

  test.concurrent("has its drive left alone while it is unaccepted or paused", async () => {
    const machine = await declare({}, { accepted: false });
    await polledAgain(machine);
    await site.edit(machine, { metadata: { annotations: { "ingot.dev/paused": "" } }, spec: { accepted: true } });
    machine.timing.postMs = 600_000;
    machine.powerOn();
    await hadItsChance(machine);
    expect((await evidenceOf(machine)).commands).toEqual([]);
  });

  test.concurrent("says why if its BMC has no drive, or its Environment is gone", async () => {
    const machine = await declare({ redfishOptions: { mediaUnder: "nowhere" } });
    await failsWith(machine, "Unsupported", /virtual.*remove spec\.boot\.method/i);
    expect(powerLogOf(machine)).toEqual([]);

    machine.redfish.quirks.mediaUnder = "manager";
    await site.reaches(machine, "Available");
    const { spec } = await site.kube.get(environments, "default");
    await site.kube.create(environments, { metadata: { name: "brief" }, spec });
    await site.runs(machine, await site.claimMachine(machine, { environmentRef: { name: "brief" } }));
    await site.kubectl("delete", "environment", "brief");
    await site.edit(machine, { spec: { pxeBootAlways: true } });
    await failsWith(machine, "NoImage", /Environment brief does not exist/);
  });
});

describe("an ISO's URL", () => {
  test.concurrent(
    "gives the same bytes on every replica, whole or in ranges, and only a boot is reported",
    async () => {
      const { machine, url } = await stuckInPost();
      const elsewhere = Object.assign(new URL(url), { port: secondReplica }).href;
      expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/media\/[\da-f]{52}\.iso$/);
      const head = (at: string) =>
        eventually(async () => {
          const { status, headers } = await fetch(at, { method: "HEAD" });
          expect(status).toBe(200);
          return { size: Number(headers.get("content-length")), etag: headers.get("etag") };
        });
      const { size, etag } = await head(url);
      expect(await head(elsewhere)).toEqual({ size, etag });

      const step = 1_000_003;
      const parts: Buffer[] = [];
      for (let start = 0; start < size; start += step) {
        parts.push(await bytesAt(parts.length % 2 ? url : elsewhere, `bytes=${start}-${start + step - 1}`));
      }
      expect(await bytesAt(url, "bytes=-2048")).toHaveLength(2048);
      expect(sha256(Buffer.concat(parts))).toBe(sha256(await bytesAt(url)));
      expect((await fetch(url, { headers: { range: `bytes=${size}-` } })).status).toBe(416);
      await eventually(async () => expect(await stepsOf(machine, Step.BOOTING_AGENT)).toHaveLength(2));
    },
  );

  test.concurrent("is refused by a replica whose filters keep the machine out", async () => {
    const macs = macsOf(3);
    const urls = await Promise.all(macs.map(async (mac) => (await stuckInPost([mac], { mac })).url));
    const filtering = await site.stack.addReplica("boot-service");
    await filtering.stop();
    await filtering.start({ "deny-macs": macs[0], "allow-macs": `${macs[0]},${macs[2]}`, "known-servers-only": true });
    const [denied, unlisted, allowed] = urls.map((url) =>
      Object.assign(new URL(url), { port: filtering.flags["http-port"] }),
    );
    await eventually(async () => expect((await fetch(allowed, { method: "HEAD" })).status).toBe(200));
    await isRefusedFor(denied, 404, "--deny-macs");
    await isRefusedFor(unlisted, 404, "--allow-macs");
    await filtering.stop();
  });

  test.concurrent("is refused while another machine leases its reserved address", async () => {
    const [mac, other] = macsOf(2);
    const dhcp = { reservations: [{ mac, address: "10.8.0.2" }] };
    await site.kube.create(subnets, { metadata: { name: "reserving" }, spec: { cidr: "10.8.0.0/24", dhcp } });
    const { url } = await stuckInPost([mac], { mac, address: undefined, router: undefined, dns: undefined });
    const spec = { subnet: "reserving", use: "Lease", mac: other } as const;
    await site.kube.create(subnetAddresses, { metadata: { name: "10.8.0.2" }, spec });
    await isRefusedFor(url, 412, `10.8.0.2 is still leased to ${other}`);
    await site.kube.patch(subnetAddresses, "10.8.0.2", { spec: { freeAfter: new Date(0).toISOString() } });
    await eventually(async () => expect((await bytesAt(url)).includes("address=10.8.0.2/24")).toBe(true));
  });

  test.concurrent("cannot be made up, and ends when spec.boot changes", async () => {
    const { machine, url } = await stuckInPost();
    await eventually(async () => expect((await fetch(url, { method: "HEAD" })).status).toBe(200));
    const altered = url.replace(/.(?=\.iso$)/, (digit) => (digit === "0" ? "1" : "0"));
    for (const wrong of [altered, new URL(`${machine.uuid}.iso`, url).href]) {
      expect((await fetch(wrong)).status).toBe(404);
    }

    await site.edit(machine, { spec: { boot: { address: "10.9.0.6/24" } } });
    await isRefused(url);
    await eventually(async () => expect((await bytesAt(machine.media)).includes("address=10.9.0.6/24")).toBe(true));
  });
});

describe("a boot NIC that is not the first, on a tagged VLAN", () => {
  const tagged = (): Options => ({ macs: macsOf(3), bootNic: 2, bootVlan: 300 });

  test.concurrent("is named to the agent and the installer as iPXE found it", async () => {
    const { machine } = await site.provisioned(tagged());
    expect(machine.bootLog[0].commandLine).toMatch(new RegExp(`sidero.mac=${machine.macs[2]} .*ingot.vlan=300`));
  });

  test.concurrent("needs spec.boot.vlan where firmware hides the tag from iPXE", async () => {
    const machine = await site.rack({ ...tagged(), firmwareHidesVlan: true });
    machine.powerOn();
    await eventually(() => expect(machine.bootFailures.join()).toContain("its port is on VLAN 300"));

    const metadata = { name: machine.uuid.toLowerCase() };
    await site.kube.create(servers, { metadata, spec: { accepted: false, boot: { vlan: 300 } } });
    const script = `http://${site.stack.addresses.http}/ipxe?uuid=${machine.uuid}&mac=${machine.macs[2]}&ifname=net2-7`;
    await eventually(async () => expect(await (await fetch(script)).text()).toContain("ingot.vlan=300"));
    machine.powerCycle();
    await eventually(() => expect(machine.consoleLog).toContain(`Registered as Server ${metadata.name}`));
  });
});

const redfish = { interface: "redfish", endpoint: "127.0.0.1" };

test.concurrent.each<[string, Boot, Partial<Server["spec"]>]>([
  ["needs a BMC with interface redfish", { method }, {}],
  ["needs a BMC with interface redfish", { method }, { bmc: { endpoint: "127.0.0.1" } }],
  ["needs UEFI", { method }, { bmc: redfish, pxeMode: "bios" }],
  ["router and dns go with address", { router: "10.9.0.1" }, {}],
  ["router and dns go with address", { dns: ["10.9.0.1"] }, {}],
  ["must both be IPv4, or both IPv6", { address: "fd00::5/64", router: "10.9.0.1" }, {}],
])("the API server refuses a Server with %j", async (message, boot, rest) => {
  const creation = site.kube.create(servers, {
    metadata: { name: "refused" },
    spec: { accepted: false, boot, ...rest },
  });
  await expect(creation).rejects.toThrow(message);
});

describe("in observe-only mode", () => {
  test("a drive is left alone", async () => {
    const { machine } = await stuckInPost();
    const power = site.stack.services["power-service"];
    await power.stop();
    const before = await evidenceOf(machine);
    await power.start({ "observe-only": true });
    await hadItsChance(machine);
    expect(await evidenceOf(machine)).toEqual(before);
  });
});
