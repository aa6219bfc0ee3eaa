import { images, serverClasses } from "@ingot/api";
import { mib, rawImage, sha256 } from "@ingot/disk-image/testing";
import { secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import type { Machine } from "@ingot/simulator";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { inspect } from "../src/console/browser.ts";
import { Desk, shows } from "../src/console/desk.ts";
import { metricOf } from "../src/measure/metrics.ts";
import { ingot, type Origin, type Site, startOrigin } from "../src/site/index.ts";

let desk: Desk;
let site: Site;
let origin: Origin;
beforeAll(async () => {
  [desk, origin] = await Promise.all([
    Desk.open({ set: { "boot-service": { "offer-timeout": "3s" } } }),
    startOrigin(),
  ]);
  ({ site } = desk);
});
afterAll(async () => {
  await origin[Symbol.asyncDispose]();
  await desk[Symbol.asyncDispose]();
});

interface Cause {
  step: string;
  reason: string;
  cause: string;
  remedy: string;
  evidence: string;
}

async function whySays(subject: string, { step, reason, cause, remedy, evidence }: Cause): Promise<void> {
  const why = (...args: string[]) => ingot(site.stack.kubernetes.kubeconfig, "why", subject, ...args);
  await eventually(async () => {
    const { stdout, stderr } = await why("-o", "json");
    expect(stdout ? JSON.parse(stdout) : stderr).toMatchObject({ standing: "stuck", step, reason });
  });
  const text = (await why()).stdout.replace(/\s+/g, " ");
  for (const part of [step, cause, remedy, evidence]) expect(text).toContain(part);
}

/** The command, the server's page with its timeline, and its row in the fleet. */
async function allSay(machine: Machine, expected: Cause): Promise<void> {
  const { step, reason, cause, remedy, evidence } = expected;
  await whySays(machine.uuid, expected);
  await using seat = await desk.visit(`/?stuck=1&q=${machine.uuid}`);
  const { page } = seat;
  await shows(page.getByRole("grid"), cause);
  await page.getByRole("link", { name: machine.uuid }).click();
  await shows(page.getByRole("region", { name: "Why" }), `Stuck at ${step}`, reason, cause, remedy, evidence);
  await shows(page.locator("[aria-current=step]"), `Stuck at ${step}`);
  await inspect(page, `why-${reason}`);
}

async function claimSays({ metadata: { name } }, expected: Cause): Promise<void> {
  const { step, reason, cause, remedy, evidence } = expected;
  await whySays(`claim/${name}`, expected);
  await using seat = await desk.visit("/");
  await seat.page.getByRole("link", { name: "stuck without a server" }).click();
  await seat.page.getByRole("link", { name }).click();
  await shows(seat.page.getByRole("region", { name: "Why" }), `Stuck at ${step}`, reason, cause, remedy, evidence);
  await inspect(seat.page, `why-claim-${reason}`);
}

const notFetched = {
  ...{ step: "Network boot", reason: "OfferNotFetched", cause: "was offered a boot file, and never fetched it" },
  ...{ remedy: "UDP 69 and 4011", evidence: "Offer not fetched" },
};

test("offered but never fetched, for a machine that has no Server yet", async () => {
  const machine = await site.rack({ tftpIsBlocked: true });
  machine.powerOn();
  const [mac] = machine.macs;
  await whySays(mac, notFetched);
  await using seat = await desk.visit("/");
  await seat.page.getByText("with no Server yet: 1 stuck").click();
  await shows(seat.page.getByRole("article", { name: mac }), notFetched.cause, notFetched.remedy, notFetched.evidence);
  await inspect(seat.page, "why-stranger");

  machine.quirks.tftpIsBlocked = false;
  machine.powerCycle();
  await shows(seat.page.getByRole("grid"), mac);
  await seat.page.getByText("with no Server yet").waitFor({ state: "detached" });
});

test("offered but never fetched, for a claimed server", async () => {
  const machine = await site.available();
  machine.quirks.tftpIsBlocked = true;
  await site.claimMachine(machine);
  await allSay(machine, notFetched);
  machine.quirks.noDhcp = true;
});

test("a wrong BMC password", async () => {
  const machine = await site.available();
  const metadata = { namespace: site.stack.namespace, name: "rack-7-bmc" };
  await site.kube.create(secrets, { metadata, data: secretData({ pass: "not-the-password" }) });
  await site.edit(machine, { spec: { bmc: { passFrom: { secretKeyRef: { ...metadata, key: "pass" } } } } });
  await eventually(async () => expect((await site.server(machine)).status.powerControl.error).toBeDefined());
  await site.claimMachine(machine);
  await allSay(machine, {
    ...{ step: "Power", reason: "CredentialsRejected", cause: "rejected the user name or password" },
    ...{ remedy: "Correct the login in the Secret", evidence: metadata.name },
  });
});

test("a failed checksum", async () => {
  const machine = await site.available({ disks: [{ sizeBytes: 16 * mib }] });
  const file = await rawImage(site.stack.dir);
  const spec = { url: origin.publish(file), checksum: sha256(Buffer.from("another file")), format: "raw" } as const;
  await site.kube.create(images, { metadata: { name: "debian-13" }, spec });
  const claim = await site.claimMachine(machine, { imageRef: { name: "debian-13" } });
  const expected = {
    ...{ step: "Download", reason: "ChecksumMismatch", cause: "checksum", remedy: "checksum" },
    evidence: `its SHA-256 is ${sha256(file).slice("sha256:".length)}`,
  };
  await claimSays(claim, expected);
  await whySays(machine.uuid, expected);
  await using seat = await desk.visit(`/servers/${machine.uuid}`);
  await shows(seat.page.getByRole("region", { name: "Why" }), "Stuck at Download", expected.evidence);
});

test("a failed wipe", async () => {
  const machine = await site.discovered({ disks: [{}, { serial: "S4EWNX0R91", failsWrites: true }] });
  await site.accept(machine);
  await site.reaches(machine, "Quarantined");
  await allSay(machine, {
    ...{ step: "Wipe", reason: "WipeFailed", cause: "The wipe failed, so the server is quarantined" },
    ...{ remedy: "Mend or remove the disk", evidence: "serial S4EWNX0R91" },
  });

  machine.disks[1].quirks.failsWrites = false;
  await using seat = await desk.visit(`/servers/${machine.uuid}`);
  await seat.page.getByRole("button", { name: "Wipe" }).click();
  await seat.page
    .getByRole("dialog", { name: `Wipe ${machine.uuid}?` })
    .getByRole("button", { name: "Wipe" })
    .click();
  await site.reaches(machine, "Available");
  await seat.page.getByRole("dialog").waitFor({ state: "detached" });
});

test("a failed patch", async () => {
  const machine = await site.available();
  await site.edit(machine, { spec: { configPatches: [{ op: "remove", path: "/machine/install/wipe" }] } });
  await site.claimMachine(machine);
  await allSay(machine, {
    ...{ step: "Config", reason: "PatchFailed", cause: "A patch does not apply" },
    ...{ remedy: "Correct the patch", evidence: "/machine/install/wipe" },
  });
});

test("a refused attestation", async () => {
  const spec = { selector: { matchLabels: { tier: "secure" } }, attestation: { verifier: "tpm" } } as const;
  await site.kube.create(serverClasses, { metadata: { name: "secure" }, spec });
  const machine = await site.discovered();
  await site.edit(machine, { metadata: { labels: { tier: "secure" } } });
  await site.accept(machine);
  await allSay(machine, {
    ...{ step: "Attestation", reason: "NoTpm", cause: "Attestation was refused" },
    ...{ remedy: "Turn on TPM 2.0", evidence: "Request refused" },
  });
});

test("no matching server", async () => {
  await site.kube.create(serverClasses, {
    metadata: { name: "gpu" },
    spec: { selector: { matchLabels: { gpu: "h100" } } },
  });
  await claimSays(await site.claim({ serverClassRef: { name: "gpu" } }), {
    ...{ step: "Allocation", reason: "NoServerAvailable", cause: "No server that matches" },
    ...{ remedy: "widen the class", evidence: "servers pass the label gpu=h100" },
  });
});

test("the lists show each of them at a glance", async () => {
  await site.provisioned();
  // A new replica knows of a failed boot only from what NATS has kept.
  await site.stack.services.console.stop();
  await site.stack.services.console.start();
  await using seat = await desk.visit("/");
  const { page } = seat;
  await shows(page.getByRole("main"), /4\s+Stuck/, "3 claims are stuck");
  await inspect(page, "fleet");
  await page.getByRole("link", { name: "Claims", exact: true }).click();
  await shows(
    page.getByRole("table"),
    "class gpu",
    "A patch does not apply",
    notFetched.cause,
    "checksum",
    "The machine is installed",
  );
  await inspect(page, "claims");
  await page.getByRole("link", { name: "Classes" }).click();
  await shows(page.getByRole("row", { name: /^any/ }), /2 free · 3 in use · 2 not ready/, /\d+ cores/);
  await shows(page.getByRole("row", { name: /^gpu/ }), "the label gpu=h100", "No members", "1 claim");
  await inspect(page, "classes");
});

test("a claim that names a server in another's use is stuck, however well that server is", async () => {
  const { machine } = await site.provisioned();
  await claimSays(await site.claimMachine(machine), {
    ...{ step: "Allocation", reason: "ServerNotAvailable", cause: "is not clean and free" },
    ...{ remedy: "wait for it", evidence: "The machine is installed for" },
  });
});

test("a machine that boots from its second NIC is not stuck for the first one's offer", async () => {
  const { "boot-service": boot } = site.stack.services;
  const machine = await site.rack({ tftpIsBlocked: true });
  const overdue = () => metricOf(boot, "ingot_boot_offers_total", 'outcome="program-not-fetched"');
  const before = await overdue();
  machine.powerOn();
  await eventually(() => expect(machine.bootFailures).not.toEqual([]));
  machine.powerOff();
  Object.assign(machine.quirks, { tftpIsBlocked: false, bootNic: 1 });
  machine.powerOn();
  await site.reaches(machine, "Discovered");
  await eventually(async () => expect(await overdue()).toBeGreaterThan(before));
  const { stdout } = await ingot(site.stack.kubernetes.kubeconfig, "why", machine.uuid, "-o", "json");
  expect(JSON.parse(stdout).reason).toBe("NotAccepted");
});
