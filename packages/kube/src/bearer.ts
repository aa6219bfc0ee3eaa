import type { Kind, KubeObject } from "@ingot/api";
import { Client, type ClientOptions } from "./client.ts";
import { loadCredentials } from "./credentials.ts";
import { Transport } from "./transport.ts";

/** A client for the same cluster as `connect` gives, with someone else's token as its only login. It makes no request. */
export async function connectAs(token: string, options: ClientOptions): Promise<Client> {
  const { server, options: own } = await loadCredentials(options.kubeconfig, options.context);
  // Behind such an address is as a rule `kubectl proxy`, which would lend everyone its own login.
  if (server.protocol !== "https:") {
    throw new Error(
      "The kubeconfig's server is not an https URL, so it cannot be sent people's tokens. Use one that is.",
    );
  }
  const { ca, servername, rejectUnauthorized = true } = own;
  const login = { ca, servername, rejectUnauthorized, headers: { authorization: `Bearer ${token}` } };
  return new Client(new Transport({ ...options, fixedCredentials: true }, { server, options: login }), options);
}

/** Something that RBAC allows or not. Without a namespace or a name, it is about all of them. */
export interface Deed {
  verb: string;
  kind: Kind<KubeObject>;
  subresource?: string | undefined;
  namespace?: string | undefined;
  name?: string | undefined;
}

interface Review extends KubeObject {
  spec?: object;
  status?: { allowed?: boolean; userInfo?: { username?: string } };
}

function review(kube: Client, group: string, kind: string, spec?: object): Promise<Review> {
  const reviews: Kind<Review> = { group, version: "v1", kind, plural: `${kind.toLowerCase()}s`, namespaced: false };
  return kube.create(reviews, { metadata: { name: "" }, spec });
}

/** Who the API server takes this client for. */
export async function usernameOf(kube: Client): Promise<string> {
  return (await review(kube, "authentication.k8s.io", "SelfSubjectReview")).status?.userInfo?.username ?? "";
}

export async function isAllowed(kube: Client, { kind, ...deed }: Deed): Promise<boolean> {
  const resourceAttributes = { ...deed, group: kind.group, resource: kind.plural };
  const answer = await review(kube, "authorization.k8s.io", "SelfSubjectAccessReview", { resourceAttributes });
  return answer.status?.allowed === true;
}
