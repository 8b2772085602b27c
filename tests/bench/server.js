// Serves the checkout on loopback, and remembers what was downloaded.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { root } from "../../scripts/shell.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export async function serve() {
  /** Files that are not on disk, by path. */
  const made = new Map();
  const sent = new Map();
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const body = made.get(pathname) ?? (await readFile(join(root, pathname)).catch(() => undefined));
    if (!body) return void response.writeHead(404).end();
    sent.set(pathname, body);
    response.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "application/octet-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, made, sent, close: () => server.close() };
}
