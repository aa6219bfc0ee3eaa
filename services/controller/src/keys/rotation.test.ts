import { describe, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { lateness, nextStep, type Observed, type Progress, type Step } from "./rotation.ts";

const policy = { intervalMs: 1000, delayMs: 10, tokenLifetimeMs: 100 };
const key = (id: string) => ({ id, secret: id });

interface Sketch extends Partial<Progress>, Partial<Pick<Observed, "agentApi" | "webhook">> {
  ring?: string[];
  pins?: string[];
  asked?: string;
  answered?: string;
}

function observed({ ring = ["a"], pins = ["A"], asked, answered, agentApi, webhook, ...progress }: Sketch): Observed {
  return {
    boot: { ring: ring.map(key), pins, answered, progress: { stage: "idle", since: 0, retiring: {}, ...progress } },
    request: asked,
    agentApi: agentApi ?? { rotates: true, current: "A" },
    webhook,
  };
}

const wait = (until: number) => ({ kind: "wait", until });
const write = (sketch: Sketch) => ({ kind: "write", boot: observed(sketch).boot, news: expect.any(String) });
const prepared = { rotates: true, current: "A", next: "B" };
const served = { rotates: true, current: "B", previous: "A" };
const foreign = { rotates: false, current: "A" };
const hook = { rotates: true, current: "V", next: "W", trusted: true };
const published: Sketch = { stage: "published", ring: ["a", "b"], pins: ["A", "B"], nextKey: "b", agentApi: prepared };
const switched: Sketch = {
  stage: "switched",
  ring: ["b", "a"],
  pins: ["A", "B"],
  retiring: { a: 110 },
  agentApi: served,
};
const full = [..."acdefghijklmnopq"];

describe("the next step", () => {
  // prettier-ignore
  test.each<[string, Sketch, number, object]>([
    ["young keys are left alone", {}, 999, wait(1000)],
    ["an answered request asks for nothing", { asked: "1", answered: "1" }, 5, wait(1000)],
    ["old keys begin a rotation", {}, 1000, { kind: "prepare", identity: "agentApi" }],
    ["so does a new request, even an empty one", { asked: "", answered: "1" }, 5, { kind: "prepare", identity: "agentApi" }],
    ["the webhook is prepared too", { agentApi: prepared, webhook: { ...hook, next: undefined } }, 1000, { kind: "prepare", identity: "webhook" }],
    ["the delay waits for caBundle", { agentApi: prepared, webhook: { ...hook, trusted: false } }, 1000, wait(Infinity)],
    ["a new key only verifies at first", { agentApi: prepared, asked: "1" }, 5, write({ ...published, since: 5, request: "1" })],
    ["an operator's certificate stays", { agentApi: foreign }, 1000, write({ ...published, pins: ["A"], since: 1000 })],
    ["nothing is used before the delay", published, 9, wait(10)],
    ["nor while caBundle is missing", { ...published, webhook: { ...hook, trusted: false } }, 10, wait(Infinity)],
    ["the TLS key is served after it", published, 10, { kind: "serve", identity: "agentApi" }],
    ["a pin that was removed starts the delay again", { ...published, pins: ["A"] }, 50, write({ ...published, since: 50 })],
    ["so does a key that was removed", { ...published, ring: ["a"], nextKey: "x" }, 50, write({ ...published, since: 50 })],
    ["the new key signs, and every other gets a date", { ...published, ring: ["own", "a", "z", "b"], retiring: { z: 40 }, agentApi: served }, 10,
      write({ ...switched, ring: ["b", "own", "a", "z"], since: 10, retiring: { own: 120, a: 120, z: 40 } })],
    ["the old pin outlasts the switch", switched, 9, wait(10)],
    ["the old certificate goes", switched, 10, { kind: "forget", identity: "agentApi" }],
    ["the request answered is the one that began it", { ...switched, agentApi: { rotates: true, current: "B" }, request: "1", asked: "2" }, 10,
      write({ ring: ["b", "a"], pins: ["B"], since: 10, retiring: { a: 110 }, answered: "1" })],
    ["an operator's pins stay with their certificate", { ...switched, agentApi: foreign, answered: "0" }, 10,
      write({ ring: ["b", "a"], pins: ["A", "B"], since: 10, retiring: { a: 110 }, answered: "0" })],
    ["an old key stays while its tokens live", { ring: ["b", "a"], retiring: { a: 110 } }, 109, wait(110)],
    ["and then goes", { ring: ["b", "a", "own"], retiring: { a: 110 } }, 110, write({ ring: ["b", "own"] })],
    ["unless it signs again", { ring: ["a", "b"], retiring: { a: 110 } }, 110, write({ ring: ["a", "b"] })],
    ["a replaced certificate is pinned at once", { pins: ["X", "Y", "Z"] }, 5, write({ pins: ["A", "X", "Y"] })],
    ["a full ring waits for room", { ring: full, retiring: { q: 2000 }, agentApi: prepared }, 1000, wait(2000)],
    ["and makes some if none is coming", { ring: full, agentApi: prepared }, 1000,
      write({ ring: full, retiring: Object.fromEntries(full.slice(1).map((id) => [id, 1110])) })],
  ])("%s", (_, sketch, now, step) => {
    expect(nextStep(observed(sketch), policy, now, key("b"))).toEqual(step);
  });
});

function after(state: Observed, step: Step, fresh: string): Observed {
  if (step.kind === "wait") return state;
  if (step.kind === "write") return { ...state, boot: step.boot };
  const { current, next = "" } = state.agentApi;
  const changes = {
    prepare: { next: fresh },
    serve: { current: next, next: undefined, previous: current },
    forget: { previous: undefined },
  };
  return { ...state, agentApi: { ...state.agentApi, ...changes[step.kind] } };
}

test("however steps, pauses and requests interleave, nothing is used early or dropped early, and requests are answered", () => {
  const moves = fc.array(fc.record({ pause: fc.constantFrom(0, 1, 9, 10, 105, 1000), asks: fc.boolean() }), {
    minLength: 60,
    maxLength: 60,
  });
  fc.assert(
    fc.property(moves, (random) => {
      const calm = Array.from({ length: 40 }, () => ({ pause: 10, asks: false }));
      const firstSeen = new Map([
        ["a", -Infinity],
        ["A", -Infinity],
      ]);
      const lastUsed = new Map<string, number>();
      let [state, now] = [observed({}), 0];
      for (const [index, { pause, asks }] of [...random, ...calm].entries()) {
        now += pause;
        lastUsed.set(state.boot.ring[0].id, now).set(state.agentApi.current, now);
        if (asks) state = { ...state, request: String(index) };
        state = after(state, nextStep(state, policy, now, key(`k${index}`)), `P${index}`);

        const trusted = [...state.boot.ring.map(({ id }) => id), ...state.boot.pins];
        for (const name of trusted) if (!firstSeen.has(name)) firstSeen.set(name, now);
        const early = [state.boot.ring[0].id, state.agentApi.current].filter(
          (name) => !(now - firstSeen.get(name) >= 10),
        );
        const lost = [...lastUsed].filter(
          ([name, at]) => !trusted.includes(name) && now - at < (/^[ak]/.test(name) ? 110 : 10),
        );
        if (early.length + lost.length > 0) expect({ early, lost }).toEqual({ early: [], lost: [] });
      }
      expect(state.boot.answered).toBe(state.request);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ["idle", 1000, 0],
  ["idle", 1300, 300],
  ["published", 5, 0],
  ["published", 310, 300],
  ["switched", 310, 300],
] as const)("a rotation that has been %s for %i ms is %i ms late", (stage, now, late) => {
  expect(lateness({ stage, since: 0, retiring: {} }, policy, now)).toBe(late);
});
