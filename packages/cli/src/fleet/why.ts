import { type Kind, metalMachines, type Server, serverClaims, servers } from "@ingot/api";
import { type Client, keyOf, messageOf } from "@ingot/kube";
import type { Claimant } from "@ingot/lifecycle";
import { type Diagnosis, diagnoseClaim, diagnoseServer, diagnoseStranger, serverNameOf } from "@ingot/operations";
import { serverWord } from "../arguments.ts";
import { namespaceOf, withCluster } from "../cluster.ts";
import { commandName } from "../command-name.ts";
import { findServer, macIn, NoSuchServer } from "../find-server.ts";
import { Nats, type NatsOptions } from "../nats.ts";
import { type DataFormat, formatData } from "../output.ts";
import { identify } from "./consent.ts";
import { formatDiagnosis, sourcesOf } from "./diagnosis.ts";
import { noSuchClaim, unlessForbidden } from "./lookup.ts";

export interface WhyOptions extends NatsOptions {
  output: "text" | DataFormat;
}

type Subject = { server: Server } | { claim: Claimant } | { mac: string };

interface Answer {
  title: string;
  about: { kind: string; name: string; namespace?: string | undefined; server?: string | undefined };
  diagnosis: Diagnosis;
}

const isName = (word: string): boolean => /^[a-z\d][a-z\d.-]{0,252}$/.test(word);

async function subjectOf(kube: Client, text: string, namespace: string): Promise<Subject> {
  const [, claimKind, ownNamespace = namespace, name] =
    /^((?:server)?claim|metalmachine)s?(?:\.[a-z\d.-]+)?\/(?:([a-z\d-]+)\/)?([a-z\d][a-z\d.-]*)$/.exec(
      text.toLowerCase(),
    ) ?? [];
  if (name) {
    const kind: Kind<Claimant> = claimKind === "metalmachine" ? metalMachines : serverClaims;
    const claim = await kube.get(kind, { namespace: ownNamespace, name });
    if (claim) return { claim };
    throw await noSuchClaim(kube, kind, { namespace: ownNamespace, name });
  }
  const word = serverWord(text);
  const mayBeClaim = word === text && isName(word);
  if (mayBeClaim) {
    const server = await unlessForbidden(kube.get(servers, word));
    if (server) return { server };
    const claim = await unlessForbidden(kube.get(serverClaims, { namespace, name: word }));
    if (claim) return { claim };
  }
  try {
    return { server: await findServer(kube, word) };
  } catch (error) {
    if (!(error instanceof NoSuchServer)) throw error;
    const mac = macIn(word);
    if (mac) return { mac };
    const claims = mayBeClaim ? `\n${(await noSuchClaim(kube, serverClaims, { namespace, name: word })).message}` : "";
    throw new Error(`${error.message}${claims}\nFor a machine that has no Server yet, give its MAC.`, { cause: error });
  }
}

async function ofStranger(nats: Nats, mac: string): Promise<Diagnosis> {
  try {
    return diagnoseStranger(await (await nats.timeline()).read({ server: "", macs: [mac] }), Date.now());
  } catch (error) {
    return {
      standing: "stuck",
      step: "Discovery",
      reason: "NotRegistered",
      cause: "No Server has this MAC. Only the timeline can tell how far the machine got, and that is out of reach.",
      remedy: `Look for the MAC in boot-service's log, and check NATS with ${commandName} doctor.`,
      evidence: [{ source: "Not read", text: messageOf(error) }],
    };
  }
}

async function answer(kube: Client, nats: Nats, subject: Subject): Promise<Answer> {
  if ("mac" in subject) {
    const { mac } = subject;
    const title = `The machine with MAC ${mac} has no Server, and`;
    return { title, about: { kind: "MAC", name: mac }, diagnosis: await ofStranger(nats, mac) };
  }
  if ("server" in subject) {
    const { server } = subject;
    const diagnosis = await diagnoseServer(sourcesOf(kube, nats), server);
    return { title: `Server ${identify(server)}`, about: { kind: "Server", name: server.metadata.name }, diagnosis };
  }
  const { claim } = subject;
  const [{ name, namespace }, server] = [claim.metadata, serverNameOf(claim)];
  return {
    title: `${claim.kind} ${keyOf(claim)}${server ? `, on server ${server},` : ""}`,
    about: { kind: claim.kind, name, namespace, server },
    diagnosis: await diagnoseClaim(sourcesOf(kube, nats), claim),
  };
}

export function why(text: string, options: WhyOptions): Promise<void> {
  return withCluster(options, async (kube, place) => {
    await using nats = new Nats(kube, place, options);
    const { title, about, diagnosis } = await answer(
      kube,
      nats,
      await subjectOf(kube, text, namespaceOf(kube, options)),
    );
    const { output } = options;
    console.log(output === "text" ? formatDiagnosis(title, diagnosis) : formatData({ ...about, ...diagnosis }, output));
  });
}
