import { expect, test } from "@jest/globals";
import { Display, frame, type Row } from "./display.ts";

const row = (machine: string, phase: string): Row => ({
  machine,
  phase,
  hardware: "UEFI",
  server: "a-long-server-name",
  power: "on",
  reason: "Why",
});

test("a table that is too large is cut to the terminal, and still counts every machine", () => {
  const rows = [row("m1", "Wiping"), row("m2", "Wiping"), row("m3", "Held")];
  expect(frame(rows, 3, 44)).toEqual([
    "MACHINE  HARDWARE  PHASE   POWER  REASON  S…",
    "m1       UEFI      Wiping  on     Why     a…",
    "2 Wiping, 1 Held (2 not shown)",
  ]);
  expect(frame(rows, 0, 80)).toEqual(["2 Wiping, 1 Held (3 not shown)"]);
});

test("a pipe gets one line per change, and no escape sequence", () => {
  let text = "";
  const display = new Display({ write: (chunk) => Boolean((text += chunk)) });
  display.open();
  for (const phase of ["Wiping", "Wiping", "Held\x1b[2J"]) display.update(row("m1", phase));
  expect(text.trimEnd().split("\n")).toEqual([
    expect.stringContaining("m1  Wiping"),
    expect.stringContaining("m1  Held\\u001b[2J"),
  ]);
});
