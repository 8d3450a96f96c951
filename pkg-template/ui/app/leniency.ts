// An app may speak the protocol by hand, as the specification writes it. The library is stricter than that.

interface Params {
  content?: unknown;
  clientInfo?: object;
}

export function asLibraryExpects<Message extends object>(message: Message): Message {
  const { method, params = {} } = message as { method?: string; params?: Params };
  switch (method) {
    // The specification's own example greets with MCP's method and fields.
    case "initialize":
    case "ui/initialize": {
      const appInfo = params.clientInfo ?? { name: "app", version: "unknown" };
      const defaults = { appInfo, appCapabilities: {}, protocolVersion: "2026-01-26" };
      return { ...message, method: "ui/initialize", params: { ...defaults, ...params } };
    }
    // It gives a message one block, and the library takes only a list of them.
    case "ui/message":
      return { ...message, params: { ...params, content: [params.content].flat() } };
    default:
      return message;
  }
}
