/**
 * Sets a key as the newest of a map that holds at most `capacity`. The oldest sixteenth go together, because finding
 * a Map's first key steps over every one that was deleted before it.
 */
export function setNewest<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, capacity: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size <= capacity) return;
  for (const oldest of map.keys().take(Math.ceil(capacity / 16))) map.delete(oldest);
}
