// The client that the conformance suite runs, once for each scenario. It uses only the public API.
import assert from "node:assert/strict";
import { connect } from "mcp-wasm-client";
import { clientCredentials, enterpriseManaged, jwtBearer, oauth } from "mcp-wasm-client/auth";
import { listSkills, readSkillFile } from "mcp-wasm-client/skills";

const server = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

/** The servers of these scenarios misbehave, and the client must stop with this error. */
const REFUSALS = {
  "auth/scope-retry-limit": /asking for it did not help/,
  "auth/resource-mismatch": /for another resource/,
  "auth/metadata-issuer-mismatch": /names another issuer/,
  "auth/iss-supported-missing": /its iss is wrong/,
  "auth/iss-wrong-issuer": /its iss is wrong/,
  "auth/iss-unexpected": /its iss is wrong/,
  "auth/iss-normalized": /its iss is wrong/,
};

/** Stands in for the administrator who registered the client, where the scenario does not say with whom. */
async function lookUpIssuer() {
  const { origin, pathname } = new URL(server);
  const metadata = await fetch(`${origin}/.well-known/oauth-protected-resource${pathname}`);
  return (await metadata.json()).authorization_servers[0];
}

async function provider() {
  const holdsSecret = context.client_secret ?? context.private_key_pem ?? context.valid_jwt;
  const identity = {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    issuer: context.issuer ?? (holdsSecret && (await lookUpIssuer())),
  };
  switch (scenario) {
    case "auth/client-credentials-basic":
    case "auth/client-credentials-jwt":
      return clientCredentials({ ...identity, privateKey: context.private_key_pem });
    case "auth/wif-jwt-bearer":
      return jwtBearer({ ...identity, assertion: context.valid_jwt });
    case "auth/enterprise-managed-authorization":
      return enterpriseManaged({
        ...identity,
        identityProvider: { tokenEndpoint: context.idp_token_endpoint, clientId: context.idp_client_id },
        idToken: context.idp_id_token,
      });
    default:
      return oauth({
        ...identity,
        redirectUri: "http://localhost:3000/callback",
        // The address is the one that the scenario expects. Another scenario would try to fetch it.
        ...(scenario === "auth/basic-cimd" && {
          clientMetadataUrl: "https://conformance-test.local/client-metadata.json",
        }),
        authorize: async (url) => (await fetch(url, { redirect: "manual" })).headers.get("location"),
      });
  }
}

async function callEveryTool(client, args = {}) {
  const { tools } = await client.listTools();
  for (const { name } of tools) await client.callTool({ name, arguments: args });
}

const listTools = (client) => client.listTools();

/** Goes on to the skill's other files only if SKILL.md passed, which is how the suite sees that it did not. */
async function refuseSkill(client, reason) {
  const [skill] = (await listSkills(client)).skills;
  const load = async () => {
    for (const { uri } of skill.resources) await readSkillFile(client, skill, uri);
  };
  await assert.rejects(load, { kind: "validation", data: { reason, uri: skill.uri } });
}

const STEPS = {
  "sep-2640-client-no-prefetch": async (client) => assert.equal((await listSkills(client)).skills.length, 1),
  "sep-2640-client-verify-digest": (client) => refuseSkill(client, "digest"),
  "sep-2640-client-verify-size": (client) => refuseSkill(client, "size"),
  "sep-2640-client-verify-frontmatter": (client) => refuseSkill(client, "frontmatter"),
  initialize: async () => {},
  "request-metadata": listTools,
  "json-schema-ref-no-deref": listTools,
  tools_call: (client) => callEveryTool(client, { a: 2, b: 3 }),
  "http-invalid-tool-headers": (client) => callEveryTool(client, { region: "us-west1" }),

  async "http-custom-headers"(client) {
    await client.listTools();
    for (const call of context.toolCalls) await client.callTool(call);
  },

  async "http-standard-headers"(client) {
    await callEveryTool(client);
    for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
    for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name });
  },

  async "json-schema-2020-12-preservation"(client) {
    const { tools } = await client.listTools();
    const schema = tools.find(({ name }) => name === "json_schema_2020_12_tool").inputSchema;
    await client.callTool({ name: "json_schema_echo", arguments: { schema } });
  },

  // Side by side, so that one call's state could leak into another.
  async "sep-2322-client-request-state"(client) {
    const { tools } = await client.listTools();
    await Promise.all(tools.map(({ name }) => client.callTool({ name, arguments: {} })));
  },
};

const accept = (content) => () => ({ action: "accept", content });

const OPTIONS = {
  "elicitation-sep1034-client-defaults": { onElicitForm: accept({}) },
  "sep-2322-client-request-state": { onElicitForm: accept({ confirmed: true }) },
  // The scenario checks how each capability is declared.
  "request-metadata": { onElicitForm: accept({}), onSampling: assert.fail, roots: [] },
};

async function run() {
  const options = scenario.startsWith("auth/") ? { auth: await provider() } : OPTIONS[scenario];
  const client = await connect(server, options);
  try {
    await (STEPS[scenario] ?? callEveryTool)(client);
  } finally {
    await client.close();
  }
}

if (scenario in REFUSALS) await assert.rejects(run, { kind: "auth", message: REFUSALS[scenario] });
else await run();
