import { once } from "node:events";
import { createServer } from "node:http";

/** Serves a pretend model and one unreliable tool on loopback: the first call hangs, and the second is refused. */
export async function startToolServer() {
  let calls = 0;
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    const reply = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (pathname === "/plan") return reply(200, { tool: "weather", query: { city: "Oslo" } });
    if (pathname === "/answer") return reply(200, `Take a coat: it is ${searchParams.get("facts")}.`);
    if (pathname !== "/weather") return reply(404, "no such tool");
    calls++;
    if (calls === 1) return response.on("close", () => console.log("server: the first call was cancelled"));
    return calls === 2 ? reply(503, "busy") : reply(200, `4 °C in ${searchParams.get("city")}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
