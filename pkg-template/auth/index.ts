import type { AuthProvider } from "../types/auth-provider.js";
import { load, wasm } from "../wasm/auth.js";
import { openPopup, platform } from "./platform.js";
import type {
  ClientCredentialsOptions,
  CompletedSignIn,
  EnterpriseManagedOptions,
  JwtBearerOptions,
  OAuthOptions,
  OAuthProvider,
  SignInOptions,
} from "./types.js";

export type * from "./types.js";

type Core = InstanceType<typeof wasm.AuthCore>;

let completion: Promise<CompletedSignIn | undefined> | undefined;

/** Loads the module, and checks the options, on first use. */
function lazyProvider(factory: string, options: SignInOptions | undefined) {
  let core: Core | undefined;
  const ready = async (): Promise<Core> => {
    await load();
    // An app that is its own callback page must not start a second sign-in while the first is finishing.
    await completion?.catch(() => {});
    core ??= new wasm.AuthCore(factory, options, platform(options?.store, factory === "oauth"));
    return core;
  };
  const provider: AuthProvider = {
    token: (request) => (core ? core.token(request) : ready().then((loaded) => loaded.token(request))),
    onUnauthorized: async (challenge) => (await ready()).onUnauthorized(challenge),
    onResponse: (request, response) => core?.onResponse(request, response),
  };
  return { provider, ready };
}

const href = (server: string | URL): string => (server instanceof URL ? server.href : server);

/** Signs a user in with OAuth, when a server asks for it. Pass the result as the `auth` option of `connect()`. */
export function oauth(options: OAuthOptions): OAuthProvider {
  const { provider, ready } = lazyProvider("oauth", options);
  const usesPopup = () => "document" in globalThis && !options?.authorize && options?.mode !== "redirect";
  return {
    ...provider,
    async signIn(server, signInOptions) {
      // Before the first await, while the click still counts.
      const popup = usesPopup() ? openPopup() : undefined;
      try {
        await (await ready()).signIn(href(server), popup, signInOptions?.signal);
      } catch (error) {
        popup?.close();
        throw error;
      }
    },
    signOut: async (server) => (await ready()).signOut(href(server)),
    isSignedIn: async (server) => (await ready()).isSignedIn(href(server)),
  };
}

/**
 * The one call on the page at `redirectUri`. It closes the popup, or returns to the page that started a redirect.
 * Resolves to `undefined` if this page's URL is not a callback.
 */
export function completeSignIn(): Promise<CompletedSignIn | undefined> {
  // Read at once, before a router can change it.
  const address = globalThis.location?.href;
  completion ??= load().then(() => wasm.completeSignIn(address, platform(undefined, true)));
  return completion;
}

/** Signs a service in as itself, with a secret or a private key. */
export const clientCredentials = (options: ClientCredentialsOptions): AuthProvider =>
  lazyProvider("clientCredentials", options).provider;

/** Signs a workload in with a JWT that its platform issued (RFC 7523). */
export const jwtBearer = (options: JwtBearerOptions): AuthProvider =>
  lazyProvider("jwtBearer", options).provider;

/** Signs a user in through their company's identity provider, with no consent page. */
export const enterpriseManaged = (options: EnterpriseManagedOptions): AuthProvider =>
  lazyProvider("enterpriseManaged", options).provider;
