import { messageOf } from "@ingot/kube";
import { tempDir } from "@ingot/local-cluster";
import { figure, progress } from "../bench/benchmark.ts";
import { describeHardware, formatReport, resultOf } from "../bench/report.ts";
import { describeSizes, parseSizes } from "../measure/sizes.ts";
import { floodSizes } from "./flood.ts";
import { floods } from "./floods.ts";
import { weather } from "./weather.ts";

const usage = [
  "Usage: npm run floods -- [NAME]... [--json] [--SIZE N]...",
  "Each flood meets a stack of its own, on loopback. Without a name, all run in turn.",
  "",
  ...Object.entries(floods).map(([name, { summary }]) => `  ${name.padEnd(18)}${summary}`),
  "",
  ...describeSizes(floodSizes),
].join("\n");

function refuse(message: string): never {
  console.error(`${message}\n${usage}`);
  process.exit(2);
}

const args = process.argv.slice(2);
if (args.includes("--help")) {
  console.log(usage);
  process.exit(0);
}
const firstFlag = args.findIndex((arg) => arg.startsWith("-"));
const names = args.splice(0, firstFlag < 0 ? args.length : firstFlag);
for (const name of names) if (!Object.hasOwn(floods, name)) refuse(`There is no flood named ${name}.`);
const { sizes, on } = await Promise.try(() => parseSizes(args, floodSizes, ["json"])).catch((error: unknown) =>
  refuse(messageOf(error)),
);

for (const [name, flood] of Object.entries(floods)) {
  if (names.length > 0 && !names.includes(name)) continue;
  progress(`${name}: ${flood.summary}`);
  const start = performance.now();
  const dir = tempDir();
  const figures = await weather({ [name]: flood }, sizes, dir.path).catch((error: unknown) => {
    console.error(error);
    return [figure("failures, of which the cause is above", 1, { atMost: 0 })];
  });
  const results = [...figures, figure("in all", (performance.now() - start) / 1000, undefined, "s")].map(resultOf);
  const report = { benchmark: name, sizes, hardware: describeHardware(), results };
  console.log(on.has("json") ? JSON.stringify(report) : `${formatReport(report)}\n`);
  if (results.some(({ met }) => met === false)) {
    progress(`The logs are in ${dir.path}.`);
    process.exitCode = 1;
  } else {
    await dir[Symbol.asyncDispose]();
  }
}
