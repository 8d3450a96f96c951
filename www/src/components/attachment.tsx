// What goes with a message.
import { useSignal } from "@preact/signals";
import { Paperclip } from "lucide-preact";
import { type Attachment, blocksOf } from "../state/conversation.js";
import { Block } from "./content.js";
import { Code, Contained, set } from "./parts.js";

export const nameOf = (attachment: Attachment) =>
  `${"title" in attachment ? attachment.title : "State of the app"} from ${attachment.server}`;

export function AttachmentView({ attachment }: { attachment: Attachment }) {
  const isOpen = useSignal(false);
  return (
    <details class="attachment" onToggle={(event) => set(isOpen, event.currentTarget.open)()}>
      <summary>
        <Paperclip /> <span>{nameOf(attachment)}</span>
      </summary>
      {"report" in attachment && <Code value={attachment.report} />}
      {"result" in attachment && isOpen.value && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        <div class="card result" tabIndex={0}>
          {blocksOf(attachment).map((block, index) => (
            <Contained key={index}>
              <Block block={block} />
            </Contained>
          ))}
        </div>
      )}
    </details>
  );
}
