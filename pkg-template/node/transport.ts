import { McpError } from "../../src/js/error.js";
import { stringify } from "../../src/js/exact_numbers.js";
import { lineReader } from "../transports.js";
import type { JSONRPCMessage } from "../types/protocol.js";
import type { Transport } from "../types/transport.js";
import { launch } from "./launch.js";
import type { StdioServer } from "./options.js";
import { type ServerProcess, supervise } from "./server-process.js";

/** Messages of one tick share a write, up to this many characters, so that the server can start on them. */
const BATCH_LENGTH = 8192;

/** One run of a server. The process starts at once, so that it boots while the wasm module loads. */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onerror?: Transport["onerror"];
  onclose?: Transport["onclose"];

  readonly #launched: Promise<ServerProcess>;
  readonly #warnings: McpError[];
  #running?: ServerProcess;
  #reader?: Awaited<ReturnType<typeof lineReader>>;
  #maxMessageBytes?: number;
  #unread: Uint8Array[] = [];
  #unsent = "";
  #closing = false;
  #failure?: McpError;

  constructor(server: StdioServer, warnings: McpError[]) {
    this.#warnings = warnings;
    this.#launched = launch(server).then((child) =>
      supervise(child, server, {
        stdout: (chunk) => this.#read(chunk),
        stderr: (text) => this.#report(server, text),
      }),
    );
    this.#launched.catch(() => {}); // start() reports it.
  }

  setMaxMessageBytes(bytes: number): void {
    this.#maxMessageBytes = bytes;
  }

  async start(): Promise<void> {
    const [running, reader] = await Promise.all([this.#launched, lineReader(this, this.#maxMessageBytes)]);
    this.#running = running;
    this.#reader = reader;
    for (const warning of this.#warnings) this.onerror?.(warning);
    for (const chunk of this.#unread.splice(0)) this.#read(chunk);
    running.ended.then((failure) => {
      if (!this.#closing) reader.end();
      this.#running = undefined;
      this.#failure = failure;
      if (!this.#closing) this.onerror?.(failure);
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#running || this.#closing) {
      throw this.#failure ?? new McpError("closed", "The server process is not running.");
    }
    // Node's readline, which many servers use, takes these two for the end of a line.
    const line = `${stringify(message).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
    if (this.#unsent === "") process.nextTick(this.#flush);
    this.#unsent += line;
    if (this.#unsent.length >= BATCH_LENGTH) this.#flush();
  }

  async close(): Promise<void> {
    this.#closing = true;
    this.#flush();
    const running = await this.#launched.catch(() => undefined);
    running?.stop();
    await running?.ended;
  }

  readonly #flush = (): void => {
    if (this.#unsent !== "") this.#running?.write(this.#unsent);
    this.#unsent = "";
  };

  #read(chunk: Uint8Array): void {
    if (this.#closing) return;
    if (this.#reader) this.#reader.push(chunk);
    else this.#unread.push(chunk);
  }

  async #report({ onStderr }: StdioServer, text: string): Promise<void> {
    try {
      await onStderr?.(text);
    } catch (cause) {
      this.onerror?.(new McpError("usage", "The `onStderr` callback threw an error.", { cause }));
    }
  }
}
