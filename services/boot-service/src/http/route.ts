import type { IncomingMessage, ServerResponse } from "node:http";

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The decoded path segments after the route's own. */
  segments: string[];
  parameters: URLSearchParams;
  /** Answers with the message, and counts the reason. */
  refuse: (status: number, reason: string, message: string) => void;
}

export type Route = (exchange: Exchange) => Promise<void> | void;
