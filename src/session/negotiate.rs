//! Finding the era, the revision and the transport that a server speaks.

use super::Session;
use super::send::wait_to_repeat;
use crate::error::Kind;
use crate::js::{self, Boxed, Error, JsValue, Json, Result};
use crate::protocol::{Request, code, method, version_named};
use crate::rpc::{Call, Link};
use crate::transport::{Fate, Outcome};
use crate::version::Version;
use crate::{error, object};
use std::rc::Rc;

/// How long a server may ignore `server/discover`. One that is only slow to start still gets to answer
/// `initialize`, which follows. Over HTTP silence is far more often a cold start than a refusal.
const PROBE_PATIENCE_MS: f64 = 2500.0;
const HTTP_PROBE_PATIENCE_MS: f64 = 15_000.0;

const NEWEST: Version = Version::July2026;

enum Probe {
    Stateless,
    /// Not recognisably stateless, with the error if there was one.
    Other(Option<Error>),
}

impl Session {
    /// Gives a link that is ready for requests. It stays the candidate until the caller takes it.
    pub(super) fn negotiate<'a>(self: &'a Rc<Self>, call: &'a Rc<Call>) -> Boxed<'a, Result<Rc<Link>>> {
        Box::pin(async move {
            let pinned = self.app.pinned;
            let mut link = self.open(call, false).await?;
            let mut probe_error = None;
            if pinned.map_or(!self.prefers_sessions.get(), Version::is_stateless) {
                match self.probe(&link, call).await? {
                    Probe::Stateless => return Ok(link),
                    Probe::Other(error) if pinned.is_some() => return Err(not_stateless(error)),
                    Probe::Other(error) => probe_error = error,
                }
            }
            let mut outcome = self.initialize(&link, call).await;
            // Some processes exit on a method that they do not know.
            if outcome.is_err()
                && link.lost().is_some()
                && !self.prefers_sessions.get()
                && pinned.is_none()
                && self.source.can_reopen()
            {
                link = self.open(call, false).await?;
                outcome = self.initialize(&link, call).await;
            }
            let Err(error) = outcome else { return Ok(link) };

            let is_unprobed = probe_error.as_ref().is_none_or(|error| !is_refusal(error));
            if pinned.is_none() && is_unprobed && error.is(Kind::Rpc) && link.version.get().is_none() {
                match self.probe(&link, call).await? {
                    Probe::Stateless => return Ok(link),
                    Probe::Other(again) => probe_error = again.or(probe_error),
                }
            }
            // A stateless server refuses `initialize`, and the probe's failure is then the one to mend.
            let is_stateless =
                error.has_code(code::UNSUPPORTED_VERSION) || error.has_code(code::HEADER_MISMATCH);
            match probe_error {
                Some(cause)
                    if error.is(Kind::Rpc)
                        && (cause.is(Kind::Cors) || is_stateless && !is_refusal(&cause)) =>
                {
                    Err(cause)
                }
                _ if link.version.get().is_none()
                    && link.transport.as_streamable().is_some()
                    && !is_stateless =>
                {
                    self.try_http_sse(call, error).await
                }
                _ => Err(error),
            }
        })
    }

    async fn try_http_sse(self: &Rc<Self>, call: &Rc<Call>, error: Error) -> Result<Rc<Link>> {
        if !(is_refusal(&error) && error.status() > 0 || error.is(Kind::Cors)) {
            return Err(error);
        }
        match self.open(call, true).await.map_err(Error::from) {
            Ok(link) => self.initialize(&link, call).await.map(|()| link),
            // These show that there is such a server. Anything else says less than the first error did.
            Err(found) if found.is(Kind::Auth) || found.is(Kind::Protocol) && found.status() == 0 => {
                Err(found)
            }
            Err(found) if found.is(Kind::Limit) && !error.is(Kind::Cors) => Err(found),
            Err(_) => Err(error),
        }
    }

    fn probe<'a>(&'a self, link: &'a Rc<Link>, call: &'a Rc<Call>) -> Boxed<'a, Result<Probe>> {
        Box::pin(async move {
            let usual = if link.transport.as_streamable().is_some() {
                HTTP_PROBE_PATIENCE_MS
            } else {
                PROBE_PATIENCE_MS
            };
            let patience = if self.app.pinned.is_some() {
                f64::INFINITY
            } else {
                usual.min(call.deadline.silence_ms / 2.0)
            };
            let mut is_second_try = false;
            loop {
                let request = self.probe_request(link)?;
                let silence = Box::pin(async {
                    call.deadline.expiry(patience, f64::INFINITY).await;
                    Ok(JsValue::UNDEFINED)
                });
                let outcome = js::first(ask(link, call, request), silence).await;
                call.deadline.restart();
                let offered = match &outcome {
                    Ok(result) => result.get("supportedVersions"),
                    Err(failure) if failure.error.has_code(code::UNSUPPORTED_VERSION) => {
                        failure.error.0.get("data").get("supported")
                    }
                    Err(_) => JsValue::UNDEFINED,
                };
                let best = offered.items().filter_map(|name| version_named(&name)).max();
                return match (outcome.map_err(Error::from), best) {
                    (Ok(result), Some(NEWEST)) => {
                        adopt(link, NEWEST, &result);
                        Ok(Probe::Stateless)
                    }
                    (Err(_), Some(NEWEST)) if !is_second_try => {
                        is_second_try = true;
                        continue;
                    }
                    (Err(error), Some(NEWEST)) => Err(error),
                    (_, None) if offered.count() > 0 => Err(no_common_version(&offered)),
                    (Err(error), _) if stops_negotiation(&error) => Err(error),
                    (outcome, _) => Ok(Probe::Other(outcome.err())),
                };
            }
        })
    }

    fn initialize<'a>(&'a self, link: &'a Rc<Link>, call: &'a Rc<Call>) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let params = object! {
                "protocolVersion" => self.app.pinned.unwrap_or(Version::November2025).name(),
                "capabilities" => self.app.capabilities(true),
                "clientInfo" => self.app.client_info(),
            };
            let result = ask(link, call, Request::new(&method::INITIALIZE, params)).await?;
            let name = result.get("protocolVersion");
            let version = version_named(&name)
                .filter(|version| {
                    !version.is_stateless() && self.app.pinned.is_none_or(|pinned| pinned == *version)
                })
                .ok_or_else(|| no_common_version(&name))?;
            adopt(link, version, &result);
            match link.post(call, object! { "method" => "notifications/initialized" }).await {
                // Some servers refuse the notification and then work all the same.
                Err(failure) if failure.fate == Fate::Final && is_refusal(&failure.error) => {
                    self.app.warn(failure.error)
                }
                posted => posted?,
            }
            Ok(())
        })
    }
}

/// Only `Retry-After` makes connecting wait: any other failure is the app's to see at once.
fn ask<'a>(link: &'a Rc<Link>, call: &'a Rc<Call>, request: Request) -> Boxed<'a, Outcome> {
    Box::pin(async move {
        let mut repeats = 0;
        loop {
            match link.request(call, request.clone()).await {
                Err(failure) if failure.fate == Fate::Busy => {
                    wait_to_repeat(call, failure, &mut repeats).await?
                }
                outcome => return outcome,
            }
        }
    })
}

fn adopt(link: &Link, version: Version, result: &JsValue) {
    let info = result.get("_meta").get("io.modelcontextprotocol/serverInfo").or(&result.get("serverInfo"));
    let instructions = Some(result.get("instructions")).filter(JsValue::is_string);
    let capabilities = Some(result.get("capabilities")).filter(Json::is_record);
    link.server.set("protocolVersion", &version.name());
    link.server.set("serverInfo", &Some(info).filter(Json::is_record).unwrap_or_default());
    link.server.set("capabilities", &capabilities.unwrap_or_else(|| object! {}));
    link.server.set("instructions", &instructions.unwrap_or_default());
    link.version.set(Some(version));
    link.transport.set_version(version);
}

/// Whether a server heard the request and turned it down, as against being down, busy or out of reach.
fn is_refusal(error: &Error) -> bool {
    match error.status() {
        0 => error.is(Kind::Rpc),
        status => !matches!(status, 300..400 | 408 | 429 | 502..=504) && !error.is(Kind::Auth),
    }
}

/// Falling back would only hide these.
fn stops_negotiation(error: &Error) -> bool {
    [Kind::Auth, Kind::Denied, Kind::Usage, Kind::Limit].into_iter().any(|kind| error.is(kind))
        || error.has_code(code::HEADER_MISMATCH)
        || error.has_code(code::MISSING_CAPABILITY)
}

fn not_stateless(error: Option<Error>) -> Error {
    let template =
        "The server does not speak revision {}. Leave out the protocolVersion option to negotiate.";
    match error {
        Some(error) if !is_refusal(&error) => error,
        cause => error!(Unsupported, template, NEWEST.name())
            .with("cause", &cause.map(JsValue::from).unwrap_or_default()),
    }
}

fn no_common_version(offered: &JsValue) -> Error {
    let template =
        "The server speaks protocol revision {}, and this client does not, or was pinned to another.";
    error!(Unsupported, template, js::excerpt(offered))
}
