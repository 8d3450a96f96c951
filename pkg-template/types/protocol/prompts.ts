import type {
  BaseMetadata,
  CacheableResult,
  Icons,
  PaginatedResult,
  RequestParams,
  Result,
  Role,
  WithMeta,
} from "./common.js";
import type { ContentBlock } from "./content.js";

/** A ready-made opening for a conversation, which the user picks. */
export type Prompt = BaseMetadata &
  Icons &
  WithMeta & {
    /** What it is for. */
    description?: string;
    /** The blanks to fill in. */
    arguments?: PromptArgument[];
  };

/** One blank in a prompt. */
export type PromptArgument = BaseMetadata & {
  /** What to put in it. */
  description?: string;
  /** Whether `getPrompt()` fails without it. */
  required?: boolean;
};

/** One turn of a filled-in prompt. */
export type PromptMessage = {
  /** Who says it. */
  role: Role;
  /** What is said. */
  content: ContentBlock;
};

/** What `listPrompts()` gives. */
export type ListPromptsResult = PaginatedResult &
  CacheableResult & {
    /** In the server's order. */
    prompts: Prompt[];
  };

/** What `getPrompt()` takes. */
export type GetPromptRequestParams = RequestParams & {
  /** The prompt's name. */
  name: string;
  /** The text for each blank. */
  arguments?: Record<string, string>;
};

/** What `getPrompt()` gives. */
export type GetPromptResult = Result & {
  /** What the prompt is for. */
  description?: string;
  /** The turns to give to a model. */
  messages: PromptMessage[];
};
