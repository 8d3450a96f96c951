import type {
  BaseMetadata,
  CacheableResult,
  Icons,
  JSONValue,
  PaginatedResult,
  RequestParams,
  Result,
  WithMeta,
} from "./common.js";
import type { ContentBlock } from "./content.js";

/** A function that a server lets a model call. */
export type Tool = BaseMetadata &
  Icons &
  WithMeta & {
    /** What it does, written for a model. */
    description?: string;
    /** The JSON Schema of its arguments. */
    inputSchema: {
      $schema?: string;
      type: "object";
      properties?: Record<string, JSONValue>;
      required?: string[];
      [keyword: string]: unknown;
    };
    /** The JSON Schema of its `structuredContent`, which the client checks. */
    outputSchema?: { $schema?: string; [keyword: string]: unknown };
    /** What the server claims about its effects. */
    annotations?: ToolAnnotations;
    /** Whether it runs as a task, in 2025-11-25. */
    execution?: ToolExecution;
  };

/** A server's claims about a tool. Rely on them only as far as you trust the server. */
export type ToolAnnotations = {
  /** A label for people, if the tool has no `title` of its own. */
  title?: string;
  /** It changes nothing. Assume false. */
  readOnlyHint?: boolean;
  /** It may delete or overwrite. Assume true. */
  destructiveHint?: boolean;
  /** Calling it twice does no more than calling it once. Assume false. */
  idempotentHint?: boolean;
  /** It reaches beyond the server's own data, such as to the web. Assume true. */
  openWorldHint?: boolean;
};

/** How a tool is run, in 2025-11-25. */
export type ToolExecution = {
  /** Whether a call can, or must, be a task. Assume `forbidden`. */
  taskSupport?: "forbidden" | "optional" | "required";
};

/** What `listTools()` gives. */
export type ListToolsResult = PaginatedResult &
  CacheableResult & {
    /** In the server's order. */
    tools: Tool[];
  };

/** What `callTool()` takes. */
export type CallToolRequestParams = RequestParams & {
  /** The tool's name. */
  name: string;
  /** Values that fit its `inputSchema`. */
  arguments?: Record<string, unknown>;
};

/** What `callTool()` gives. */
export type CallToolResult = Result & {
  /** The result, for a model or a person to read. */
  content: ContentBlock[];
  /**
   * The result as data. It is typed as an object, which model SDKs require. From 2026-07-28 a tool's
   * `outputSchema` may call for another JSON value, which arrives as it was sent: read it as `unknown`.
   */
  structuredContent?: Record<string, unknown>;
  /** The tool ran and failed, and `content` says why. This does not reject the call. */
  isError?: boolean;
};
