import { type Command, Option } from "commander";
import { isXmlFile } from "../node/files/folders.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { describe, sketchOf } from "../node/loading/sketch-file.ts";
import { printDiagnostics, warn } from "../node/terminal/diagnostics.ts";
import type { Direction } from "../observe/render/layout.ts";
import { renderMermaid } from "../observe/render/mermaid.ts";
import { renderSvg } from "../observe/render/svg.ts";
import { renderText } from "../observe/render/text.ts";
import { addLoadingOptions } from "./options/loading.ts";
import { inProject } from "./options/project.ts";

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
      const logs = isXmlFile(file) ? undefined : await import("../node/logs/open-recording.ts");
      const { outline, warnings } = logs?.isRecording(file)
        ? { outline: logs.openRecording(file).outline, warnings: [] }
        : sketchOf(describe(file, options), options.tree, options);
      printDiagnostics(warnings);
      const picture = FORMATS[options.format](outline, options);
      process.stdout.write(picture);
      if (
        options.format === "mermaid" &&
        (outline.nodes.length - 1 > MERMAID.maxEdges || picture.length > MERMAID.maxTextSize)
      ) {
        warn("Mermaid draws a tree this large only if maxEdges and maxTextSize are raised. SVG has no limit.");
      }
    });
}
