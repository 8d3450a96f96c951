import { McpError } from "../src/js/error.js";
import { isInteger, replaceExactNumbers, stringify } from "../src/js/exact_numbers.js";
import type { JSONRPCMessage } from "./types/protocol.js";
import type { Transport } from "./types/transport.js";
import { load, wasm } from "./wasm/client.js";

/** Splits bytes into lines, and gives each to the transport's `onmessage`, or to `onerror` if it is unfit. */
export async function lineReader(
  transport: Transport,
  maxMessageBytes?: number,
): Promise<{ push(chunk: Uint8Array): void; end(): void }> {
  await load();
  const reader = new wasm.LineReader(maxMessageBytes);
  return { push: (chunk) => reader.push(transport, chunk), end: () => reader.end(transport) };
}

/** A transport over a pair of byte streams, with one JSON message per line, as on stdio. */
export function streamTransport(streams: {
  readable: ReadableStream<Uint8Array>;
  writable: WritableStream<Uint8Array>;
}): Transport {
  if (!streams?.readable?.getReader || !streams.writable?.getWriter) {
    throw new McpError("usage", "streamTransport() needs { readable, writable }, both web streams.");
  }
  const reader = streams.readable.getReader();
  const writer = streams.writable.getWriter();
  const encoder = new TextEncoder();
  let maxMessageBytes: number | undefined;

  const transport: Transport = {
    async start() {
      const lines = await lineReader(transport, maxMessageBytes);
      const read = async () => {
        for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          if (!ArrayBuffer.isView(chunk.value)) throw new McpError("usage", "The stream must carry bytes.");
          lines.push(chunk.value);
        }
        lines.end();
      };
      read()
        .catch((error) => transport.onerror?.(error))
        .finally(() => transport.onclose?.());
    },
    send: async (message) => writer.write(encoder.encode(`${stringify(message)}\n`)),
    async close() {
      // Closing waits for the other side to read what is queued, which it may never do.
      writer.close().catch(() => {});
      await reader.cancel().catch(() => {});
    },
    setMaxMessageBytes(bytes) {
      maxMessageBytes = bytes;
    },
  };
  return transport;
}

const cloneable = (digits: string) => (isInteger(digits) ? BigInt(digits) : JSON.parse(digits));

/** A `MessagePort`, a `Worker`, or a worker's own global scope. */
export interface MessageEndpoint {
  postMessage(message: unknown): void;
  addEventListener(type: string, listener: (event: object) => void): void;
  removeEventListener(type: string, listener: (event: object) => void): void;
  start?(): void;
}

/**
 * A transport to a server in a worker or an iframe, with one message per `postMessage`.
 * Closing it closes a `MessagePort`, and leaves a `Worker` running.
 */
export function portTransport(port: MessageEndpoint): Transport {
  if (!port?.postMessage || !port.addEventListener) {
    throw new McpError("usage", "portTransport() needs a MessagePort or a web Worker.");
  }
  let hasSpoken = false;
  const listeners: Record<string, (event: { data?: JSONRPCMessage; message?: string }) => void> = {
    message({ data }) {
      hasSpoken = true;
      transport.onmessage?.(data as JSONRPCMessage);
    },
    // A worker survives an exception, but one that has never answered failed to start.
    error({ message }) {
      transport.onerror?.(
        new McpError("network", `The worker failed: ${message ?? "it could not be loaded"}.`),
      );
      if (!hasSpoken) transport.close();
    },
    close: () => transport.close(),
  };
  // A worker can fail while the client is still loading, and nobody would hear of it then.
  let earlyError: object | undefined;
  const keepError = (event: object) => {
    earlyError ??= event;
  };
  port.addEventListener("error", keepError);
  const transport: Transport = {
    async start() {
      port.removeEventListener("error", keepError);
      for (const [type, listener] of Object.entries(listeners)) port.addEventListener(type, listener);
      port.start?.();
      if (earlyError) listeners.error?.(earlyError);
    },
    async send(message) {
      port.postMessage(replaceExactNumbers(message, cloneable));
    },
    async close() {
      for (const [type, listener] of Object.entries(listeners)) port.removeEventListener(type, listener);
      if (port instanceof MessagePort) port.close();
      transport.onclose?.();
    },
  };
  return transport;
}
