import { isIP } from "node:net";
import { bareHost, type HostPort, splitHostPort } from "@ingot/endpoint";
import { parseDuration } from "./duration.ts";

export { formatHostPort, type HostPort } from "@ingot/endpoint";

/** A setting, given as `--kebab-case` or as the variable `INGOT_KEBAB_CASE`. */
export interface Flag<T> extends FlagOptions {
  /** Stands for the value in `--help`. A boolean has none, and needs no value. */
  placeholder: string | undefined;
  /** Throws an Error that says what is expected. */
  parse: (text: string) => T;
}

interface FlagOptions {
  description: string;
  /** As it would be typed: "20m", 8083, false. */
  default?: string | number | boolean;
  required?: boolean;
  /** More variables to read, after the INGOT_ one. */
  env?: readonly string[];
  /** Never show the value in a message. */
  secret?: boolean;
}

/** Declarations by camelCase name. */
export type Flags = Record<string, Flag<unknown>>;

export type FlagValues<F extends Flags> = { [K in keyof F]: ReturnType<F[K]["parse"]> };

type Declared<T, O> = Flag<O extends { default: string | number | boolean } | { required: true } ? T : T | undefined>;

interface Range {
  min?: number;
  max?: number;
}

function declare<T, O extends FlagOptions>(
  options: O,
  placeholder: string,
  parse: (text: string) => T,
): Declared<T, O> {
  return { ...options, placeholder, parse };
}

function expected(what: string): never {
  throw new Error(`expected ${what}`);
}

function numberIn(text: string, syntax: RegExp, noun: string, { min = 0, max }: Range): number {
  const value = Number(text);
  if (syntax.test(text) && value >= min && value <= (max ?? Number.MAX_SAFE_INTEGER)) return value;
  return expected(max === undefined ? `${noun} of at least ${min}` : `${noun} from ${min} to ${max}`);
}

const whole = /^-?\d+$/;
const decimal = /^-?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i;

function parseBoolean(text: string): boolean {
  if (/^(1|t|true)$/i.test(text)) return true;
  return /^(0|f|false)$/i.test(text) ? false : expected("true or false");
}

function parseHostPort(text: string): HostPort {
  return splitHostPort(text) ?? expected("HOST:PORT, such as 192.0.2.1:8080 or [2001:db8::1]:8080");
}

/** The kinds of flag. One with neither a default nor `required: true` may be undefined. */
export const flag = {
  string: <const O extends FlagOptions>(options: O) => declare(options, "TEXT", (text) => text),

  /** False unless it has another default. */
  boolean: (options: FlagOptions): Flag<boolean> => ({
    default: false,
    ...options,
    placeholder: undefined,
    parse: parseBoolean,
  }),

  /** `min` is 0 unless given. */
  integer: <const O extends FlagOptions & Range>(options: O) =>
    declare(options, "N", (text) => numberIn(text, whole, "a whole number", options)),

  number: <const O extends FlagOptions & Range>(options: O) =>
    declare(options, "NUMBER", (text) => numberIn(text, decimal, "a number", options)),

  probability: <const O extends FlagOptions>(options: O) =>
    declare(options, "0..1", (text) => numberIn(text, decimal, "a probability", { max: 1 })),

  port: <const O extends FlagOptions>(options: O) =>
    declare(options, "PORT", (text) => numberIn(text, whole, "a port", { max: 65_535 })),

  /** Go's syntax in, milliseconds out. `min` is a duration too. */
  duration: <const O extends FlagOptions & { min?: string }>(options: O) =>
    declare(options, "DURATION", (text) => {
      const ms = parseDuration(text) ?? expected("a duration with a unit, such as 500ms, 90s or 1h30m");
      const { min = "0" } = options;
      return ms >= (parseDuration(min) ?? 0) ? ms : expected(`a duration of at least ${min}`);
    }),

  enum: <const O extends FlagOptions & { values: readonly string[] }>(options: O) =>
    declare(options, options.values.join("|"), (text): O["values"][number] =>
      options.values.includes(text) ? text : expected(`one of ${options.values.join(", ")}`),
    ),

  ip: <const O extends FlagOptions>(options: O) =>
    declare(options, "IP", (text) =>
      isIP(bareHost(text)) ? bareHost(text) : expected("an IP address, such as 192.0.2.1"),
    ),

  hostPort: <const O extends FlagOptions>(options: O) => declare(options, "HOST:PORT", parseHostPort),

  /** Gives the text as typed. `schemes` is http and https unless given. */
  url: <const O extends FlagOptions & { schemes?: readonly string[] }>(options: O) =>
    declare(options, "URL", (text) => {
      const { schemes = ["http", "https"] } = options;
      const url = /[\s\p{Cc}]/u.test(text) ? null : URL.parse(text);
      if (url?.host && schemes.includes(url.protocol.slice(0, -1))) return text;
      return expected(`a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(" or ")}`);
    }),

  /** `parse` throws an Error such as "expected a MAC address". */
  custom: <const O extends FlagOptions & { placeholder?: string; parse: (text: string) => unknown }>(options: O) =>
    declare(options, options.placeholder ?? "VALUE", options.parse as (text: string) => ReturnType<O["parse"]>),
};
