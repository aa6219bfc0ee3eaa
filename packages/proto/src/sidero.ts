// Apart from Ingot's own messages, some of whose names these share.
export * as legacy from "./gen/sidero/agent/agent_pb.ts";
export * from "./gen/sidero/events/sink_pb.ts";
export * from "./gen/sidero/link/provision_pb.ts";
export * from "./gen/sidero/talos/machine_pb.ts";
