import { isNull, meaningOf } from "./json-values.ts";
import { showPointer } from "./operations.ts";
import { type Place, type Rule, ruleAt } from "./talos-fields.ts";
import { type Budget, type List, type Mapping, Problem, type Scalar, type Value } from "./tree.ts";

const nouns = { scalar: "a single value", mapping: "a mapping", list: "a list" };

function clash(place: Place, patch: string, base: string): Problem {
  return new Problem(
    `it has ${patch} at ${showPointer(place.slice(1))}, where the config has ${base}. ` +
      `Correct the patch, or remove the config's value first with "$patch: delete"`,
  );
}

function typeOf(scalar: Scalar): string {
  const meaning = meaningOf(scalar);
  if (typeof meaning !== "number") return `a ${typeof meaning}`;
  return /^[-+]?0x|^[^.e]*$/i.test(scalar.text) ? "an integer" : "a decimal";
}

/** Go cannot tell an empty string or a 0 from a field that the patch left out, so Talos ignores them. */
function isIgnored(base: Scalar, patch: Scalar, place: Place): boolean {
  const rule = ruleAt(place);
  if (rule?.kind === "free" && typeOf(base) !== typeOf(patch)) throw clash(place, typeOf(patch), typeOf(base));
  if (rule?.kind === "nullable") return false;
  if (rule?.kind === "duration") return /^(?:0+(?:[nuµm]?s|m|h)?)?$/.test(patch.text);

  const meaning = meaningOf(patch);
  const parent = ruleAt(place.slice(0, -1));
  const isNumberField = typeof meaningOf(base) === "number" && !(parent?.kind === "map" && parent.values === "text");
  return meaning === "" || (meaning === 0 && isNumberField);
}

/** One spelling for values that Talos reads alike. Empty for one that matches nothing. */
function spelling(value: Value | undefined, budget: Budget): string {
  budget.step();
  if (!value || value.kind === "list") return "";
  if (value.kind === "scalar") return String(meaningOf(value) ?? "");
  // Talos compares a selector's `physical` by its address in memory, so a selector that has it equals no other.
  if (spelling(value.entries.get("physical")?.value, budget)) return "";
  const fields = [...value.entries].map(([name, entry]) => [name, spelling(entry.value, budget)]);
  return JSON.stringify(fields.filter(([, text]) => text !== "").toSorted());
}

function mergeKeyed(base: List, patch: List, rule: Rule & { kind: "keyed" }, place: Place, budget: Budget): void {
  const identities = (item: Value): string[] =>
    rule.keys.flatMap((key) => {
      const text = spelling(item.kind === "mapping" ? item.entries.get(key)?.value : undefined, budget);
      return text ? [`${key}=${text}`] : [];
    });
  const positions = new Map<string, number>();
  const remember = (item: Value, position: number): void => {
    for (const identity of identities(item)) if (!positions.has(identity)) positions.set(identity, position);
  };
  base.items.forEach(remember);

  for (const item of patch.items) {
    const position = positions.get(identities(item)[0] ?? "") ?? base.items.length;
    const match = base.items[position];
    if (match?.kind === "mapping" && item.kind === "mapping" && rule.onMatch === "merge") {
      mergeMappings(match, item, place, budget);
    } else base.items[position] = item;
    remember(item, position);
  }
}

function merge(base: Value | undefined, patch: Value, place: Place, budget: Budget): Value {
  const rule = ruleAt(place);
  if (!base || isNull(base)) {
    // The patch's own items merge with one another.
    const isKeyed = rule?.kind === "keyed" && patch.kind === "list";
    return isKeyed ? merge({ kind: "list", items: [] }, patch, place, budget) : patch;
  }
  if (isNull(patch)) return base;

  if (base.kind === "scalar" && patch.kind === "scalar") return isIgnored(base, patch, place) ? base : patch;
  if (base.kind === "list" && patch.kind === "list") {
    if (rule?.kind === "replaced") return patch;
    if (rule?.kind === "keyed") mergeKeyed(base, patch, rule, place, budget);
    else for (const item of patch.items) base.items.push(item);
    return base;
  }
  if (base.kind === "mapping" && patch.kind === "mapping") {
    if (rule?.kind === "replaced" && patch.entries.size > 0) return patch;
    mergeMappings(base, patch, place, budget);
    return base;
  }
  throw clash(place, nouns[patch.kind], nouns[base.kind]);
}

/** Talos's strategic merge. It changes `base`, which takes over parts of `patch`. */
export function mergeMappings(base: Mapping, patch: Mapping, place: Place, budget: Budget): void {
  const rule = ruleAt(place);
  const perKey = rule?.kind === "map" && rule.values === "replaced";
  for (const [name, { key, value }] of patch.entries) {
    const present = base.entries.get(name);
    const merged = perKey && !isNull(value) ? value : merge(present?.value, value, [...place, name], budget);
    base.entries.set(name, { key: present?.key ?? key, value: merged });
  }
}
