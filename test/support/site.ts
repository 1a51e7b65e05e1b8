import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { connect } from "node:net";
import { afterAll } from "vitest";

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

async function listen(server) {
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A local web site. `pages` holds, by path, a body or a function that answers. */
export async function startSite(pages) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const page = pages[request.url];
    if (typeof page === "function") page(response);
    else response.writeHead(page ? 200 : 404).end(page);
  });
  return { url: await listen(server), requests };
}

/** A proxy that leads only to one local site, whatever it is asked for. */
export async function startProxy(siteUrl) {
  const requests = [];
  const server = createServer().on("connect", (request, socket) => {
    requests.push(request.url);
    const onward = connect(Number(new URL(siteUrl).port), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(onward).pipe(socket);
    });
    for (const end of [socket, onward]) end.on("error", () => {});
  });
  return { url: await listen(server), requests };
}
