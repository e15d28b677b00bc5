// Serves the built page from a sub-path, as a course's web space would.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const PATH = "/courses/nets/";

/**
 * @param {Record<string, string>} [more] Further folders to serve, by path.
 * @returns {Promise<{ address: string, close: () => void }>}
 */
export async function serve(more = {}) {
  const folders = { [PATH]: fileURLToPath(new URL("../../dist", import.meta.url)), ...more };
  const mounts = Object.entries(folders).map(([path, folder]) => ({ path, send: sirv(folder, { dev: true }) }));
  const server = createServer((request, response) => {
    const mount = mounts.find(({ path }) => request.url?.startsWith(path));
    if (!mount) return void response.writeHead(404).end();
    request.url = request.url?.slice(mount.path.length - 1);
    mount.send(request, response);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(null)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}${PATH}`, close: () => server.close().closeAllConnections() };
}
