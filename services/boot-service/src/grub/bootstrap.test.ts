import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { bootstrapConfig, parseQuestion, questionPrefix } from "./bootstrap.ts";

const [, template = ""] = /source "\/(.*)"/.exec(bootstrapConfig) ?? [];
const asked = (values: Record<string, string>) => template.replace(/\$\{(\w+)\}/g, (_, name) => values[name] ?? "");
const machine = {
  uuid: "1a2b3c4d-5e6f-4a8b-9c0d-0123456789ab",
  net_default_mac: "52:54:00:00:00:01",
  grub_cpu: "x86_64",
  net_default_ip: "192.168.100.105",
  net_default_server: "192.168.100.101",
  netmask: "ffffff00",
  gateway: "c0a86401",
  hostname: "node-1",
};

test("a file name carries what iPXE would have said, and what it would have filled in", () => {
  expect(parseQuestion(asked({ ...machine, serial: "A+B %41" }))).toMatchObject({
    query: { uuid: machine.uuid, mac: "52:54:00:00:00:01", hostname: "node-1", domain: "", serial: "A+B %41" },
    settings: { ip: "192.168.100.105", netmask: "255.255.255.0", gateway: "192.168.100.1", dns: "" },
  });
});

test("the longest name fits a TFTP request", () => {
  const [hostname, domain, serial] = ["h", "d", "s"].map((letter) => letter.repeat(64));
  const name = asked({ ...machine, dns: "c0a86401", hostname, domain, serial });
  expect(`\0\x01/${name}\0octet\0blksize\x001024\0tsize\x000\0`.length).toBeLessThanOrEqual(512);
});

test("no serial number can change who asks", async () => {
  const unit = fc.constantFrom("&", "=", "?", "#", "%", "&mac=52:54:00:00:00:02", "&serial=", "&uuid=", "x");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit }), async (serial) => {
      const query = { uuid: machine.uuid, mac: machine.net_default_mac, serial };
      expect(parseQuestion(asked({ ...machine, serial }))).toMatchObject({ query });
    }),
    { seed: 5 },
  );
});

test.each(["", "mac=x", "uuid=1;reboot", "mac=52:54:00:00:00:01&mac=52:54:00:00:00:02"])("%j is refused", (query) => {
  expect(parseQuestion(questionPrefix + query)).toEqual(expect.any(String));
});
