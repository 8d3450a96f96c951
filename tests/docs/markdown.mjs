// The manual's pages and their code blocks.
import { list, read } from "../../scripts/lib/files.mjs";

export const PAGES = ["README.md", ...list("docs", /\.md$/)];

export const FENCED = /^( *)```(\w*).*\n([\s\S]*?)^\1```/gm;

/** Each block in one of `languages`, with the line that its fence is on. */
export function snippets(page, languages) {
  const text = read(page);
  return [...text.matchAll(FENCED)]
    .map(({ 2: language, 3: code, index }) => ({
      page,
      language,
      code,
      line: text.slice(0, index).split("\n").length,
    }))
    .filter(({ language }) => languages.includes(language));
}
