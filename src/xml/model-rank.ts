import type { NodeModel } from "../model/description.ts";

/** Where a model comes from, with the most trusted first. */
export const FROM_CODE = 0;
/** A file that holds only models, as a C++ program writes it. */
export const EXPORTED = 1;
/** A tree file or an editor's project, where a model stays as it was when somebody last saved it. */
export const EMBEDDED = 2;

/** A model that knows where it comes from. */
export interface RankedModel extends NodeModel {
  readonly rank?: number;
}

export function rankOf({ kind, rank = EMBEDDED }: RankedModel): number {
  return kind === undefined ? rank : FROM_CODE;
}

export function isFromCode(model: NodeModel | undefined): boolean {
  return model !== undefined && rankOf(model) === FROM_CODE;
}

export function withRank(models: readonly NodeModel[], rank: number): RankedModel[] {
  return models.map((model) => ({ ...model, rank }));
}
