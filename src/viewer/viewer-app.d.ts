// Built from viewer/src/guest.ts: see viewer/vite.config.ts.
declare module "#viewer-app" {
  /** Runs a copy of the viewer's app whose window and document are those of `frame`. */
  export function runApp(frame: Window): {
    start(relay: import("../viewer-link/relay.ts").Door, wanted: string): void;
  };
}
