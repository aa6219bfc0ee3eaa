import { join } from "node:path";
import { beforeAll, expect, test } from "@jest/globals";
import { command } from "../src/lab/command.ts";

const scenario = join(import.meta.dirname, "../../packages/dhcp/src/testing/namespace-scenario.ts");
let seen: Record<string, unknown>;

beforeAll(async () => {
  seen = JSON.parse(await command("timeout", ["100", "unshare", "--net", process.execPath, scenario]));
});

test("a broadcast is answered on its own interface and no other, with no route", () => {
  expect(seen).toMatchObject({
    atStart: ["rack1-far heard rack1 from 10.1.0.1:67", "rack2-far heard rack2 from 10.2.0.1:67"],
    heard: ["rack1-far heard rack1", "rack2-far heard rack2", "rack3-far heard rack3"],
    errors: [],
  });
});

test("an interface that is not listed is not heard", () => {
  expect(seen.arrivals).toEqual(["rack1 by rack1", "rack2 by rack2", "rack3 by rack3", "unicast by route"]);
});

test("interfaces are followed as they come, come back and go", () => {
  expect(seen).toMatchObject({
    added: "rack3-far heard rack3 from 10.3.0.1:67",
    remade: "rack1-far heard rack1 from 10.1.0.7:67",
    afterRemoval: "on rack1,rack3.",
  });
});

test("a second address and a floating one, both added later, answer for themselves", () => {
  expect(seen.unicast).toEqual([
    "answered from 10.3.0.1:67",
    "answered from 10.3.0.2:67",
    "answered from 192.0.2.50:67",
  ]);
});

test("runs wait their turn on a slow link, and leave one by one where the kernel refuses them", () => {
  const whole = { accountedFor: 8000, inOrder: true };
  expect(seen).toMatchObject({ slowLink: whole, narrowLink: whole });
});
