export const checkNames = ["crds", "webhooks", "services", "nats", "addresses", "assets", "bmcs"] as const;

export type CheckName = (typeof checkNames)[number];
