import { nicParameter, type Services } from "./talos-args.ts";

/** Completes an argument by which an Environment asks for cloud-init or Ignition without saying where from. */
export function withConfigUrl(word: string, { config, nic }: Services): string {
  if (!config) return word;
  const { metadata, token } = config;
  if (word === "ds=nocloud" || word === "ds=nocloud-net") return `${word};s=http://${metadata}/nocloud/${token}/`;
  if (word === "ignition.config.url=") return `${word}http://${metadata}/ignition?token=${token}${nicParameter(nic)}`;
  return word;
}
