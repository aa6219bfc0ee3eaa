import { isIP } from "node:net";
import { internalNameLabel } from "@ingot/api";
import type { Node } from "@ingot/kube";
import type { EndpointSlice, Service } from "./kinds.ts";

type Entry = [address: string, name: string];

const hostName = /^[a-z\d]([-a-z\d.]*[a-z\d])?$/;

/** Its cluster IPs, or for a headless Service its endpoints that are ready. */
function addressesOf({ metadata, spec }: Service, slices: EndpointSlice[]): string[] {
  const own = spec?.clusterIPs?.filter((address) => address !== "None") ?? [];
  if (own.length > 0) return own;
  return slices
    .filter((slice) => slice.metadata.labels?.["kubernetes.io/service-name"] === metadata.name)
    .flatMap(({ endpoints }) => endpoints ?? [])
    .flatMap(({ addresses, conditions }) => (conditions?.ready === false ? [] : addresses));
}

export function hostEntries(domain: string, nodes: Node[], labelled: Service[], slices: EndpointSlice[]): Entry[] {
  const ofNodes = nodes.flatMap(({ metadata: { name }, status }) =>
    (status?.addresses ?? [])
      .filter(({ type }) => type === "InternalIP")
      .flatMap(({ address }): Entry[] => [
        [address, name],
        [address, `${name}.${domain}`],
      ]),
  );
  const ofServices = labelled.flatMap((service) => {
    const name = `${service.metadata.labels?.[internalNameLabel] ?? ""}.${domain}`.toLowerCase();
    return addressesOf(service, slices).map((address): Entry => [address, name]);
  });
  // A kubelet can put any text in its addresses.
  return [...ofNodes, ...ofServices].filter(
    ([address, name]) => isIP(address) && !address.includes("%") && hostName.test(name),
  );
}

/** A hosts file with these entries between the domain's marks, and every other line as it was. */
export function withHosts(text: string, domain: string, entries: Entry[]): string {
  // One cluster may be registered twice, under two names.
  const [begin, end] = [`# BEGIN ingot ${domain}`, `# END ingot ${domain}`];
  const lines = text === "" ? [] : text.replace(/\n$/, "").split("\n");
  const marks = lines.map((line) => line.trim());
  const last = marks.lastIndexOf(end);
  const first = marks.slice(0, Math.max(last, 0)).lastIndexOf(begin);
  if (first < 0 && entries.length === 0) return text;

  const own = [...Map.groupBy(entries, ([address]) => address)]
    .map(([address, named]) => `${address}\t${[...new Set(named.map(([, name]) => name))].toSorted().join(" ")}`)
    .toSorted();
  const block = own.length > 0 ? [begin, ...own, end] : [];
  const all = first < 0 ? [...lines, ...block] : lines.toSpliced(first, last + 1 - first, ...block);
  return all.map((line) => `${line}\n`).join("");
}
