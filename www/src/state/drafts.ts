// What was typed and not sent. It is in localStorage, whose writes are done before a reload can cut them off.

const VERSION = 1;

/** A conversation that has no message yet has no id here. */
const keyOf = (conversationId = "new") => `mcp-chat draft ${conversationId}`;

export function readDraft(conversationId?: string): string {
  try {
    const stored = JSON.parse(localStorage.getItem(keyOf(conversationId)) ?? "{}");
    return stored.version === VERSION ? stored.text : "";
  } catch {
    return "";
  }
}

export function writeDraft(conversationId: string | undefined, text: string) {
  try {
    if (text) localStorage.setItem(keyOf(conversationId), JSON.stringify({ version: VERSION, text }));
    else localStorage.removeItem(keyOf(conversationId));
  } catch {
    // Storage is full or forbidden. The text is still in the message box.
  }
}
