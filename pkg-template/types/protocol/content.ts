import type { Annotated } from "./common.js";
import type { BlobResourceContents, Resource, TextResourceContents } from "./resources.js";

/** Plain text. */
export type TextContent = Annotated & {
  type: "text";
  /** The text itself. */
  text: string;
};

/** A picture. */
export type ImageContent = Annotated & {
  type: "image";
  /** The file, in base64. */
  data: string;
  /** Such as `image/png`. */
  mimeType: string;
};

/** A sound. */
export type AudioContent = Annotated & {
  type: "audio";
  /** The file, in base64. */
  data: string;
  /** Such as `audio/wav`. */
  mimeType: string;
};

/** A pointer to a resource, for `readResource()`. It need not be in the server's list. */
export type ResourceLink = Resource & { type: "resource_link" };

/** A resource that comes with its contents. */
export type EmbeddedResource = Annotated & {
  type: "resource";
  /** The contents. */
  resource: TextResourceContents | BlobResourceContents;
};

/** One piece of a tool's result or of a prompt. A newer server may send a `type` that is not listed here. */
export type ContentBlock = TextContent | ImageContent | AudioContent | ResourceLink | EmbeddedResource;
