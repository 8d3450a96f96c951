// What servers send as content. Nothing here is fetched until the user asks.
import { useSignal } from "@preact/signals";
import { Download, File, Link, Paperclip } from "lucide-preact";
import type { AudioContent, Client, ContentBlock, ImageContent, ResourceLink } from "mcp-wasm-client";
import { useMemo } from "preact/hooks";
import { type Contents, fileNameOf, textOf, typeOf } from "../resources.js";
import type { ServerItem } from "../state/conversation.js";
import { attach } from "../state/drafts.js";
import { asText, titleOf } from "../text.js";
import { Markdown } from "./markdown.js";
import { Code, set } from "./parts.js";
import { useRequest } from "./request.js";

const MEDIA_TYPE = /^(image|audio)\/[\w.+-]+/;

/** With `server`, a link to one of that server's resources can be opened. */
export function Block({ block, server }: { block: ContentBlock; server?: string }) {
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
      return <Media block={block} />;
    case "resource":
      return <ResourceContents contents={block.resource} isNamed />;
    case "resource_link":
      return <LinkedResource link={block} server={server} />;
    default:
      return <Code value={block} />;
  }
}

export const AttachButton = ({ item }: { item: ServerItem }) => (
  <button type="button" class="button" onClick={() => attach(item)}>
    <Paperclip /> Attach to the message
  </button>
);

/** Asks the server, even if the client has a copy: a call with `headers` goes past its cache. */
export async function readContents(
  client: Client,
  server: string,
  uri: string,
  options: { signal: AbortSignal },
) {
  const { contents } = await client.readResource({ uri }, { ...options, headers: {} });
  if (contents.length === 0) return <p class="note">The resource is empty.</p>;
  return (
    <>
      <AttachButton item={{ server, title: uri, result: { contents } }} />
      {contents.map((item, index) => (
        <ResourceContents key={index} contents={item} isNamed={contents.length > 1} />
      ))}
    </>
  );
}

function LinkedResource({ link, server = "" }: { link: ResourceLink; server?: string }) {
  const [outcome, request] = useRequest(server);
  const uri = asText(link.uri);
  const read = () => request((client, options) => readContents(client, server, uri, options));
  return (
    <>
      <p class="row">
        <Link /> <strong>{titleOf(link)}</strong> <code>{uri}</code>
        {server && (
          <button type="button" class="button" onClick={read}>
            {outcome ? "Read again" : "Open"}
          </button>
        )}
        {/* A server may link to the web for what it does not serve itself. */}
        {uri.startsWith("https://") && (
          <a href={uri} target="_blank" rel="noopener noreferrer">
            Visit
          </a>
        )}
      </p>
      {outcome}
    </>
  );
}

/** `isNamed` puts its name above it, where nothing else says which file it is. */
function ResourceContents({ contents, isNamed }: { contents: Contents; isNamed?: boolean }) {
  const [type, kind] = ("blob" in contents && MEDIA_TYPE.exec(typeOf(contents))) || [];
  const text = useMemo(() => (kind ? undefined : textOf(contents)), [contents]);
  const unshowable = useSignal<Contents | undefined>(undefined);
  const onError = set(unshowable, contents);
  const media = unshowable.value === contents ? undefined : kind;
  const base64 = "blob" in contents ? `base64,${asText(contents.blob)}` : undefined;
  const src = `data:${type};${base64}`;
  const name = fileNameOf(contents);
  return (
    <>
      {isNamed && (
        <p class="row file-name">
          <File /> <strong>{name}</strong> <code>{asText(contents.uri)}</code>
        </p>
      )}
      {media === "image" && <img class="media" src={src} alt="Sent by the server" onError={onError} />}
      {/* biome-ignore lint/a11y/useMediaCaption: the protocol has no captions */}
      {media === "audio" && <audio controls src={src} aria-label="Audio from the server" onError={onError} />}
      {kind && !media && <small>This browser cannot show it ({type}).</small>}
      {text !== undefined &&
        (typeOf(contents) === "text/markdown" ? <MarkdownFile text={text} /> : <Code value={text} />)}
      {base64 && !media && (
        <a class="button download" href={`data:application/octet-stream;${base64}`} download={name}>
          <Download /> Download {name}
        </a>
      )}
    </>
  );
}

function Media({ block }: { block: ImageContent | AudioContent }) {
  const contents = useMemo(() => ({ uri: block.type, mimeType: block.mimeType, blob: block.data }), [block]);
  return <ResourceContents contents={contents} />;
}

/** Front matter, such as a skill's, is not Markdown. */
function MarkdownFile({ text }: { text: string }) {
  const [whole = "", frontMatter] = /^---\r?\n(.*?)\r?\n---\r?\n/s.exec(text) ?? [];
  return (
    <>
      {frontMatter && <Code value={frontMatter} />}
      <Markdown text={text.slice(whole.length)} />
    </>
  );
}
