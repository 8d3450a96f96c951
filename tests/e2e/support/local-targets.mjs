// Transports whose server runs beside the client, in Node or in a page. Each gives connect()'s first argument.
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { portTransport, streamTransport } from "mcp-wasm-client";
import { portEnd, serveChannel, streamEnds } from "../../servers/channel.mjs";
import { workshop } from "../../servers/workshop.mjs";

export function inMemory(revision, factory = workshop({ revision })) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  serveChannel(far, revision, factory);
  return near;
}

export const LOCAL_TARGETS = {
  "the official in-memory transport": inMemory,
  "a factory": (revision) => async () => inMemory(revision),
  "streamTransport()"(revision) {
    const { transport, streams } = streamEnds();
    serveChannel(transport, revision, workshop({ revision }));
    return streamTransport(streams);
  },
  "portTransport() on a MessagePort"(revision) {
    const { port1, port2 } = new MessageChannel();
    serveChannel(portEnd(port2), revision, workshop({ revision }));
    return portTransport(port1);
  },
};
