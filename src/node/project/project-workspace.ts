export { Workspace as ProjectWorkspace } from "../files/workspace.ts";
