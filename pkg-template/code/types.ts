/** What one script may use. A script that passes a limit ends, and the model is told which. */
export interface CodeLimits {
  /** Milliseconds of computing; 5,000. Time spent waiting for a tool or the user does not count. */
  maxCpuMs?: number;
  /** Bytes for the script's values, tools' results included; 128 MiB, and at most 1 GiB. */
  maxMemoryBytes?: number;
  /** Calls of tools; 1,000. */
  maxCalls?: number;
}

/** Options of `offerCode()`. */
export interface CodeOfferOptions {
  limits?: CodeLimits;
}

/** The tools with which a host's model runs scripts. */
export interface CodeOffer {
  /** Takes the tools out of the host, and ends the scripts that are running. */
  close(): Promise<void>;
}
