//! The opening exchange of each era.

use super::Session;
use super::negotiate::is_refusal;
use super::send::repeat;
use crate::error::Kind;
use crate::js::{self, Boxed, Error, JsValue, Json, Result};
use crate::protocol::{Request, code, method, version_named};
use crate::rpc::{Call, Link};
use crate::transport::Fate;
use crate::transport::http::is_from_provider;
use crate::version::Version;
use crate::{error, object};
use std::rc::Rc;

/// How long a server may ignore `server/discover`. One that is only slow to start still gets to answer
/// `initialize`, which follows. Over HTTP silence is far more often a cold start than a refusal.
const PROBE_PATIENCE_MS: f64 = 2500.0;
const HTTP_PROBE_PATIENCE_MS: f64 = 15_000.0;

pub(super) const NEWEST: Version = Version::July2026;

pub(super) enum Probe {
    /// The link is ready.
    Stateless,
    /// The server named its revisions, of which this is the best.
    Older(Version),
    /// It was silent, or gave an answer that any old server might.
    Unknown(Option<Error>),
}

impl Session {
    /// `is_expected` says that the server is known to answer, so that silence is no reason to move on.
    pub(super) fn probe<'a>(
        &'a self,
        link: &'a Rc<Link>,
        call: &'a Rc<Call>,
        is_expected: bool,
    ) -> Boxed<'a, Result<Probe>> {
        Box::pin(async move {
            let usual = if link.transport.as_streamable().is_some() {
                HTTP_PROBE_PATIENCE_MS
            } else {
                PROBE_PATIENCE_MS
            };
            let patience = if is_expected {
                f64::INFINITY
            } else {
                usual.min(call.deadline.silence_ms / 2.0)
            };
            let mut is_second_try = false;
            loop {
                let silence = Box::pin(async {
                    call.deadline.expiry(patience, f64::INFINITY).await;
                    Ok(JsValue::UNDEFINED)
                });
                let outcome = js::first(ask(link, call, self.probe_request(link)?), silence).await;
                call.deadline.restart();
                let offered = outcome
                    .as_ref()
                    .map_or_else(offered_versions, |result| result.get("supportedVersions"));
                let best = Version::ALL
                    .into_iter()
                    .find(|version| offered.items().any(|name| name.is(version.name())));
                return match (outcome, best) {
                    (Ok(result), Some(NEWEST)) => {
                        adopt(link, NEWEST, &result);
                        Ok(Probe::Stateless)
                    }
                    (Err(_), Some(NEWEST)) if !is_second_try => {
                        is_second_try = true;
                        continue;
                    }
                    (Err(error), Some(NEWEST)) => Err(error),
                    (_, Some(best)) => Ok(Probe::Older(best)),
                    _ if offered.count() > 0 => Err(self.no_common_version(&offered)),
                    (Err(error), _) if stops_negotiation(&error) => Err(error),
                    (outcome, _) => Ok(Probe::Unknown(outcome.err())),
                };
            }
        })
    }

    pub(super) fn initialize<'a>(
        &'a self,
        link: &'a Rc<Link>,
        call: &'a Rc<Call>,
        wanted: Version,
    ) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            let params = object! {
                "protocolVersion" => wanted.name(),
                "capabilities" => self.app.capabilities(true),
                "clientInfo" => self.app.client_info(),
            };
            let result = ask(link, call, Request::new(&method::INITIALIZE, params)).await?;
            let name = result.get("protocolVersion");
            let version = version_named(&name)
                .filter(|version| {
                    !version.is_stateless() && (self.app.pinned.is_none() || *version == wanted)
                })
                .ok_or_else(|| self.no_common_version(&name))?;
            adopt(link, version, &result);
            match link
                .post(call, object! { "method" => "notifications/initialized" })
                .await
            {
                // Some servers refuse the notification and then work all the same.
                Err(failure) if failure.fate == Fate::Final && is_refusal(&failure.error) => {
                    self.app.warn(failure.error)
                }
                posted => posted?,
            }
            Ok(())
        })
    }

    pub(super) fn no_common_version(&self, offered: &JsValue) -> Error {
        let ours = self
            .app
            .pinned
            .map_or("2024-11-05 to 2026-07-28", Version::name);
        error!(
            Unsupported,
            "The server speaks protocol revision {}, and this client speaks {}.",
            js::excerpt(offered),
            ours
        )
    }
}

/// The revisions that an "unsupported version" error lists.
pub(super) fn offered_versions(error: &Error) -> JsValue {
    if error.has_code(code::UNSUPPORTED_VERSION) {
        error.old().get("data").get("supported")
    } else {
        JsValue::UNDEFINED
    }
}

/// Only `Retry-After` makes connecting wait: any other failure is the app's to see at once.
fn ask<'a>(link: &'a Rc<Link>, call: &'a Rc<Call>, request: Request) -> Boxed<'a, Result> {
    let outcome = repeat(
        call,
        move || link.request(call, request.clone()),
        |failure| failure.fate == Fate::Busy,
    );
    Box::pin(async { Ok(outcome.await?) })
}

fn adopt(link: &Link, version: Version, result: &JsValue) {
    let info = result
        .get("_meta")
        .get("io.modelcontextprotocol/serverInfo")
        .or(&result.get("serverInfo"));
    let instructions = Some(result.get("instructions")).filter(JsValue::is_string);
    let capabilities = Some(result.get("capabilities")).filter(Json::is_record);
    link.server.set("protocolVersion", &version.name());
    link.server.set(
        "serverInfo",
        &Some(info).filter(Json::is_record).unwrap_or_default(),
    );
    link.server
        .set("capabilities", &capabilities.unwrap_or_else(|| object! {}));
    link.server
        .set("instructions", &instructions.unwrap_or_default());
    link.version.set(Some(version));
    link.transport.set_version(version);
}

/// Falling back would only hide these.
fn stops_negotiation(error: &Error) -> bool {
    [Kind::Auth, Kind::Denied, Kind::Usage, Kind::Limit]
        .iter()
        .any(|kind| error.is(*kind))
        || is_from_provider(error)
        || error.has_code(code::HEADER_MISMATCH)
        || error.has_code(code::MISSING_CAPABILITY)
}
