import { Argument, type Command } from "commander";
import { scripts } from "./scripts.ts";

export function addCompletionCommand(program: Command): void {
  program
    .command("completion")
    .description("Print a script that makes a shell complete ingot's commands, flags and names.")
    .addArgument(new Argument("<SHELL>", "load it with: source <(ingot completion bash)").choices(Object.keys(scripts)))
    .action((shell: keyof typeof scripts) => void process.stdout.write(scripts[shell]));
}
