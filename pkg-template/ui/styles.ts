/** Each `--_name` is a public `--mcp-name` with its default. Colours follow the page's `color-scheme`. */
export const STYLES = `
:host {
  --_accent: var(--mcp-accent, light-dark(#4f46e5, #a5b4fc));
  --_on-accent: var(--mcp-on-accent, light-dark(#fff, #17153b));
  --_surface: var(--mcp-surface, light-dark(#fff, #1c1c21));
  --_inset: var(--mcp-inset, light-dark(#f5f5f7, #131316));
  --_text: var(--mcp-text, light-dark(#1b1b20, #ededf0));
  --_muted: var(--mcp-muted, light-dark(#5f5f6b, #a4a4b0));
  --_border: var(--mcp-border, light-dark(#d9d9e0, #3a3a44));
  --_danger: var(--mcp-danger, light-dark(#b91c1c, #fca5a5));
  --_radius: var(--mcp-radius, 9px);
  --_mono: var(--mcp-font-mono, ui-monospace, Menlo, Consolas, monospace);
  display: block;
  color: var(--_text);
  font: 0.9rem / 1.5 var(--mcp-font, system-ui, sans-serif);
  overflow-wrap: anywhere;
}
:host(mcp-dialog) { display: contents }
:host([hidden]), [hidden] { display: none !important }
* { box-sizing: border-box }
:focus-visible { outline: 2px solid var(--_accent); outline-offset: 1px }
h2, p, pre { margin: 0 }

dialog {
  width: min(33rem, 100vw - 1.5rem);
  max-width: none;
  max-height: calc(100dvh - 1.5rem);
  padding: 0;
  border: 1px solid var(--_border);
  border-radius: calc(var(--_radius) * 1.8);
  background: var(--_surface);
  color: inherit;
  box-shadow: 0 24px 70px -12px #0007;
}
dialog[open], dialog > form { display: flex; flex-direction: column; min-height: 0 }
dialog.aside { position: fixed; inset: 0.75rem 0 auto; z-index: 2147483647; max-height: 55dvh }
dialog::backdrop { background: #0b0b1280 }
.head { padding: 1.2rem 1.4rem 0.8rem }
h2 { font-size: 1.15rem; font-weight: 620; letter-spacing: -0.01em; line-height: 1.3 }
h2:focus-visible { outline: none }
[part=asker] {
  display: flex;
  gap: 0.45rem;
  align-items: center;
  margin-bottom: 0.6rem;
  color: var(--_muted);
  font-size: 0.8rem;
  white-space: nowrap;
}
[part=server], .tag {
  padding: 0.1rem 0.6rem;
  border-radius: 1rem;
  background: color-mix(in srgb, currentColor 9%, transparent);
  font-size: 0.8rem;
  font-weight: 560;
}
[part=server] { color: var(--_accent); overflow: hidden; text-overflow: ellipsis }
[part=waiting] { margin-inline-start: auto; flex: none }
[part=body], .fields, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.95rem }
[part=body] { padding: 0.25rem 1.4rem 1.3rem; overflow: auto }
.fields:empty, .error:empty, .prose:empty { display: none }
[part=actions], .row { display: flex; flex-wrap: wrap; gap: 0.5rem }
[part=actions] { justify-content: end; padding: 0.85rem 1.4rem; border-top: 1px solid var(--_border) }
.prose { white-space: pre-wrap }
.hint, .optional { color: var(--_muted); font-size: 0.82rem; font-weight: 400 }
.error { white-space: pre-line; color: var(--_danger); font-size: 0.82rem }
.danger { color: var(--_danger) }
p.danger {
  padding: 0.6rem 0.8rem;
  border-radius: var(--_radius);
  background: color-mix(in srgb, currentColor 8%, transparent);
}
pre {
  max-height: 18rem;
  padding: 0.7rem 0.85rem;
  overflow: auto;
  border-radius: var(--_radius);
  background: var(--_inset);
  font: 0.82rem / 1.55 var(--_mono);
  white-space: pre-wrap;
}
pre:has(strong) { color: var(--_muted) }
pre strong { color: var(--_text) }
img { max-width: 100%; max-height: 12rem; border-radius: var(--_radius) }

.field { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0.3rem 0; align-content: start }
.field > * { grid-column: 1 / -1 }
.field > :is(label, .label):first-child { grid-area: 1 / 1; min-height: 1.5rem }
label, .label { font-weight: 560 }
.blanks { display: flex; grid-area: 1 / 2; gap: 0.25rem; align-self: end }
.blanks > [aria-pressed=false] { border-style: dashed; font-weight: 400 }
.values, .group { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.6rem }
.field:not(.whole) > .group { padding-inline-start: 0.8rem; border-inline-start: 2px solid var(--_border) }
.item { position: relative }
.item > button { position: absolute; inset-block-start: 0; inset-inline-end: 0 }
.item > .field > .blanks { margin-inline-end: 5rem }
.editor { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(17rem, 100%), 1fr)); gap: 0.8rem }
.whole > textarea.json { min-height: 10rem; max-height: 20rem }
.suggestion-line { height: 2.3rem; margin-bottom: -0.7rem }
.suggestion-line:has(~ :is(.hint, .error):not(:empty)) { margin-bottom: -0.3rem }
.suggestions { display: flex; gap: 0.3rem; overflow-x: auto; scrollbar-width: thin; white-space: nowrap }
[role=option] { flex: none; padding: 0.15rem 0.65rem; border-radius: 1rem; background: var(--_inset); font-size: 0.82rem; cursor: pointer }
[role=option]:is(:hover, [aria-selected=true]) { background: var(--_accent); color: var(--_on-accent) }
.check { display: flex; gap: 0.55rem; align-items: center }
.options .check { font-weight: 400 }
.rank { min-width: 1ch; margin-inline-start: -0.25rem; color: var(--_accent); font-size: 0.75rem }
.rank::before { content: attr(data-rank) }
.options { display: flex; flex-wrap: wrap; gap: 0.35rem 1.2rem }
input, select, textarea, button { color: inherit; font: inherit }
input:not([type=checkbox]), select, textarea {
  width: 100%;
  min-height: 2.35rem;
  padding: 0.42rem 0.7rem;
  border: 1px solid var(--_border);
  border-radius: var(--_radius);
  background: var(--_surface);
}
input[type=checkbox] { flex: none; width: 1.1rem; height: 1.1rem; margin: 0; accent-color: var(--_accent) }
input[type=checkbox]:indeterminate { border: 1px dashed var(--_muted); border-radius: 3px; appearance: none }
textarea { max-height: 16rem; resize: vertical; field-sizing: content }
textarea.reply, textarea.json { min-height: 4.5rem }
textarea.json { font-family: var(--_mono) }
textarea[rows="1"] { resize: none }
textarea[readonly] { border-color: transparent; background: var(--_inset); resize: none }
select {
  padding-inline-end: 2rem;
  background:
    linear-gradient(45deg, #0000 50%, var(--_muted) 0) right 1.05rem center / 5px 5px no-repeat,
    linear-gradient(-45deg, #0000 50%, var(--_muted) 0) right calc(1.05rem - 5px) center / 5px 5px no-repeat,
    var(--_surface);
  appearance: none;
}
:is(input:not([type=checkbox]), select, textarea):focus-visible { outline-offset: -1px }
[aria-invalid=true] { border-color: var(--_danger) !important; outline-color: var(--_danger) }
button {
  min-height: 2.35rem;
  padding: 0 1rem;
  border: 1px solid var(--_border);
  border-radius: var(--_radius);
  background: var(--_surface);
  font-weight: 560;
  cursor: pointer;
}
button:hover { background: var(--_inset) }
button[part~=quiet] { margin-inline-end: auto; padding: 0 0.5rem; border-color: transparent; color: var(--_muted) }
button[part~=primary] { border-color: transparent; background: var(--_accent); color: var(--_on-accent) }
button[part~=primary]:hover { filter: brightness(1.08) }
button[part~=small] {
  flex: none;
  justify-self: start;
  min-height: 1.5rem;
  padding: 0 0.55rem;
  color: var(--_muted);
  font-size: 0.78rem;
}
button[aria-pressed=true] { border-color: var(--_accent); color: var(--_accent) }
[part=hosts] { padding: 0.3rem 0.85rem }
iframe { display: block; width: 100%; height: 12rem; border: 0; color: light-dark(#000, #fff) }

@media (prefers-reduced-motion: no-preference) {
  dialog[open] { animation: rise 0.16s ease-out }
  @keyframes rise { from { translate: 0 0.6rem } }
}
@media (max-width: 30rem) {
  dialog { margin-bottom: 0.75rem }
  .head, [part=actions], [part=body] { padding-inline: 1rem }
  [part=actions] { gap: 0.35rem }
  [part=actions] > button { padding-inline: 0.55rem }
  [part=actions] > [part~=quiet] { padding-inline: 0 }
  input, select, textarea { font-size: 1rem }
}
`;
