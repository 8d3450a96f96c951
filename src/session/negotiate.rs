//! Finding the era and the transport that a server speaks.
//!
//! ```text
//! server/discover ─ recognisably stateless ─▶ done
//!   └▶ initialize ─ accepted ─▶ done
//!        ├ the process exited ─▶ a new one, and initialize alone
//!        ├ refused as too old ─▶ server/discover once more
//!        └ refused over HTTP ──▶ HTTP+SSE
//! ```

use super::Session;
use super::handshake::{NEWEST, Probe, offered_versions};
use crate::error;
use crate::error::Kind;
use crate::js::{self, Boxed, Error, Json, Result};
use crate::protocol::code;
use crate::rpc::{Call, Link};
use crate::transport::http::is_from_provider;
use crate::version::Version;
use std::rc::Rc;

impl Session {
    /// Gives a link that is ready for requests. It stays the candidate until the caller takes it.
    pub(super) fn negotiate<'a>(
        self: &'a Rc<Self>,
        call: &'a Rc<Call>,
    ) -> Boxed<'a, Result<Rc<Link>>> {
        Box::pin(async move {
            let pinned = self.app.pinned;
            let mut link = self.open(call, false).await?;
            let (mut version, mut probe_error) = (pinned.unwrap_or(Version::November2025), None);
            let probes_first = pinned.map_or(!self.prefers_sessions.get(), Version::is_stateless);
            if probes_first {
                match self.probe(&link, call, pinned.is_some()).await? {
                    Probe::Stateless => return Ok(link),
                    Probe::Older(_) if pinned.is_some() => return Err(not_stateless(None)),
                    Probe::Unknown(error) if pinned.is_some() => return Err(not_stateless(error)),
                    Probe::Older(best) => version = best,
                    Probe::Unknown(error) => probe_error = error,
                }
            }
            let mut outcome = self.initialize(&link, call, version).await;
            if outcome.is_err() && link.lost().is_some() && probes_first && self.source.can_reopen()
            {
                link = self.open(call, false).await?;
                outcome = self.initialize(&link, call, version).await;
            }
            let Err(error) = outcome else { return Ok(link) };
            if link.version.get().is_some() || is_from_provider(&error) {
                return Err(error);
            }

            let is_too_old =
                error.has_code(code::UNSUPPORTED_VERSION) || error.has_code(code::HEADER_MISMATCH);
            let is_undecided =
                is_too_old || error.is(Kind::Rpc) && !probe_error.as_ref().is_some_and(is_refusal);
            if is_undecided && pinned.is_none() {
                match self.probe(&link, call, is_too_old).await? {
                    Probe::Stateless => return Ok(link),
                    // Then the probe's failure is the one to mend.
                    Probe::Unknown(Some(cause)) if is_too_old || cause.is(Kind::Cors) => {
                        return Err(cause);
                    }
                    _ => {}
                }
            }
            if offered_versions(&error).count() > 0 {
                Err(self.no_common_version(&offered_versions(&error)))
            } else if link.transport.as_streamable().is_some()
                && (is_refusal(&error) && error.status_or_zero() > 0 || error.is(Kind::Cors))
            {
                js::out_of_line(self.try_http_sse(call, version, error)).await
            } else {
                Err(error)
            }
        })
    }

    async fn try_http_sse(
        self: &Rc<Self>,
        call: &Rc<Call>,
        version: Version,
        refusal: Error,
    ) -> Result<Rc<Link>> {
        let error = match self.open(call, true).await {
            Ok(link) => return self.initialize(&link, call, version).await.map(|()| link),
            Err(failure) => failure.error,
        };
        let has_met_stream = is_from_provider(&error)
            || error.is(Kind::Auth)
            || error.is(Kind::Protocol) && error.status_or_zero() == 0;
        let takes_no_post = refusal.is(Kind::Http) && matches!(refusal.status_or_zero(), 404 | 405);
        Err(if has_met_stream || takes_no_post && !is_refusal(&error) {
            error
        } else {
            refusal
        })
    }
}

/// Whether a server heard the request and turned it down, as against being down, busy or out of reach.
pub(super) fn is_refusal(error: &Error) -> bool {
    match error.status_or_zero() {
        0 => error.is(Kind::Rpc),
        status => !matches!(status, 300..400 | 408 | 429 | 502..=504) && !error.is(Kind::Auth),
    }
}

fn not_stateless(error: Option<Error>) -> Error {
    let template =
        "The server does not speak revision {}. Leave out the protocolVersion option to negotiate.";
    error
        .filter(|error| !is_refusal(error))
        .unwrap_or_else(|| error!(Unsupported, template, NEWEST.name()))
}
