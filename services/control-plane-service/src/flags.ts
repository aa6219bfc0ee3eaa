import { splitHostPort } from "@ingot/endpoint";
import { flag, type FlagValues } from "@ingot/service";

function parseEndpoints(text: string): string[] {
  const endpoints = text.split(",").filter(Boolean);
  if (endpoints.every((each) => splitHostPort(each)?.host)) return endpoints;
  throw new Error("expected HOST:PORT of each member, with commas between them");
}

export const flags = {
  imageRegistry: flag.string({
    description: "Where the images of Kubernetes and its add-ons are, for tenants that name no registry.",
    default: "localhost",
  }),
  kineImage: flag.string({
    description: "The image of kine, which runs beside the API servers of tenants in PostgreSQL or MySQL.",
    default: "rancher/kine:v0.17.6",
  }),
  certificateLifetime: flag.duration({
    description: "Of tenants' certificates and kubeconfigs. They are renewed after two thirds of it.",
    default: "8760h",
    min: "10s",
  }),
  migrationTimeout: flag.duration({
    description: "How long a tenant may be frozen for one copy, before its migration is rolled back.",
    default: "5m",
    min: "1ms",
  }),
  etcdEndpoints: flag.custom({
    description: "The members of the chart's etcd. Ingot makes its certificates, and the DataStore named default.",
    default: "",
    placeholder: "HOST:PORT,...",
    parse: parseEndpoints,
  }),
};

export type Settings = FlagValues<typeof flags>;
