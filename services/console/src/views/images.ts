import { type Environment, environments, type Image, images } from "@ingot/api";
import { isAgentName, withoutLogin } from "@ingot/lifecycle";
import { readinessOf } from "@ingot/operations";
import type { ImageRowSchema } from "@ingot/proto/console";
import type { Sight } from "../access/sight.ts";
import type { Plain } from "./parts.ts";

type Row = Plain<typeof ImageRowSchema>;

/** A query may be a signature. */
const shown = (url: string): string => withoutLogin(url).replace(/[?#].*/s, "");

function rowOf(image: Image): Row {
  const { kind, metadata, spec, status } = image;
  return {
    ...{ key: `${kind}/${metadata.name}`, kind, name: metadata.name, format: spec.format, url: shown(spec.url) },
    readiness: readinessOf(image),
    totalBytes: status?.download?.totalBytes ?? status?.sizeBytes,
    receivedBytes: status?.download?.receivedBytes,
  };
}

function rowsOf({ kind, metadata: { name }, spec, status }: Environment): Row[] {
  return (["kernel", "initrd"] as const).flatMap((format) => {
    const url = spec[format]?.url;
    if (!url || isAgentName(name)) return [];
    const { status: holds, reason, message } = status?.conditions?.find((each) => each.url === withoutLogin(url)) ?? {};
    const readiness = { ready: holds === "True", reason, message };
    return { key: `${kind}/${name}/${format}`, kind, name, format, url: shown(url), readiness };
  });
}

export async function lookAtImages(sight: Sight): Promise<{ rows: Row[]; notes: string[] }> {
  const [disks = [], kernels = []] = [await sight.visible(images), await sight.visible(environments)];
  return { rows: [...disks.map(rowOf), ...kernels.flatMap(rowsOf)], notes: sight.notes };
}
