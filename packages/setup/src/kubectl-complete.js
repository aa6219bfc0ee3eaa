#!/usr/bin/env node
// What kubectl runs to complete the words after `kubectl ingot`.
process.env.INGOT_AS_PLUGIN = "1";
process.argv.splice(2, 0, "__complete");
await import("./ingot.js");
