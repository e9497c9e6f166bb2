import type { Problems } from "../compile/problems.ts";
import type { NodeModel } from "../model/description.ts";
import { listOf } from "../model/suggest.ts";
import type { FileDescription } from "../xml/combine.ts";
import { FROM_CODE, rankOf } from "../xml/model-rank.ts";
import { portOf } from "./check-models.ts";

const isLeaf = ({ category }: NodeModel) => category === "Action" || category === "Condition";

/** The first way in which a model is unlike the `real` one. Types are left aside, since one has many spellings. */
function difference(model: NodeModel, real: NodeModel): string | undefined {
  if (model.category !== real.category && !(isLeaf(model) && isLeaf(real))) return `is no ${model.category}`;
  const gone = real.hasUnknownPorts ? undefined : model.ports.find(({ name }) => !portOf(real, name));
  if (gone) return `has no port "${gone.name}"`;
  const added = real.ports.find(({ name }) => !portOf(model, name));
  if (added) return `also has the port "${added.name}"`;
  const turned = real.ports.find(({ name, direction }) => portOf(model, name)?.direction !== direction);
  return turned && `has "${turned.name}" as an ${turned.direction}`;
}

/** Gives one warning for all the models of a file that disagree with those that outrank them. */
export function checkStaleModels(
  { ownModels = [] }: FileDescription,
  models: ReadonlyMap<string, NodeModel>,
  problems: Problems,
): void {
  const stale = ownModels.flatMap((model) => {
    const real = model.category === "SubTree" ? undefined : models.get(model.id);
    const how = real && rankOf(real) < rankOf(model) && difference(model, real);
    return how ? { model, real, how } : [];
  });
  if (stale.length === 0) return;
  const [{ model, real, how }, ...others] = stale;
  problems.add("warning", "stale-model", model, () => {
    const source = rankOf(real) === FROM_CODE ? "the code" : real.file?.name;
    const more = others.length > 0 ? ` The same goes for ${listOf(others.map((other) => other.model.id))}.` : "";
    return `This model is stale, and is not used: in ${source}, ${model.id} ${how}.${more} Update or remove what is stale.`;
  });
}
