import { dirname, sep } from "node:path";
import { advisedForProject } from "../project/advice.ts";

/** A message as an editor shows it: its paths start in the project's `folder`, and it advises no flags. */
export function editorMessage(message: string, folder: string): string {
  return advisedForProject(dirname(folder) === folder ? message : message.replaceAll(folder + sep, ""));
}
