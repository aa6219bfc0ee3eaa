/* eslint-disable no-control-regex */
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { ScreenFilter } from "./screen-filter.ts";

const seeded = { seed: 115_200, numRuns: 500 };

function filtered(...chunks: (string | Uint8Array)[]): string {
  const filter = new ScreenFilter();
  return chunks.map((chunk) => filter.push(Buffer.from(chunk))).join("");
}

const harmless = [
  ["text", "Größe: 4 GiB ┌─┐\r\n\tok\b\x07"],
  ["colours", "\x1b[0m\x1b[1;37;44mSetup\x1b[38;5;208m\x1b[38:2::1:2:3m\x1b[m"],
  ["cursor moves", "\x1b[01;01H\x1b[H\x1b[25;80f\x1b[3A\x1b7\x1b8\x1b[s\x1b[u\x1bM"],
  ["erasing and scrolling", "\x1b[2J\x1b[K\x1b[1;24r\x1b[2L\x1b[P"],
  ["line drawing", "\x1b(0lqk\x1b(B\x1b)0\x0ex\x0f"],
  ["a full-screen program", "\x1b[?1049h\x1b[?1h\x1b=\x1b[?25l\x1b[?7l"],
];

const hostile = [
  ["a clipboard write", "\x1b]52;c;ZWNobyBoaQo=\x07"],
  ["a title", "\x1b]0;root@prod\x1b\\"],
  ["screen's title", "\x1bkroot@prod\x1b\\"],
  ["a link", "\x1b]8;;https://example.com\u009c"],
  ["a device control string", "\x1bP$qm\x1b\\"],
  ["other strings", "\x1b_Ga=T\x1b\\\x1b^x\x1b\\\x1bXx\x18"],
  ["a request for the answerback", "\x05"],
  ["requests for reports", "\x1b[6n\x1b[c\x1b[>c\x1bZ\x1b[21t\x1b[?1$p\x1b[>q\x1b[?u\x1b[x\x1b[?4m"],
  ["reports of the mouse and the focus", "\x1b[?1000h\x1b[?25;1004h\x1b[1;1;1;1;1T"],
  ["changes to the window and the keyboard", "\x1b[8;1;1t\x1b[?3h\x1b[2h\x1b[>4;2m\x1b[>1u"],
  ["the printer", "\x1b[5i"],
  ["another character set", "\x1b%@\x1b G"],
  ["erasing the scrollback", "\x1b[3J\x1b[03J"],
  ["C1 controls and reordering", "\u009b\u009d\u0090\u009a\u202e"],
  ["an overlong sequence", `\x1b[${"1;".repeat(200)}m`],
];

test.each(harmless)("passes %s", (_, text) => expect(filtered(text)).toBe(text));
test.each(hostile)("drops %s", (_, text) => expect(filtered("a", text, "b")).toBe("ab"));

test("a byte that is no UTF-8 cannot act as a C1 control", () => {
  expect(filtered(Buffer.of(0x9b), "6n")).toBe("\ufffd6n");
});

test("a full reset clears the screen and no more", () => {
  expect(filtered("\x1bcSeaBIOS")).toMatch(/^(?![^]*\x1bc)[^]*\x1b\[2JSeaBIOS$/);
});

test("a string that never ends hides one line, or 4,096 characters", () => {
  expect(filtered("\x1b]noise\r\nlogin:")).toBe("\nlogin:");
  expect(filtered(`\x1bP${"x".repeat(4099)}`)).toBe("xxx");
});

const samples = [...harmless, ...hostile].map(([, text]) => text);
const piece = fc.oneof(
  fc.constantFrom(...samples, ..."\x1b\x1b\x1b[[]P?;0123569mnchtJ\\\x07\x18\n\x00 ").map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 3 }),
);
const stream = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => Buffer.concat(pieces));

test("the result is the same wherever the packets end", async () => {
  await fc.assert(
    fc.property(stream, fc.array(fc.nat(300)), (bytes, places) => {
      const cuts = [0, ...places.toSorted((a, b) => a - b)];
      const whole = filtered(bytes);
      expect(filtered(...cuts.map((cut, index) => bytes.subarray(cut, cuts[index + 1])))).toBe(whole);
      expect(filtered(...[...bytes].map((byte) => Buffer.of(byte)))).toBe(whole);
    }),
    seeded,
  );
});

test("whatever comes in, no string, query, C1 control or unfinished sequence comes out", async () => {
  const drawing = /\x1b(?:[78DEM=>]|[()][0AB]|\[[\d;:]*[@A-MPSTXZ`abdefmrsu]|\[\??(?!100\d|[23][hl])\d+[hl])/g;
  await fc.assert(
    fc.property(stream, (bytes) => {
      expect(filtered(bytes).replace(drawing, "")).not.toMatch(/[\x00-\x06\x10-\x1f\x7f-\x9f]/);
    }),
    seeded,
  );
});

test("what is dropped takes nothing harmless with it", async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...harmless, ...hostile)), (rows) => {
      const kept = rows.filter((row) => harmless.includes(row));
      expect(filtered(...rows.map(([, text]) => text))).toBe(kept.map(([, text]) => text).join(""));
    }),
    seeded,
  );
});
