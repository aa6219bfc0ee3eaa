import { formatHostPort } from "@ingot/endpoint";
import { type Advertisement, advertisementAt } from "@ingot/fleet";
import { leases } from "@ingot/kube";
import type { Part, Service } from "@ingot/service";
import type { Context } from "./context.ts";

/** Firmware asks no other. Behind a Service it is translated to --tftp-port. */
const standardTftpPort = 69;

function advertisementOf({ addresses, files, keys, settings }: Context): Advertisement {
  const { boot, endpoint, agentApi, metadata, pxeHost } = addresses;
  const port = settings.expectLocalEndpoint ? settings.tftpPort : standardTftpPort;
  return {
    ...{ boot, endpoint, agentApi, metadata },
    tftp: pxeHost && formatHostPort({ host: pxeHost, port }),
    agentApiPins: keys.current().pins,
    siderolink: settings.siderolink,
    offered: files.offered,
    withheld: files.withheld,
    agents: [...files.agents.keys()],
  };
}

/** Records what machines are told, for `ingot doctor` to check. */
export function advertiser(service: Service, context: Context): Part {
  const { kube, flags } = service;
  const { lease: name, annotation } = advertisementAt;
  const queue = service.controller({
    name: "advertisement",
    async reconcile() {
      // Without leader election there is none.
      const lease = await kube.get(leases, { namespace: flags.namespace, name });
      const text = JSON.stringify(advertisementOf(context));
      if (lease && lease.metadata.annotations?.[annotation] !== text) {
        await kube.patch(leases, lease, { metadata: { annotations: { [annotation]: text } } });
      }
    },
  });
  context.keys.onChange(() => queue.enqueue(name));
  return {
    name: "the advertisement",
    async start() {
      await queue.start();
      queue.enqueue(name);
    },
    stop: () => queue.stop(),
  };
}
