// One script in QuickJS. It runs in steps: each lasts until the script has to wait for a tool.
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import type { Allowance, Answer, Failure, Step } from "./messages.js";
import { keepLongIntegers, prelude } from "./prelude.js";
import { newContext } from "./quickjs.js";

const LIMIT_ERRORS = [
  [/^\w+Error: stack overflow$/, "stack"],
  [/^InternalError: (out of memory|string too long)$/, "memory"],
] as const;

/** QuickJS's flags `JS_EVAL_FLAG_ASYNC` and `JS_EVAL_FLAG_COMPILE_ONLY`. */
const [ALLOWS_AWAIT, COMPILES_ONLY] = [1 << 7, 1 << 5];

/** The engine ends with the script, so handles that are made only once are not freed. */
export class Script {
  readonly #allowance: Allowance;
  readonly #send: (step: Step) => void;
  #hasFailed = false;
  #vm!: QuickJSContext;
  #prelude!: QuickJSHandle;
  #step: Step = { calls: [], logs: "", cpuMs: 0 };
  #deadline = Number.POSITIVE_INFINITY;
  #calls = 0;
  #logLength = 0;
  #isOutOfMemory = false;

  /** `send` gets one step for each of `open`, `start` and `resume`. */
  constructor(allowance: Allowance, send: (step: Step) => void) {
    this.#allowance = allowance;
    this.#send = send;
  }

  async open(module: WebAssembly.Module) {
    try {
      await this.#prepare(module);
      this.#send(this.#step);
    } catch (error) {
      this.#fail({ cause: "engine", message: String(error) });
    }
  }

  async #prepare(module: WebAssembly.Module) {
    const vm = await newContext(module, this.#allowance.memoryBytes, () => {
      this.#isOutOfMemory = true;
    });
    this.#vm = vm;
    const read = (json: QuickJSHandle): string => JSON.parse(vm.getString(json));
    const outside = [
      vm.newFunction("call", (name, json) => vm.newNumber(this.#call(read(name), vm.getString(json)))),
      vm.newFunction("log", (text) => this.#log(read(text))),
      vm.newFunction("finish", (text, hasUnheardFailure) => {
        this.#step.returned = read(text);
        this.#step.hasUnheardFailure = vm.getNumber(hasUnheardFailure) > 0;
      }),
      vm.newFunction("fail", (message, stack) => this.#threw(read(message), read(stack))),
    ];
    const define = vm.evalCode(`(${keepLongIntegers})(); (${prelude})`, "prelude").unwrap();
    this.#prelude = vm.callFunction(define, vm.undefined, outside).unwrap();
    vm.runtime.setInterruptHandler(() => this.#mustStop());
  }

  start(code: string, names: string[]) {
    const vm = this.#vm;
    this.#run(() => {
      this.#invoke("define", vm.newString(JSON.stringify(names)));
      // A script without `return` often ends in `main();`. As a program, it gives that promise, whose error counts.
      // src/code/report.rs counts on the script's starting at the second line.
      const isProgram = !vm.evalCode(`\n${code}`, "script", ALLOWS_AWAIT | COMPILES_ONLY).error;
      const running = isProgram
        ? vm.evalCode(`\n${code}`, "script", ALLOWS_AWAIT)
        : vm.evalCode(`(async function () {\n${code}\n})()`, "script", { type: "global" });
      if (running.error) return this.#threwValue(running.error);
      this.#invoke(isProgram ? "followProgram" : "follow", running.value);
    });
  }

  resume(answers: Answer[]) {
    const vm = this.#vm;
    this.#run(() => {
      for (const { id, isError, json } of answers) {
        this.#invoke("settle", vm.newNumber(id), vm.newNumber(Number(isError)), vm.newString(json));
      }
    });
  }

  #run(begin: () => void) {
    const started = performance.now();
    const { cpuMs } = this.#step;
    this.#step = { calls: [], logs: "", cpuMs };
    this.#deadline = started + this.#allowance.cpuMs - cpuMs;
    const { runtime } = this.#vm;
    try {
      begin();
      // The jobs come before the check, since they report the error that says where memory ran out.
      do {
        const { error } = runtime.executePendingJobs(100);
        if (error) this.#threwValue(error);
      } while (!this.#mustStop() && runtime.hasPendingJob());
    } catch (error) {
      // The runtime's own stack ran out, or the engine trapped. Nothing more can be asked of it.
      const isOverflow = /call stack|recursion/.test(String(error));
      this.#fail({ cause: isOverflow ? "stack" : "engine", message: String(error) });
    }
    this.#step.cpuMs += performance.now() - started;
    if (!this.#hasFailed) this.#send(this.#step);
  }

  #invoke(method: string, ...args: QuickJSHandle[]) {
    if (this.#mustStop()) return;
    const outcome = this.#vm.callMethod(this.#prelude, method, args);
    if (outcome.error) this.#threwValue(outcome.error);
    for (const handle of [outcome, ...args]) handle.dispose();
  }

  #call(name: string, json: string): number {
    if (this.#calls >= this.#allowance.calls) this.#exceed("calls");
    if (!this.#hasFailed) this.#step.calls.push({ name, json });
    return this.#calls++;
  }

  #log(text: string) {
    this.#logLength += text.length;
    if (this.#logLength > this.#allowance.logLength) this.#exceed("logs");
    if (!this.#hasFailed) this.#step.logs += text;
  }

  #mustStop(): boolean {
    if (this.#isOutOfMemory) this.#exceed("memory");
    if (performance.now() > this.#deadline) this.#exceed("cpu");
    return this.#hasFailed;
  }

  /** A script cannot catch this: whatever it does from here on is ignored, until it is interrupted. */
  #exceed(cause: Failure["cause"]) {
    if (this.#hasFailed) return;
    // Set first, since asking the engine where it is may come back here.
    this.#hasFailed = true;
    const { value } = this.#vm.callMethod(this.#prelude, "where") as { value?: QuickJSHandle };
    this.#report({ cause, stack: value && this.#vm.getString(value) });
  }

  #threwValue(error: QuickJSHandle) {
    if (this.#hasFailed) return;
    const { name, message, stack } = this.#vm.dump(error) ?? {};
    this.#threw(`${name}: ${message}`, stack);
  }

  #threw(message: string, stack?: string) {
    const limit = LIMIT_ERRORS.find(([pattern]) => pattern.test(message));
    this.#fail({ cause: limit?.[1] ?? "threw", message, stack });
  }

  /** The first failure stands. */
  #fail(failure: Failure) {
    if (this.#hasFailed) return;
    this.#hasFailed = true;
    this.#report(failure);
  }

  /** At once, since the engine may take long to stop. Once memory has run out, any error may come of that. */
  #report(failure: Failure) {
    this.#send({ ...this.#step, failure: this.#isOutOfMemory ? { ...failure, cause: "memory" } : failure });
  }
}
