import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { environments, serverBindings, serverClaims, serverClasses, servers } from "@ingot/api";
import { secretData, secrets } from "@ingot/kube";
import { eventually } from "@ingot/local-cluster";
import { evidenceOf, isIn, polledAgain, Site } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open();
});
afterAll(() => site[Symbol.asyncDispose]());

const createClass = (name, spec) => site.kube.create(serverClasses, { metadata: { name }, spec });
const expectLists = (name, serversAvailable, serversInUse) =>
  eventually(async () =>
    expect((await site.kube.get(serverClasses, name)).status).toEqual({ serversAvailable, serversInUse }),
  );
const apply = (object) => site.stack.kubernetes.run(["apply", "-f", "-"], JSON.stringify(object));

test("50 claims racing for 20 servers never share one, and each is served in the end", async () => {
  const system = { productName: "Racer" };
  await createClass("racers", { qualifiers: { hardware: [{ system }] } });
  const machines = await Promise.all(
    Array.from({ length: 20 }, () => site.available({ system, disks: [{ sizeBytes: 2 << 20 }] })),
  );

  // Ten name a server that the other forty can also draw.
  let waiting = await Promise.all(
    Array.from({ length: 50 }, (_, index) =>
      index % 5 === 0 ? site.claimMachine(machines[index / 5]) : site.claim({ serverClassRef: { name: "racers" } }),
    ),
  );
  const configs = waiting.map(({ config }) => config);

  while (waiting.length > 0) {
    const holders = await eventually(async () => {
      const now = await Promise.all(
        waiting.map(async (claim) => ({ ...claim, ...(await site.kube.get(serverClaims, claim)) })),
      );
      const provisioned = now.filter(({ status }) => status?.phase === "Provisioned");
      const taken = provisioned.map(({ status }) => status.serverName);
      // Settled: whoever still waits has no free server to take.
      const unserved = now.filter((claim) => !provisioned.includes(claim));
      expect(unserved.filter(({ spec }) => taken.length < 20 && !taken.includes(spec.serverRef?.name))).toEqual([]);
      return provisioned;
    });
    if (waiting.length === 50) expect(holders).toHaveLength(20);
    expect(new Set(holders.map(({ status }) => status.serverName)).size).toBe(holders.length);
    for (const { status, config } of holders) {
      const machine = machines.find(({ uuid }) => uuid === status.serverName);
      // Released sooner, its own reboot and the release's restart would each bring it to the agent.
      await isIn(machine, "running");
      expect(await machine.disks[0].installedSystem()).toEqual({ config });
    }
    await Promise.all(holders.map((claim) => site.release(claim)));
    waiting = waiting.filter((claim) => !holders.some(({ config }) => config === claim.config));
  }

  expect(machines.flatMap((machine) => machine.configs).sort()).toEqual(configs.sort());
  for (const machine of machines) {
    await site.reaches(machine, "Available");
    const boots = machine.bootLog.map(({ what }) => what).filter((what) => what !== "disk");
    expect(boots.join(" ")).toMatch(/^agent( installer agent)+$/);
  }
  expect(await site.kube.list(serverBindings)).toEqual([]);
  await Promise.all(machines.map((machine) => site.edit(machine, { spec: { accepted: false } })));
}, 300_000);

describe("classes", () => {
  test.concurrent("list their members as servers are accepted, labelled, cordoned, claimed and deleted", async () => {
    await createClass("gold", { selector: { matchLabels: { tier: "gold" } } });
    await expectLists("gold", [], []);
    const machine = await site.available();
    await site.edit(machine, { metadata: { labels: { tier: "gold" } } });
    await expectLists("gold", [machine.uuid], []);
    await site.edit(machine, { spec: { cordoned: true } });
    await expectLists("gold", [], []);

    const claim = await site.claim({ serverClassRef: { name: "gold" } });
    await site.claimReaches(claim, "Pending", "NoServerAvailable");
    await site.edit(machine, { spec: { cordoned: false } });
    await site.runs(machine, claim);
    await expectLists("gold", [], [machine.uuid]);

    // A bound Server outlives its deletion, and is then dropped without a wipe.
    const before = await evidenceOf(machine);
    await site.kube.delete(servers, machine.uuid);
    await site.reaches(machine, "Provisioned", "DeletionPending");
    await polledAgain(machine);
    await site.release(claim);
    await expectLists("gold", [], []);
    expect(await evidenceOf(machine)).toEqual(before);
  });

  test.concurrent("say what is wrong with a selector", async () => {
    // The webhook would refuse it, but Sidero's classes never met the webhook.
    await site.kubectl("delete", "validatingwebhookconfiguration", "ingot");
    await eventually(() =>
      createClass("broken", { selector: { matchExpressions: [{ key: "zone", operator: "In" }] } }),
    );
    await site.claimReaches(await site.claim({ serverClassRef: { name: "broken" } }), "Pending", "ClassInvalid");
    await eventually(async () => {
      expect((await site.kube.get(serverClasses, "broken")).status.conditions[0].message).toContain(
        "In on zone needs values",
      );
    });
  });
});

describe("a named server gets the checks of one drawn from a class", () => {
  test.concurrent.each([
    ["cordoned", { spec: { cordoned: true } }, { spec: { cordoned: false } }, "spec.cordoned"],
    [
      "paused",
      { metadata: { annotations: { "ingot.dev/paused": "" } } },
      { metadata: { annotations: { "ingot.dev/paused": null } } },
      "paused",
    ],
    ["not accepted", { spec: { accepted: false } }, { spec: { accepted: true } }, "To accept it"],
  ])("%s", async (_, block, unblock, why) => {
    const machine = await site.available();
    await site.edit(machine, block);
    const before = await evidenceOf(machine);
    const claim = await site.claimMachine(machine);
    await eventually(async () => {
      const { status } = await site.claimReaches(claim, "Pending", "ServerNotAvailable");
      expect(status.conditions[0].message).toContain(why);
    });
    await polledAgain(machine);
    expect(await evidenceOf(machine)).toEqual(before);

    await site.edit(machine, unblock);
    await site.runs(machine, claim);
  });
});

describe("a claim", () => {
  test.concurrent("names what it lacks, and ties up no server meanwhile", async () => {
    const machine = await site.available();
    await site.edit(machine, { metadata: { labels: { use: "late" } } });
    const metadata = { namespace: "default", name: "late" };
    const spec = {
      serverClassRef: { name: "late" },
      environmentRef: { name: "late" },
      configSecretRef: { name: "late" },
    };
    const claim = await site.kube.create(serverClaims, {
      metadata: { ...metadata, annotations: { "ingot.dev/installed": "true" } },
      spec,
    });

    await site.claimReaches(claim, "Pending", "ConfigMissing");
    await site.kube.create(secrets, { metadata, data: secretData({ value: "late: true\n" }) });
    await site.claimReaches(claim, "Pending", "ClassNotFound");
    await createClass("late", { selector: { matchLabels: { use: "late" } } });
    await site.claimReaches(claim, "Pending", "EnvironmentNotReady");

    const { kernel } = (await site.kube.get(environments, "default")).spec;
    await site.kube.create(environments, {
      metadata: { name: "late" },
      spec: { kernel: { url: kernel.url, sha512: "0".repeat(128), args: ["late=1"] } },
    });
    await eventually(async () =>
      expect((await site.kube.get(serverClaims, claim)).status.conditions[0].message).toMatch(/sha-?512/i),
    );
    expect((await site.server(machine)).status.phase).toBe("Available");

    await site.kube.patch(environments, "late", { spec: { kernel: { sha512: null } } });
    await site.runs(machine, claim);
    expect(machine.bootLog[1].commandLine).toContain("late=1");
  });

  test.concurrent("keeps its server through kubectl replace, and still wipes it at the end", async () => {
    const { machine, claim } = await site.provisioned();
    const { apiVersion, kind, metadata, spec } = claim;
    await site.stack.kubernetes.run(
      ["replace", "-f", "-"],
      JSON.stringify({ apiVersion, kind, metadata: { name: metadata.name }, spec }),
    );
    await eventually(async () =>
      expect((await site.kube.get(serverClaims, claim)).metadata.finalizers).toHaveLength(1),
    );
    await isIn(machine, "running");
    await site.release(claim);
    await eventually(async () => expect((await site.server(machine)).status.lastWipe.cause).toBe("Released"));
  });

  test.concurrent("cannot take another's server by copying its record", async () => {
    const { machine, claim } = await site.provisioned();
    const before = await evidenceOf(machine);
    const { annotations } = (await site.kube.get(serverClaims, claim)).metadata;
    const copy = await site.claimMachine(machine, { annotations });
    await site.claimReaches(copy, "Pending", "ServerNotAvailable");
    await site.release(copy);
    await polledAgain(machine);
    expect(await evidenceOf(machine)).toEqual(before);
  });
});

describe("kubectl apply names the mistake", () => {
  const claim = (spec) => ({
    apiVersion: "ingot.dev/v1alpha1",
    kind: "ServerClaim",
    metadata: { name: "bad" },
    spec: { configSecretRef: { name: "s" }, ...spec },
  });
  const metal = (kind, spec) => ({ apiVersion: "metal.sidero.dev/v1alpha2", kind, metadata: { name: "bad" }, spec });

  test.each([
    [claim({}), "exactly one of serverClassRef and serverRef"],
    [claim({ serverRef: { name: "a" }, serverClassRef: { name: "b" } }), "exactly one"],
    [
      claim({ serverRef: { name: "a" }, configSecretRef: { name: "s", namespace: "other" } }),
      "configSecretRef.namespace",
    ],
    [metal("Server", { accepted: true, bootFromDiskMethod: "kick" }), "ipxe-sanboot"],
    [metal("Server", { accepted: true, configPatches: [{ op: "merge", path: "/" }] }), "configPatches[0].op"],
    [metal("Environment", { kernel: { sha512: "abc" } }), "spec.kernel.sha512"],
  ])("%#", async (object, message) => {
    await expect(apply(object)).rejects.toThrow(message);
  });

  test("a claim cannot be pointed at another server", async () => {
    const { metadata } = await site.claim({ serverRef: { name: "nowhere" } });
    await expect(
      site.kubectl("patch", "serverclaim", metadata.name, "--type=merge", '-p={"spec":{"serverRef":{"name":"b"}}}'),
    ).rejects.toThrow("serverRef cannot change");
  });
});

test("the class any and the Environment default always exist", async () => {
  const before = [await site.kube.get(serverClasses, "any"), await site.kube.get(environments, "default")];
  await site.kubectl("delete", "serverclass/any", "environment/default", "--wait=false");
  await eventually(async () => {
    const after = [await site.kube.get(serverClasses, "any"), await site.kube.get(environments, "default")];
    expect(after.map(({ spec }) => spec)).toEqual(before.map(({ spec }) => spec));
    expect(after.filter(({ metadata }, index) => metadata.uid === before[index].metadata.uid)).toEqual([]);
  });

  const selector = { matchLabels: { kept: "yes" } };
  await site.kube.patch(serverClasses, "any", { spec: { selector, qualifiers: { labelSelectors: [{ a: "b" }] } } });
  await eventually(async () => expect((await site.kube.get(serverClasses, "any")).spec).toEqual({ selector }));
});
