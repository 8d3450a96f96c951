// The package with its defaults, in the short form that most cases use.
import * as mcp from "mcp-wasm-client";

export async function connect(url, { onElicitation, onToolsChanged, onResourceUpdated, ...options } = {}) {
  const client = await mcp.connect(url, {
    ...options,
    ...(onElicitation && { onElicitForm: onElicitation, onElicitUrl: onElicitation }),
  });
  if (onToolsChanged) client.on("toolsChanged", () => onToolsChanged());
  if (onResourceUpdated) client.on("resourceUpdated", ({ uri }) => onResourceUpdated(uri));

  return {
    listTools: async () => (await client.listTools()).tools,
    callTool: (name, args, { signal, timeoutMs, onProgress, beforeResend } = {}) =>
      client.callTool({ name, arguments: args }, { signal, timeout: timeoutMs, onProgress, beforeResend }),
    readResource: (uri) => client.readResource({ uri }),
    subscribeResource: (uri) => client.subscribeResource({ uri }),
    on: (event, listener) => client.on(event, listener),
    close: () => client.close(),
  };
}
