//! Who the app is to an authorization server, and registering it there (RFC 7591).

use crate::auth::platform::crypto::wall_clock;
use crate::auth::platform::http::Reply;
use crate::auth::platform::obstacle::SignInObstacle;
use crate::auth::platform::views::RegistrationReply;
use crate::auth::platform::{page, url};
use crate::auth::rules::address::Zone;
use crate::auth::rules::client::{AuthMethod, OAuthClient};
use crate::auth::rules::metadata::{AuthMethods, IssuerMetadata};
use crate::auth::rules::refusal::Verdict;
use crate::auth::rules::scopes::Scopes;
use crate::auth::rules::session::Binding;
use crate::auth::state::account::{Account, Caller};
use crate::auth::state::settings::UserSettings;
use crate::auth::storage::records;
use crate::error::Kind;
use crate::js::http::Headers;
use crate::js::{Error, JsString, Payload, Result, Url, array, error, matches, object, text};

/// What a registration can do without, and how a refusal that is about it reads. Some servers allow a client only
/// the scopes that it registered; others refuse a resource's scopes here, in any words.
const OPTIONAL_FIELDS: [(&str, &str); 3] = [
    ("application_type", "application.?type"),
    ("scope", "^"),
    ("grant_types", "grant.?type|refresh_token"),
];

/// In the specification's order: registered in advance, a metadata document, dynamic registration.
pub async fn client(
    caller: &Caller,
    metadata: &IssuerMetadata,
    wanted: &Scopes,
) -> Result<OAuthClient> {
    let account = &*caller.account;
    let settings = &*account.settings;
    let document = settings
        .user()
        .and_then(|user| user.client_metadata_url.as_ref());
    let id = settings
        .client_id
        .as_ref()
        .or(document.filter(|_| metadata.takes_client_metadata_url));
    let Some(user) = settings.user().filter(|_| id.is_none()) else {
        let method = if settings.private_key.is_some() {
            AuthMethod::PrivateKeyJwt
        } else if settings.client_secret.is_some() {
            AuthMethod::for_given_secret(metadata.auth_methods)
        } else {
            AuthMethod::None
        };
        return Ok(OAuthClient {
            id: id.cloned(),
            method: method.into(),
            ..OAuthClient::default()
        });
    };

    let name = record_name(&metadata.issuer, user);
    let known = records::read_client(&settings.vault.read(&name).await?);
    if known.is_usable(wanted, wall_clock()) {
        return Ok(known);
    }
    let Some(endpoint) = &metadata.registration_endpoint else {
        let error = error!(
            Auth,
            "{} does not let clients register themselves. Register the app there, and pass its clientId.",
            metadata.issuer
        );
        return Err(SignInObstacle::NO_REGISTRATION.mark(error, &account.href));
    };
    let request = describe_app(user, metadata.auth_methods, wanted);
    let reply = match register(caller, endpoint, request, &user.client_metadata).await {
        Err(error) if metadata.is_guessed && error.is(Kind::Cors) => {
            return Err(no_oauth(account, &error));
        }
        reply => reply?,
    };
    let client = read_registration(&reply.json, metadata.auth_methods);
    if !reply.response.is_ok() || client.id.is_none() {
        return Err(refused(account, metadata, &reply));
    }
    settings
        .vault
        .write(&name, records::write_client(&client))
        .await?;
    Ok(client)
}

fn describe_app(user: &UserSettings, methods: AuthMethods, wanted: &Scopes) -> Payload {
    let is_web = url::address(&user.redirect_uri).is_some_and(|target| {
        (target.is_https() || target.is_http()) && target.zone() != Zone::Loopback
    });
    let host = page::address()
        .and_then(|page| Url::parse(&page, None))
        .map(|page| page.host());
    let standard = object! {
        "client_name" => Payload::of(&user.client_name).or(host).or("MCP client"),
        "redirect_uris" => array![user.redirect_uri],
        "grant_types" => array!["authorization_code", "refresh_token"],
        "response_types" => array!["code"],
        "application_type" => if is_web { "web" } else { "native" },
        "token_endpoint_auth_method" => AuthMethod::to_register(methods).name(),
        "scope" => wanted,
    };
    standard.merged(&user.client_metadata)
}

/// Gives the last reply. A refused request is sent again without a field that the app did not ask for.
async fn register(
    caller: &Caller,
    endpoint: &str,
    mut request: Payload,
    from_app: &Payload,
) -> Result<Reply> {
    loop {
        let headers = Headers::default().with("content-type", &"application/json");
        let reply = caller
            .http
            .post(endpoint, headers, request.stringify()?)
            .await?;
        let is_suspect = |(field, mention): &&(&'static str, &'static str)| {
            request.has(field) && !from_app.has(field) && matches(&reply.text, mention)
        };
        match OPTIONAL_FIELDS.iter().find(is_suspect) {
            Some((field, _)) if matches!(reply.response.status, 400 | 422) => {
                request = request.without(field)
            }
            _ => return Ok(reply),
        }
    }
}

fn refused(account: &Account, metadata: &IssuerMetadata, reply: &Reply) -> Error {
    let error = reply.refusal("the client's registration", "client_id", &array![]);
    let is_about_request = reply.response.status == 400 && reply.error_code().is_some();
    if reply.verdict() == Verdict::Outage || is_about_request {
        error
    } else if metadata.is_guessed {
        reply.noting_gateway(no_oauth(account, &error))
    } else {
        let advice = text!(
            "(If it takes only apps that it knows, register yours there, and pass its clientId.)"
        );
        SignInObstacle::NO_REGISTRATION.mark(error.noting(&advice), &account.href)
    }
}

/// Where even the fixed paths of 2025-03-26 lead nowhere. A page cannot tell a missing document from a hidden one.
fn no_oauth(account: &Account, cause: &Error) -> Error {
    let proviso = match cause.is(Kind::Cors) {
        true => {
            " If it does have OAuth, a page cannot see that until its /.well-known/ addresses allow this origin."
        }
        false => "",
    };
    let error = error!(
        Auth,
        "{} wants credentials, but no OAuth metadata could be read. If it takes an API key, send that in the \
         headers option.{}",
        account.place,
        proviso
    );
    SignInObstacle::NO_OAUTH.mark(error.with_status(401).with_cause(cause), &account.href)
}

fn read_registration(answer: &Payload, methods: AuthMethods) -> OAuthClient {
    let answer = RegistrationReply(answer);
    let secret = answer.client_secret();
    let method = match answer.token_endpoint_auth_method() {
        _ if secret.is_none() => AuthMethod::None,
        Some(name) => AuthMethod::from_name(&name),
        None => AuthMethod::for_unexplained_secret(methods),
    };
    let expiry = answer
        .client_secret_expires_at()
        .filter(|seconds| *seconds > 0.0 && secret.is_some());
    OAuthClient {
        id: answer.client_id(),
        method: method.into(),
        is_dynamic: true,
        secret,
        expires_at: expiry.map(|seconds| seconds * 1000.0),
        scopes: answer.scope(),
    }
}

fn record_name(issuer: &String, user: &UserSettings) -> JsString {
    text!("client {} {}", issuer, user.redirect_uri)
}

/// Has the next sign-in register anew, if the binding's client registered itself. Sessions keep their own copy.
pub async fn forget(account: &Account, binding: &Binding) -> Result<()> {
    keep(account, binding, Payload::default()).await
}

/// Undoes [`forget`].
pub async fn remember(account: &Account, binding: &Binding) -> Result<()> {
    keep(account, binding, records::write_client(&binding.client)).await
}

async fn keep(account: &Account, binding: &Binding, record: Payload) -> Result<()> {
    if let Some(user) = account
        .settings
        .user()
        .filter(|_| binding.client.is_dynamic)
    {
        let (vault, name) = (&account.settings.vault, record_name(&binding.issuer, user));
        // Reading fails on a record from a newer release, which must stay.
        vault.read(&name).await?;
        vault.write(&name, record).await?;
    }
    Ok(())
}
