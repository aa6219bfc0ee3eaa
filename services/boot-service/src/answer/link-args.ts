import { linkApiUrl } from "@ingot/fleet";
import type { LinkArgs } from "@ingot/lifecycle";
import type { Context } from "../context.ts";

/** Undefined without --siderolink. Only a `recipient` is given a join token. */
export function linkArgs(
  context: Pick<Context, "link">,
  recipient: { server: string; allocation: string } | undefined,
): LinkArgs | undefined {
  const link = context.link?.current();
  if (!link) return undefined;
  const apiUrl = recipient && linkApiUrl(link, recipient.server, recipient.allocation);
  return { apiUrl, events: link.events, logs: link.logs };
}
