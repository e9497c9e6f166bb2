export { type CppModels, readCppModels } from "./cpp/read-cpp.ts";
export { checkFiles, type FileCheck } from "./files/check-files.ts";
export { describeFile, type LoadFileOptions, loadFile } from "./files/load-file.ts";
export { type MigrateFileOptions, migrateFile } from "./files/migrate-file.ts";
export { type RosParameters, readParameters } from "./files/ros-parameters.ts";
export { treeLoader } from "./files/tree-loader.ts";
export type { SearchOptions } from "./files/workspace.ts";
export { type FileLogger, type RecordOptions, recordToFile } from "./logs/file-logger.ts";
export {
  type FlightDump,
  type FlightOptions,
  type FlightRecorder,
  type FlightTrigger,
  recordFlight,
} from "./logs/flight-recorder.ts";
export { type OpenRecordingOptions, openRecording } from "./logs/open-recording.ts";
export { type LogReplay, type ReplayLogOptions, replayLog } from "./replay/replay-log.ts";
export { type OpenRosbagOptions, openRosbag, type RosbagRecording } from "./rosbag/open-rosbag.ts";
export { type ShowOptions, serveViewer, type Viewer, type ViewerOptions } from "./viewer/serve.ts";
export { type WorkerActionSpec, type WorkerContext, type WorkerTask, workerAction } from "./workers/worker-action.ts";
