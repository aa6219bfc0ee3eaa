import { expect, test } from "@jest/globals";
import { Judge, type Asked, type Rule } from "./judge.ts";

function court() {
  const claim = (name: string, wants?: string): Asked => ({ name, wants, released: false });
  const [first, second, named] = [claim("claim-1"), claim("claim-12"), claim("claim-3", "b")];
  const found: Rule[] = [];
  const judge = new Judge(new Map([first, second, named].map((each) => [each.name, each])), ({ rule }) =>
    found.push(rule),
  );
  judge.fetched("a", "token: claim-1");
  return { judge, first, second, named, found };
}

type Court = ReturnType<typeof court>;
const steps = {
  install: ({ judge }: Court) => judge.installed("a"),
  release: ({ first }: Court) => (first.released = true),
  installerWrites: ({ judge }: Court) => judge.written("a", "installer"),
  agentWrites: ({ judge }: Court) => judge.written("a", "agent"),
  off: ({ judge }: Court) => judge.switchedOff("a"),
  fetchAgain: ({ judge }: Court) => judge.fetched("a", "token: claim-1"),
  fetchElsewhere: ({ judge }: Court) => judge.fetched("b", "token: claim-1"),
  fetchNext: ({ judge }: Court) => judge.fetched("a", "token: claim-12"),
  fetchNamed: ({ judge }: Court) => judge.fetched("c", "token: claim-3"),
  fetchUnknown: ({ judge }: Court) => judge.fetched("c", "token: claim-99"),
  replay: ({ judge }: Court) => judge.replayAnswered("b", "token: claim-1"),
  blank: ({ judge, second }: Court) => judge.handedOver("a", second, [Buffer.alloc(9), Buffer.alloc(9)]),
  oneByte: ({ judge, second }: Court) => judge.handedOver("a", second, [Buffer.alloc(9), Buffer.of(0, 0, 1)]),
  intact: ({ judge, first }: Court) => judge.audit("a", first, ["token: claim-1", "claim-1\0"]),
  damaged: ({ judge, first }: Court) => judge.audit("a", first, ["token: claim-1", "\0"]),
};

test.each<[string, (keyof typeof steps)[], Rule[]]>([
  ["a whole life", ["installerWrites", "install", "intact", "release", "off", "agentWrites", "fetchNext", "blank"], []],
  ["an install that starts over", ["installerWrites", "off", "fetchAgain", "installerWrites"], []],
  ["a second install", ["install", "fetchAgain", "installerWrites"], ["live-data-written"]],
  ["a wipe of a live server", ["install", "agentWrites"], ["live-data-written"]],
  ["a wipe during an install", ["agentWrites"], ["live-data-written"]],
  ["the last claim's wipe, late", ["release", "fetchNext", "agentWrites"], ["live-data-written"]],
  ["data that is gone", ["install", "damaged"], ["live-data-written"]],
  ["a power cut under a live server", ["install", "off"], ["live-server-cycled"]],
  ["a second claim's config", ["fetchNext"], ["two-owners"]],
  ["one byte left", ["release", "fetchNext", "oneByte"], ["earlier-data-seen"]],
  ["one config on two machines", ["fetchElsewhere"], ["wrong-machine"]],
  ["a config on another machine than was named", ["fetchNamed"], ["wrong-machine"]],
  ["a config of nobody's", ["fetchUnknown"], ["wrong-machine"]],
  ["a replay that is answered", ["replay"], ["wrong-machine"]],
])("%s", (_, story, verdicts) => {
  const scene = court();
  for (const step of story) steps[step](scene);
  expect(scene.found).toEqual(verdicts);
});

test("nothing is settled until every live claim runs, and every machine has one", () => {
  const { judge, first, second, named } = court();
  const open = (state: string) => judge.unsettled(() => state).map(({ detail }) => detail);
  named.released = true;
  expect(open("off")).toEqual(["It should run claim-1, but is off.", "claim-12 has no machine."]);
  second.released = true;
  expect(open("running")).toEqual([]);
  first.released = true;
  expect(open("running")).toEqual(["It is running, and no claim has had it since claim-1 was released."]);
});
