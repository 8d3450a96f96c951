import type { Client } from "../types/client.js";
import type { RequestOptions } from "../types/options.js";
import type { Resource } from "../types/protocol.js";
import { load, wasm } from "../wasm/skills.js";
import type { Skill, SkillFile, SkillList } from "./types.js";

type SkillClient = Pick<Client, "capabilities" | "request">;

/**
 * Lists a server's skills, from every page, and reads none of their files. A server without the extension has none.
 *
 * A list may have 2,000 pages and 256 MiB. A skill may have 512 files and 16 MiB, an entry of 1 MiB, and 128 kB of
 * frontmatter.
 */
export async function listSkills(client: SkillClient, options?: RequestOptions): Promise<SkillList> {
  await load();
  return wasm.listSkills(client, options);
}

/** Gets the current entry of a skill by the URI of its `SKILL.md`, whether or not the server lists it. */
export async function getSkill(client: SkillClient, uri: string, options?: RequestOptions): Promise<Skill> {
  await load();
  return wasm.getSkill(client, uri, options);
}

/**
 * Reads a file by its path in the skill's folder, or by its URI. Rejects with a `validation` error unless the entry
 * lists it with that size and digest, and, for `SKILL.md`, with that frontmatter.
 *
 * Its `data.reason` is then `unlisted`, `size`, `digest` or `frontmatter`.
 */
export async function readSkillFile(
  client: SkillClient,
  skill: Skill,
  path = "SKILL.md",
  options?: RequestOptions,
): Promise<SkillFile> {
  await load();
  return wasm.readSkillFile(client, skill, path, options);
}

/** Lists what is in a directory now, from every page. The server must declare `directoryRead`. */
export async function readSkillDirectory(
  client: SkillClient,
  uri: string,
  options?: RequestOptions,
): Promise<Resource[]> {
  await load();
  return wasm.readSkillDirectory(client, uri, options);
}
