import { expect, test } from "@jest/globals";
import { commandLine } from "./programs.ts";

test.each([
  ["keeps its own, less those with no value", [], ["--a=1", "--b=false"]],
  ["lets one replace its namesake", ["--a=2"], ["--b=false", "--a=2"]],
  ["does so too for one whose value follows", ["--a", "2"], ["--b=false", "--a", "2"]],
  ["takes no longer name for a namesake", ["--ab=2"], ["--a=1", "--b=false", "--ab=2"]],
])("a command line %s", (_, extra, line) => {
  expect(commandLine({ a: 1, b: false, c: undefined }, extra)).toEqual(line);
});
