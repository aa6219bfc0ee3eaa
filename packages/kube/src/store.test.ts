import { expect, test } from "@jest/globals";
import type { KubeObject } from "@ingot/api";
import * as fc from "fast-check";
import { Store } from "./store.ts";

const object = (uid: string, version: number, name = "a"): KubeObject => ({
  apiVersion: "v1",
  kind: "Thing",
  metadata: { name, uid, resourceVersion: String(version), creationTimestamp: "" },
});

function listed(items: KubeObject[], version: number, during = (_: Store<KubeObject>) => {}, store = new Store([])) {
  store.beginList();
  during(store);
  store.endList(items, String(version));
  return store;
}

test("a list does not undo what was learned while it was under way", () => {
  const store = listed([object("1", 9), object("2", 8, "b")], 9, (store) => {
    store.learned(object("1", 10), true);
    store.learnedGone(object("2", 8, "b"), true);
    store.learned(object("3", 12, "c"), true);
  });
  expect([...store.objects.values()]).toEqual([object("1", 10), object("3", 12, "c")]);
});

test("a list wins when versions have gone backwards, as after a restore of etcd", () => {
  const store = listed([object("1", 90), object("2", 91, "b"), object("3", 92, "c")], 99);
  store.learnedGone(object("3", 92, "c"), true);
  listed([object("1", 5), object("3", 6, "c")], 9, undefined, store);
  store.watched("MODIFIED", object("1", 10));
  expect([...store.objects.values()]).toEqual([object("1", 10), object("3", 6, "c")]);
});

test("a list holds no second copy of what is unchanged", () => {
  const held = object("1", 9);
  const store = listed([held], 9);
  expect(store.listed(object("1", 9))).toBe(held);
  for (const other of [object("1", 10), object("2", 9), { ...object("1", 9), apiVersion: "v2" }]) {
    expect(store.listed(structuredClone(other))).toEqual(other);
  }
});

test("however the watch and our own answers interleave, an object only moves forwards and ends up right", async () => {
  const action = fc.constantFrom("write", "write", "delete", "watch", "answer");
  const steps = fc.array(fc.tuple(action, fc.nat(20)), { minLength: 10, maxLength: 40 });
  const property = fc.property(steps, (script) => {
    const store = listed([], 0);
    const watch: (() => ReturnType<typeof store.watched>)[] = [];
    const answers: typeof watch = [];
    const deleted = new Set<string>();
    let [live, version, newest] = [undefined as KubeObject | undefined, 0, 0];

    const deliver = (next: (typeof watch)[number] | undefined) => {
      for (const [now, before] of next?.() ?? []) {
        if (!now) deleted.add(before!.metadata.uid);
        else {
          expect([deleted.has(now.metadata.uid), Number(now.metadata.resourceVersion) > newest]).toEqual([false, true]);
          newest = Number(now.metadata.resourceVersion);
        }
      }
    };
    for (const [step, choice] of script) {
      const before = live;
      if (step === "write") {
        const now = (live = object(before?.metadata.uid ?? `uid${version}`, ++version));
        watch.push(() => store.watched(before ? "MODIFIED" : "ADDED", now));
        answers.push(() => store.learned(now, true));
      } else if (step === "delete" && before) {
        const last = object(before.metadata.uid, ++version);
        live = undefined;
        watch.push(() => store.watched("DELETED", last));
        answers.push(() => store.learnedGone(before, true));
      } else if (step === "watch") deliver(watch.shift());
      else deliver(answers.splice(choice % (answers.length || 1), 1)[0]);
    }
    [...watch, ...answers].forEach(deliver);
    expect(store.objects.get("a")).toEqual(live);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
