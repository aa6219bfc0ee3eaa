import { expect, test } from "@jest/globals";
import { planLease } from "./lease.ts";

const address = { ip: "10.0.0.5", mask: "24" };
const commandsFor = (lease: Record<string, string>) => planLease("eth0", lease)?.commands.map((args) => args.join(" "));

test("applies the address, MTU, router, host name and resolvers", () => {
  const lease = { ...address, mtu: "9000", router: "10.0.0.1 10.0.0.2", hostname: "n1", dns: "10.0.0.3 10.0.0.4" };
  expect(commandsFor(lease)).toEqual([
    "link set dev eth0 mtu 9000",
    "addr add 10.0.0.5/24 dev eth0",
    "route replace 0.0.0.0/0 via 10.0.0.1 dev eth0 onlink",
  ]);
  expect(planLease("eth0", { ...lease, domain: "rack.test" })).toMatchObject({
    hostname: "n1",
    resolvConf: "search rack.test\nnameserver 10.0.0.3\nnameserver 10.0.0.4\n",
  });
});

test("classless routes replace the router", () => {
  expect(
    commandsFor({ ...address, router: "10.0.0.1", staticroutes: "10.1.0.0/16 0.0.0.0 0.0.0.0/0 10.1.0.1" }),
  ).toEqual([
    "addr add 10.0.0.5/24 dev eth0",
    "route replace 10.1.0.0/16 dev eth0",
    "route replace 0.0.0.0/0 via 10.1.0.1 dev eth0 onlink",
  ]);
});

test("leaves out every value that is not in its proper form", () => {
  const bad = {
    mtu: "64",
    router: "$(id)",
    staticroutes: "10.0.0.0/33 10.0.0.1 table main",
    hostname: "a; b",
    search: "rack.test\nnameserver",
    dns: "10.0.0.3\noptions",
  };
  expect(planLease("eth0", { ...address, ...bad })).toEqual({
    address: "10.0.0.5/24",
    commands: [["addr", "add", "10.0.0.5/24", "dev", "eth0"]],
    hostname: undefined,
    resolvConf: "",
  });
  expect(planLease("eth0", { ...address, hostname: "a".repeat(65) })?.hostname).toBeUndefined();
});

test.each([{}, { ip: "10.0.0", mask: "24" }, { ip: "10.0.0.5", mask: "40" }])("has no plan for %j", (lease) => {
  expect(planLease("eth0", lease)).toBeUndefined();
});
