/** The fields of `defaults`, each replaced by the one in `given` unless that is undefined. */
export function withDefaults<T extends object>(defaults: T, given: NoInfer<Partial<T>> = {}): T {
  const entries = Object.entries(defaults) as [keyof T, unknown][];
  return Object.fromEntries(entries.map(([key, value]) => [key, given[key] ?? value])) as T;
}
