export const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

export const text = (text) => ({ content: [{ type: "text", text }] });

export const structured = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });
