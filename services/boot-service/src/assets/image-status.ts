import { stat } from "node:fs/promises";
import { type Image, images } from "@ingot/api";
import { type Client, findCondition, setConditions, type WantedCondition } from "@ingot/kube";
import type { AssetState } from "./asset.ts";
import type { Progress } from "./download.ts";

function readyOf(state: AssetState): WantedCondition {
  switch (state.state) {
    case "ready":
      return {
        type: "Ready",
        status: "True",
        reason: "Verified",
        message: "The file is fetched, and has its checksum.",
      };
    case "fetching":
      return { type: "Ready", status: "False", reason: "Fetching", message: "The file is being fetched." };
    case "failed":
      return { type: "Ready", status: "False", reason: state.reason, message: state.message };
  }
}

export async function writeImageStatus(
  kube: Client,
  image: Image,
  state: AssetState,
  download: Progress | undefined,
): Promise<void> {
  const { generation: observedGeneration } = image.metadata;
  const { conditions: written, observedGeneration: judged } = image.status ?? {};
  // A new leader that is still fetching the file knows less about it than the status does.
  const wasReady = judged === observedGeneration && findCondition(written, "Ready")?.status === "True";
  if (state.state === "fetching" && wasReady) return;
  const sizeBytes = state.state === "ready" ? (await stat(state.path)).size : undefined;
  const conditions = setConditions(written, [{ ...readyOf(state), observedGeneration }]);
  await kube.updateStatus(images, image, { sizeBytes, download, conditions, observedGeneration });
}
