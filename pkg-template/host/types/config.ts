import type { Client } from "../../types/client.js";
import type { CallToolResult, ToolAnnotations } from "../../types/protocol.js";
import type { MaybePromise, Transport, TransportFactory } from "../../types/transport.js";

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

/** The app's own functions as a server. Their calls are validated, approved and audited like any other. */
export interface FunctionServer {
  /** By the tool's name. */
  functions: Record<string, HostFunction>;
}

/** One tool of a {@link FunctionServer}. */
export interface HostFunction {
  description?: string;
  /** The JSON Schema of the arguments; any object. */
  inputSchema?: object;
  /** The JSON Schema that the result's `structuredContent` is checked against. */
  outputSchema?: object;
  annotations?: ToolAnnotations;
  /**
   * Runs in the call's async context, with no time limit but a `timeout` that you set. What it throws becomes
   * an error result with that message; an `McpError` fails the call instead.
   */
  execute(args: Record<string, unknown>, context: FunctionContext): MaybePromise<CallToolResult | string>;
}

/** The second argument of a function's `execute`. */
export interface FunctionContext {
  /** The call's `id` in `onCall` and in the audit event. */
  id: string;
  /** Aborted when the call is stopped or times out, or the host closes. */
  signal: AbortSignal;
}

/** What the host does with a server, however it is reached. */
export interface ServerSettings {
  /** Listed, but not connected. */
  disabled?: boolean;
  /**
   * With the host's `cache`, the server is not started until it is needed.
   *
   * A call of one of its tools starts it, as do `reconnect()` and asking for a list that it has. Until then its
   * status is `idle`, and it has no client.
   */
  lazy?: boolean;
  /** Only these tools are switched on: names, or patterns with `*`. */
  includeTools?: string[];
  /**
   * These tools are switched off. If both lists match a tool, the one that spells out its name wins over a pattern,
   * and in a tie the tool is off. `files_delete` also stands for `files.delete`, as it does in other apps' files,
   * unless the server has a tool of that name.
   */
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
  | FunctionServer
  | { transport: Transport | TransportFactory }
  | { client: Client }
) &
  ServerSettings;

/** Options of `parseConfig()`. */
export interface ParseConfigOptions {
  /**
   * Values for `${NAME}`, `${env:NAME}`, `${input:NAME}` and the like. In Node, `process.env` will do.
   *
   * | Written | Value |
   * | --- | --- |
   * | `${NAME}`, `${env:NAME}`, `{env:NAME}`, `${{ secrets.NAME }}`, LibreChat's `{{NAME}}` | `NAME`. Supply `workspaceFolder` or `file:/path` in the same way |
   * | `${input:NAME}`, `${NAME:-default}` | `NAME`, or else the default |
   * | `${userHome}`, and a `~` that starts a local server's path | `HOME` or `USERPROFILE` |
   * | `$NAME`, `%NAME%`, `$env:NAME` | `NAME`, where it cannot be part of a password or a URL. If it might be, the server is left out: write `${NAME}` |
   */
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
  /** The OAuth client id in sign-in settings that were left out, for an app that wants to use it. */
  clientId?: string;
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
