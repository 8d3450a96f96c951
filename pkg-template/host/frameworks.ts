// The host's tools in the shapes that agent frameworks take. No framework is imported.
import { McpError } from "../../src/js/error.js";
import type { CallToolResult } from "../types/protocol.js";
import { wasm } from "../wasm/host.js";
import type { ApprovalContext, CallOptions, PendingApproval } from "./types/calls.js";
import type { ContentOptions } from "./types/formats.js";
import type {
  AiSdkTool,
  AiSdkToolOptions,
  FunctionTool,
  FunctionToolOptions,
  ModelContent,
} from "./types/frameworks.js";
import type { Host } from "./types/host.js";

type Handle = InstanceType<typeof wasm.HostHandle>;
type Declaration = Pick<FunctionTool, "name" | "description" | "parameters">;
/** The lengths of the results of one turn, which the host writes. */
type Turn = number[];

/** `Host.tools()`. */
export function toolsOf(handle: Handle): Host["tools"] {
  return (format: string, options?: AiSdkToolOptions) => {
    if (format === "ai-sdk") return aiSdkTools(handle, options);
    if (format === "functions") return functionTools(handle, options);
    return handle.tools(format, options);
  };
}

async function functionTools(handle: Handle, options?: FunctionToolOptions): Promise<FunctionTool[]> {
  const { declarations, run, toContent } = await frameworkCalls(handle, { media: ["image"] }, options);
  return declarations.map(({ name, description = "", parameters }) => ({
    name,
    description,
    parameters,
    execute: (args, own) => run({ id: own?.id, name, arguments: args }, { signal: own?.signal }),
    toContent: (result) => toContent(result),
  }));
}

async function aiSdkTools(handle: Handle, options?: AiSdkToolOptions): Promise<Record<string, AiSdkTool>> {
  const { onApprovalNeeded, ...rest } = options ?? {};
  const { declarations, run, toContent } = await frameworkCalls(
    handle,
    { media: ["image", "document"] },
    rest,
  );
  const adapt = ({ name, description = "", parameters }: Declaration): AiSdkTool => ({
    type: "dynamic",
    description,
    inputSchema: aiSdkSchema(parameters),
    // OpenAI's strict mode would make every optional argument required.
    strict: false,
    execute(input, { toolCallId = "", abortSignal, messages = [] } = {}) {
      // The app's `approve` takes the user's yes for granted, and a call may need one that it did not seem to.
      const isUnasked = onApprovalNeeded && !wasPutToUser(toolCallId, messages);
      const own = { signal: abortSignal, ...(isUnasked && { approve: refuseUnasked }) };
      return run({ id: toolCallId, name, arguments: input }, own);
    },
    toModelOutput({ output }) {
      const withoutFiles = () => toContent(output, { media: [] });
      return modelOutput(output, toContent(output), withoutFiles);
    },
    ...(onApprovalNeeded && {
      async needsApproval(input, { toolCallId, messages }) {
        // The SDK asks again before it runs an approved call. What the user agreed to is what was recorded then.
        if (wasPutToUser(toolCallId, messages)) return true;
        const call = { id: toolCallId, name, arguments: input };
        const [pending]: PendingApproval[] = await handle.previewFunction(call, rest);
        if (pending) await onApprovalNeeded(pending);
        return pending !== undefined;
      },
    }),
  });
  return Object.fromEntries(declarations.map((tool) => [tool.name, adapt(tool)]));
}

/** The tools that the options choose, with the means to run them and to show their results. */
async function frameworkCalls(handle: Handle, defaults: ContentOptions, options?: FunctionToolOptions) {
  const { search, pinned, query, limit, media = defaults.media, ...rest } = options ?? {};
  const { maxResultLength, readResource } = rest;
  const declarations: Declaration[] = await handle.functions({ search, pinned, query, limit, readResource });
  const turns = new WeakMap<CallToolResult, Turn>();
  let openTurn: Turn | undefined;
  const closeTurn = () => {
    openTurn = undefined;
  };
  return {
    declarations,
    async run(call: object, own: CallOptions): Promise<CallToolResult> {
      // A framework does not say where a turn ends, but it starts all the calls of one together.
      if (!openTurn) setTimeout(closeTurn);
      openTurn ??= [];
      const [turn, signal] = [openTurn, eitherSignal(rest.signal, own.signal)];
      const running: Promise<CallToolResult> = handle.runFunction(
        call,
        { ...rest, media, ...own, signal },
        turn,
      );
      const result = await running.finally(() => openTurn === turn && closeTurn());
      turns.set(result, turn);
      return result;
    },
    toContent: (result: CallToolResult, own?: ContentOptions): ModelContent[] =>
      wasm.modelContent(result, { media, maxResultLength, readResource, ...own }, turns.get(result)),
  };
}

function refuseUnasked(_: unknown, { parent }: ApprovalContext): never {
  const advice = parent ? "Call this tool directly, not from a script." : "Make it again.";
  throw new McpError("denied", `The call was not run, since the user has not been asked. ${advice}`);
}

function eitherSignal(first?: AbortSignal, second?: AbortSignal): AbortSignal | undefined {
  return first && second ? AbortSignal.any([first, second]) : (first ?? second);
}

/**
 * What the SDK's `jsonSchema()` gives. It checks nothing, since the host does that against the server's own
 * schema. Taken only as a Standard Schema, it would have all its objects closed by the SDK.
 */
function aiSdkSchema(jsonSchema: object): AiSdkTool["inputSchema"] {
  const standard = {
    version: 1,
    vendor: "mcp-wasm-client",
    validate: (value: unknown) => ({ value }),
  } as const;
  const schema = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema,
    validate: undefined,
    "~standard": standard,
  };
  return schema;
}

function modelOutput(
  result: CallToolResult,
  content: ModelContent[],
  withoutFiles: () => ModelContent[],
): ReturnType<AiSdkTool["toModelOutput"]> {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (result.isError) return { type: "error-text", value: texts.join("\n") };
  if (texts.length === content.length) return { type: "text", value: texts.join("\n") };
  const value = content.map((block) =>
    block.type === "text"
      ? block
      : ({ type: "file", mediaType: block.mimeType, data: { type: "data", data: block.data } } as const),
  );
  return { type: "content", value: withTextForm(value, withoutFiles) };
}

/**
 * A tool is not told which provider it serves, and those for Chat Completions send `JSON.stringify(parts)` as the
 * text of the result, base64 and all. So the list, written by itself, gives placeholders; within a message that
 * the app stores, it keeps its files. The SDK hands a provider `parts.map(...)`, which is made by the species.
 */
function withTextForm<T>(parts: T[], textForm: () => unknown): T[] {
  function toJSON(this: T[], key: string) {
    return key === "" ? textForm() : this;
  }
  function MappedParts() {
    return Object.defineProperty([], "toJSON", { value: toJSON });
  }
  return Object.defineProperty(parts, "constructor", { value: { [Symbol.species]: MappedParts } });
}

/** Whether the conversation ends in answers to approval requests, one of which was for this call. */
function wasPutToUser(toolCallId: string, messages: readonly { role: string; content: unknown }[]): boolean {
  type Part = { type?: string; toolCallId?: string; approvalId?: string };
  const partsOf = (message?: { content: unknown }): Part[] =>
    Array.isArray(message?.content) ? message.content : [];
  const answered = partsOf(messages.at(-1)).filter(({ type }) => type === "tool-approval-response");
  const requests = messages.flatMap(partsOf).filter(({ type }) => type === "tool-approval-request");
  return requests.some(
    (request) =>
      request.toolCallId === toolCallId &&
      answered.some(({ approvalId }) => approvalId === request.approvalId),
  );
}
