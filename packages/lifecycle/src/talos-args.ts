/** What a machine is told about SideroLink. Addresses are host:port. */
export interface LinkArgs {
  /** With the join token. Absent for a machine that has not shown enough to be given one. */
  apiUrl: string | undefined;
  events: string;
  logs: string;
}

export interface Services {
  /** Absent for a machine that has not shown enough to be given its config. */
  config: { metadata: string; token: string } | undefined;
  link?: LinkArgs;
  /** MAC[.VLAN] of the interface that has a static address or a VLAN, which a Talos config must name too. */
  nic?: string;
  /** Further spellings of host:port that lead to Ingot's config, and to its SideroLink. */
  aliases?: { config: readonly string[]; link: readonly string[] };
}

export const nicParameter = (nic: string | undefined): string => (nic ? `&nic=${nic.replaceAll(":", "-")}` : "");

/** The arguments that lead a system to Ingot's services, in Sidero's order and then Ingot's own. */
export function serviceArgs({ config, link, nic }: Services): string[] {
  const configUrl = config && `http://${config.metadata}/configdata?token=${config.token}`;
  return [
    // Talos fills in the empty value.
    configUrl && `talos.config=${configUrl}${nicParameter(nic)}&uuid=`,
    link?.apiUrl && `siderolink.api=${link.apiUrl}`,
    link && `talos.logging.kernel=tcp://${link.logs}`,
    link?.events && `talos.events.sink=${link.events}`,
    configUrl && `ingot.config=${configUrl}`,
    config && `ingot.installed=http://${config.metadata}/installed?token=${config.token}`,
  ].filter((arg): arg is string => Boolean(arg));
}

// Stricter than a URL parser, so that no reader of the URL can find another host in it than this does.
const address = String.raw`([\w.-]+(?::\d+)?|\[[\da-f:.]+\](?::\d+)?)`;
const configArg = new RegExp(String.raw`^talos\.config="?http://${address}/configdata(?:\?([^"# ]*))?"?$`, "i");
const linkArg = new RegExp(String.raw`^siderolink\.api="?(?:grpc://)?${address}/?(?:\?([^"# ]*))?"?$`, "i");

/** An IPv6 address has many spellings, of which the URL parser gives the shortest. */
function spelled(hostPort: string): string {
  const short = hostPort.startsWith("[") ? URL.parse(`http://${hostPort}`)?.host : undefined;
  return short ?? hostPort.toLowerCase().replace(/:80$/, "");
}

/** Where the argument points and its query, if that is one of `ours` and there is no such parameter yet. */
function lacking(word: string, form: RegExp, ours: readonly string[], parameter: string): [string, string] | undefined {
  const [, hostPort, query = ""] = form.exec(word) ?? [];
  if (!hostPort || !ours.some((each) => spelled(each) === spelled(hostPort))) return undefined;
  return new URLSearchParams(query).has(parameter) ? undefined : [hostPort, query && `&${query}`];
}

/** Adds the machine's token to a user's own `talos.config` or `siderolink.api`, but only if that points at Ingot. */
export function withToken(word: string, { config, link, aliases, nic }: Services): string {
  if (!/^(talos\.config|siderolink\.api)=/i.test(word)) return word;
  const ownConfig = config && lacking(word, configArg, [config.metadata, ...(aliases?.config ?? [])], "token");
  if (ownConfig)
    return `talos.config=http://${ownConfig[0]}/configdata?token=${config.token}${nicParameter(nic)}${ownConfig[1]}`;

  const [, api, joinQuery] = linkArg.exec(`siderolink.api=${link?.apiUrl ?? ""}`) ?? [];
  const ownLink = api && lacking(word, linkArg, [api, ...(aliases?.link ?? [])], "jointoken");
  return ownLink ? `siderolink.api=grpc://${ownLink[0]}?${joinQuery ?? ""}${ownLink[1]}` : word;
}
