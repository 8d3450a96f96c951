import type { BaseMetadata, CacheableResult, Icons, JSONObject, Result, WithMeta } from "./common.js";

/** How a client or a server introduces itself. Nothing verifies it. */
export type Implementation = BaseMetadata &
  Icons & {
    /** The program's own version, not the protocol's. */
    version: string;
    /** What the program is for. */
    description?: string;
    /** Its home page. */
    websiteUrl?: string;
  };

/** What a server offers. A feature is offered when its field is present. */
export type ServerCapabilities = {
  /** It has tools. With `listChanged`, it says when they change. */
  tools?: { listChanged?: boolean };
  /** It has resources. With `subscribe`, single resources can be watched. */
  resources?: { subscribe?: boolean; listChanged?: boolean };
  /** It has prompts. With `listChanged`, it says when they change. */
  prompts?: { listChanged?: boolean };
  /** It suggests values for arguments. */
  completions?: JSONObject;
  /** It sends log messages. */
  logging?: JSONObject;
  /** Which requests can become tasks, in 2025-11-25. Later, tasks are one of the `extensions`. */
  tasks?: { list?: JSONObject; cancel?: JSONObject; requests?: { tools?: { call?: JSONObject } } };
  /** The settings of each extension, by its identifier. */
  extensions?: Record<string, JSONObject>;
  /** Features outside the specification. */
  experimental?: Record<string, JSONObject>;
};

/** What a client offers. `connect()` works this out from its options. */
export type ClientCapabilities = {
  /** It names folders for the server to work in. */
  roots?: { listChanged?: boolean };
  /** It runs a model for the server. */
  sampling?: { context?: JSONObject; tools?: JSONObject };
  /** It puts the server's questions to the user. */
  elicitation?: { form?: JSONObject; url?: JSONObject };
  /** The settings of each extension, by its identifier. */
  extensions?: Record<string, JSONObject>;
  /** Features outside the specification. */
  experimental?: Record<string, JSONObject>;
};

/** The answer to `server/discover`, with which a connection starts from 2026-07-28. */
export type DiscoverResult = CacheableResult & {
  /** The revisions that the server speaks. */
  supportedVersions: string[];
  /** What it offers. */
  capabilities: ServerCapabilities;
  /** Its advice to a model. */
  instructions?: string;
};

/** The answer to `initialize`, with which a connection starts up to 2025-11-25. */
export type InitializeResult = Result & {
  /** The revision that the server chose. */
  protocolVersion: string;
  /** What it offers. */
  capabilities: ServerCapabilities;
  /** How it introduces itself. */
  serverInfo: Implementation;
  /** Its advice to a model. */
  instructions?: string;
};

/** A folder or file that a server may work in. This is advice: nothing enforces it. */
export type Root = WithMeta & {
  /** A `file://` URI. */
  uri: string;
  /** A label for people. */
  name?: string;
};

/** The client's answer to `roots/list`. */
export type ListRootsResult = Result & {
  /** The current roots. */
  roots: Root[];
};
