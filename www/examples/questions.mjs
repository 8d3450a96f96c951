// Tools that ask the client something: a form, consent to a URL, and a model's reply.
import { randomUUID } from "node:crypto";
import { inputRequired, inputResponse } from "@modelcontextprotocol/server";
import { z } from "zod";
import { structured, text } from "./results.mjs";

const titled = (titles) => Object.entries(titles).map(([value, title]) => ({ const: value, title }));

const BOOKING = {
  type: "object",
  properties: {
    name: { type: "string", title: "Name", minLength: 2, maxLength: 60 },
    email: { type: "string", title: "Email", format: "email" },
    guests: { type: "integer", title: "Guests", minimum: 1, maximum: 12, default: 2 },
    seating: {
      type: "string",
      title: "Seating",
      oneOf: titled({ window: "By the window", terrace: "On the terrace", bar: "At the bar" }),
      default: "window",
    },
    diets: {
      type: "array",
      title: "Diets",
      items: { anyOf: titled({ vegetarian: "Vegetarian", vegan: "Vegan", gluten: "No gluten" }) },
    },
    reminder: { type: "boolean", title: "Remind me the day before", default: true },
  },
  required: ["name", "guests", "seating"],
};

const ask = (question, requestState) => inputRequired({ inputRequests: { question }, requestState });
const answerIn = ({ mcpReq }) => inputResponse(mcpReq.inputResponses, "question");

export function addQuestionTools(server, confirmations) {
  server.registerTool(
    "book_table",
    { title: "Book a table", description: "Asks you to fill in a form, and returns your answers." },
    (context) => {
      const { kind, action, content } = answerIn(context);
      if (kind === "elicit")
        return action === "accept" ? structured(content) : text(`You chose to ${action}.`);
      const message = "Who is the table for? This is an example, so nothing is really booked.";
      return ask(inputRequired.elicit({ message, requestedSchema: BOOKING }));
    },
  );

  server.registerTool(
    "link_account",
    { title: "Link an account", description: "Asks your consent to open a page, where you confirm." },
    async (context) => {
      const { kind, action } = answerIn(context);
      if (kind !== "elicit") {
        const { id, url } = confirmations.create();
        return ask(inputRequired.elicitUrl({ url, message: "Confirm on this server's own page." }), id);
      }
      if (action !== "accept") return text(`You chose to ${action}.`);
      const confirmed = await confirmations.outcome(context.mcpReq.requestState());
      return text(confirmed ? "The account is linked." : "The page expired before you confirmed.");
    },
  );

  server.registerTool(
    "write_haiku",
    {
      title: "Write a haiku",
      description: "Asks your model, or you, for a poem. This is sampling.",
      inputSchema: z.object({ topic: z.string().default("the sea").meta({ title: "Topic" }) }),
    },
    ({ topic }, context) => {
      const { kind, result } = answerIn(context);
      if (kind === "sampling") return text(`${result.content.text}\n\n(by ${result.model})`);
      return ask(
        inputRequired.createMessage({
          systemPrompt: "You are a poet. Reply with the poem alone.",
          messages: [{ role: "user", content: { type: "text", text: `Write a haiku about ${topic}.` } }],
          maxTokens: 200,
        }),
      );
    },
  );
}

const CONFIRMATION_LIFETIME_MS = 5 * 60_000;

/** The pages that `link_account` sends the user to. Each has an address that cannot be guessed. */
export function confirmationPages(origin) {
  const pages = new Map();
  return {
    create() {
      const id = randomUUID();
      const page = {};
      page.outcome = new Promise((resolve) => Object.assign(page, { resolve }));
      pages.set(id, page);
      setTimeout(() => {
        page.resolve(false);
        pages.delete(id);
      }, CONFIRMATION_LIFETIME_MS).unref();
      return { id, url: `${origin()}/confirm/${id}` };
    },
    outcome: (id) => pages.get(id)?.outcome,
    handle(request, response) {
      const page = pages.get(request.url.replace("/confirm/", ""));
      if (!page) return response.writeHead(404).end();
      const confirmed = request.method === "POST";
      if (confirmed) page.resolve(true);
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>
        <html lang="en"><meta name="color-scheme" content="light dark"><title>Example server</title>
        <body style="font: 1.1rem system-ui; text-align: center; margin-top: 25vh"><h1>Link your account</h1>
        ${confirmed ? "<p>Done. You can close this tab." : '<form method="post"><button style="font: inherit">Confirm</button></form>'}`);
    },
  };
}
