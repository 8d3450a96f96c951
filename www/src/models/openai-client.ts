import OpenAI from "openai";
import type { Endpoint } from "./types.js";

export const createClient = ({ baseUrl, key }: Endpoint, fetch: typeof globalThis.fetch) =>
  new OpenAI({
    baseURL: baseUrl,
    // The library insists on a key, which local servers have no use for.
    apiKey: key || "none",
    defaultHeaders: key ? {} : { Authorization: null },
    dangerouslyAllowBrowser: true,
    fetch,
    maxRetries: 0,
  });

export const listModels = async (client: OpenAI) => (await client.models.list()).data.map(({ id }) => id);
