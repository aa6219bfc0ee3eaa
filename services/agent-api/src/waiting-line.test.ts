import { expect, test } from "@jest/globals";
import { WaitingLine } from "./waiting-line.ts";

test("calls work in turn, a full line refuses, and one that gives up frees its weight and never works", async () => {
  const line = new WaitingLine({ atOnce: 1, weight: 15, longestWaitMs: 60_000 });
  const [patient, impatient] = [new AbortController(), new AbortController()];
  const first = Promise.withResolvers<undefined>();
  const worked: string[] = [];
  const run = (name: string, weight: number, { signal } = patient) =>
    line.run(weight, signal, () => (worked.push(name), first.promise));

  const calls = [run("first", 5), run("second", 4)];
  const gone = run("gone", 6, impatient);
  await expect(run("refused", 1)).rejects.toThrow("Too many unaccepted machines");
  impatient.abort();
  await expect(gone).rejects.toThrow("given up");
  calls.push(run("third", 6));
  expect(worked).toEqual(["first"]);

  first.resolve(undefined);
  await Promise.all(calls);
  await run("later", 15);
  expect(worked).toEqual(["first", "second", "third", "later"]);
});
