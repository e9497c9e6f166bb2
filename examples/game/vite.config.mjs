// The page shows an error beside the game, so Vite need not cover the game with it.
export default { server: { host: "127.0.0.1", hmr: { overlay: false } } };
