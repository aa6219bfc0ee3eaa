// What the API server checks of a Subnet by itself. CEL cannot order addresses cheaply enough to compare every range
// with every other, so that is left to the webhook.
type Rule = [rule: string, message: string];

const isIpv4 = (text: string): string => `isIP(${text}) && ip(${text}).family() == 4`;
const isNetwork = (text: string): string => `isCIDR(${text}) && cidr(${text}).ip().family() == 4`;

function numberOf(text: string): string {
  return [0, 1, 2, 3].map((index) => `int(${text}.split('.')[${index}]) * ${256 ** (3 - index)}`).join(" + ");
}

// Each rule passes what another refuses, so that one mistake gives one message.
export const cidrRules: Rule[] = [
  [
    `${isNetwork("self")} && cidr(self).prefixLength() >= 8 && cidr(self).prefixLength() <= 30`,
    "must be an IPv4 network from /8 to /30, such as 10.0.0.0/24",
  ],
  [
    "!isCIDR(self) || cidr(self) == cidr(self).masked()",
    "has host bits set. Write the network's own address, such as 10.0.0.0/24 for 10.0.0.5/24",
  ],
];

export const rangeRule: Rule = [
  `!(${isIpv4("self.start")} && ${isIpv4("self.end")}) || ${numberOf("self.start")} <= ${numberOf("self.end")}`,
  "runs backwards. Swap start and end",
];

const inside = (address: string): string => `(!isIP(${address}) || cidr(self.cidr).containsIP(ip(${address})))`;
const hasDhcp = (field: string): string => `has(self.dhcp) && has(self.dhcp.${field})`;

function poolsInside(field: string, isSet: string): Rule {
  return [
    `!(${isNetwork("self.cidr")} && ${isSet}) || self.${field}.all(p, ${inside("p.start")} && ${inside("p.end")})`,
    `a range of ${field} is not inside cidr. Correct one of them`,
  ];
}

export const subnetRules: Rule[] = [
  [
    `!(${isNetwork("self.cidr")} && has(self.router)) || ${inside("self.router")}`,
    "router is not inside cidr. Correct one of them",
  ],
  poolsInside("staticPools", "has(self.staticPools)"),
  poolsInside("dhcp.pools", hasDhcp("pools")),
  [
    [
      "has(self.staticPools) && size(self.staticPools) > 0",
      ...["pools", "reservations"].map((field) => `${hasDhcp(field)} && size(self.dhcp.${field}) > 0`),
    ].join(" || "),
    "hands out no address. Set dhcp.pools, dhcp.reservations or staticPools",
  ],
];
