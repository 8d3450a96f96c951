import type { McpError } from "../../src/js/error.js";
import type { Tool } from "../types/protocol.js";
import type { MaybePromise } from "../types/transport.js";

/** A skill's entry, as its server sent it. */
export interface Skill {
  /** That of its `SKILL.md`. It names a skill only together with its server. */
  uri: string;
  /** All of the YAML at the top of `SKILL.md`. */
  frontmatter: { name: string; description: string; [key: string]: unknown };
  /** Every file, or `"dynamic"` if the server makes them up as they are read. */
  resources: SkillResource[] | "dynamic";
}

/** A file in a skill's entry. */
export interface SkillResource {
  uri: string;
  /** `sha256:` and 64 hexadecimal digits. */
  digest: string;
  /** In bytes. Some servers leave it out. */
  size?: number;
}

/** The result of `listSkills()`. */
export interface SkillList {
  skills: Skill[];
  /** An error for each entry that was left out. Its `data.uri` says which. */
  problems: McpError[];
}

/** A file of a skill. */
export interface SkillFile {
  uri: string;
  mimeType?: string;
  bytes: Uint8Array;
  /** If the bytes are UTF-8. */
  text?: string;
  /** Whether its digest was checked. False only for a dynamic skill, which has none. */
  verified: boolean;
}

/** A skill that a model wants to load. */
export interface SkillApprovalRequest {
  /** The host's name for the server. */
  server: string;
  skill: Skill;
  /** Whether the user allowed it before, with other content. */
  changed: boolean;
  /** The same facts as a tool call, so that `approveTool` can ask about a skill. */
  tool: Tool;
  arguments: Record<string, unknown>;
}

/** The second argument of a skill's `approve`. */
export interface SkillApprovalContext {
  /** The call's `id` in `onCall` and in the audit event. */
  id: string;
  /**
   * The same in any process for this user, server, skill and content. There is none for a dynamic skill, or where the
   * host cannot see who is asking.
   */
  fingerprint?: string;
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** Options of `offerSkills()`. */
export interface SkillOfferOptions {
  /** Asked before a skill is loaded. "always" holds for that user, until the skill or its server's address changes. */
  approve(request: SkillApprovalRequest, context: SkillApprovalContext): MaybePromise<boolean | "always">;
  /** The name under which the tools join the host, as a server of their own; `skills`. */
  name?: string;
  /** Hears of a server whose skills could not be listed, and of each entry that was left out. */
  onWarning?(warning: { server: string; error: McpError }): void;
}

/** The skills that a host offers to its model. */
export interface SkillOffer {
  /** Withdraws every user's consent from one skill, or from all of a server's. Its files can no longer be read. */
  forgetApproval(server: string, uri?: string): void;
  /** Takes the tools out of the host. */
  close(): Promise<void>;
}
