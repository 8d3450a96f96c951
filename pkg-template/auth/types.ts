import type { AuthProvider } from "../types/auth-provider.js";
import type { MaybePromise } from "../types/transport.js";

/**
 * Keeps one user's credentials. A `Map` is one. Values are JSON text with a format version, and hold secrets.
 * Its methods run in the async context of the call that needs them, so it may look the user up there.
 *
 * Unless it is a plain `Map`, it is read for every request. A record from a newer release gives an `unsupported`
 * error, and is left untouched. Your `clientSecret` and `privateKey` are never stored.
 */
export interface CredentialStore {
  get(key: string): MaybePromise<string | null | undefined>;
  set(key: string, value: string): unknown;
  delete(key: string): unknown;
  /** For a store that several processes share: runs `work` while no one else holds `name`. */
  lock?(name: string, work: () => Promise<void>): Promise<unknown>;
}

/** A PKCS #8 PEM, a JWK, a `CryptoKey` that may sign, or a Node `KeyObject`. */
export type PrivateKey = string | object;

/** Parameters to set on a request. `null` removes one. */
export type ParameterChanges = Record<string, string | null>;

/** What every kind of sign-in accepts. */
export interface SignInOptions {
  /** Scopes to ask for, in place of those that the server lists. Those that a refusal names are added. */
  scopes?: string[];
  /**
   * The only authorization server to use. Required with a secret, a private key or an assertion.
   *
   * It may be the MCP server's own origin. An authorization server below that is then accepted, if all its endpoints
   * are on that origin. A `clientId` without it is bound to the first server that it is used with.
   */
  issuer?: string;
  /**
   * Binds tokens to a key. By default this is done when both servers say that they support it.
   *
   * `true` refuses a token that is not bound. A browser keeps the key where it cannot be exported. Other runtimes
   * keep it in the store.
   */
  dpop?: boolean;
  /** For providers that need other parameters than the standard ones. */
  parameters?: { authorize?: ParameterChanges; token?: ParameterChanges; refresh?: ParameterChanges };
  /** Replaces IndexedDB (`oauth()` in a browser) or memory (everywhere else). */
  store?: CredentialStore;
  /** Used where no client's `fetch` option applies, such as `signIn()` before connecting. */
  fetch?: typeof fetch;
}

/** How a client that was registered in advance proves who it is. */
export interface ClientIdentity {
  clientId?: string;
  /** Never put one in a web page. */
  clientSecret?: string;
  /** Signs a `private_key_jwt` assertion, in place of a secret. */
  privateKey?: PrivateKey;
  /** The JWS algorithm of `privateKey`, if the key does not settle it. RSA keys default to RS256. */
  algorithm?: "ES256" | "ES384" | "ES512" | `${"RS" | "PS"}${256 | 384 | 512}` | "EdDSA";
  /** The `kid` of `privateKey`. */
  keyId?: string;
}

/** Options of `oauth()`. */
export interface OAuthOptions extends SignInOptions, ClientIdentity {
  /** A page of your app that calls `completeSignIn()`, or whatever `authorize` listens on. */
  redirectUri: string;
  /** The name that the user sees on the consent page of a server that registers clients on the fly. */
  clientName?: string;
  /** The https address of your client ID metadata document. Used where the server supports that. */
  clientMetadataUrl?: string;
  /** More fields for dynamic registration, such as `logo_uri`. */
  clientMetadata?: Record<string, unknown>;
  /**
   * Where the user signs in: in a popup (the default), or by leaving this page and coming back. With `"manual"`,
   * a call that needs sign-in fails with `data.signInNeeded`, and only `signIn()` or `start()` begins one.
   *
   * After a redirect that failed, only `signIn()` or a reload starts another. With a `store` or `fetch` of your own,
   * connect or call `isSignedIn()` as the page loads, since the code that it came back with soon expires.
   */
  mode?: "popup" | "redirect" | "manual";
  /** Replaces the browser flow: have the user visit `url`, and return the callback URL. */
  authorize?(url: URL, context: { signal: AbortSignal }): Promise<string | URL>;
  /** Milliseconds that the user has to sign in; 10 minutes. */
  timeout?: number;
}

/** What every kind of sign-in gives. One provider serves any number of clients and servers. */
export interface SignInProvider extends AuthProvider {
  /**
   * Names the sign-in whose token a call would carry, or `undefined` if there is none. A refresh and a restart keep it.
   * It is no secret. It makes no request, and rejects if the store fails.
   * A service's names whom it acts for, so an `assertion` or `idToken` function is asked while there is no token.
   */
  signInId(server: string | URL): Promise<string | undefined>;
}

/** What `oauth()` returns. */
export interface OAuthProvider extends SignInProvider {
  /** Signs in, unless that is done already. Call it straight from a click, so that its popup may open. */
  signIn(server: string | URL, options?: { signal?: AbortSignal }): Promise<void>;
  /** Deletes the tokens, in every tab, and asks the authorization server to revoke them. */
  signOut(server: string | URL): Promise<void>;
  /** Whether there are tokens for this server. It is not asked whether it still accepts them. Rejects if the store fails. */
  isSignedIn(server: string | URL): Promise<boolean>;
  /** For a web backend: gives the page to send the user to, and keeps the sign-in in `store`. Opens nothing. */
  start(server: string | URL): Promise<URL>;
  /**
   * Ends what `start()` began, in any process that shares `store`. A callback counts once, within `timeout`.
   *
   * It takes a whole URL, or its path and query. A user's eight latest sign-ins to a server can be finished, and
   * `signOut()` ends them all.
   */
  finish(callbackUrl: string | URL): Promise<CompletedSignIn>;
  /** Hears of sign-ins, sign-outs and refused refreshes, in any tab. Returns the function that stops it. */
  on(event: "change", listener: (value: SignInChange) => void): () => void;
}

/** The value of the `change` event. */
export interface SignInChange {
  /** The MCP server's URL. */
  server: string;
  signedIn: boolean;
  /** The `signInId()` of the sign-in that began, or that ended. A tab that runs release 0.2.0 sends none. */
  signInId?: string;
}

/** The `data` of an `auth` or `denied` error that `signIn(server)` can put right, such as a blocked or closed popup. */
export interface SignInNeeded {
  signInNeeded: true;
  server: string;
}

/** The `data` of an error that no sign-in can put right until the app changes something. */
export interface SignInBlocked {
  /**
   * - `"no-oauth"`: the server publishes no OAuth metadata, and most likely wants a key in `headers`. A page cannot
   *   tell that from metadata which CORS hides; where that may be, the error's `cause` has the kind `cors`.
   * - `"cors"`: the provider is up, but does not let this page read its answers. Use a relay.
   * - `"no-registration"`: the provider does not let the app register itself. Give a `clientId`.
   */
  signInObstacle: "no-oauth" | "cors" | "no-registration";
  server: string;
}

/** What `completeSignIn()` and `finish()` resolve to. */
export interface CompletedSignIn {
  /** The MCP server that the user signed in to. */
  server: string;
}

/** Options of `clientCredentials()`. Give `clientSecret` or `privateKey`. */
export interface ClientCredentialsOptions extends SignInOptions, ClientIdentity {
  /** The URL of the authorization server that the credentials are for. They are sent to no other. */
  issuer: string;
  clientId: string;
}

/** A JWT, or a function that is asked for a current one each time that a token is needed. */
export type Assertion = string | ((audience: { issuer: string; resource: string }) => MaybePromise<string>);

/** Options of `jwtBearer()`. */
export interface JwtBearerOptions extends SignInOptions, ClientIdentity {
  /** The URL of the authorization server that the credentials are for. They are sent to no other. */
  issuer: string;
  /** The workload's identity, such as a Kubernetes service account token. */
  assertion: Assertion;
}

/** Options of `enterpriseManaged()`. `clientId` is the one at the MCP server's authorization server. */
export interface EnterpriseManagedOptions extends SignInOptions, ClientIdentity {
  /** The URL of the authorization server that the credentials are for. They are sent to no other. */
  issuer: string;
  clientId: string;
  /** The company's identity provider, and this app's registration there. */
  identityProvider: { tokenEndpoint: string; clientId: string; clientSecret?: string };
  /**
   * What the identity provider issued when the user signed in to your app.
   *
   * It is one user's, so give each user a provider or a `store`. Without a store, a provider keeps one token for
   * each server, whoever calls.
   */
  idToken: Assertion;
  /** `"saml2"` if `idToken` is a SAML assertion. */
  idTokenType?: "id_token" | "saml2";
}
