import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { ConsoleService, type GetSessionResponse } from "@ingot/proto/console";
import { useSyncExternalStore } from "react";

type Session = { state: "asking" } | { state: "out"; why: string } | { state: "in"; person: GetSessionResponse };

const tokenKey = "ingot-token";
/** The token is kept for the tab alone, and never on the disk, so a new tab asks the open ones. */
const tabs = new BroadcastChannel(tokenKey);
const tabsAnswerMs = 150;
const listeners = new Set<() => void>();
let session: Session = { state: "asking" };

/** Empty behind a proxy that adds the token itself. */
export const ownToken = (): string => sessionStorage.getItem(tokenKey) ?? "";

export const api = createClient(
  ConsoleService,
  createConnectTransport({
    baseUrl: location.origin,
    useBinaryFormat: true,
    interceptors: [
      (next) => (request) => {
        if (ownToken()) request.header.set("authorization", `Bearer ${ownToken()}`);
        return next(request);
      },
    ],
  }),
);

function become(next: Session): void {
  session = next;
  for (const listener of listeners) listener();
}

export function endSession(why: string): void {
  sessionStorage.removeItem(tokenKey);
  become({ state: "out", why });
}

export function signOut(): void {
  tabs.postMessage({ signOut: true });
  endSession("");
}

/** The console's own words, or else what became of the connection. */
export function explain(error: unknown): string {
  const { code, rawMessage } = ConnectError.from(error);
  return code === Code.Unknown || code === Code.Canceled ? "The console cannot be reached." : rawMessage;
}

export async function signIn(pasted: string): Promise<void> {
  const token = pasted.trim().replace(/^bearer\s+/i, "");
  if (!/^[!-~]*$/.test(token)) {
    endSession("That is not a token: one is a single word. Copy it again.");
    return;
  }
  sessionStorage.setItem(tokenKey, token);
  try {
    become({ state: "in", person: await api.getSession({}) });
  } catch (error) {
    // After an outage, a reload must find the token still there.
    if (ConnectError.from(error).code !== Code.Unauthenticated) become({ state: "out", why: explain(error) });
    else endSession(token && explain(error));
  }
}

/** A link has it after the #, which a browser sends to no server. */
function takeLinkedToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token !== null) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

export async function resumeSession(): Promise<void> {
  let lent = "";
  tabs.onmessage = ({ data }: MessageEvent<{ ask?: true; token?: string; signOut?: true }>) => {
    if (data.ask && ownToken()) tabs.postMessage({ token: ownToken() });
    if (data.signOut) endSession("");
    lent = data.token ?? "";
  };
  addEventListener("hashchange", () => {
    const token = takeLinkedToken();
    if (token === null) return;
    become({ state: "asking" });
    void signIn(token);
  });
  const token = takeLinkedToken() ?? ownToken();
  if (!token) {
    tabs.postMessage({ ask: true });
    await new Promise((resolve) => setTimeout(resolve, tabsAnswerMs));
  }
  await signIn(token || lent);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useSession = (): Session => useSyncExternalStore(subscribe, () => session);
