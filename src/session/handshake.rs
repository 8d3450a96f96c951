//! Taking the steps of negotiation, which `rules/negotiation.rs` chooses.

use super::rules::negotiation::{
    Blame, Circumstances, Greeting, NEWEST, NamedVersions, Negotiation, Report, Step,
};
use super::state::Session;
use crate::callbacks::Declaration;
use crate::js::{self, Error, Payload, error, object};
use crate::protocol::view::{ErrorDataView, HandshakeView, ImplementationView};
use crate::protocol::{Request, ServerFacts, best_version, code, method, version_named};
use crate::rpc::resend::Purpose;
use crate::rpc::{Call, Link};
use crate::transport::{Delivery, Failure, Outcome, SignIn};
use crate::version::Version;
use std::rc::Rc;

/// How long a server may ignore `server/discover`. One that is only slow to start still gets to answer
/// `initialize`, which follows. Over HTTP silence is far more often a cold start than a refusal.
const PROBE_PATIENCE_MS: f64 = 2500.0;
const HTTP_PROBE_PATIENCE_MS: f64 = 15_000.0;

const PIN_ADVICE: &str = "If it worked before, server/discover may have broken it: restart it, and set the protocolVersion option.";

struct Handshake<'a> {
    session: &'a Session,
    call: &'a Rc<Call>,
    link: Rc<Link>,
    /// The revisions that the server named in its last answer.
    offered: Payload,
    has_probed: bool,
    probe_failure: Option<Failure>,
    first_refusal: Option<Failure>,
}

/// Gives a link that is ready for requests. It stays the candidate until the caller takes it.
pub async fn negotiate(session: &Session, call: &Rc<Call>) -> Outcome<Rc<Link>> {
    let mut handshake = Handshake {
        session,
        call,
        link: open(session, call, false).await?,
        offered: Payload::default(),
        has_probed: false,
        probe_failure: None,
        first_refusal: None,
    };
    let (mut negotiation, mut step) = Negotiation::new(Circumstances {
        pinned: session.context.options.pinned,
        prefers_sessions: session.prefers_sessions.get(),
        can_reopen: session.source.can_reopen(),
        can_try_http_sse: session.source.is_http(),
    });
    let mut failure = None;
    loop {
        let outcome = match step {
            Step::Connected => return Ok(handshake.link),
            Step::Fail(blame) => return Err(handshake.explain(blame, failure)),
            Step::Probe { is_expected } => handshake.probe(is_expected).await,
            Step::Initialize(greeting) => js::out_of_line(handshake.initialize(greeting)).await,
            Step::Reopen | Step::OpenHttpSse => {
                let opened = open(session, call, step == Step::OpenHttpSse).await;
                opened.map(|link| handshake.link = link)
            }
        };
        failure = outcome.err();
        step = negotiation.next(step, handshake.report(step, failure.as_ref()));
    }
}

async fn open(session: &Session, call: &Call, as_http_sse: bool) -> Outcome<Rc<Link>> {
    session.drop_candidate();
    let link = session.propose(session.source.make_transport(as_http_sse).await?);
    link.transport
        .clone()
        .start(link.inbox.clone(), &call.deadline)
        .await?;
    Ok(link)
}

impl Handshake<'_> {
    async fn probe(&mut self, is_expected: bool) -> Outcome<()> {
        let Self {
            session,
            call,
            link,
            ..
        } = &*self;
        let usual = if link.wiring.has_reply_per_request() {
            HTTP_PROBE_PATIENCE_MS
        } else {
            PROBE_PATIENCE_MS
        };
        let patience = if is_expected {
            f64::INFINITY
        } else {
            usual.min(call.deadline.silence_ms / 2.0)
        };
        let request = session.meta.discover(&session.calls, link)?;
        let asking = link.request_here(call, request, Purpose::Handshake);
        let outcome = js::unless(call.deadline.silence(patience), asking).await;
        call.deadline.restart();
        let result = outcome.transpose()?.unwrap_or_default();
        self.offered = HandshakeView(&result).supported_versions();
        if best_version(&self.offered) == Some(NEWEST) {
            self.link.adopt(ServerFacts::read(NEWEST, &result))?;
        }
        Ok(())
    }

    async fn initialize(&self, greeting: Greeting) -> Outcome<()> {
        let Self {
            session,
            call,
            link,
            ..
        } = self;
        let options = &session.context.options;
        let declaration = if greeting.is_plain {
            Declaration::Plain(greeting.version)
        } else {
            Declaration::Session
        };
        let mut client_info = options.client_info.clone();
        if greeting.is_plain {
            let info = ImplementationView(&options.client_info);
            client_info = object! { "name" => info.name(), "version" => info.version() };
        }
        let params = object! {
            "protocolVersion" => greeting.version.name(),
            "capabilities" => session.calls.responder.capabilities(declaration),
            "clientInfo" => client_info,
        };
        let sign_in = call.sign_in.get();
        if !greeting.may_sign_in {
            call.sign_in.set(SignIn::Never);
        }
        let outcome = link
            .request_here(
                call,
                Request::new(&method::INITIALIZE, params),
                Purpose::Handshake,
            )
            .await;
        call.sign_in.set(sign_in);
        let result = outcome?;

        let name = HandshakeView(&result).protocol_version();
        let is_acceptable = |version: &Version| {
            !version.is_stateless() && options.pinned.is_none_or(|pinned| pinned == *version)
        };
        let version = version_named(&name).filter(is_acceptable);
        let version = version.ok_or_else(|| self.no_common_version(&name))?;
        link.adopt(ServerFacts::read(version, &result))?;
        match link
            .post(call, &object! { "method" => "notifications/initialized" })
            .await
        {
            // Some servers refuse the notification and then work all the same.
            Err(failure)
                if failure.delivery == Delivery::Answered && failure.symptoms().is_refusal() =>
            {
                session.context.warn(failure.error);
                Ok(())
            }
            posted => posted,
        }
    }

    fn report(&mut self, step: Step, failure: Option<&Failure>) -> Report {
        let is_probe = matches!(step, Step::Probe { .. });
        self.has_probed |= is_probe;
        if let Some(failure) = failure {
            // The older revisions have the list under another code.
            let error = &failure.error;
            let is_list = error.has_code(code::UNSUPPORTED_VERSION) || !is_probe;
            self.offered = if is_list {
                ErrorDataView(error.data()).supported_versions()
            } else {
                Payload::default()
            };
            let kept = if is_probe {
                &mut self.probe_failure
            } else {
                &mut self.first_refusal
            };
            kept.get_or_insert_with(|| failure.clone());
        }
        let offer = match best_version(&self.offered) {
            Some(version) => NamedVersions::Best(version),
            None if self.offered.count() > 0 => NamedVersions::NoneInCommon,
            None => NamedVersions::Nothing,
        };
        Report {
            is_accepted: self.link.version().is_some(),
            failure: failure.map(Failure::symptoms),
            offer,
            is_link_lost: self.link.lost().is_some(),
        }
    }

    fn explain(&self, blame: Blame, last: Option<Failure>) -> Failure {
        let failure = match blame {
            Blame::NoCommonVersion => return self.no_common_version(&self.offered).into(),
            Blame::NotStateless => None,
            Blame::LastStep => last,
            Blame::Probe => self.probe_failure.clone(),
            Blame::Initialize => self.first_refusal.clone(),
        };
        let template = "The server does not speak revision {}. Leave out the protocolVersion option to negotiate.";
        match failure {
            Some(failure)
                if self.has_probed
                    && blame == Blame::Initialize
                    && failure.error.status() == Some(500) =>
            {
                failure.error.noting(js::literal(PIN_ADVICE)).into()
            }
            Some(failure) => failure,
            None => error!(Unsupported, template, NEWEST.name()).into(),
        }
    }

    fn no_common_version(&self, offered: &Payload) -> Error {
        let ours = self
            .session
            .context
            .options
            .pinned
            .map_or("2024-11-05 to 2026-07-28", Version::name);
        let template = "The server speaks protocol revision {}, and this client speaks {}.";
        error!(Unsupported, template, js::excerpt(offered), ours)
    }
}
