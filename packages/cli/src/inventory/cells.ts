import { isIPv4 } from "node:net";
import { bareHost, reachableHost, splitHostPort } from "@ingot/endpoint";
import { hardwareLabelPrefix, isLabelKey, isLabelValue, parseMac, parseUuid } from "@ingot/lifecycle";
import { limits } from "./input.ts";
import { BadRow, type Cell } from "./table.ts";

export interface BmcAddress {
  endpoint: string;
  port?: number | undefined;
}

const asText = "Format the column as text, enter the value again from the vendor's file, and save.";
const mostMacs = 64;

function refuse(message: string): never {
  throw new BadRow(message);
}

/** The cell's text. Only a password keeps its spaces and its apostrophe, and may read "n/a". */
export function textOf({ column, text }: Cell): string {
  if (text.length > limits.cell) refuse(`is longer than ${limits.cell} characters. Look for a stray double quote.`);
  const trimmed = text.replace(/[\u200b-\u200f\ufeff]/g, "").trim();
  // A spreadsheet always writes the sign, so a serial number such as 7E12345 passes.
  if (/^\d+(?:[.,]\d+)?E\+\d+$/i.test(trimmed)) {
    refuse(`was turned into a number like 1.23E+11 by a spreadsheet, which lost its digits. ${asText}`);
  }
  if (/^#(?:NAME\?|REF!|VALUE!|DIV\/0!|NUM!|N\/A|#{3,})$/.test(trimmed)) {
    refuse(`holds a spreadsheet's error in place of its value. ${asText}`);
  }
  if (column.field === "password") return trimmed === "" ? "" : text;
  // Both are ways to keep a cell text in a spreadsheet.
  const plain = trimmed.replace(/^="(.*)"$/s, "$1").replace(/^'/, "");
  return /^(?:-+|n\/a|tb[ad])$/i.test(plain) ? "" : plain;
}

export function oneLine(text: string): string {
  if (/[\p{Cc}\ufffd]/u.test(text)) refuse("holds a line break, a tab or a broken character. Type it again.");
  return text.length <= 256 ? text : refuse("is longer than 256 characters. Shorten it.");
}

export function nameIn(text: string): string {
  const name = text.toLowerCase();
  if (name.length <= 63 && name.split(".").every((part) => /^[a-z\d](?:[a-z\d-]*[a-z\d])?$/.test(part))) return name;
  return refuse(
    "cannot name a Server. Use up to 63 letters, digits, dots and dashes, or rename the column to have it ignored.",
  );
}

export function uuidIn(text: string): string {
  const digits = text.replace(/^urn:uuid:|[\s{}-]/gi, "");
  const uuid = parseUuid(digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"));
  return uuid ?? refuse("is not a UUID, which has 32 hex digits. Correct it, or leave it empty.");
}

function macDigitsOf(word: string): string {
  const groups = word.replace(/^0x/i, "").split(/[:.\u2010-\u2015-]/);
  // Some systems print 0:c:29:a:b:c.
  return groups.map((group) => (groups.length === 6 && group.length === 1 ? `0${group}` : group)).join("");
}

/** Any number of MACs. A space may stand between two of them, or between the parts of one. */
export function macsIn(text: string): string[] {
  if (/^\d{6,11}$/.test(text)) refuse(`has too few digits for a MAC: a spreadsheet drops leading zeros. ${asText}`);
  const macs: string[] = [];
  const bad = "is not a MAC, which has 12 hex digits and is neither all 0 nor all f. Correct it.";
  let digits = "";
  for (const word of text.split(/[\s,;|/]+/)) {
    // 192.168.100.101 has twelve digits too.
    if (isIPv4(word)) refuse("holds an IP address in place of a MAC. Check that the columns have not slipped.");
    digits += macDigitsOf(word);
    if (digits.length < 12) continue;
    macs.push(parseMac(digits.replace(/..(?!$)/g, "$&:")) ?? refuse(bad));
    digits = "";
  }
  if (digits !== "" || macs.length === 0) refuse(bad);
  return macs.length <= mostMacs
    ? macs
    : refuse(`has more than ${mostMacs} MACs. Keep those that the machine may boot from.`);
}

export function portIn(text: string): number {
  const port = /^\d{1,5}(?:\.0)?$/.test(text) ? Number(text) : 0;
  return port >= 1 && port <= 65_535 ? port : refuse("is not a port. Give a number from 1 to 65535.");
}

export function addressIn(text: string): BmcAddress {
  const bad = "is not an IP address, a host name or an https:// URL. Correct it.";
  if (text.includes("@")) refuse("has a login in it. Put that in the columns for the user and the password.");
  if (/^https?:\/\//i.test(text)) {
    const url = URL.parse(oneLine(text)) ?? refuse(bad);
    // A URL reads 010 as octal, and would lead to another machine.
    if (/^[\d.]+$/.test(url.hostname) && !text.includes(`//${url.hostname}`)) refuse(bad);
    return { endpoint: url.origin + (url.pathname.startsWith("/redfish/v1/Systems/") ? url.pathname : "") };
  }
  if (/^\d{1,3}(?:,\d{3}){3}$|^\d{10,12}$/.test(text)) refuse(`was turned into a number by a spreadsheet. ${asText}`);
  if (/^[\d.]+$/.test(text) && /(?:^|\.)0\d/.test(text))
    refuse("has leading zeros, which can mean octal. Remove them.");
  if (/^(?:dhcp|static|dedicated|shared|none|yes|no|enterprise|express)$/i.test(text)) {
    refuse("holds a setting and not an address. Put the BMC's address there, or leave it empty.");
  }
  const split = splitHostPort(text);
  const endpoint = reachableHost(split?.host ?? text.replace(/\/\d{1,3}$/, "")) ?? refuse(bad);
  return { endpoint: endpoint.toLowerCase(), port: split && portIn(String(split.port)) };
}

/** One spelling for a BMC, whichever protocol and form it is named by. */
export function addressKey({ endpoint, port }: BmcAddress): string {
  const url = endpoint.includes("://") ? URL.parse(endpoint) : undefined;
  const split = url ? { host: bareHost(url.hostname), port: Number(url.port) } : splitHostPort(endpoint);
  const host = (split?.host ?? endpoint).toLowerCase();
  const unusualPort = [split?.port, port].find((each) => each && each !== 443 && each !== 623);
  return [reachableHost(host) ?? host, unusualPort, url?.pathname.replace(/\/$/, "")].join(" ");
}

export function interfaceIn(text: string): string {
  const word = text.toLowerCase().replace(/\s/g, "");
  if (["lanplus", "lan", "redfish"].includes(word)) return word;
  return /^ipmi(?:v?2(?:\.0)?)?$/.test(word)
    ? "lanplus"
    : refuse("is no protocol of Ingot's. Give ipmi, lan or redfish.");
}

export function fingerprintIn(text: string): string {
  return /^[\da-f]{2}(?::?[\da-f]{2}){31}$/i.test(text)
    ? text
    : refuse("is not a SHA-256, which has 64 hex digits. Correct it.");
}

/** Less those that Ingot writes itself from a machine's hardware. */
export function labelsIn(text: string, labelKey: string | undefined): [string, string][] {
  const words = labelKey ? [`${labelKey}=${text}`] : text.split(/[\s,;|]+/).filter(Boolean);
  const pairs = words.map((word): [string, string] => {
    const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(word) ?? [];
    if (isLabelKey(key) && isLabelValue(value)) return [key, value];
    return refuse(
      `is not ${labelKey ? "a label" : "labels like rack=r7,role=db"}. A key or value has up to 63 letters, digits, dots, dashes and underscores.`,
    );
  });
  return pairs.filter(([key]) => !key.startsWith(hardwareLabelPrefix));
}
