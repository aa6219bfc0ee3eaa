import { type Manifest, PolicyEngine, type Subject, type Verdict } from "@ingot/policy";
import { type Placed, readBundle } from "./bundle.ts";
import { readPolicy } from "./files.ts";
import { inNamespace } from "./namespaces.ts";
import { problemOf } from "./problem.ts";
import { printReport, type Refusal } from "./report.ts";

export interface CheckOptions {
  policy: string[];
  namespace?: string;
  output: "text" | "json";
}

async function verdictOf(engine: PolicyEngine, file: string, subject: Subject): Promise<Verdict> {
  try {
    const policy = await readPolicy(file);
    if (subject.objects.length > 0) return await engine.check(policy, subject);
    return { violations: [], fault: await engine.lint(policy) };
  } catch (error) {
    return { violations: [], fault: problemOf(file, error) };
  }
}

function whereIs(placed: Placed | undefined, checked: Manifest | undefined): Partial<Refusal> {
  if (!placed || !checked) return {};
  const { apiVersion, kind, metadata } = checked;
  const object = { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
  return { file: placed.file, line: placed.line, object };
}

/** Gives the exit code. */
export async function checkPolicies(manifests: string[], options: CheckOptions): Promise<number> {
  const { placed, problems: errors } = await readBundle(manifests, options.policy);
  const written = placed.map(({ object }) => object);
  const subject = { objects: options.namespace ? inNamespace(written, options.namespace) : written };
  const violations: Refusal[] = [];
  const engine = new PolicyEngine();
  for (const policy of new Set(options.policy)) {
    const { violations: found, fault } = await verdictOf(engine, policy, subject);
    for (const { object = -1, message } of found) {
      violations.push({ ...whereIs(placed[object], subject.objects[object]), policy, message });
    }
    if (fault) errors.push({ file: policy, line: fault.line, message: fault.message });
  }
  await engine.stop();

  const code = errors.length > 0 ? 2 : Math.sign(violations.length);
  printReport({ passed: code === 0, objects: placed.length, violations, errors }, options.output);
  return code;
}
