import { createHash, generateKeyPairSync, randomBytes, randomUUID, X509Certificate } from "node:crypto";
import { join } from "node:path";
import { type AttestationPolicy, annotations, serverClasses } from "@ingot/api";
import { configMaps, findCondition } from "@ingot/kube";
import { eventually, softwareTpm } from "@ingot/local-cluster";
import { createTlsIdentity } from "@ingot/pki";
import type { Machine, MachineOptions } from "@ingot/simulator";
import { Attester, readEndorsementKey } from "@ingot/tpm";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { AgentClient, isBlank, isIn, Prover, reasonOf, refusalOf, Site } from "../src/site/index.ts";

const parts = new AsyncDisposableStack();
let site: Site;
let client: AgentClient;
const zeros = "0".repeat(64);

beforeAll(async () => {
  site = parts.use(await Site.open());
  client = parts.use(new AgentClient(site.stack));
});

afterAll(() => parts.disposeAsync());

const newChip = () => parts.use(softwareTpm(join(site.stack.dir, "tpms", randomUUID()))).powerOn;

const attested = (machine: Machine, status: string) =>
  eventually(async () =>
    expect(findCondition((await site.server(machine)).status?.conditions, "Attested")).toMatchObject({ status }),
  );

const shows = (machine: Machine, reason: string) =>
  eventually(async () => {
    const { lastRefusal } = (await site.server(machine)).status ?? {};
    expect(lastRefusal).toMatchObject({ reason });
    return lastRefusal!.message;
  });

/** A discovered machine, alone in a class that has this policy. */
async function underPolicy(attestation: AttestationPolicy, options: Partial<MachineOptions> = {}) {
  const name = `class-${randomUUID().slice(0, 8)}`;
  await site.kube.create(serverClasses, {
    metadata: { name },
    spec: { selector: { matchLabels: { own: name } }, attestation },
  });
  const machine = await site.discovered(options);
  await site.edit(machine, { metadata: { labels: { own: name } } });
  const setPolicy = (policy: object) => site.kube.patch(serverClasses, name, { spec: { attestation: policy } });
  return { machine, serverClassRef: { name }, setPolicy };
}

describe("the endorsement key", () => {
  test("is recorded at discovery, and no later TPM replaces it", async () => {
    const tpmChip = newChip();
    const fingerprint = `sha256:${createHash("sha256")
      .update(await readEndorsementKey(await tpmChip()))
      .digest("hex")}`;
    const machine = await site.discovered({ tpmChip });
    expect((await site.server(machine)).spec.identity).toEqual({ endorsementKey: fingerprint });

    machine.quirks.tpmChip = newChip();
    machine.powerCycle();
    await eventually(() => expect(machine.consoleLog.filter((line) => line.startsWith("Registered"))).toHaveLength(2));
    expect((await site.server(machine)).spec.identity).toEqual({ endorsementKey: fingerprint });
  });

  test("is not taken from a machine that was accepted without one, until an operator enrolls it", async () => {
    const { machine } = await underPolicy({ verifier: "tpm" });
    await site.accept(machine);
    await site.reaches(machine, "Wiping", "NoTpm");
    machine.quirks.tpmChip = newChip();
    machine.powerCycle();
    const message = await shows(machine, "NotEnrolled");
    expect((await site.server(machine)).spec.identity).toBeUndefined();
    expect(await isBlank(machine)).toBe(false);

    await site.edit(machine, { spec: { identity: { endorsementKey: /sha256:\w+/.exec(message)![0] } } });
    await site.reaches(machine, "Available");
  });
});

describe("a TPM", () => {
  test("gets an Environment its config by kexec alone, and the same UUID and MAC with another TPM get nothing", async () => {
    const own = newChip();
    const { machine, serverClassRef } = await underPolicy({ verifier: "tpm" }, { tpmChip: own, bmc: "none" });
    await site.accept(machine);
    await site.reaches(machine, "Available");
    await attested(machine, "True");
    await machine.powerOff();
    const { spec } = await site.server(machine);
    const claim = await site.claim({ serverClassRef });
    await site.reaches(machine, "Provisioning", "Booting");

    const {
      uuid,
      macs: [mac],
    } = machine;
    const impostor = await site.rack({ uuid, macs: [mac!], tpmChip: newChip(), bmc: "none" });
    impostor.powerOn();
    await site.reaches(machine, "Provisioning", "WrongTpm");
    await site.claimReaches(claim, "Provisioning", "WrongTpm");
    await impostor.powerOff();
    expect([impostor.configs, impostor.bootLog.map(({ what }) => what)]).toEqual([[], ["agent"]]);
    expect((await site.server(machine)).spec).toEqual(spec);

    const { http } = site.stack.addresses;
    const inTheClear = await (await fetch(`http://${http}/kexec?uuid=${uuid}&mac=${mac}`)).json();
    expect(Object.keys(inTheClear)).toEqual(["sealed"]);
    expect((await client.script(uuid, mac!)).text).not.toMatch(/configdata|ingot\.config/);
    const { session } = await client.register(uuid, mac!);
    const sealed = Buffer.from(inTheClear.sealed, "base64");
    expect(await refusalOf(client.rpc.openBoot({ sealed }, session))).toMatch(
      /^FailedPrecondition: This machine must be attested/,
    );

    await client.register(uuid, "02:00:00:00:08:08", mac!);
    expect(await shows(machine, "UnknownNic")).toContain("02:00:00:00:08:08");

    machine.quirks.talos = true;
    const boots = machine.bootLog.length;
    machine.powerOn();
    await site.runs(machine, claim);
    expect(machine.bootLog.slice(boots).map(({ what }) => what)).toEqual(["agent", "installer", "disk"]);
    expect(machine.bootLog[boots + 1]!.commandLine).toMatch(/talos\.config=http:\S+token=/);
    expect(machine.configs).toEqual([expect.stringContaining(claim.config.trim())]);

    // A reset node's old token is not enough: it has to come through the agent again.
    const { status } = await site.server(machine);
    await site.edit(machine, { metadata: { annotations: { [annotations.reopenConfig]: status!.reopenCode! } } });
    await eventually(async () => expect((await client.script(uuid, mac!)).text).toContain("ingot.api="));
    machine.powerCycle();
    await eventually(() => expect(machine.configs).toHaveLength(2));
  });

  test("where kexec fails, the machine waits in the agent and is given no config in another way", async () => {
    const machine = await site.available({ tpmChip: newChip(), kexecFails: true });
    await site.claimMachine(machine, { attestation: { verifier: "tpm" } });
    await eventually(() => expect(machine.consoleLog.join("\n")).toContain("an attested machine needs kexec"));
    await isIn(machine, "agent");
    expect(machine.configs).toEqual([]);
  });

  test("a warm machine is attested for its claim with no reboot, and one with no key is passed over", async () => {
    const name = "warm-and-proven";
    await site.kube.create(serverClasses, {
      metadata: { name },
      spec: { selector: { matchLabels: { own: name } }, warmServers: 2 },
    });
    const [keyless, machine] = await Promise.all([site.discovered(), site.discovered({ tpmChip: newChip() })]);
    const join = async (each: Machine) => {
      await site.edit(each, { metadata: { labels: { own: name } }, spec: { accepted: true } });
      await site.reaches(each, "Available", "Warm");
    };
    await join(keyless);
    const claim = await site.claim({ serverClassRef: { name }, attestation: { verifier: "tpm" } });
    await site.claimReaches(claim, "Pending", "NotEnrolled");
    await site.edit(machine, { metadata: { labels: { own: name } }, spec: { accepted: true } });
    await site.runs(machine, claim);
    expect(machine.consoleLog).toContain("Attested by tpm");
    expect(machine.bootLog.filter(({ what }) => what === "agent")).toHaveLength(1);
  });
});

describe("each bad proof is refused for its own reason, which the Server shows", () => {
  let machine: Machine;
  let prover: Prover;
  let setPolicy: (policy: object) => Promise<unknown>;
  const attest = (request: Parameters<typeof client.rpc.attest>[0]) => client.rpc.attest(request, prover.session);
  const good = () => prover.prove("Attest", prover.inventory);

  async function isRefused(call: () => Promise<unknown>, reason: string) {
    await eventually(async () => expect(await reasonOf(call())).toBe(reason));
    return shows(machine, reason);
  }

  beforeAll(async () => {
    const policy: AttestationPolicy = { verifier: "tpm", pcrs: [{ index: 7, values: [zeros] }] };
    ({ machine, setPolicy } = await underPolicy(policy, { tpmChip: newChip(), bmc: "none" }));
    await site.accept(machine);
    await site.reaches(machine, "Available");
    await machine.powerOff();
    prover = await Prover.register(client, machine);
  });

  test("a session that has shown no proof can change nothing", async () => {
    expect((await client.order(prover.session, "prove")).order.value).toMatchObject({ verifiers: ["tpm"] });
    expect(await refusalOf(client.rpc.reportAddresses({}, prover.session))).toMatch(/must be attested first/);
    expect((await site.server(machine)).spec.hardware?.system?.manufacturer).toBeTruthy();
  });

  test("a replay, even at the same moment", async () => {
    const request = await good();
    expect((await Promise.all([reasonOf(attest(request)), reasonOf(attest(request))])).toSorted()).toEqual([
      "Replayed",
      "not refused",
    ]);
    await shows(machine, "Replayed");
  });

  test("an altered request, and a proof for another call", async () => {
    const { proof } = await good();
    await isRefused(() => attest({ proof, request: prover.inventory.subarray(1) }), "RequestAltered");
    expect(await reasonOf(attest(await prover.prove("Join", prover.inventory)))).toBe("RequestAltered");
  });

  test("a made-up nonce, and a TPM that gives no answer", async () => {
    const { request, proof } = await good();
    await isRefused(() => attest({ request, proof: { nonce: proof.nonce } }), "TpmFailed");
    await isRefused(() => attest({ request, proof: { ...proof, nonce: randomBytes(200) } }), "NonceInvalid");
  });

  test("register values that are not the quote's", async () => {
    const { request, proof } = await good();
    await isRefused(
      () => attest({ request, proof: { ...proof, tpm: { ...proof.tpm, pcrValues: [randomBytes(32)] } } }),
      "QuoteInvalid",
    );
  });

  test("the Server's endorsement key, shown by another TPM", async () => {
    const other = await Attester.open(await newChip()());
    const tpm = { ...other.identity, endorsementKey: prover.attester!.identity.endorsementKey };
    const { nonce, tpm: challenge } = await client.rpc.getChallenge({ tpm }, prover.session);
    await expect(other.answer(challenge!, randomBytes(32))).rejects.toThrow("refused ActivateCredential");
    await isRefused(
      () => attest({ request: prover.inventory, proof: { nonce, tpm: { secret: randomBytes(32) } } }),
      "ActivationFailed",
    );
  });

  test("a wrong PCR, and a session from before the policy changed", async () => {
    await prover.attest();
    await client.rpc.reportAddresses({}, prover.session);
    await setPolicy({ pcrs: [{ index: 7, values: ["1".repeat(64)] }] });
    expect(await isRefused(async () => attest(await good()), "WrongPcr")).toContain(`PCR 7 is ${zeros}`);
    expect(await refusalOf(client.rpc.reportAddresses({}, prover.session))).toMatch(/must be attested first/);
    await attested(machine, "False");
  });

  test("a TPM that no trusted maker has certified", async () => {
    const { cert } = await createTlsIdentity({ commonName: "maker", isAuthority: true });
    await setPolicy({ pcrs: null, vendorCAs: "makers" });
    expect(await isRefused(good, "UntrustedVendor")).toContain("ConfigMap ingot-system/makers holds no PEM");
    await site.kube.create(configMaps, {
      metadata: { namespace: "ingot-system", name: "makers" },
      data: { "ca.pem": cert },
    });
    // A certificate that the maker did sign, but for another key.
    const tpm = { ...prover.attester!.identity, endorsementCertificate: new X509Certificate(cert).raw };
    expect(await refusalOf(client.rpc.getChallenge({ tpm }, prover.session))).toContain(
      "no certificate for its endorsement key",
    );
    await setPolicy({ vendorCAs: null });
    await eventually(() => prover.attest());
  });

  test("an expired nonce, though a fresh one outlives the replica that gave it", async () => {
    const service = site.stack.services["agent-api"];
    const restart = async (flags: Record<string, string>) => {
      await service.stop();
      await service.start(flags);
    };
    const earlier = await good();
    await restart({ "challenge-lifetime": "1s" });
    await eventually(() => attest(earlier));
    const [request, givenBy] = [await good(), Date.now()];
    await eventually(() => expect(Date.now()).toBeGreaterThan(givenBy + 1000));
    await isRefused(() => attest(request), "Expired");
    await restart({ "challenge-lifetime": "2m" });
  });
});

describe("a machine key", () => {
  const pem = {
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
  } as const;
  const addresses = ["127.0.0.1/8"];

  test.each([
    ["Ed25519", generateKeyPairSync("ed25519", pem)],
    ["P-256", generateKeyPairSync("ec", { namedCurve: "P-256", ...pem })],
  ])(
    "%s: it signs, is called back at its address, and the machine is installed",
    async (_, { publicKey, privateKey }) => {
      const { machine, serverClassRef } = await underPolicy(
        { verifier: "machineKey" },
        { machineKey: privateKey, addresses },
      );
      await site.edit(machine, { spec: { accepted: true, identity: { machineKey: publicKey } } });
      await site.reaches(machine, "Available");
      await site.runs(machine, await site.claim({ serverClassRef }));
      expect(machine.consoleLog.filter((line) => line === "Attested by machineKey")).toHaveLength(2);
    },
  );

  test("no key, another key, and the right key at another address each wipe nothing", async () => {
    const [own, other] = [generateKeyPairSync("ed25519", pem), generateKeyPairSync("ed25519", pem)];
    const { machine } = await underPolicy({ verifier: "machineKey" }, { addresses: ["127.0.0.9/8"] });
    await site.edit(machine, { spec: { accepted: true, identity: { machineKey: own.publicKey } } });
    await site.reaches(machine, "Wiping", "NoMachineKey");
    for (const [machineKey, reason] of [
      [other.privateKey, "WrongKey"],
      [own.privateKey, "CallbackFailed"],
    ] as const) {
      // It says where it really is, and that is not believed.
      Object.assign(machine.quirks, { machineKey, addresses });
      machine.powerCycle();
      await site.reaches(machine, "Wiping", reason);
    }
    expect(await isBlank(machine)).toBe(false);
    await site.edit(machine, { spec: { identity: { callbackAddress: "127.0.0.1" } } });
    await site.reaches(machine, "Available");
  });
});
