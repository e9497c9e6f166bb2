import { loadXml } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { StandIns } from "tickwood/testing";

export const fileOf = (body, rest = "") =>
  `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${body}</BehaviorTree>${rest}</root>`;

/** A blueprint in which all that has no definition is stood in for. */
export const treeOf = (body, nodes = [], rest = "") =>
  loadXml(fileOf(body, rest), { nodes: [...nav2Controls, ...nodes], standIn: new StandIns().standIn });
