import type { Client } from "../../types/client.js";
import type { Transport, TransportFactory } from "../../types/transport.js";

/** A server that is reached over HTTP or a WebSocket. */
export interface RemoteServer {
  url: string;
  headers?: Record<string, string>;
}

/** A server that runs as a local process. */
export interface LocalServer {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
}

/** What the host does with a server, however it is reached. */
export interface ServerSettings {
  /** Listed, but not connected. */
  disabled?: boolean;
  /** With the host's `cache`, the server is not started until it is needed. */
  lazy?: boolean;
  /** Only these tools are switched on. */
  includeTools?: string[];
  /** These tools are switched off, even if `includeTools` has them. */
  excludeTools?: string[];
  /** Milliseconds of silence before a tool call fails. */
  timeout?: number;
  /** Milliseconds in which to connect and list the tools. Where a user may have to sign in, it can only extend `timeout`. */
  startupTimeout?: number;
  /** Believes the server's `readOnlyHint`: such tools run without `approve`. No config file can set this. */
  trusted?: boolean;
}

/** One server of a host. A `client` is one that you connected yourself; the host does not close it. */
export type ServerConfig = (
  | RemoteServer
  | LocalServer
  | { transport: Transport | TransportFactory }
  | { client: Client }
) &
  ServerSettings;

/** Options of `parseConfig()`. */
export interface ParseConfigOptions {
  /** Values for `${NAME}`, `${env:NAME}`, `${input:NAME}` and the like. In Node, `process.env` will do. */
  variables?: Record<string, string | undefined>;
}

/** Something in a config file that could not be used as written. */
export interface ConfigProblem {
  /** The entry concerned; absent if the whole file is. */
  server?: string;
  message: string;
  /** Where a syntax error or an unusable pasted line is, counted from 1. */
  line?: number;
  column?: number;
  /** The variables that the entry needs. Ask the user for them and parse again. */
  missing?: string[];
  /** What the file says about those of `missing` that it describes. */
  inputs?: ConfigInput[];
}

/** A variable that a config file describes, so that an app can ask the user for it. */
export interface ConfigInput {
  /** Its key in `variables`. */
  name: string;
  description?: string;
  /** Whether to hide it as it is typed. */
  secret: boolean;
  /** The values to pick from. */
  choices?: string[];
}

/** The result of `parseConfig()`. */
export interface ParsedConfig {
  servers: Record<string, ServerConfig>;
  problems: ConfigProblem[];
}
