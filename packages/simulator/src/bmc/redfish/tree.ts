import type { Chassis } from "../chassis.ts";
import type { RedfishQuirks } from "./quirks.ts";

export type Json = Record<string, unknown>;

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body?: Json;
}

/** A write that was found valid. It is carried out at once, or as a task. */
export interface Change {
  /** For the command log. */
  name: string;
  run(): void;
}

export interface Node {
  body?: Json;
  /** The members' paths, if this is a collection. */
  members?: string[];
  isForbidden?: boolean;
  POST?(body: Json): Change | Answer;
  PATCH?(body: Json): Change | Answer;
}

/** Resources by path, as they are at this moment. */
export type Tree = Record<string, Node>;

export interface Wiring {
  chassis: Chassis;
  quirks: RedfishQuirks;
}

const root = "/redfish/v1";
export const paths = {
  root,
  sessions: `${root}/SessionService/Sessions`,
  systems: `${root}/Systems`,
  system: `${root}/Systems/1`,
  manager: `${root}/Managers/1`,
  chassis: `${root}/Chassis/1`,
  tasks: `${root}/TaskService/TaskMonitors`,
};

export const link = (path: string): Json => ({ "@odata.id": path });

/** `message` is a name from the standard's Base registry. */
export function fault(status: number, message: string, ...args: unknown[]): Answer {
  const code = `Base.1.8.${message}`;
  const info = { MessageId: code, Message: `${message}: ${args.join(", ")}`, MessageArgs: args };
  return { status, body: { error: { code, message, "@Message.ExtendedInfo": [info] } } };
}

/** A collection with its members, numbered from 1. */
export function collection(path: string, bodies: Json[]): Tree {
  const members = bodies.map((body, index): [string, Node] => [
    `${path}/${index + 1}`,
    { body: { Id: String(index + 1), ...body } },
  ]);
  return { [path]: { members: members.map(([member]) => member) }, ...Object.fromEntries(members) };
}
