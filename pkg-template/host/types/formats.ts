// The parts of each vendor's request that the host writes. They are assignable to the vendors' own types.

/** A model API. */
export type ModelFormat = "openai-chat" | "openai-responses" | "anthropic" | "gemini";

type Fields = Record<string, unknown>;
type ObjectSchema = { type: "object"; properties: Fields; [keyword: string]: unknown };
type Text = { type: "text"; text: string };

type ChatPart =
  | Text
  | { type: "image_url"; image_url: { url: string; detail?: "high" } }
  | { type: "file"; file: { filename: string; file_data: string } }
  | { type: "input_audio"; input_audio: { data: string; format: "wav" | "mp3" } };
type ChatResult = { role: "tool"; tool_call_id: string; content: string };
type ChatUser = { role: "user"; content: string | ChatPart[] };
type ChatCall = { type: "function"; id: string; function: { name: string; arguments: string } };

type ResponsesPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string; detail: "auto" | "high" }
  | { type: "input_file"; filename: string; file_data: string };
type ResponsesResult = { type: "function_call_output"; call_id: string; output: string | ResponsesPart[] };

type AnthropicImage = {
  type: "image";
  source: {
    type: "base64";
    media_type: "image/jpeg" | "image/png" | "image/gif" | "image/webp";
    data: string;
  };
};
type AnthropicDocument = {
  type: "document";
  source: { type: "base64"; media_type: "application/pdf"; data: string };
};
type AnthropicResult = {
  type: "tool_result";
  tool_use_id: string;
  content: (Text | AnthropicImage | AnthropicDocument)[];
  is_error?: boolean;
};
type AnthropicCall = { type: "tool_use"; id: string; name: string; input: Fields };

type GeminiMedia = { inlineData: { mimeType: string; data: string } };
type GeminiResult = {
  functionResponse: {
    id?: string;
    name: string;
    response: { output?: string; error?: string };
    parts?: GeminiMedia[];
  };
};
type GeminiCall = { functionCall: { id?: string; name: string; args: Fields }; thoughtSignature?: string };

/**
 * An item of a request's `tools`, by format.
 *
 * A name that an API would refuse is cleaned, and ends in a hash. One schema that an API refuses fails the whole
 * request, so schemas are repaired. A repair only loosens a schema, and arguments are still validated against the
 * server's own. References are written out, until repeats add 16 kB. Invalid keywords are left out, and what an API
 * cannot take becomes a sentence in the description.
 */
export interface ModelTools {
  "openai-chat": {
    type: "function";
    function: { name: string; description?: string; parameters: ObjectSchema };
  };
  "openai-responses": {
    type: "function";
    name: string;
    description?: string;
    parameters: ObjectSchema;
    strict: false;
  };
  anthropic: { name: string; description?: string; input_schema: ObjectSchema };
  gemini: {
    functionDeclarations: { name: string; description?: string; parametersJsonSchema: ObjectSchema }[];
  };
}

/** An item that `runToolCalls()` gives for the conversation, by format. */
export interface ModelResults {
  "openai-chat": ChatResult | ChatUser;
  "openai-responses": ResponsesResult;
  anthropic: { role: "user"; content: AnthropicResult[] };
  gemini: { role: "user"; parts: GeminiResult[] };
}

/**
 * What `toModelRequest()` gives, by format: the argument of that vendor's SDK method. A model's earlier
 * reasoning is in it too, left untyped.
 */
export interface ModelRequests {
  "openai-chat": {
    model: string;
    messages: (
      | { role: "system"; content: string }
      | { role: "assistant"; content: string | null; tool_calls?: ChatCall[] }
      | ModelResults["openai-chat"]
    )[];
    /** One of these two is set. */
    max_completion_tokens?: number;
    max_tokens?: number;
    temperature?: number;
    stop?: string[];
    tools?: ModelTools["openai-chat"][];
    tool_choice?: "auto" | "required" | "none";
  };
  "openai-responses": {
    model: string;
    instructions?: string;
    input: (
      | { role: "user" | "assistant"; content: string | ResponsesPart[] }
      | { type: "function_call"; call_id: string; name: string; arguments: string }
      | ResponsesResult
    )[];
    max_output_tokens: number;
    temperature?: number;
    tools?: ModelTools["openai-responses"][];
    tool_choice?: "auto" | "required" | "none";
  };
  anthropic: {
    model: string;
    system?: string;
    messages: {
      role: "user" | "assistant";
      content: (Text | AnthropicImage | AnthropicDocument | AnthropicCall | AnthropicResult)[];
    }[];
    max_tokens: number;
    stop_sequences?: string[];
    tools?: ModelTools["anthropic"][];
    tool_choice?: { type: "auto" } | { type: "any" } | { type: "none" };
  };
  gemini: {
    model: string;
    contents: {
      role: "user" | "model";
      parts: ({ text: string } | GeminiMedia | GeminiCall | GeminiResult)[];
    }[];
    /** It also has `toolConfig`, left untyped because the SDK's type for its mode is an enum. */
    config: {
      systemInstruction?: string;
      maxOutputTokens: number;
      temperature?: number;
      stopSequences?: string[];
      tools?: ModelTools["gemini"][];
    };
  };
}

/** Which tools a model is offered. */
export interface ToolListOptions {
  /**
   * Two tools that never change, through which the model finds and calls any other. It overrides `query` and `limit`.
   *
   * A search matches words, by BM25. It gives the five best tools with their schemas, and the names of the next 20.
   * If nothing matches, it gives all names, 200 to a page. It reaches no server, so it is not approved or audited.
   */
  search?: boolean;
  /** With `search`: model names, or patterns with `*`, of tools that are offered in full beside it. */
  pinned?: string[];
  /** With `limit`: the tools that are most relevant to this text. */
  query?: string;
  /** At most this many of the servers' tools. */
  limit?: number;
  /**
   * False leaves out `read_resource`, which otherwise ends every list that is not empty.
   *
   * A read of a server's resource is approved and audited as that server's tool `read_resource`, which counts as
   * read-only. "always" covers all of that server's resources. A `result:` URI reaches no server, and needs no
   * approval.
   */
  readResource?: boolean;
}

/** What a model can read. */
export interface ContentOptions {
  /**
   * Other files become a placeholder. By default all that the API takes, but no document in `openai-chat`.
   *
   * Every API takes PNG, JPEG and WebP. Anthropic also takes a GIF, and Responses one that is not animated. Sound is
   * passed on only in a sampling request, to Chat Completions and Gemini.
   */
  media?: ("image" | "document" | "audio")[];
  /**
   * Characters of text in one tool result, past which the model gets its start and its end; 50,000. The results
   * of a turn share 200,000, or four times this if that is more.
   */
  maxResultLength?: number;
}

/** Options of `runToolCalls()` for what the model is told. */
export interface AnswerOptions extends ContentOptions {
  /**
   * The messages so far. Their files count towards the API's limits, which are for a whole request.
   *
   * | | Anthropic | OpenAI | Gemini |
   * | --- | --- | --- | --- |
   * | Size of an image, as base64 | 5 MiB | 20 MB | |
   * | Side of an image | 8,000 px; 2,000 px among more than 20 files | Any | Any |
   * | Number of files | 100 | 500 | 3,000 |
   * | Pages of all PDFs | 100 | 1,000 | 1,000 |
   * | Size of all files | 18 MB | 45 MB | 18 MB |
   *
   * Where a vendor's limit differs by model or cloud, this is the lowest. A file past a limit becomes a placeholder.
   */
  conversation?: readonly unknown[];
  /** False for a model that was not offered `read_resource`. It is then told to ask a tool for less. */
  readResource?: boolean;
}

/** An item that `toModelMessages()` gives for the conversation, by format. */
export interface ModelMessages {
  "openai-chat": ChatUser | { role: "assistant"; content: string };
  "openai-responses":
    | { role: "user"; content: string | ResponsesPart[] }
    | { role: "assistant"; content: string };
  anthropic: { role: "user" | "assistant"; content: (Text | AnthropicImage | AnthropicDocument)[] };
  gemini: { role: "user" | "model"; parts: ({ text: string } | GeminiMedia)[] };
}

/**
 * How a model's reply ended. Only after `complete` are its calls sure to be whole. `length` is the token limit,
 * and `broken` a failure or a reason that is not known.
 */
export type ReplyEnding = "complete" | "stop-sequence" | "length" | "filtered" | "broken";

/** Options of `sampleModel()` and `toModelRequest()`. */
export interface SamplingOptions extends ContentOptions {
  /** The model to ask. */
  model: string;
  /** The most tokens that a server may ask for; 4,096. */
  maxTokens?: number;
  /** For `openai-chat`; `max_tokens` by default. OpenAI's reasoning models take only the other. */
  maxTokensField?: "max_tokens" | "max_completion_tokens";
  /**
   * The server's hints that this model accepts. By default, those that all models of the API do.
   *
   * Many models refuse the rest. So by default `temperature` goes to none, `stopSequences` to Anthropic and Gemini,
   * and `toolChoice` to Gemini. Elsewhere the text is cut at a stop sequence, and the system prompt asks for a
   * required call.
   */
  hints?: ("temperature" | "stopSequences" | "toolChoice")[];
}

/** One of the app's models, for `pickModel()`. Ratings run from 0 to 1; a missing one counts as 0.5. */
export interface ModelChoice {
  name: string;
  /** Other names that a server's hint may match, such as another vendor's like model. */
  aliases?: string[];
  /** 1 is the dearest. */
  cost?: number;
  /** 1 is the fastest. */
  speed?: number;
  /** 1 is the most capable. */
  intelligence?: number;
}
