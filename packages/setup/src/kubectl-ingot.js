#!/usr/bin/env node
// What kubectl runs for `kubectl ingot`.
process.env.INGOT_AS_PLUGIN = "1";
await import("./ingot.js");
