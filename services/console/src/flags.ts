import { bindAddressFlag, flag } from "@ingot/service";

function parseHeaderName(text: string): string {
  if (/^[\w-]+$/.test(text)) return text.toLowerCase();
  throw new Error("expected the name of an HTTP header, such as X-Forwarded-Access-Token");
}

export const flags = {
  bindAddress: bindAddressFlag,
  port: flag.port({ description: "TCP port of the console, in plain HTTP.", default: 8088 }),
  tokenHeader: flag.custom({
    description: "A header in which a proxy passes the person's token, if that is not Authorization.",
    placeholder: "NAME",
    parse: parseHeaderName,
  }),
};
