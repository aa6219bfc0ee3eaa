import { expect, test } from "@jest/globals";
import { parseSizes } from "../measure/sizes.ts";
import { formatReport, median, resultOf } from "./report.ts";

test.each([
  [[3], 3],
  [[10, 2, 9], 9],
  [[4, 1, 10, 2], 3],
])("the median of %j is %d", (samples, middle) => {
  expect(median(samples)).toBe(middle);
});

test("a target judges the ratio where there is a peer, and otherwise the figure", () => {
  const peer = { name: "nginx", samples: [4, 8, 1] };
  const results = [
    { name: "throughput", unit: "GB/s", samples: [2, 3, 9], peer, target: { atLeast: 1 } },
    { name: "wall", unit: "s", samples: [4], peer, target: { atMost: 1 } },
    { name: "memory", unit: "MiB", samples: [1200], target: { under: 1200 } },
    { name: "never measured", unit: "", samples: [], target: { atMost: 0 } },
    { name: "CPU", unit: "s", samples: [0.12345] },
  ].map(resultOf);

  expect(formatReport({ benchmark: "sample", sizes: { clients: 2 }, hardware: "2 cores", results })).toBe(
    [
      "sample --clients 2",
      "2 cores",
      "",
      "FIGURE          MEDIAN     RANGE   BESIDE          RATIO  TARGET",
      "throughput      3 GB/s     2 to 9  4 GB/s (nginx)  0.75x  at least 1x: MISSED",
      "wall            4 s                4 s (nginx)     1x     at most 1x: met",
      "memory          1,200 MiB                                 under 1,200: MISSED",
      "never measured  NaN                                       at most 0: MISSED",
      "CPU             0.123 s",
    ].join("\n"),
  );
});

const sizes = { clients: { default: 200, description: "" }, seed: { default: 1, description: "", least: 0 } };

test("sizes keep their defaults unless they are given", () => {
  expect(parseSizes(["--seed=0", "--json"], sizes, ["json"])).toEqual({
    sizes: { clients: 200, seed: 0 },
    on: new Set(["json"]),
  });
});

test.each(["0", "1.5", "1e3", "many", ""])("%j is no size", (text) => {
  expect(() => parseSizes([`--clients=${text}`], sizes, [])).toThrow("--clients takes a whole number from 1 up");
});
