import { treeWorkflow } from "tickwood/temporal";

// It serves each type of workflow, since a history holds its own tree.
export default treeWorkflow({ tree: "gone.xml" });
