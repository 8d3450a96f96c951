// The benchmark's server on standard input and output.
import { createInterface } from "node:readline";
import { pieces, writeAll } from "./bytes.mjs";
import { createServer } from "./replies.mjs";

const receive = createServer();
const send = (...message) => writeAll(process.stdout, pieces("", ...message, "\n"));
createInterface({ input: process.stdin }).on("line", (line) => receive(JSON.parse(line), send));
