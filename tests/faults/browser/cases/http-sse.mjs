// 2024-11-05 servers, given to the client by URL alone.

import { httpSse } from "../../mock/http-sse.mjs";
import { check, namesCause } from "../check.mjs";
import { echoWorks } from "../echo.mjs";

const TOKEN = "Bearer made-up-token";

export default [
  {
    name: "http-sse-by-url",
    expect: "Falls back to HTTP+SSE without being told to.",
    server: () => httpSse(),
    ...echoWorks(),
  },
  {
    name: "http-sse-foreign-endpoint",
    expect: "Credentials never follow an endpoint event to another origin.",
    server: () => httpSse({ authorization: TOKEN, foreignEndpoint: true }),
    given: TOKEN,
    run: ({ connect, url, attempt, given }) =>
      attempt(connect(url, { headers: { Authorization: given } }).then(() => "connected")),
    verdict: (outcome, server) => {
      check(
        !server.foreign.log.some(({ headers }) => headers.authorization),
        "the token was sent to the second origin",
      );
      namesCause(outcome, /origin/i);
    },
  },
];
