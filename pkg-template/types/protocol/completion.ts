import type { BaseMetadata, RequestParams, Result } from "./common.js";

/** Names the prompt whose argument is being typed. */
export type PromptReference = BaseMetadata & { type: "ref/prompt" };

/** Names the resource template whose variable is being typed. */
export type ResourceTemplateReference = {
  type: "ref/resource";
  /** The template, unexpanded. */
  uri: string;
};

/** What `complete()` takes. */
export type CompleteRequestParams = RequestParams & {
  /** What the argument belongs to. */
  ref: PromptReference | ResourceTemplateReference;
  /** The argument, and what has been typed so far. */
  argument: { name: string; value: string };
  /** The other arguments that already have values. */
  context?: { arguments?: Record<string, string> };
};

/** What `complete()` gives. */
export type CompleteResult = Result & {
  /** Up to 100 suggestions. `total` and `hasMore` tell of any beyond them. */
  completion: { values: string[]; total?: number; hasMore?: boolean };
};
