import { messageOf } from "./log.ts";
import type { Reviewer } from "./webhook-server.ts";

interface Review {
  apiVersion?: unknown;
  request?: { uid?: unknown; desiredAPIVersion?: unknown; objects?: unknown } | null;
}

const reviewVersions: unknown[] = ["apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"];

/** Answers ConversionReview v1 and v1beta1. If `convert` throws for one object, the review fails with its message. */
export function conversion(convert: (object: object, apiVersion: string) => object): Reviewer {
  return (review) => {
    const { apiVersion, request } = (review ?? {}) as Review;
    const { uid, desiredAPIVersion, objects } = request ?? {};
    if (!reviewVersions.includes(apiVersion) || typeof uid !== "string") return undefined;
    if (typeof desiredAPIVersion !== "string" || !Array.isArray(objects)) return undefined;

    const answer = (response: object): object => ({
      apiVersion,
      kind: "ConversionReview",
      response: { uid, ...response },
    });
    try {
      const convertedObjects = objects.map((object: object) => convert(object, desiredAPIVersion));
      return answer({ result: { status: "Success" }, convertedObjects });
    } catch (error) {
      return answer({ result: { status: "Failure", message: messageOf(error) } });
    }
  };
}
