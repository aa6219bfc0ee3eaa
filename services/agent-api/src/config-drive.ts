import { Agent, get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { Code, ConnectError } from "@connectrpc/connect";
import { messageOf } from "@ingot/kube";
import { runningInstall, type AttemptRef } from "@ingot/lifecycle";
import { signToken } from "@ingot/pki/tokens";
import { formatHostPort } from "@ingot/service";
import type { Context } from "./context.ts";
import { withMachine, type Session } from "./session.ts";
import { unlessRefused } from "./wipes.ts";

/** Longer than metadata-service's own deadline, whose refusal says more. */
const deadlineMs = 20_000;
const tokenLifeMs = 5 * 60_000;

// An agent of its own knows no proxy, and a connection for each request never meets a replica that left.
const agent = new Agent({ keepAlive: false });

interface DriveRequest {
  metadataAddress: string;
  nic: string;
}

async function ask(
  { flags, keys }: Context,
  session: Session,
  request: DriveRequest,
): Promise<{ status?: number; body: string }> {
  const { server, uid, allocation, attested } = session;
  const token = signToken(keys.current().ring, { purpose: "config", server, uid, allocation, attested }, tokenLifeMs);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const headers = { authorization: `Bearer ${token}`, "x-forwarded-host": request.metadataAddress };
    const path = `/drive?nic=${encodeURIComponent(request.nic)}`;
    get({ ...flags.metadataUpstream, path, headers, agent, signal: AbortSignal.timeout(deadlineMs) }, resolve).on(
      "error",
      reject,
    );
  });
  return { status: response.statusCode, body: await text(response) };
}

/** metadata-service makes it, so that agent-api needs no right to read anybody's Secrets. */
export async function getConfigDrive(
  context: Context,
  session: Session,
  ref: AttemptRef,
  request: DriveRequest,
): Promise<{ label: string; files: Record<string, Uint8Array> }> {
  await withMachine(context, session, (machine) => Promise.resolve(unlessRefused(runningInstall(machine, ref))));
  const { status, body } = await ask(context, session, request).catch((error: unknown) => {
    const where = formatHostPort(context.flags.metadataUpstream);
    const message = `agent-api cannot reach metadata-service at ${where}: ${messageOf(error)}. Check --metadata-upstream.`;
    throw new ConnectError(message, Code.Unavailable);
  });
  if (status !== 200) throw new ConnectError(`There is no config yet. ${body.slice(0, 1024).trim()}`, Code.Unavailable);
  const { label, files } = JSON.parse(body) as { label: string; files: Record<string, string> };
  const decoded = Object.entries(files).map(([path, encoded]) => [path, Buffer.from(encoded, "base64")] as const);
  return { label, files: Object.fromEntries(decoded) };
}
