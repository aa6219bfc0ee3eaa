/** What the user typed to get here, for help and remedies. The launcher says so when kubectl has started it. */
export const commandName = process.env.INGOT_AS_PLUGIN === "1" ? "kubectl ingot" : "ingot";
