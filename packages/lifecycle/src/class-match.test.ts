import { expect, test } from "@jest/globals";
import { isMember, selectorFault } from "./index.ts";
import { machine } from "./machine.fixture.ts";

const hardware = {
  system: { manufacturer: "Dell Inc." },
  compute: { totalCoreCount: 16, processors: [{ manufacturer: "Intel" }, { manufacturer: "AMD" }] },
  memory: { totalSize: "64 GB" },
};
const labels = { zone: "a", rack: "7" };
const { server } = machine({ labels, spec: { hardware } });
const has = (...entries) => ({ qualifiers: { hardware: entries } });
const cpus = (...makers) => ({ compute: { processors: makers.map((manufacturer) => ({ manufacturer })) } });
const labelled = (...labelSelectors) => ({ qualifiers: { labelSelectors } });
const where = (key, operator, values?) => ({ selector: { matchExpressions: [{ key, operator, values }] } });

test.each([
  ["an empty class", {}, true],
  ["empty tests", { selector: {}, qualifiers: { hardware: [], labelSelectors: [] } }, true],
  ["an empty hardware entry", has({}), true],
  ["zero values as wildcards", has({ system: { manufacturer: "" }, storage: { deviceCount: 0, devices: [] } }), true],
  ["equal values", has({ system: { manufacturer: "Dell Inc." }, compute: { totalCoreCount: 16 } }), true],
  [
    "one unequal value in an entry",
    has({ system: { manufacturer: "Dell Inc." }, compute: { totalCoreCount: 8 } }),
    false,
  ],
  ["one matching entry of two", has({ compute: { totalCoreCount: 8 } }, { memory: { totalSize: "64 GB" } }), true],
  ["another case", has({ system: { manufacturer: "dell inc." } }), false],
  ["a size spelled differently", has({ memory: { totalSize: "64GB" } }), false],
  ["a part that the server lacks", has({ storage: { deviceCount: 1 } }), false],
  ["the first of a list", has(cpus("Intel")), true],
  ["the second of a list in first place", has(cpus("AMD")), false],
  ["the second of a list in its place", has(cpus("", "AMD")), true],
  ["a longer list, even of wildcards", has(cpus("", "", "")), false],
  ["one label pair of two", labelled({ zone: "a", rack: "9" }), true],
  ["one label map of two", labelled({ zone: "b" }, { rack: "7" }), true],
  ["no label pair", labelled({ zone: "b" }), false],
  ["an empty label map", labelled({}), false],
  ["all of matchLabels", { selector: { matchLabels: labels } }, true],
  ["part of matchLabels", { selector: { matchLabels: { zone: "a", rack: "9" } } }, false],
  ["In", where("zone", "In", ["b", "a"]), true],
  ["NotIn", where("zone", "NotIn", ["a"]), false],
  ["NotIn on a missing label", where("row", "NotIn", ["a"]), true],
  ["Exists on a name that every object inherits", where("constructor", "Exists"), false],
  ["DoesNotExist", where("zone", "DoesNotExist"), false],
  ["a selector whose qualifiers fail", { ...where("zone", "Exists"), ...has(cpus("AMD")) }, false],
])("%s", (_, spec, member) => {
  expect(isMember(server, { spec })).toBe(member);
});

test.each([
  ["an unaccepted server", { accepted: false }, {}],
  ["a cordoned server", { cordoned: true }, {}],
  ["a server without an inventory, to any hardware entry", {}, has({})],
])("%s is no member", (_, own, spec) => {
  expect(isMember(machine({ spec: own }).server, { spec })).toBe(false);
});

test.each([
  [where("example.com/zone", "In", ["a", ""]), undefined],
  [where("zone", "In", []), "In on zone needs values"],
  [where("zone", "Exists", ["a"]), "Exists on zone takes no values"],
  [where("a/b/c", "Exists"), '"a/b/c" is not a label key'],
  [{ selector: { matchLabels: { zone: "a b" } } }, '"a b" is not a label value'],
])("the fault of %j", (spec, fault) => {
  expect(selectorFault({ spec })).toBe(fault);
});
