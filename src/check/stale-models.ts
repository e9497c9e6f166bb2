import type { Problems } from "../compile/problems.ts";
import type { NodeModel } from "../model/description.ts";
import { portOf } from "../model/ports.ts";
import { listOf } from "../model/suggest.ts";
import { descend, ownTrees } from "../model/walk.ts";
import type { FileDescription } from "../xml/combine.ts";
import { FROM_CODE, rankOf } from "../xml/model-rank.ts";
import { categoryOf } from "./check-models.ts";
import type { CheckRun } from "./check-run.ts";

const isLeaf = ({ category }: NodeModel) => category === "Action" || category === "Condition";

/** The first way in which a model is unlike the `real` one. Types are left aside, since one has many spellings. */
function difference(model: NodeModel, real: NodeModel, matters: (port: string) => boolean): string | undefined {
  if (model.category !== (categoryOf(real) ?? model.category) && !(isLeaf(model) && isLeaf(real)))
    return `has the category ${real.category}, and not ${model.category}`;
  const gone = real.hasUnknownPorts ? undefined : model.ports.find(({ name }) => !portOf(real, name));
  if (gone) return `has no port "${gone.name}"`;
  const added = real.ports.find(({ name }) => !portOf(model, name) && matters(name));
  if (added) return `also has the port "${added.name}"`;
  const turned = real.ports.find(({ name, direction }) => (portOf(model, name)?.direction ?? direction) !== direction);
  return turned && `has "${turned.name}" as an ${turned.direction}`;
}

/** Makes a function that tells whether the file's trees set a port. For a file of models alone, every port counts. */
function portTest(description: FileDescription): (id: string, port: string) => boolean {
  const trees = ownTrees(description);
  let given: Set<string> | undefined;
  return (type, port) => {
    given ??= new Set(
      trees
        .flatMap(({ root }) => descend(root))
        .flatMap(({ id, attributes }) => attributes.map(({ name }) => `${id} ${name}`)),
    );
    return trees.length === 0 || given.has(`${type} ${port}`);
  };
}

/** Gives one warning for the models of a file that disagree with those that outrank them, unless the run has said that. */
export function checkStaleModels(
  description: FileDescription,
  models: ReadonlyMap<string, NodeModel>,
  run: CheckRun,
  problems: Problems,
): void {
  const isGiven = portTest(description);
  const stale = (description.ownModels ?? []).flatMap((model) => {
    const real = model.category === "SubTree" ? undefined : models.get(model.id);
    const how = real && rankOf(real) < rankOf(model) && difference(model, real, (port) => isGiven(model.id, port));
    // Editors copy one model into every file that uses it.
    return how && run.isNew(`stale-model ${model.id} ${how}`) ? { model, real, how } : [];
  });
  if (stale.length === 0) return;
  const [{ model, real, how }, ...others] = stale;
  problems.add("warning", "stale-model", model, () => {
    const source = rankOf(real) === FROM_CODE ? "the code" : real.file?.name;
    const more = others.length > 0 ? ` Also stale: ${listOf(others.map((other) => other.model.id))}.` : "";
    return `This model is stale, and is not used: in ${source}, ${model.id} ${how}. Update or remove it, and any copy in other files.${more}`;
  });
}
