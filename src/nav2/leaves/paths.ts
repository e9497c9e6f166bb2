import { input, output, syncAction, t } from "../../index.ts";
import { distance } from "../geometry.ts";
import { EMPTY_PATH, pathType, poseAt, poseType } from "../poses.ts";

/** Ends a path `distance` metres short of its goal, facing that. It keeps two poses at least. */
export const TruncatePath = syncAction("TruncatePath", {
  description: "Ends a path short of its goal.",
  ports: {
    input_path: input(pathType),
    output_path: output(pathType),
    distance: input(t.number, { default: 1, description: "Metres" }),
  },
  tick({ inputs, outputs }) {
    const { input_path: path, distance: gap } = inputs;
    const poses = path.poses.slice();
    const goal = poses.at(-1);
    if (goal !== undefined) {
      while (poses.length > 2 && distance(poses[poses.length - 1], goal) < gap) poses.pop();
      const {
        header,
        pose: { position },
      } = poses[poses.length - 1];
      const yaw = Math.atan2(goal.pose.position.y - position.y, goal.pose.position.x - position.x);
      poses[poses.length - 1] = { header, pose: { position, orientation: poseAt(0, 0, yaw).pose.orientation } };
    }
    outputs.output_path = { header: path.header, poses };
  },
});

/** Joins two paths. It fails if both are empty. */
export const ConcatenatePaths = syncAction("ConcatenatePaths", {
  description: "Joins two paths.",
  ports: {
    input_path1: input(pathType, { optional: true }),
    input_path2: input(pathType, { optional: true }),
    output_path: output(pathType),
  },
  tick({ inputs: { input_path1: first = EMPTY_PATH, input_path2: second = EMPTY_PATH }, outputs, fail }) {
    const poses = first.poses.concat(second.poses);
    if (poses.length === 0) return fail("both paths are empty");
    outputs.output_path = { header: first.header.frame_id === "" ? second.header : first.header, poses };
    return true;
  },
});

/** Takes one pose of a path. A negative `index` counts from the end. */
export const GetPoseFromPath = syncAction("GetPoseFromPath", {
  description: "Takes one pose of a path.",
  ports: { path: input(pathType), index: input(t.integer, { default: 0 }), pose: output(poseType) },
  tick({ inputs: { path, index }, outputs, fail }) {
    const found = path.poses.at(index);
    if (found === undefined) return fail(`a path of ${path.poses.length} poses has none at the index ${index}`);
    const header = { ...found.header, frame_id: found.header.frame_id || path.header.frame_id };
    outputs.pose = { header, pose: found.pose };
    return true;
  },
});
