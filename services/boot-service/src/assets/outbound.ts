import http from "node:http";
import https from "node:https";

/** How downloads leave the site. */
export interface Outbound {
  /** Where to ask for what the URL names. */
  locate(url: URL): URL;
  agentFor(url: URL): http.Agent;
}

const proxyVariables = ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"];

/** Node would ignore a proxy without a scheme, and quote a malformed one with its password. */
function proxyUrl(name: string, text: string): string {
  const url = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (url && ["http:", "https:"].includes(url.protocol) && !/%(?![\da-f]{2})/i.test(url.href)) return url.href;
  throw new Error(`${name} is not the URL of an HTTP proxy. Write it as http://HOST:PORT, with any login URL-encoded.`);
}

/** Node takes "example.com" for that host alone. Most programs include its subdomains, and operators expect that. */
function withSubdomains(noProxy: string): string {
  const entries = noProxy.split(/[\s,]+/).filter(Boolean);
  return entries.flatMap((entry) => (/^\w/.test(entry) ? [entry, `.${entry}`] : [entry])).join(",");
}

/** The URL's own login is for its own host, so the mirror never gets it. */
function mirrored(url: URL, mirror: URL): URL {
  if (url.origin === mirror.origin) return url;
  const target = new URL(mirror);
  target.pathname = `${mirror.pathname.replace(/\/+$/, "")}/${url.host}${url.pathname}`;
  target.search = url.search;
  return target;
}

/** Only these agents know the proxy, so nothing but downloads can use it. Throws if a variable is malformed. */
export function outbound(env: NodeJS.ProcessEnv, mirror?: string): Outbound {
  const proxyEnv: NodeJS.ProcessEnv = { NO_PROXY: withSubdomains([env.no_proxy, env.NO_PROXY].find(Boolean) ?? "") };
  for (const name of proxyVariables) if (env[name]) proxyEnv[name] = proxyUrl(name, env[name]);
  const [plain, secure] = [new http.Agent({ proxyEnv }), new https.Agent({ proxyEnv })];
  return {
    locate: (url) => (mirror ? mirrored(url, new URL(mirror)) : url),
    agentFor: (url) => (url.protocol === "https:" ? secure : plain),
  };
}
