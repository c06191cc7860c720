import { resolve } from "node:path";
import { asShape, text } from "../../system/shape.ts";
import type { ModelRequest, Spawn } from "../action.ts";
import { type Definition, findWorkflow, pinnedModel, readDefinition, type SearchStart } from "./definitions.ts";
import type { RawCall } from "./tools.ts";
import { scriptValues } from "./workflow-script.ts";

function pinOf(agentType: string, place: SearchStart): ModelRequest[] {
  const pin = pinnedModel(agentType, place);
  return pin ? [{ ...pin, by: "agent file" }] : [];
}

/** A workflow's `agent()` calls reach no hook, so its script is the only place where their models show. */
function scriptModels(
  script: Partial<Definition>,
  args: string,
  place: SearchStart,
  seen: Set<string>,
): ModelRequest[] {
  const { source = "", path } = script;
  const values = scriptValues(/\bmodel\b/.test(source) ? `${source}\n;(${args})` : source);
  const nested = values.passedTo("workflow").filter((name) => !seen.has(name) && seen.add(name));
  return [
    ...values
      .of("model")
      .filter((model) => !/\s/.test(model))
      .map((model): ModelRequest => ({ model, by: "script", path })),
    ...[...new Set(values.of("agentType", { unlessBeside: "model" }))].flatMap((type) => pinOf(type, place)),
    ...nested.flatMap((name) => scriptModels(findWorkflow(name, place) ?? {}, "", place, seen)),
  ];
}

function readWorkflow(input: RawCall["input"], place: SearchStart): Spawn {
  const [path, inline, name] = [input.scriptPath, input.script, input.name].map((value) => asShape(text, value));
  const written: Partial<Definition> | undefined = path ? readDefinition(resolve(place.cwd, path)) : { source: inline };
  const script = written?.source ? written : name && findWorkflow(name, place);
  const args = asShape(text, input.args) ?? JSON.stringify(input.args) ?? "";
  const model = asShape(text, input.model);
  const inScript = scriptModels(script || {}, typeof input.args === "object" ? args : "", place, new Set());
  return {
    kind: "workflow",
    briefLength: (written?.source ?? asShape(text, input.prompt) ?? "").length + args.length,
    models: model ? [{ model, by: "parameter" }, ...inScript] : inScript,
  };
}

export function readSpawn({ tool, input }: RawCall, place: SearchStart): Spawn {
  if (tool === "Workflow") return readWorkflow(input, place);
  const briefLength = asShape(text, input.prompt)?.length ?? 0;
  const agentType = asShape(text, input.subagent_type) ?? "general-purpose";
  // A fork runs on its parent's model, whatever the call asks for. Elsewhere the parameter beats the file.
  if (agentType === "fork") return { kind: "fork", briefLength, models: [] };
  const model = asShape(text, input.model);
  return { kind: "agent", briefLength, models: model ? [{ model, by: "parameter" }] : pinOf(agentType, place) };
}
