export * from "./gen/ingot/agent/v1/agent_pb.ts";
export * from "./gen/ingot/agent/v1/attestation_pb.ts";
export * from "./gen/ingot/agent/v1/install_pb.ts";
export * from "./gen/ingot/agent/v1/inventory_pb.ts";
export * from "./gen/ingot/agent/v1/join_pb.ts";
export * from "./gen/ingot/events/v1/events_pb.ts";
