// A tool's MCP App.
import { createAppView, readableJson } from "mcp-wasm-client/ui";
import { useLayoutEffect, useRef } from "preact/hooks";
import { trackApp } from "../state/apps.js";
import type { CardState } from "../state/calls.js";
import type { AppState } from "../state/conversation.js";
import { suggest } from "../state/drafts.js";
import { host } from "../state/servers.js";
import { site } from "../state/site.js";
import { textIn } from "../text.js";

interface Props {
  /** A call that has its result. */
  state: CardState;
  /** Without it, the app cannot tell the model anything. */
  onAppState?(state: AppState): void;
}

export function AppFrame(props: Props) {
  const holder = useRef<HTMLDivElement>(null);
  // Only a layout effect is cleaned up while the frame is still there to be told of its end.
  useLayoutEffect(() => {
    const view = createView(props);
    holder.current?.append(view);
    return trackApp(props.state.server as string, view);
  }, []);
  return <div ref={holder} class="app" />;
}

function createView({ state, onAppState }: Props) {
  const { server, tool, result, arguments: values } = state as Required<CardState>;
  return createAppView({
    host,
    server,
    tool,
    result,
    arguments: values as Record<string, unknown>,
    sandboxUrl: site.sandboxUrl,
    onMessage: (content) => suggest(textIn(content)),
    onModelContext:
      onAppState &&
      (({ content = [], structuredContent }) =>
        onAppState({ server, report: readableJson({ text: textIn(content), data: structuredContent }) })),
  });
}
