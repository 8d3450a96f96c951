import { openPopup } from "../../src/auth/platform/page.js";
import { McpError } from "../../src/js/error.js";
import { load, wasm } from "../wasm/auth.js";
import { borrowing, lend } from "../wasm/loan.js";
import type {
  ClientCredentialsOptions,
  CompletedSignIn,
  EnterpriseManagedOptions,
  JwtBearerOptions,
  OAuthOptions,
  OAuthProvider,
  SignInChange,
  SignInOptions,
  SignInProvider,
} from "./types.js";

export type * from "./types.js";

type Core = InstanceType<typeof wasm.AuthCore>;

/** Loads the module, and checks the options, on first use. */
function lazyProvider(factory: string, options: SignInOptions | undefined) {
  let core: Core | undefined;
  const ready = async (): Promise<Core> => {
    await load();
    core ??= borrowing(wasm.AuthCore, factory, options);
    return core;
  };
  const provider: SignInProvider = {
    token: (request) => (core ? core.token(lent(request)) : ready().then(() => provider.token(request))),
    onUnauthorized: async (challenge) => (await ready()).onUnauthorized(lent(challenge)),
    onResponse: (request, response) => core?.onResponse(lent(request), response),
    signInId: async (server) => (await ready()).signInId(href(server)),
  };
  return { provider, ready };
}

/** A provider remembers the `fetch` of its latest client. */
const lent = (request: { fetch?: unknown }) => (request?.fetch ? lend(request) : request);

const href = (server: string | URL): string => (server instanceof URL ? server.href : server);

function subscribe(loading: Promise<Core>, listener: (change: SignInChange) => void): () => void {
  // Wasm holds `tell`, and through this the provider and its store, for as long as it listens.
  let source: Promise<Core> | undefined = loading;
  async function tell(change: SignInChange): Promise<void> {
    try {
      if (source) await listener(change);
    } catch (error) {
      console.error("A listener for sign-in changes failed:", error);
    }
  }
  // Wrong options are reported by the first call that can reject.
  const subscribed = loading.then((core) => core.onChange(tell)).catch(() => undefined);
  return () => {
    source = undefined;
    subscribed.then((unsubscribe) => unsubscribe?.());
  };
}

/**
 * Signs a user in with OAuth, when a server asks for it. Pass the result as the `auth` option of `connect()`.
 *
 * - One refresh is shared by all of a user's calls and tabs. If it is refused, the user signs in again. After an
 *   outage the tokens are kept. If the store fails to take new ones, they stay in memory until it does.
 * - A refusal for a missing scope leads to a sign-in for the old scopes and the new, at most three times for a call.
 *   A refusal of a token that was just issued is an `auth` error, and not another prompt.
 * - `offline_access` is asked for where it is supported. `prompt=consent` goes with it only for a client that
 *   registered itself, and to Google. If a provider refuses either, the next sign-in leaves it out.
 * - A provider that does not list PKCE, as Entra and Cognito do not, is used only with a `clientId` or an `issuer`.
 * - Only https addresses, or http on loopback, are opened or sent credentials. The client's `headers` go with
 *   sign-in's requests to the server's own origin, and to no other.
 * - A request fails after 30 seconds, five redirects or 1 MiB. A list of scopes is cut at 16 kB.
 * - A page on plain HTTP cannot use DPoP. In workerd, if a request ends during a refresh and the store has no
 *   `lock`, that user's next refresh waits 65 seconds.
 */
export function oauth(options: OAuthOptions): OAuthProvider {
  const { provider, ready } = lazyProvider("oauth", options);
  const usesPopup = () => "document" in globalThis && !options?.authorize && options?.mode !== "redirect";
  return {
    ...provider,
    async signIn(server, signInOptions) {
      // Before the first await, while the click still counts.
      const popup = usesPopup() ? openPopup() : null;
      try {
        await (await ready()).signIn(href(server), popup, signInOptions);
      } catch (error) {
        popup?.close();
        throw error;
      }
    },
    signOut: async (server) => (await ready()).signOut(href(server)),
    isSignedIn: async (server) => (await ready()).isSignedIn(href(server)),
    start: async (server) => new URL(await (await ready()).start(href(server))),
    finish: async (callbackUrl) => (await ready()).finish(href(callbackUrl)),
    on(event, listener) {
      if (event !== "change" || typeof listener !== "function") {
        throw new McpError("usage", 'on() needs the event "change", and a function.');
      }
      return subscribe(ready(), listener);
    },
  };
}

/**
 * The one call on the page at `redirectUri`. It closes the popup, or returns to the page that started a redirect.
 * Resolves to `undefined` if this page's URL is not a callback.
 *
 * So a single-page app can call it at every start. It leaves another library's callback alone, unless that has a
 * `state` of 43 characters of base64url.
 */
export function completeSignIn(): Promise<CompletedSignIn | undefined> {
  // Read at once, before a router can change it.
  const address = globalThis.location?.href;
  return load().then(() => wasm.completeSignIn(address));
}

/** Signs a service in as itself, with a secret or a private key. */
export const clientCredentials = (options: ClientCredentialsOptions): SignInProvider =>
  lazyProvider("clientCredentials", options).provider;

/** Signs a workload in with a JWT that its platform issued (RFC 7523). */
export const jwtBearer = (options: JwtBearerOptions): SignInProvider =>
  lazyProvider("jwtBearer", options).provider;

/** Signs a user in through their company's identity provider, with no consent page. */
export const enterpriseManaged = (options: EnterpriseManagedOptions): SignInProvider =>
  lazyProvider("enterpriseManaged", options).provider;
