import { LoadError } from "../../model/diagnostic.ts";
import { EditRefused } from "../../xml/edits/index.ts";
import { FILE_RULES } from "../fixes/files.ts";
import { MARKUP_RULES } from "../fixes/markup.ts";
import { MODEL_RULES } from "../fixes/models.ts";
import { NODE_RULES } from "../fixes/nodes.ts";
import { PORT_RULES } from "../fixes/ports.ts";
import { type Offer, siteOf } from "../fixes/rule.ts";
import { VALUE_RULES } from "../fixes/values.ts";
import type { Finding, Fix, NodeType } from "../language.ts";
import type { Sources } from "../sources.ts";

/** In the order in which their fixes are offered. */
const RULES = [...NODE_RULES, ...PORT_RULES, ...VALUE_RULES, ...FILE_RULES, ...MODEL_RULES];

function fixOf({ title, edit, files }: Required<Offer>): Fix | [] {
  try {
    const changes = files.flatMap(({ path, root }) => {
      const made = edit(root);
      const edits = "edits" in made ? made.edits : made;
      return edits.length === 0 ? [] : { path, edits };
    });
    return changes.length === 0 ? [] : { title, changes };
  } catch (error) {
    if (error instanceof EditRefused || error instanceof LoadError) return [];
    throw error;
  }
}

/** The edits that carry out a finding's advice, the likeliest first. */
export function fixesFor(sources: Sources, types: NodeType[], path: string, finding: Finding): Fix[] {
  const site = siteOf(sources, types, path, finding);
  if (site === undefined) return [];
  return (site.source.isWellFormed ? RULES : MARKUP_RULES)
    .flatMap(({ codes, advice, offer }) => {
      const said = codes.includes(finding.code) && advice.exec(finding.message);
      return (said && offer(site, ...said.slice(1))) || [];
    })
    .flatMap((offer) => fixOf({ files: [site.source], ...offer }));
}
