import { expect, test } from "@jest/globals";
import { Command } from "commander";
import * as fc from "fast-check";
import { positionIn } from "./completion/position.ts";
import { inCommanderStyle } from "./kubectl-style.ts";

const program = new Command();
program.command("servers").alias("server").argument("[SERVER...]").option("-n, --namespace <NAME>");
program.command("migrate").command("back");

test.each([
  ["--context prod -n team servers a", "servers --context prod -n team a"],
  ["--kubeconfig=x -nteam server", "server --kubeconfig=x -nteam"],
  ["-n servers servers", "servers -n servers"],
  ["--context a migrate -n b back --yes", "migrate back --context a -n b --yes"],
  ["servers -o=json -l=a=b -- -o=x", "servers -o json -l a=b -- -o=x"],
  ["--context prod get servers a", "servers --context prod a"],
  ["servers --dry-run=client --wait=false --dry-run=none", "servers --dry-run --no-wait --dry-run=none"],
  ["version --client", "--version"],
  ["-n team --help", "--help"],
  ["-n team sevrers", "sevrers"],
  ["--context prod -- servers", "--context prod -- servers"],
])("%s is read as %s", (typed, read) => {
  expect(inCommanderStyle(program, typed.split(" ")).join(" ")).toBe(read);
});

const words = fc.array(
  fc.constantFrom("servers", "migrate", "back", "--context", "-n", "-nx", "--", "-o", "a", "", "-"),
);

test("a command that runs loses none of its words, least of all its cluster", () => {
  fc.assert(
    fc.property(words, (typed) => {
      const read = inCommanderStyle(program, typed);
      if (read[0] === "servers" || (read[1] === "back" && read[0] === "migrate"))
        expect(read.toSorted()).toEqual(typed.toSorted());
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("completion replaces exactly the last word", () => {
  fc.assert(
    fc.property(words, fc.string(), (earlier, last) => {
      const { lead, partial } = positionIn(program, [...earlier, last]);
      expect(lead + partial).toBe(last);
    }),
    { seed: 1 },
  );
});
