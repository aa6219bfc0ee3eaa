import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { eventually } from "@ingot/local-cluster";
import { expectToBootFromDisk } from "../src/site/expectations.ts";
import { AgentClient, evidenceOf, isBlank, polledAgain, Site } from "../src/site/index.ts";

let site: Site;
beforeAll(async () => {
  site = await Site.open();
});
afterAll(() => site[Symbol.asyncDispose]());

describe("a Server's name is permanent and opaque", () => {
  test.concurrent("two machines with one UUID are two Servers, and accepting one leaves the other alone", async () => {
    using agent = new AgentClient(site.stack);
    const uuid = randomUUID();
    const [first, second] = await Promise.all([site.discovered({ uuid }), site.discovered({ uuid })]);
    const before = await evidenceOf(second);
    const names = await Promise.all([first, second].map(async (each) => (await site.server(each)).metadata.name));
    expect(new Set(names).size).toBe(2);
    expect(names).toContain(uuid);
    await eventually(async () => {
      const { conditions } = (await site.server(first)).status;
      expect(conditions).toContainEqual(
        expect.objectContaining({ type: "UniqueUUID", message: expect.stringContaining(names[1]) }),
      );
    });
    expect((await agent.script(uuid, "")).status).toBe(409);

    await site.accept(first);
    await site.reaches(first, "Available");
    await polledAgain(first);
    expect(await isBlank(first)).toBe(true);
    expect(await evidenceOf(second)).toEqual(before);
  });

  test.concurrent("a twin that turns up later does not inherit a wipe", async () => {
    const { machine, claim } = await site.provisioned({ bmc: "none" });
    await site.release(claim);
    await site.reaches(machine, "Wiping", "Wiping");
    const twin = await site.discovered({ uuid: machine.uuid });
    expect(await evidenceOf(twin)).toMatchObject({ writes: [0], power: ["on by button"], commands: [] });
    expect((await site.server(machine)).status.phase).toBe("Wiping");
  });

  test.concurrent.each([
    ["iPXE spells its UUID differently", { ipxeSwapsUuid: true, ipxeUpperCaseUuid: true }],
    ["its UUID is a placeholder", { uuid: "03000200-0400-0500-0006-000700080009" }],
    ["it has the same placeholder", { uuid: "03000200-0400-0500-0006-000700080009" }],
    ["its UUID is all zeros", { uuid: "00000000-0000-0000-0000-000000000000" }],
  ])("a machine stays one Server, and its system is left alone, when %s", async (_, options) => {
    const { machine, claim } = await site.provisioned(options);
    machine.quirks.bootNic = 1;
    await expectToBootFromDisk(machine);
    expect(machine.configs).toEqual([claim.config]);
    expect((await site.server(machine)).status.conditions.map(({ type }) => type)).not.toContain("UniqueUUID");
  });

  test.concurrent("and when its boot NIC is replaced", async () => {
    const { machine } = await site.provisioned({ bmc: "none" });
    const { uid } = (await site.server(machine)).metadata;
    await machine.powerOff();
    await machine.changeHardware({ macs: ["02:00:00:00:0e:01", machine.macs[1]] });
    await expectToBootFromDisk(machine);
    expect((await site.server(machine)).metadata.uid).toBe(uid);
  });
});
