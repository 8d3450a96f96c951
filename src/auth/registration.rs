//! Who the client is to an authorization server: `{ id, method }`, and a `secret` if registering gave one.

use super::account::Account;
use super::discovery::is_loopback;
use super::values::{is_text, lists, url, wall_clock};
use super::{http, scope};
use crate::js::{Boxed, JsValue, Json, Result, global, stringify};
use crate::{array, error, object, text};

const BASIC: &str = "client_secret_basic";
const POST: &str = "client_secret_post";

/// In the specification's order: registered in advance, a metadata document, dynamic registration.
pub async fn client(account: &Account, plan: &JsValue, metadata: &JsValue) -> Result {
    let options = &account.settings.options;
    let methods = metadata.get("token_endpoint_auth_methods_supported");
    let mut id = options.get("clientId");
    if metadata
        .get("client_id_metadata_document_supported")
        .is_true()
    {
        id = id.or(&options.get("clientMetadataUrl"));
    }
    if id.is_present() || !account.settings.grant.involves_user() {
        let method = if options.has("privateKey") {
            "private_key_jwt"
        } else if options.has("clientSecret") {
            secret_method(&methods)
        } else {
            "none"
        };
        return Ok(object! { "id" => id, "method" => method });
    }

    let known = account
        .settings
        .vault
        .read(&record_name(account, plan))
        .await?;
    let expired = known
        .get("expiresAt")
        .number()
        .is_some_and(|at| at <= wall_clock());
    let too_narrow = known.has("scope") && !scope::covers(&known.get("scope"), &plan.get("scope"));
    if known.has("id") && !expired && !too_narrow {
        return Ok(known.without("version"));
    }
    let endpoint = metadata.get("registration_endpoint");
    if !endpoint.is_present() {
        let advice = "Register the app there, and pass its clientId.";
        return Err(error!(
            Auth,
            "{} does not let clients register themselves. {}",
            plan.get("issuer"),
            advice
        ));
    }
    let client = register(
        account,
        &endpoint,
        &methods,
        scope::or_omit(&plan.get("scope")),
    )
    .await?;
    account
        .settings
        .vault
        .write(&record_name(account, plan), &client)
        .await?;
    Ok(client)
}

/// Basic is the default of RFC 8414.
fn secret_method(methods: &JsValue) -> &'static str {
    if lists(methods, &POST) && !lists(methods, &BASIC) {
        POST
    } else {
        BASIC
    }
}

/// RFC 7591.
async fn register(
    account: &Account,
    endpoint: &JsValue,
    methods: &JsValue,
    scope: JsValue,
) -> Result {
    let options = &account.settings.options;
    let redirect = url(&options.get("redirectUri"));
    let native = is_loopback(&redirect) || !redirect.get("protocol").matches("^https?:");
    let public = methods.count() == 0 || lists(methods, &"none");
    let request = object! {
        "client_name" => options.get("clientName").or(&global("location").get("host")).or(&"MCP client"),
        "redirect_uris" => array![options.get("redirectUri")],
        "grant_types" => array!["authorization_code", "refresh_token"],
        "response_types" => array!["code"],
        "application_type" => if native { "native" } else { "web" },
        "token_endpoint_auth_method" => if public { "none" } else { secret_method(methods) },
        "scope" => scope,
    }
    .merged(&options.get("clientMetadata"));

    let (fetch, headers) = (
        account.fetch(),
        object! { "content-type" => "application/json" },
    );
    let reply = loop {
        let reply = http::post(&fetch, endpoint, &headers, &stringify(&request)?).await?;
        // Some servers allow a client only the scopes that it registered; others refuse a resource's scopes here.
        if reply.status != 400 || !request.has("scope") {
            break reply;
        }
        request.remove("scope");
    };
    let answer = &reply.json;
    if !reply.is_ok() || !is_text(&answer.get("client_id")) {
        return Err(reply.refusal("the client's registration", &[]));
    }

    let client = object! { "id" => answer.get("client_id"), "method" => "none", "dynamic" => true };
    client.set("scope", &answer.get("scope"));
    if is_text(&answer.get("client_secret")) {
        // A secret that comes unasked and unexplained is meant to be used, if the server takes secrets at all.
        let takes_secrets = methods.count() == 0 || lists(methods, &BASIC) || lists(methods, &POST);
        let assumed = if takes_secrets {
            secret_method(methods)
        } else {
            "none"
        };
        client.set(
            "method",
            &answer.get("token_endpoint_auth_method").or(&assumed),
        );
        client.set("secret", &answer.get("client_secret"));
        if let Some(seconds) = answer
            .get("client_secret_expires_at")
            .number()
            .filter(|at| *at > 0.0)
        {
            client.set("expiresAt", &(seconds * 1000.0));
        }
    }
    Ok(client)
}

fn record_name(account: &Account, plan: &JsValue) -> JsValue {
    text!(
        "client {} {}",
        plan.get("issuer"),
        account.settings.options.get("redirectUri")
    )
}

/// Has the next sign-in register anew, if the client of `plan` registered itself. Sessions keep their own copy.
pub fn forget<'a>(account: &'a Account, plan: &'a JsValue) -> Boxed<'a, Result<()>> {
    keep(account, plan, JsValue::UNDEFINED)
}

/// Undoes [`forget`].
pub fn remember<'a>(account: &'a Account, plan: &'a JsValue) -> Boxed<'a, Result<()>> {
    keep(account, plan, plan.get("client"))
}

fn keep<'a>(account: &'a Account, plan: &'a JsValue, record: JsValue) -> Boxed<'a, Result<()>> {
    Box::pin(async move {
        if plan.get("client").get("dynamic").is_true() {
            let (vault, name) = (&account.settings.vault, record_name(account, plan));
            // Reading fails on a record from a newer release, which must stay.
            vault.read(&name).await?;
            vault.write(&name, &record).await?;
        }
        Ok(())
    })
}
