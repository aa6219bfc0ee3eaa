import { create, toBinary } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { NodeRequestSchema } from "@ingot/proto";
import type { Agent } from "../agent.ts";
import { prove } from "../attestation/prove.ts";
import { backOff } from "../timing.ts";

type Files = Record<string, Uint8Array>;

async function tryToJoin(agent: Agent, signal: AbortSignal): Promise<Files> {
  const { session } = agent;
  const { cluster, nodeName, addresses } = await session.call(
    (client, options) => client.getNodeIdentity({}, options),
    signal,
  );
  // The X.509 library is slow to load, and most boots join nothing.
  const { createCsr, nodeSubject } = await import("@ingot/pki/csr");
  const subject = nodeSubject(nodeName);
  const [own, serving] = await Promise.all([
    createCsr({ subject, hosts: [] }),
    createCsr({ subject, hosts: [nodeName, ...addresses] }),
  ]);
  const request = toBinary(
    NodeRequestSchema,
    create(NodeRequestSchema, { cluster, clientCsr: own.csr, servingCsr: serving.csr }),
  );
  using proven = await prove(agent, "Join", request, signal);
  const { proof } = proven;
  const joined = await session.call((client, options) => client.join({ request, proof }, options), signal);
  agent.log(`Joined ${cluster} as ${nodeName}`);
  const files = {
    ...joined.files,
    "client.pem": joined.clientCertificate + own.key,
    "server.pem": joined.servingCertificate + serving.key,
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`node/${name}`, Buffer.from(text)]));
}

/** The kubelet's files, by their paths on the config partition. Its keys are made here, and go nowhere but to that disk. */
export async function joinCluster(agent: Agent, signal: AbortSignal): Promise<Files> {
  for (let failures = 0; ; failures++) {
    try {
      return await tryToJoin(agent, signal);
    } catch (error) {
      // Someone may mend what was refused, and waiting for that is no failed attempt at the install.
      if (!(error instanceof ConnectError) || error.code !== Code.PermissionDenied) throw error;
    }
    await backOff(failures, agent.timing, signal);
  }
}
