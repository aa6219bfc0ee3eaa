// Each file is JSON, which is also YAML, and in which no text can be read as anything else.
import { type Guest, reportTries } from "./guest.ts";
import type { Link } from "./links.ts";
import { nodeScript } from "./node-script.ts";

export const noCloudLabel = "CIDATA";
export const noCloudNames = ["meta-data", "user-data", "vendor-data", "network-config"] as const;

const json = (value: object): string => `${JSON.stringify(value, undefined, 2)}\n`;
const cloudConfig = (value: object): Buffer => Buffer.from(`#cloud-config\n${json(value)}`);

/** A script is a part of its own, since the claim's config would replace any list in ours. */
function withScript(config: Buffer, script: string): Buffer {
  const part = (type: string, content: string): string => `--ingot\nContent-Type: text/${type}\n\n${content}\n`;
  const head = 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="ingot"\n\n';
  return Buffer.from(`${head}${part("cloud-config", config.toString())}${part("x-shellscript", script)}--ingot--\n`);
}

function subnetsOf({ automatic, addresses, router, dns }: Link): object[] {
  const fixed = addresses.map((address, index) => ({
    type: address.includes(":") ? "static6" : "static",
    address,
    ...(index === 0 && { gateway: router, dns_nameservers: dns?.length ? dns : undefined }),
  }));
  return [...(automatic ? [{ type: automatic === "dhcp" ? "dhcp4" : "ipv6_slaac" }] : []), ...fixed];
}

function entryOf(link: Link, all: Link[]): object {
  const subnets = subnetsOf(link);
  const shared = { type: link.kind, name: link.name, mtu: link.mtu, subnets: subnets.length > 0 ? subnets : undefined };
  switch (link.kind) {
    case "physical":
      return { ...shared, mac_address: link.mac };
    case "vlan":
      return { ...shared, vlan_link: link.parent, vlan_id: link.id };
    case "bond": {
      const members = all.flatMap((each) => (each.kind === "physical" && each.bond === link.name ? each.name : []));
      // Without miimon, a bond never notices that a member has failed.
      const params = { "bond-mode": link.mode, "bond-miimon": 100 };
      return { ...shared, mac_address: link.mac, bond_interfaces: members, params };
    }
  }
}

export function noCloudFiles(guest: Guest): Record<(typeof noCloudNames)[number], Uint8Array> {
  const { instanceId, hostname, providerId, sshAuthorizedKeys, links, ntp, userData, installedUrl, reportsIn } = guest;
  const metaData = {
    "instance-id": instanceId,
    "local-hostname": hostname,
    "public-keys": sshAuthorizedKeys,
    provider_id: providerId,
    installed_url: installedUrl,
  };
  const vendorData = {
    ...(reportsIn && { phone_home: { url: installedUrl, post: ["instance_id"], tries: reportTries } }),
    ...(ntp.length > 0 && { ntp: { servers: ntp } }),
  };
  return {
    "meta-data": Buffer.from(json(metaData)),
    "user-data": userData ?? cloudConfig({}),
    "vendor-data": guest.isNode
      ? withScript(cloudConfig(vendorData), nodeScript(noCloudLabel))
      : cloudConfig(vendorData),
    // Version 1 is the one that cloud-init renders for every distribution.
    "network-config": Buffer.from(json({ version: 1, config: links.map((link) => entryOf(link, links)) })),
  };
}
