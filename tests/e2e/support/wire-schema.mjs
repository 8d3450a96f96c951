// Checks outgoing messages against the specification's own schemas, with a validator that is not ours.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { ROOT } from "../../../scripts/lib/run.mjs";
import { MODERN } from "../../servers/revisions.mjs";

const FOLDER = join(ROOT, "../shared/data/mcp-schema");
export const WITHOUT_SCHEMAS = !existsSync(FOLDER) && "../shared/data/mcp-schema is absent";

const loaded = new Map();

function load(name) {
  if (!loaded.has(name)) {
    const schema = JSON.parse(readFileSync(join(FOLDER, `${name}.json`), "utf8"));
    const ajv = addFormats(new (schema.$defs ? Ajv2020 : Ajv)({ strict: false })).addSchema(schema, name);
    // Tests read resources whose URIs are not ASCII, as servers in the field allow.
    ajv.addFormat("uri", true);
    const section = schema.$defs ? "$defs" : "definitions";
    const check = (definition, message) => {
      const validate = ajv.getSchema(`${name}#/${section}/${definition}`);
      assert.ok(
        validate(message),
        `${name} ${definition}: ${ajv.errorsText(validate.errors)}: ${JSON.stringify(message)}`,
      );
    };
    loaded.set(name, { check, definitions: schema[section] });
  }
  return loaded.get(name);
}

/** The opening messages speak the revision that they propose. */
const revisionOf = ({ method, params }, negotiated) =>
  method === "server/discover" ? MODERN : method === "initialize" ? params.protocolVersion : negotiated;

const TASK_REQUESTS = {
  "tasks/get": "GetTaskRequest",
  "tasks/update": "UpdateTaskRequest",
  "tasks/cancel": "CancelTaskRequest",
};

export function assertOnSchema(messages, negotiated) {
  assert.ok(messages.length > 2, "the messages were recorded");
  for (const message of messages) {
    const revision = revisionOf(message, negotiated);
    const { check, definitions } = load(revision);
    check("JSONRPCMessage", message);
    if (!message.method) {
      assert.notEqual(revision, MODERN, "a client sends no responses in this revision");
      if (message.result) check("ClientResult", message.result);
    } else if (revision === MODERN && TASK_REQUESTS[message.method]) {
      load("tasks-extension").check(TASK_REQUESTS[message.method], {
        ...message,
        params: withoutMeta(message.params),
      });
      check("RequestParams", message.params);
    } else if (!message.method.startsWith("acme/")) {
      const union = definitions["id" in message ? "ClientRequest" : "ClientNotification"];
      const members = union.anyOf?.map(({ $ref }) => definitions[$ref.split("/").pop()]) ?? [union];
      const methods = members.map(({ properties }) => properties.method.const);
      assert.ok(methods.includes(message.method), `${revision} has ${message.method}`);
      check("id" in message ? "ClientRequest" : "ClientNotification", message);
    }
  }
}

// The extension's schema leaves `_meta` to the core schema.
const withoutMeta = ({ _meta, ...params }) => params;
