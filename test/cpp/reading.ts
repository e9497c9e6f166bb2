import { relative } from "node:path";
import { readCppModels } from "tickwood/node";
import { folderWith } from "../support/cli.ts";

export const HEAD = '#include "behaviortree_cpp/bt_factory.h"\n';

/** A port as `name: type = default`, after `>` for an output and `<>` for both ways. */
function portLine({ name, direction, type, default: value }) {
  const arrow = { input: "", output: ">", inout: "<>" }[direction];
  return `${arrow}${name}: ${type ?? "?"}${value === undefined ? "" : ` = ${value}`}`;
}

/** Reads one text or a folder of files, and sums the models up by ID. "…" stands for unknown ports. */
export async function read(files) {
  const folder = folderWith(typeof files === "string" ? { "nodes.cpp": HEAD + files } : files);
  const found = await readCppModels([folder]);
  const byId = (describe) => Object.fromEntries(found.models.map((model) => [model.id, describe(model)]));
  return {
    ...found,
    ids: found.models.map(({ id }) => id),
    kinds: byId(({ kind }) => kind),
    ports: byId(({ ports, hasUnknownPorts }) => [...ports.map(portLine), ...(hasUnknownPorts ? ["…"] : [])]),
    warnings: found.diagnostics.map(({ file, line, code }) =>
      file ? `${relative(folder, file)}:${line} ${code}` : code,
    ),
  };
}

/** A class with an input of type `int` for each name. */
export function action(name, ports = [], base = "BT::SyncActionNode") {
  const list = ports.map((port) => `BT::InputPort<int>("${port}")`).join(", ");
  return `class ${name} : public ${base} { public: static BT::PortsList providedPorts() { return {${list}}; } };\n`;
}

/** Registers each class under the last part of its name. */
export function registering(...classes) {
  const calls = classes.map((name) => `factory.registerNodeType<${name}>("${name.replace(/.*::/, "")}");`);
  return `BT_REGISTER_NODES(factory) { ${calls.join(" ")} }\n`;
}
