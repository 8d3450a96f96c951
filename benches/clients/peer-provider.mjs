/** The peers leave storage to the app. This is their `OAuthClientProvider` once the user has signed in. */
export const authProvider = {
  redirectUrl: "http://127.0.0.1/callback",
  clientMetadata: { redirect_uris: [] },
  clientInformation: () => ({ client_id: "bench" }),
  tokens: () => ({ access_token: "bench", token_type: "Bearer" }),
};
