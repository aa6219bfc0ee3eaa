/** A map that forgets the key set longest ago once it is full. */
export class Recent<V> extends Map<string, V> {
  readonly #capacity: number;

  constructor(capacity: number) {
    super();
    this.#capacity = capacity;
  }

  override set(key: string, value: V): this {
    this.delete(key);
    if (this.size >= this.#capacity) this.delete(this.keys().next().value ?? "");
    return super.set(key, value);
  }
}
