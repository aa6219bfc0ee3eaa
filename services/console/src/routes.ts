import { type ConnectRouter, createContextKey, type HandlerContext } from "@connectrpc/connect";
import { servers } from "@ingot/api";
import { ConsoleService } from "@ingot/proto/console";
import { version } from "@ingot/service";
import type { Person } from "./access/person.ts";
import { Sight } from "./access/sight.ts";
import { changeServers, releaseClaim } from "./changes.ts";
import type { Context } from "./context.ts";
import { toldAs } from "./errors.ts";
import { inert } from "./inert.ts";
import { FollowedTimeline } from "./streams/followed.ts";
import type { Trigger } from "./streams/ticks.ts";
import { deltas, snapshots } from "./streams/updates.ts";
import { lookAtClaim, lookAtClaims } from "./views/claims.ts";
import { lookAtClasses } from "./views/classes.ts";
import { lookAtClusters } from "./views/clusters.ts";
import { lookAtFleet } from "./views/fleet.ts";
import { lookAtImages } from "./views/images.ts";
import { followLogs } from "./views/logs.ts";
import { lookAtServer } from "./views/server.ts";

export const addressKey = createContextKey("");

type Streaming<Request, Message> = (request: Request, call: HandlerContext) => AsyncIterable<Message>;

/** No handler is reached but through one of the wrappers here, and each of them signs the person in. */
export function routes(context: Context): (router: ConnectRouter) => void {
  const { people, caches, boots, log } = context;
  const claims = [caches.serverClaims, caches.metalMachines];
  const files = [caches.images, caches.environments];

  const signIn = ({ requestHeader, values }: HandlerContext): Promise<Person> =>
    people.signIn(
      people.tokenIn((name) => requestHeader.get(name)),
      values.get(addressKey),
    );

  function unary<Request, Answer>(answer: (person: Person, request: Request) => Promise<Answer>) {
    return async (request: Request, call: HandlerContext): Promise<Answer> => {
      try {
        return inert(await answer(await signIn(call), request));
      } catch (error) {
        throw toldAs(error, log);
      }
    };
  }

  function stream<Request, Message>(
    messages: (person: Person, request: Request, signal: AbortSignal) => AsyncIterable<Message>,
  ): Streaming<Request, Message> {
    return async function* (request, call) {
      try {
        const person = await signIn(call);
        using _ = people.holdStream(person);
        yield* messages(person, request, AbortSignal.any([call.signal, context.stopping]));
      } catch (error) {
        throw toldAs(error, log);
      }
    };
  }

  function list<T extends { rows: { key?: string }[] }>(
    look: (sight: Sight) => Promise<T>,
    triggers: Trigger[],
  ): Streaming<unknown, T> {
    return stream((person, _, signal) => deltas(() => look(new Sight(person, caches)), triggers, signal));
  }

  function detail<Request, T>(
    look: (sight: Sight, request: Request, timeline: FollowedTimeline) => Promise<T>,
  ): Streaming<Request, T> {
    return stream(async function* (person, request, signal) {
      using timeline = new FollowedTimeline(context.timeline);
      const triggers = [timeline, caches.servers, caches.serverClasses, ...claims, ...files];
      yield* snapshots(() => look(new Sight(person, caches), request, timeline), triggers, signal);
    });
  }

  return (router) =>
    router.service(ConsoleService, {
      getSession: unary(async (person) => {
        const mayChangeServers = await person.may({ verb: "patch", kind: servers });
        return { username: person.username, mayChangeServers, version };
      }),
      watchFleet: list((sight) => lookAtFleet(sight, boots), [caches.servers, boots, ...claims, ...files]),
      watchClasses: list(lookAtClasses, [caches.serverClasses, caches.servers, ...claims]),
      watchClaims: list((sight) => lookAtClaims(sight, boots), [...claims, ...files, caches.servers, boots]),
      watchImages: list(lookAtImages, files),
      watchClusters: list(lookAtClusters, [
        caches.tenantControlPlanes,
        caches.managedClusters,
        caches.nodePools,
        caches.clusterAddons,
      ]),
      watchServer: detail((sight, { name }, timeline) => lookAtServer(sight, name, timeline)),
      watchClaim: detail(lookAtClaim),
      watchLogs: stream((person, { name }, signal) => followLogs(context, person, name, signal)),
      changeServers: unary(async (person, request) => ({ failures: await changeServers(person, request) })),
      releaseClaim: unary((person, request) => releaseClaim(person, request).then(() => ({}))),
    });
}
