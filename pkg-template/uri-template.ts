import { load, wasm } from "./wasm/uri_template.js";

/**
 * Fills an RFC 6570 template, such as a resource template's `uriTemplate`. A variable is a string, a number,
 * a boolean, or an array or object of those; one that is missing or `null` is left out.
 *
 * Rejects with a `usage` error if the template is malformed.
 *
 * A URI of over 4 MB is a `limit` error.
 */
export async function expandUriTemplate(template: string, variables: object): Promise<string> {
  await load();
  return wasm.expandUriTemplate(template, variables);
}
