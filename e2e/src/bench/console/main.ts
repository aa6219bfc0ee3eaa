import { servers } from "@ingot/api";
import type { Browser, Page } from "playwright-core";
import { launchChromium, visit } from "../../console/browser.ts";
import { startKnownServers } from "../../measure/known-servers.ts";
import { peakMiB } from "../../measure/usage.ts";
import { type Benchmark, figure, type Figure, progress, repeats } from "../benchmark.ts";

const FEW = 100;
const FRAMES = 300;
const CHANGES_A_SECOND = 10;

type Round = Record<"firstRows" | "kubectl" | "frame" | "slowFrame" | "search", number>;

async function msOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The time between frames while the table moves by two rows in each, turning round at its ends. */
function scroll(page: Page): Promise<number[]> {
  return page.evaluate(`(async () => {
    const grid = document.querySelector("[role=grid]");
    const frame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    for (let step = 104, last = await frame(); gaps.length < ${FRAMES}; ) {
      const before = grid.scrollTop;
      grid.scrollTop += step;
      if (grid.scrollTop === before) step = -step;
      const now = await frame();
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  })()`);
}

async function measure(browser: Browser, count: number, times: number): Promise<{ rounds: Round[]; peak: number }> {
  progress(`Starting the console on ${count} Servers`);
  await using known = await startKnownServers(count, { large: true, services: ["console"] });
  const { stack } = known;
  const token = await stack.tokenFor({ name: "viewer", roles: ["ingot-viewer"] });
  const rounds: Round[] = [];
  let changes = 0;
  const change = (): Promise<unknown> =>
    stack.kube.patch(servers, known.servers[changes % count]?.uuid ?? "", {
      metadata: { labels: { change: String(changes++) } },
    });

  while (rounds.length <= times) {
    const kubectl = await msOf(() => stack.kubernetes.run(["get", "servers"]));
    await using seat = await visit(browser, `http://${stack.addresses.console}/claims#token=${token}`);
    const { page } = seat;
    // Playwright's own waits look too seldom, or need eval, which the page forbids.
    const listing = (text: string): Promise<unknown> =>
      page.evaluate(`(async () => {
        const deadline = performance.now() + 60_000;
        while (document.querySelector("[role=status]")?.textContent !== "${text}") {
          if (performance.now() > deadline) throw new Error("The page never listed ${text}.");
          await new Promise(requestAnimationFrame);
        }
      })()`);
    await page.getByText("No claims yet").waitFor();
    const firstRows = await msOf(async () => {
      await page.getByRole("link", { name: "Fleet" }).click();
      await listing(`${count.toLocaleString("en-US")} servers`);
    });
    using _busy = setInterval(() => void change().catch(() => undefined), 1000 / CHANGES_A_SECOND);
    const gaps = await scroll(page);
    const search = await msOf(async () => {
      await page.locator("[type=search]").fill(known.servers.at(-1)?.uuid ?? "");
      await listing("1 server");
    });
    const frame = gaps.reduce((sum, gap) => sum + gap) / FRAMES;
    rounds.push({ kubectl, firstRows, search, frame, slowFrame: gaps[Math.floor(FRAMES * 0.95)] ?? 0 });
  }
  // The first round warms up.
  return { rounds: rounds.slice(1), peak: peakMiB(stack.pids().console) };
}

async function run(sizes: Record<"servers" | "repeats", number>): Promise<Figure[]> {
  await using browser = await launchChromium();
  const few = await measure(browser, FEW, sizes.repeats);
  const many = await measure(browser, sizes.servers, sizes.repeats);
  const all = ({ rounds }: typeof many, key: keyof Round): number[] => rounds.map((round) => round[key]);
  const beside = (name: string, key: keyof Round): Figure => ({
    ...{ name, unit: "ms", samples: all(many, key) },
    peer: { name: `${FEW} servers`, samples: all(few, key) },
  });
  return [
    {
      ...beside("opening the fleet", "firstRows"),
      peer: { name: "kubectl get servers", samples: all(many, "kubectl") },
      target: { atMost: 1 },
    },
    { ...beside("a frame while scrolling, mean", "frame"), target: { atMost: 1.5 } },
    beside("the same, 95th percentile", "slowFrame"),
    beside("a search", "search"),
    figure("the console's peak memory", many.peak, undefined, "MiB"),
  ];
}

export const benchmark: Benchmark<"servers"> = {
  summary: `The fleet's table in Chromium while servers change, beside kubectl and the same with ${FEW} servers`,
  sizes: { servers: { default: 10_000, least: 2, description: "Servers" }, repeats: repeats(5) },
  run,
};
