import { defineConfig, type UserConfig } from "vite";

/** The page that the server gives out. */
const served: UserConfig = {
  base: "./",
  build: {
    outDir: "../dist/viewer",
    emptyOutDir: true,
    // The Content-Security-Policy allows nothing inline.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: "LICENSES.md" },
  },
};

/** The globals that differ from one window to another. */
const OF_A_WINDOW = `window self document location history performance innerWidth innerHeight devicePixelRatio
  addEventListener removeEventListener matchMedia getComputedStyle getSelection
  requestAnimationFrame cancelAnimationFrame setTimeout clearTimeout setInterval clearInterval
  ResizeObserver IntersectionObserver Node Element HTMLElement HTMLInputElement SVGElement`.split(/\s+/);

/**
 * The app for `tickwood/viewer`, as a function of the frame that it is to fill. So it is plain code to a user's bundler,
 * and needs no file, no URL and no `eval`.
 */
const guest: UserConfig = {
  define: Object.fromEntries(OF_A_WINDOW.map((name) => [name, `$frame.${name}`])),
  build: {
    outDir: "../dist",
    emptyOutDir: false,
    lib: { entry: "src/guest.ts", formats: ["iife"], name: "app", fileName: () => "viewer-app.js" },
    rolldownOptions: { output: { postBanner: "export function runApp($frame) {", postFooter: "return app;\n}" } },
  },
};

export default defineConfig(({ mode }) => ({ logLevel: "warn", ...(mode === "guest" ? guest : served) }));
