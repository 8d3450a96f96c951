// What servers send as content. Nothing here fetches anything.
import { Download, Link } from "lucide-preact";
import type { ContentBlock, ReadResourceResult } from "mcp-wasm-client";
import { asText, titleOf } from "../text.js";
import { Markdown } from "./markdown.js";
import { Code } from "./parts.js";

export function Block({ block }: { block: ContentBlock }) {
  switch (block?.type) {
    case "text":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <p class="plain" tabIndex={0}>
          {asText(block.text)}
        </p>
      );
    case "image":
    case "audio":
      return <Binary mimeType={block.mimeType} data={block.data} />;
    case "resource":
      return <ResourceContents contents={block.resource} />;
    case "resource_link":
      return (
        <p class="row">
          <Link /> <strong>{titleOf(block)}</strong> <code>{asText(block.uri)}</code>
        </p>
      );
    default:
      return <Code value={block} />;
  }
}

export function ResourceContents({ contents }: { contents: ReadResourceResult["contents"][number] }) {
  if (!("text" in contents)) return <Binary mimeType={contents.mimeType} data={contents.blob} />;
  return contents.mimeType === "text/markdown" ? (
    <Markdown text={asText(contents.text)} />
  ) : (
    <Code value={contents.text} />
  );
}

function Binary({ mimeType, data }: { mimeType?: string; data: string }) {
  const [type, kind] = /^(image|audio)\/[\w.+-]+/.exec(asText(mimeType)) ?? ["application/octet-stream"];
  const url = `data:${type};base64,${asText(data)}`;
  if (kind === "image") return <img class="media" src={url} alt="Sent by the server" />;
  // biome-ignore lint/a11y/useMediaCaption: the protocol has no captions
  if (kind === "audio") return <audio controls src={url} aria-label="Audio from the server" />;
  return (
    <a class="button" href={url} download="resource.bin">
      <Download /> Download ({asText(mimeType) || "unknown type"})
    </a>
  );
}
