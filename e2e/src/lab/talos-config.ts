import { expect } from "@jest/globals";
import { parseAllDocuments, stringify } from "yaml";
import type { DiskImage } from "./disk-image.ts";

const worker = { version: "v1alpha1", machine: { type: "worker", token: "only-for-this-machine" } };

/** What the lab's claims put into their Secret. */
export const talosConfig = stringify(worker);

/** The disk must begin with that config, completed for this server and for the Ingot at `endpoint`. */
export async function expectTalosConfigOn(disk: DiskImage, server: string, endpoint: string): Promise<void> {
  const bytes = await disk.read();
  const documents = parseAllDocuments(bytes.toString("utf8", 0, bytes.indexOf(0)));
  const kubelet = { extraArgs: { "node-labels": `metal.sidero.dev/uuid=${server}` } };
  const apiUrl = `grpc://${endpoint}:8081?jointoken=${server}.`;
  const apiVersion = "v1alpha1";
  expect(documents.map((document) => document.toJS() as unknown)).toEqual([
    { ...worker, machine: { ...worker.machine, kubelet } },
    { apiVersion, kind: "SideroLinkConfig", apiUrl: expect.stringContaining(apiUrl) },
    { apiVersion, kind: "EventSinkConfig", endpoint: expect.stringMatching(/:4002$/) },
    { apiVersion, kind: "KmsgLogConfig", name: "remote-log", url: expect.stringMatching(/^tcp:.*:4001$/) },
  ]);
}
