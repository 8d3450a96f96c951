import type { JSONObject, RequestParams, Role, WithMeta } from "./common.js";
import type { AudioContent, ContentBlock, ImageContent, TextContent } from "./content.js";
import type { Tool } from "./tools.js";

/** A server's request for one turn of a model. */
export type CreateMessageRequestParams = RequestParams & {
  /** The conversation so far. */
  messages: SamplingMessage[];
  /** The most that the model may write. */
  maxTokens: number;
  /** The system prompt that the server would like. */
  systemPrompt?: string;
  /** The kind of model that the server would like. */
  modelPreferences?: ModelPreferences;
  /** Whose context the server would like added. The app may ignore it. */
  includeContext?: "none" | "thisServer" | "allServers";
  /** The sampling temperature. */
  temperature?: number;
  /** Text at which the model should stop. */
  stopSequences?: string[];
  /** Settings for a particular model provider. */
  metadata?: JSONObject;
  /** Tools that the model may ask for and the server will run. Needs the `samplingTools` option. */
  tools?: Tool[];
  /** Whether the model must use one of them. */
  toolChoice?: ToolChoice;
};

/** What `onSampling` returns. */
export type CreateMessageResult = SamplingMessage & {
  /** The model that wrote the turn. */
  model: string;
  /** Why it stopped. A provider's own reason is allowed too. */
  stopReason?: "endTurn" | "stopSequence" | "maxTokens" | "toolUse" | (string & {});
};

/** One turn of a conversation with a model. */
export type SamplingMessage = WithMeta & {
  /** Who says it. */
  role: Role;
  /** One block or, from 2025-11-25, several. */
  content: SamplingMessageContentBlock | SamplingMessageContentBlock[];
};

/** One piece of a turn. */
export type SamplingMessageContentBlock =
  TextContent | ImageContent | AudioContent | ToolUseContent | ToolResultContent;

/** A model's wish to call a tool. */
export type ToolUseContent = WithMeta & {
  type: "tool_use";
  /** Repeated as `toolUseId` in the result. */
  id: string;
  /** The tool's name. */
  name: string;
  /** Its arguments. */
  input: Record<string, unknown>;
};

/** What came of a tool call that a model asked for. */
export type ToolResultContent = WithMeta & {
  type: "tool_result";
  /** The `id` of the call. */
  toolUseId: string;
  /** The result, for the model to read. */
  content: ContentBlock[];
  /** The result as data. */
  structuredContent?: unknown;
  /** Whether the tool failed. */
  isError?: boolean;
};

/** How free a model is to use tools. */
export type ToolChoice = {
  /** Assume `auto`, which leaves it to the model. */
  mode?: "auto" | "required" | "none";
};

/** Advice on choosing a model. Each priority runs from 0 to 1. */
export type ModelPreferences = {
  /** Models to prefer, best first. */
  hints?: ModelHint[];
  /** How much a low price matters. */
  costPriority?: number;
  /** How much a quick answer matters. */
  speedPriority?: number;
  /** How much ability matters. */
  intelligencePriority?: number;
};

/** A model, or a family of them. */
export type ModelHint = {
  /** Part of a model's name. */
  name?: string;
};
