//! Finding the era and the transport that a server speaks.
//!
//! ```text
//! server/discover ─ recognisably stateless ─▶ done
//!   └▶ initialize ─ accepted ─▶ done, unless only an outage stopped the probe
//!        ├ the process exited ─▶ a new one, and initialize alone
//!        ├ refused as too old ─▶ server/discover once more
//!        ├ refused otherwise ──▶ older revisions, with only their own capabilities
//!        └ refused over HTTP ──▶ HTTP+SSE
//! ```

use crate::error::Kind;
use crate::protocol::code;
use crate::transport::{Delivery, Symptoms};
use crate::version::Version;

pub const NEWEST: Version = Version::July2026;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Send `server/discover`. `is_expected` says that the server will answer, so silence is no reason to move on.
    Probe {
        is_expected: bool,
    },
    Initialize(Greeting),
    /// Replace the link with a new one.
    Reopen,
    OpenHttpSse,
    Connected,
    Fail(Blame),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Greeting {
    pub version: Version,
    /// Declare only what this revision knows.
    pub is_plain: bool,
    pub may_sign_in: bool,
}

/// What the app is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    LastStep,
    Probe,
    /// The first refusal of `initialize`.
    Initialize,
    NoCommonVersion,
    NotStateless,
}

/// How a step went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Report {
    /// The server has agreed on a revision.
    pub is_accepted: bool,
    /// For a probe that was not accepted, `None` is silence, or a result that is not what was asked for.
    pub failure: Option<Symptoms>,
    pub offer: NamedVersions,
    pub is_link_lost: bool,
}

/// The revisions that a server has named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NamedVersions {
    #[default]
    Nothing,
    Best(Version),
    NoneInCommon,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Circumstances {
    pub pinned: Option<Version>,
    /// The server has had sessions before, or CORS blocks the newer headers.
    pub prefers_sessions: bool,
    pub can_reopen: bool,
    pub can_try_http_sse: bool,
}

pub struct Negotiation {
    circumstances: Circumstances,
    greeting: Greeting,
    probes: u32,
    probe_failure: Option<Symptoms>,
    first_refusal: Option<Symptoms>,
    after_reopening: Option<Step>,
    has_reprobed: bool,
    is_on_http_sse: bool,
}

impl Negotiation {
    /// Also gives the first step on a link that is open.
    pub fn new(circumstances: Circumstances) -> (Self, Step) {
        let Circumstances {
            pinned,
            prefers_sessions,
            ..
        } = circumstances;
        let greeting = Greeting {
            version: pinned.unwrap_or(Version::November2025),
            is_plain: false,
            may_sign_in: true,
        };
        let first = match pinned.map_or(!prefers_sessions, Version::is_stateless) {
            true => Step::Probe {
                is_expected: pinned.is_some(),
            },
            false => Step::Initialize(greeting),
        };
        let negotiation = Self {
            circumstances,
            greeting,
            probes: 0,
            probe_failure: None,
            first_refusal: None,
            after_reopening: None,
            has_reprobed: false,
            is_on_http_sse: false,
        };
        (negotiation, first)
    }

    pub fn next(&mut self, step: Step, report: Report) -> Step {
        match (step, report.failure) {
            (Step::Probe { .. }, _) if report.is_accepted => Step::Connected,
            (Step::Probe { .. }, _) => self.after_probe(step, report),
            (Step::Initialize(_), Some(failure)) => self.after_refusal(failure, report),
            (Step::Initialize(_), None) => self.after_acceptance(),
            (Step::Reopen, None) => self
                .after_reopening
                .unwrap_or(Step::Initialize(self.greeting)),
            (Step::OpenHttpSse, None) => Step::Initialize(self.greeting),
            (Step::OpenHttpSse, Some(failure)) => Step::Fail(self.blame_without_stream(failure)),
            _ => Step::Fail(Blame::LastStep),
        }
    }

    fn after_probe(&mut self, step: Step, report: Report) -> Step {
        self.probes += 1;
        let is_pinned = self.circumstances.pinned.is_some();
        let failure = report.failure;
        match report.offer {
            // It refused the revision that it lists, as one of several servers being upgraded may.
            NamedVersions::Best(NEWEST) if self.probes == 1 => return step,
            NamedVersions::Best(NEWEST) => return Step::Fail(Blame::LastStep),
            NamedVersions::NoneInCommon => return Step::Fail(Blame::NoCommonVersion),
            NamedVersions::Best(_) if is_pinned => return Step::Fail(Blame::NotStateless),
            NamedVersions::Best(version) => self.greeting.version = version,
            NamedVersions::Nothing if failure.is_some_and(stops_negotiation) => {
                return Step::Fail(Blame::LastStep);
            }
            NamedVersions::Nothing => self.probe_failure = failure,
        }
        if is_pinned {
            let is_verdict = failure.is_none_or(Symptoms::is_refusal);
            return Step::Fail(if is_verdict {
                Blame::NotStateless
            } else {
                Blame::LastStep
            });
        }
        let Some(refusal) = self.first_refusal else {
            // A gateway may want credentials only for methods that it does not know. Nobody is asked twice.
            self.greeting.may_sign_in = !failure.is_some_and(Symptoms::needs_sign_in);
            return Step::Initialize(self.greeting);
        };
        match failure {
            // Then the probe's failure is the one to mend.
            Some(failure)
                if report.offer == NamedVersions::Nothing
                    && (is_too_old(refusal) || failure.kind == Kind::Cors) =>
            {
                Step::Fail(Blame::LastStep)
            }
            _ => self.go_older(refusal),
        }
    }

    fn after_acceptance(&mut self) -> Step {
        // The server is up now, and may have both eras.
        if self.probe_failure.is_some_and(Symptoms::is_outage)
            && self.circumstances.can_try_http_sse
            && !self.is_on_http_sse
            && !self.has_reprobed
        {
            self.has_reprobed = true;
            self.first_refusal = None;
            self.after_reopening = Some(Step::Probe { is_expected: false });
            return Step::Reopen;
        }
        Step::Connected
    }

    fn after_refusal(&mut self, failure: Symptoms, report: Report) -> Step {
        let Circumstances {
            pinned, can_reopen, ..
        } = self.circumstances;
        if report.is_link_lost
            && self.probes > 0
            && can_reopen
            && self.after_reopening.is_none()
            && !self.is_on_http_sse
        {
            self.after_reopening = Some(Step::Initialize(self.greeting));
            return Step::Reopen;
        } else if !self.greeting.may_sign_in && !matches!(failure.status, Some(404 | 405)) {
            return Step::Fail(Blame::Probe);
        } else if report.is_accepted
            || failure.delivery == Delivery::NoCredentials
            || self.is_on_http_sse
        {
            return Step::Fail(Blame::LastStep);
        }
        let is_first = self.first_refusal.is_none();
        self.first_refusal.get_or_insert(failure);
        match report.offer {
            NamedVersions::Best(version) if version < self.greeting.version && pinned.is_none() => {
                self.greeting.version = version;
                return Step::Initialize(self.greeting);
            }
            NamedVersions::Best(NEWEST) if pinned.is_none() && !self.has_reprobed => {}
            NamedVersions::Best(_) | NamedVersions::NoneInCommon => {
                return Step::Fail(Blame::NoCommonVersion);
            }
            NamedVersions::Nothing => {}
        }
        let is_undecided =
            failure.kind == Kind::Rpc && !self.probe_failure.is_some_and(Symptoms::is_refusal);
        if is_first && pinned.is_none() && (is_too_old(failure) || is_undecided) {
            self.has_reprobed = true;
            return Step::Probe {
                is_expected: is_too_old(failure),
            };
        }
        self.go_older(failure)
    }

    fn go_older(&mut self, refusal: Symptoms) -> Step {
        let may_dislike_greeting = match refusal.code {
            Some(error_code) => error_code != code::METHOD_NOT_FOUND && refusal.is_refusal(),
            None => matches!(refusal.status, Some(400 | 422 | 500)),
        };
        let Greeting {
            version, is_plain, ..
        } = self.greeting;
        let older = match self.circumstances.pinned {
            Some(_) => (!is_plain).then_some(version),
            None => Version::ALL.into_iter().find(|older| *older < version),
        };
        if let Some(version) = older.filter(|_| may_dislike_greeting) {
            self.greeting = Greeting {
                version,
                is_plain: true,
                ..self.greeting
            };
            return Step::Initialize(self.greeting);
        }
        let first = self.first_refusal.unwrap_or(refusal);
        let is_http_refusal =
            first.is_refusal() && first.status.is_some() || first.kind == Kind::Cors;
        if self.circumstances.can_try_http_sse && is_http_refusal {
            self.is_on_http_sse = true;
            self.greeting.version = self.circumstances.pinned.unwrap_or(Version::November2025);
            self.greeting.is_plain = false;
            return Step::OpenHttpSse;
        }
        Step::Fail(Blame::Initialize)
    }

    fn blame_without_stream(&self, failure: Symptoms) -> Blame {
        let has_met_stream =
            failure.needs_sign_in() || failure.kind == Kind::Protocol && failure.status.is_none();
        let takes_no_post = self.first_refusal.is_some_and(|refusal| {
            refusal.kind == Kind::Http && matches!(refusal.status, Some(404 | 405))
        });
        if has_met_stream || takes_no_post && !failure.is_refusal() {
            Blame::LastStep
        } else {
            Blame::Initialize
        }
    }
}

fn is_too_old(failure: Symptoms) -> bool {
    matches!(
        failure.code,
        Some(code::UNSUPPORTED_VERSION | code::HEADER_MISMATCH)
    )
}

/// Falling back would only hide these.
fn stops_negotiation(failure: Symptoms) -> bool {
    matches!(failure.kind, Kind::Denied | Kind::Usage | Kind::Limit)
        || failure.delivery == Delivery::NoCredentials && failure.status.is_none()
        || matches!(
            failure.code,
            Some(code::HEADER_MISMATCH | code::MISSING_CAPABILITY)
        )
}

#[cfg(test)]
#[path = "negotiation_tests.rs"]
mod tests;
