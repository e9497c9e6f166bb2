export { type PageViewer, type PageViewerOptions, type ShowOptions, showViewer } from "./show-viewer.ts";
