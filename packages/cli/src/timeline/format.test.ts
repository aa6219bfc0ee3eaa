import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { MachineEventSchema, Step } from "@ingot/proto";
import { expect, test } from "@jest/globals";
import { formatDuration } from "../terminal.ts";
import { formatSteps, formatTable } from "./format.ts";

const at = (ms: number, step: number, fields: MessageInitShape<typeof MachineEventSchema> = {}) =>
  Object.assign(create(MachineEventSchema, fields), { time: timestampFromMs(ms), source: "s", step });

test("each step shows the time since the last and since the first, and progress only its last report", () => {
  const events = [
    at(0, Step.DHCP_OFFERED, { detail: "UEFI" }),
    at(250, Step.WIPE_PROGRESS, { detail: "10%" }),
    at(1500, Step.WIPE_PROGRESS, { detail: "90%" }),
    at(66_500, Step.WIPE_FAILED, { detail: "sda", warning: true }),
    at(66_520, 99),
  ];
  expect(formatTable(events).split("\n")).toEqual([
    "TIME (UTC)               TOOK    ELAPSED  SOURCE  STEP           DETAIL",
    "1970-01-01 00:00:00.000  +0ms    0ms      s       DHCP offered   UEFI",
    "1970-01-01 00:00:01.500  +1.5s   1.5s     s       Wipe progress  90%",
    "1970-01-01 00:01:06.500  +1m05s  1m07s    s       Wipe failed    WARNING: sda",
    "1970-01-01 00:01:06.520  +20ms   1m07s    s       Step 99",
  ]);
  expect(JSON.parse(formatSteps(events, "json"))[2]).toMatchObject({
    step: "WIPE_PROGRESS",
    tookMs: 1250,
    elapsedMs: 1500,
  });
});

test("a machine cannot steer the terminal, in either format", () => {
  const detail = "\x1b[2J\r\n\x9b\u202e\u{e0041}";
  const events = [at(0, Step.REGISTERED, { detail })];
  expect(formatTable(events)).toContain(String.raw`\u001b[2J\u000d\u000a\u009b\u202e\udb40\udc41`);
  expect(formatSteps(events, "json")).toMatch(/^[\n -~]+$/);
  expect(JSON.parse(formatSteps(events, "json"))[0].detail).toBe(detail);
});

test.each([
  [999, "999ms"],
  [59_940, "59.9s"],
  [59_990, "1m00s"],
  [3_900_000, "1h05m"],
  [93_600_000, "1d02h"],
])("%d ms reads %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test("a log line does not shorten the step that follows it", () => {
  const events = [at(0, Step.LINKED), at(400, Step.MACHINE_LOG, { detail: "eth0" }), at(500, Step.TALOS_EVENT)];
  expect(formatTable(events).split("\n").slice(2)).toEqual([
    "1970-01-01 00:00:00.400  +400ms  400ms    s       Machine log  eth0",
    "1970-01-01 00:00:00.500  +500ms  500ms    s       Talos event",
  ]);
});
