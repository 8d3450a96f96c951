// The body of the page's request.
//
// A browser reads no reply until its upload is out, and a server may answer without reading it. So the relay reads
// whatever the server leaves.

/**
 * Up to this size a body goes out in one piece. If a server answers early and hangs up, `fetch` reports the failure
 * to write the next piece, and not the answer.
 */
const MAX_WHOLE_BYTES = 32 * 1024 * 1024;

export interface Upload {
  /** What to send to the server. `length` is in bytes, and NaN if it is not known. */
  body(length: number): Promise<BodyInit | null>;
  /** Reads the rest, which the server then no longer gets. */
  discard(): Promise<void>;
}

export function takeUpload(request: Request): Upload {
  const reader = request.body?.getReader();
  let isDiscarded = false;

  async function pull(controller: ReadableStreamDefaultController<Uint8Array>) {
    const chunk = await reader?.read();
    // A part of the body must not pass for the whole.
    if (isDiscarded) controller.error(new Error("The server has answered already."));
    else if (chunk?.value) controller.enqueue(chunk.value);
    else controller.close();
  }

  async function discard() {
    isDiscarded = true;
    try {
      while (reader && !(await reader.read()).done);
    } catch {
      // The page has hung up.
    }
  }

  async function body(length: number) {
    if (!reader || length === 0) return null;
    if (length <= MAX_WHOLE_BYTES) return readWhole(reader, length);
    return new ReadableStream({ pull }, { highWaterMark: 0 });
  }

  return { body, discard };
}

/** Throws if the body has another length. */
async function readWhole(reader: ReadableStreamDefaultReader<Uint8Array>, length: number) {
  const whole = new Uint8Array(length);
  let filled = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    whole.set(chunk.value, filled);
    filled += chunk.value.length;
  }
  if (filled < length) throw new TypeError("The request was cut off.");
  return whole;
}
