import { expect, test } from "@jest/globals";
import { pathsChangedSince, suitesTouchedBy } from "./touched.ts";

const suites = ["chart", "disks", "lifecycle", "networks/dhcp", "redfish", "sockets"];

test.each([
  ["README.md", []],
  ["packages/stack/src/stack.ts", []],
  ["e2e/src/lab/lab-stack.ts", []],
  ["e2e/src/lab/touched.ts", []],
  ["e2e/src/lab/run.test.ts", []],
  ["e2e/src/lab/hosted/images.ts", []],
  ["packages/bmc/src/bmc.ts", ["redfish"]],
  ["packages/dhcp/src/codec.ts", ["networks/dhcp", "sockets"]],
  ["e2e/lab/disks.test.ts", ["disks"]],
  ["e2e/src/lab/vm.ts", ["disks", "networks/dhcp", "redfish", "sockets"]],
])("a change to %s adds %j to the two suites that always run", (path, added) => {
  expect(suitesTouchedBy([path], suites)).toEqual(["chart", "lifecycle", ...added].sort());
});

test("a change to the lab's cluster runs every suite that uses it", () => {
  const users = ["chart", "hosted/pods", "images", "join"];
  expect(suitesTouchedBy(["e2e/src/lab/cluster/images.ts"], [...users, "redfish"])).toEqual(users);
});

test("a suite whose subject nobody has listed always runs", () => {
  expect(suitesTouchedBy([], ["new"])).toEqual(["new"]);
});

test.each(["no-such-revision", "--output=x"])("%s is no revision", (revision) => {
  expect(pathsChangedSince(revision)).toBeUndefined();
});
