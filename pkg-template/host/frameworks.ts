// The host's tools in the shapes that agent frameworks take. No framework is imported.
import type { CallToolResult } from "../types/protocol.js";
import { wasm } from "../wasm/host.js";
import type { PendingApproval } from "./types/calls.js";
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

/** `Host.tools()`. */
export function toolsOf(handle: Handle): Host["tools"] {
  return (format: string, options?: AiSdkToolOptions) => {
    if (format === "ai-sdk") return aiSdkTools(handle, options);
    if (format === "functions") return functionTools(handle, options);
    return handle.tools(format, options);
  };
}

async function functionTools(handle: Handle, options?: FunctionToolOptions): Promise<FunctionTool[]> {
  const { search, query, limit, media = ["image"], maxResultLength, ...callOptions } = options ?? {};
  const declarations: Declaration[] = await handle.functions({ search, query, limit });
  return declarations.map(({ name, description = "", parameters }) => ({
    name,
    description,
    parameters,
    execute(args, own) {
      const signal = eitherSignal(callOptions.signal, own?.signal);
      return handle.runFunction({ id: own?.id, name, arguments: args }, { ...callOptions, signal });
    },
    toContent: (result) => wasm.modelContent(result, { media, maxResultLength }),
  }));
}

async function aiSdkTools(handle: Handle, options?: AiSdkToolOptions): Promise<Record<string, AiSdkTool>> {
  const { onApprovalNeeded, media = ["image", "document"], ...rest } = options ?? {};
  const adapt = ({ name, description, parameters, execute, toContent }: FunctionTool): AiSdkTool => ({
    type: "dynamic",
    description,
    inputSchema: aiSdkSchema(parameters),
    // OpenAI's strict mode would make every optional argument required.
    strict: false,
    execute: (input, call) => execute(input as object, { id: call?.toolCallId, signal: call?.abortSignal }),
    toModelOutput: ({ output }) => modelOutput(output, toContent(output)),
    ...(onApprovalNeeded && {
      async needsApproval(input, { toolCallId, messages }) {
        // The SDK asks again before it runs an approved call. What the user agreed to is what was recorded then.
        if (wasPutToUser(toolCallId, messages)) return true;
        const call = { id: toolCallId, name, arguments: input };
        const [pending]: PendingApproval[] = await handle.previewFunction(call, { signal: rest.signal });
        if (pending) await onApprovalNeeded(pending);
        return pending !== undefined;
      },
    }),
  });
  const tools = await functionTools(handle, { ...rest, media });
  return Object.fromEntries(tools.map((tool) => [tool.name, adapt(tool)]));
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
): ReturnType<AiSdkTool["toModelOutput"]> {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  if (result.isError) return { type: "error-text", value: texts.join("\n") };
  if (texts.length === content.length) return { type: "text", value: texts.join("\n") };
  const value = content.map((block) =>
    block.type === "text"
      ? block
      : ({ type: "file", mediaType: block.mimeType, data: { type: "data", data: block.data } } as const),
  );
  return { type: "content", value };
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
