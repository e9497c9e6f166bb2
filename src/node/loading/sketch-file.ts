import type { Description } from "../../model/description.ts";
import { builtinNodes } from "../../nodes/index.ts";
import { type Sketch, sketch } from "../../observe/render/sketch.ts";
import { nav2Of } from "../setup/nav2-nodes.ts";
import { searchOptionsOf } from "../setup/reading-options.ts";
import { openOnDisk } from "./load.ts";
import type { LoadingOptions } from "./options.ts";

/** The trees in a file as they are written. It needs none of the user's code. */
export function describe(file: string, options: LoadingOptions, open = openOnDisk): Description {
  return open(searchOptionsOf(options)).describe(file);
}

export function sketchOf(description: Description, tree: string | undefined, options: LoadingOptions): Sketch {
  const { controls, others } = nav2Of(options);
  return sketch(description, [...builtinNodes, ...controls, ...others], tree);
}
