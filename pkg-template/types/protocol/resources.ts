import type {
  Annotated,
  BaseMetadata,
  CacheableResult,
  Icons,
  PaginatedResult,
  RequestParams,
  WithMeta,
} from "./common.js";

/** Something that a server lets the client read. */
export type Resource = BaseMetadata &
  Icons &
  Annotated & {
    /** What to pass to `readResource()`. */
    uri: string;
    /** What it holds, for people and models. */
    description?: string;
    /** Its media type. */
    mimeType?: string;
    /** Its length in bytes, before any base64. */
    size?: number;
  };

/** A family of resources whose URIs follow a pattern. */
export type ResourceTemplate = BaseMetadata &
  Icons &
  Annotated & {
    /** An RFC 6570 template, for `expandUriTemplate()`. */
    uriTemplate: string;
    /** What they hold, for people and models. */
    description?: string;
    /** Their media type, if they share one. */
    mimeType?: string;
  };

/** What text and binary contents have in common. */
export type ResourceContents = WithMeta & {
  /** The resource that these contents belong to. */
  uri: string;
  /** Their media type. */
  mimeType?: string;
};

/** The contents of a text resource. */
export type TextResourceContents = ResourceContents & {
  /** The text itself. */
  text: string;
};

/** The contents of a binary resource. */
export type BlobResourceContents = ResourceContents & {
  /** The bytes, in base64. */
  blob: string;
};

/** What `listResources()` gives. */
export type ListResourcesResult = PaginatedResult &
  CacheableResult & {
    /** In the server's order. */
    resources: Resource[];
  };

/** What `listResourceTemplates()` gives. */
export type ListResourceTemplatesResult = PaginatedResult &
  CacheableResult & {
    /** In the server's order. */
    resourceTemplates: ResourceTemplate[];
  };

/** What `readResource()` takes. */
export type ReadResourceRequestParams = RequestParams & {
  /** The resource to read. */
  uri: string;
};

/** What `readResource()` gives. */
export type ReadResourceResult = CacheableResult & {
  /** Usually one entry; a folder may give one for each file. */
  contents: (TextResourceContents | BlobResourceContents)[];
};
