import { expect, test } from "@jest/globals";
import { bootSettings } from "./settings.ts";

test.each([
  ["sidero.mac=52:54:00:ab:cd:ef", 5000],
  ["sidero.mac=52-54-00-AB-CD-EF ingot.settle=30\n", 30_000],
])("reads %j", (commandLine, quietMs) => {
  expect(bootSettings(commandLine)).toEqual({ mac: "52:54:00:ab:cd:ef", quietMs });
});

test.each(["", "sidero.mac=eth0"])("refuses %j", (commandLine) => {
  expect(() => bootSettings(commandLine)).toThrow("sidero.mac must be");
});

test.each(["0", "121", "5s", ""])("refuses to settle for %j", (seconds) => {
  expect(() => bootSettings(`sidero.mac=52:54:00:ab:cd:ef ingot.settle=${seconds}`)).toThrow("from 1 to 120");
});
