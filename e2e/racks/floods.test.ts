import { expect, test } from "@jest/globals";
import { resultOf } from "../src/bench/report.ts";
import { floods } from "../src/floods/floods.ts";
import { weather } from "../src/floods/weather.ts";

test("under every flood at once, nothing crashes or outgrows its bound, and a real machine is provisioned", async () => {
  const sizes = { seed: 1, datagrams: 2000, transfers: 512, connections: 200, machines: 16, minutes: 4 };
  const results = (await weather(floods, sizes)).map(resultOf);
  expect(results.filter(({ met }) => met === false)).toEqual([]);
  expect(results.filter(({ name }) => name.endsWith("mutated datagrams read"))).toHaveLength(7);
}, 300_000);
