// What passes between src/code/sandbox.rs and the worker. Each message gets one `Step` back.

export interface Allowance {
  cpuMs: number;
  memoryBytes: number;
  calls: number;
  logLength: number;
}

/** How a call ended. `json` is its value, or else the message of its error. */
export interface Answer {
  id: number;
  isError: boolean;
  json: string;
}

export type Input =
  | { module: WebAssembly.Module; allowance: Allowance }
  | { code: string; names: string[] }
  | { answers: Answer[] };

export interface Failure {
  /** `threw` is the script's own error, and `engine` a fault of the engine. The rest are limits. */
  cause: "threw" | "engine" | "cpu" | "memory" | "stack" | "calls" | "logs";
  message?: string;
  stack?: string;
}

/** What a script did before it had to wait. */
export interface Step {
  /** They are numbered from 0 over the whole script. */
  calls: { name: string; json: string }[];
  logs: string;
  /** Since the script began. */
  cpuMs: number;
  returned?: string;
  /** By the time that it returned, a call had failed which nothing awaited. */
  hasUnheardFailure?: boolean;
  failure?: Failure;
}
