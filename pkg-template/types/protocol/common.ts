/** Anything that JSON can hold. */
export type JSONValue = string | number | boolean | null | JSONObject | JSONArray;

/** A JSON object. */
export type JSONObject = { [key: string]: JSONValue };

/** A JSON array. */
export type JSONArray = JSONValue[];

/** The contents of a `_meta` field. Keys are usually prefixed, as in `com.example/trace`. */
export type MetaObject = Record<string, unknown>;

/** The field in which extensions attach their own data. */
export type WithMeta = {
  /** Data for extensions, passed through untouched. */
  _meta?: MetaObject;
};

/** What the params of any request may have. The client adds its own `_meta` entries to yours. */
export type RequestParams = WithMeta;

/** What any result may have. Fields newer than this client are passed through. */
export type Result = WithMeta & { [key: string]: unknown };

/** The result of a request that has nothing to report. */
export type EmptyResult = WithMeta;

/** A position in a list, meaningful only to the server that gave it. */
export type Cursor = string;

/** The params of a list request. */
export type PaginatedRequestParams = RequestParams & {
  /** Asks for the one page that starts here. Without it, the client gathers every page. */
  cursor?: Cursor;
};

/** A list, or one page of it. */
export type PaginatedResult = Result & {
  /** Where the next page starts, if there is one. */
  nextCursor?: Cursor;
};

/** A result that says how long it may be reused. Servers do so from 2026-07-28. */
export type CacheableResult = Result & {
  /** For how many milliseconds the result stays fresh. */
  ttlMs?: number;
  /** `private` if the result depends on who is signed in. */
  cacheScope?: "public" | "private";
};

/** How a thing is named. */
export type BaseMetadata = {
  /** The identifier that requests use. */
  name: string;
  /** The label to show to people, in preference to `name`. */
  title?: string;
};

/** A picture for a user interface. It comes from the server, so treat it as untrusted. */
export type Icon = {
  /** An http(s) or `data:` URL. */
  src: string;
  /** The image's media type. */
  mimeType?: string;
  /** Each is like `48x48`, or `any` for a scalable image. */
  sizes?: string[];
  /** The background that it was drawn for. */
  theme?: "light" | "dark";
};

/** A thing that can have icons. */
export type Icons = {
  /** Alternatives to choose from by size and theme. */
  icons?: Icon[];
};

/** Who speaks in a conversation. */
export type Role = "user" | "assistant";

/** Hints on how to use a piece of content. */
export type Annotations = {
  /** Whom it is meant for. */
  audience?: Role[];
  /** From 0, dispensable, to 1, essential. */
  priority?: number;
  /** When it last changed, in ISO 8601. */
  lastModified?: string;
};

/** Content that can carry hints. */
export type Annotated = WithMeta & {
  /** Hints on how to use it. */
  annotations?: Annotations;
};
