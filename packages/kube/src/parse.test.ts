import { expect, test } from "@jest/globals";
import { parseEvent } from "./parse.ts";

const owning = (field: string) => [{ fieldsV1: { [field]: {} } }, { manager: "other" }];
const quoted = { metadata: { managedFields: owning("f:spec") } };
const parsed = (object: object) => parseEvent(JSON.stringify({ type: "ADDED", object }));

test("an event is read without its object's managedFields", () => {
  const annotations = { applied: JSON.stringify(quoted) };
  expect(parsed({ metadata: { annotations, managedFields: owning("f:spec"), name: "a" }, spec: quoted })).toEqual({
    type: "ADDED",
    object: { metadata: { annotations, managedFields: 0, name: "a" }, spec: quoted },
  });
});

test.each([
  ["it has none, and quotes some", { metadata: { name: "a" }, spec: quoted }],
  ["it quotes some before its own", { data: quoted, metadata: { managedFields: owning("f:data") } }],
  ["one of their names looks like their end", { metadata: { managedFields: owning("f:}]}}}"), name: "a" } }],
])("nothing is cut out if %s", (_, object) => {
  expect(parsed(object)).toEqual({ type: "ADDED", object });
});
