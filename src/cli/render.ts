import { type Command, Option } from "commander";
import type { Description } from "../model/description.ts";
import { isRecording, openRecording } from "../node/logs/open-recording.ts";
import { nav2Of } from "../node/setup/nav2-nodes.ts";
import { packagePathsOf } from "../node/setup/reading-options.ts";
import { builtinNodes } from "../nodes/index.ts";
import type { Direction } from "../observe/render/layout.ts";
import { renderMermaid } from "../observe/render/mermaid.ts";
import { type Sketch, sketch } from "../observe/render/sketch.ts";
import { renderSvg } from "../observe/render/svg.ts";
import { renderText } from "../observe/render/text.ts";
import { printDiagnostics } from "./diagnostics.ts";
import { openOnDisk } from "./loading.ts";
import { addLoadingOptions, type LoadingOptions } from "./loading-options.ts";
import { inProject } from "./project.ts";

const FORMATS = { svg: renderSvg, mermaid: renderMermaid, text: renderText };
/** Mermaid's defaults, which a diagram cannot change for itself. */
const MERMAID = { maxEdges: 500, maxTextSize: 50_000 };

interface RenderOptions extends LoadingOptions {
  readonly format: keyof typeof FORMATS;
  readonly direction: Direction;
  readonly ports: boolean;
}

export function define(command: Command): void {
  addLoadingOptions(command.argument("<file>", "a tree file of format 4 or 3, a Groot2 project, or a recording"), [
    "project",
    "tree",
    "with",
    "packagePath",
    "nav2",
  ])
    .addOption(new Option("--format <format>", "what to write").choices(Object.keys(FORMATS)).default("svg"))
    .addOption(new Option("--direction <direction>", "where children go").choices(["right", "down"]).default("right"))
    .option("--no-ports", "do not list each node's ports")
    .action(async (file: string, flags: RenderOptions) => {
      const { options } = await inProject(flags, { needsCode: false });
      const { outline, warnings } = isRecording(file)
        ? { outline: openRecording(file).outline, warnings: [] }
        : sketchOf(describe(file, options), options.tree, options);
      printDiagnostics(warnings);
      const picture = FORMATS[options.format](outline, options);
      process.stdout.write(picture);
      if (
        options.format === "mermaid" &&
        (outline.nodes.length - 1 > MERMAID.maxEdges || picture.length > MERMAID.maxTextSize)
      ) {
        process.stderr.write(
          "warning: Mermaid draws a tree this large only if maxEdges and maxTextSize are raised. SVG has no limit.\n",
        );
      }
    });
}

/** The trees in a file as they are written. It needs none of the user's code. */
export function describe(file: string, options: LoadingOptions, open = openOnDisk): Description {
  return open({
    with: options.with,
    packagePaths: packagePathsOf(options),
    models: options.code?.models,
    target: options.target,
    isExcluded: options.isExcluded,
  }).describe(file);
}

export function sketchOf(description: Description, tree: string | undefined, options: LoadingOptions): Sketch {
  const { controls, others } = nav2Of(options);
  return sketch(description, [...builtinNodes, ...controls, ...others], tree);
}
