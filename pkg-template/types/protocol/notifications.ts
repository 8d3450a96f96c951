import type { WithMeta } from "./common.js";

/** Ties progress to the request that it is about. */
export type ProgressToken = string | number;

/** How far a call has come. */
export type Progress = {
  /** The work done so far, in a unit of the server's choosing. */
  progress: number;
  /** The work in all, if the server knows it. */
  total?: number;
  /** What is happening, for people. */
  message?: string;
};

/** Progress as it is on the wire. */
export type ProgressNotificationParams = Progress &
  WithMeta & {
    /** The token that the request carried. */
    progressToken: ProgressToken;
  };

/** The syslog severities, mildest first. */
export type LoggingLevel =
  "debug" | "info" | "notice" | "warning" | "error" | "critical" | "alert" | "emergency";

/** One entry of a server's log. */
export type LoggingMessageNotificationParams = WithMeta & {
  /** How severe it is. */
  level: LoggingLevel;
  /** The part of the server that wrote it. */
  logger?: string;
  /** The entry: text, or any other JSON. */
  data: unknown;
};

/** News that a watched resource has changed. */
export type ResourceUpdatedNotificationParams = WithMeta & {
  /** The resource, which may be a part of the one that was subscribed to. */
  uri: string;
};
