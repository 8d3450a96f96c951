//! One attempt to connect: from dialling to the client's closing.

use super::asker::read_own_scope;
use super::cache::{CACHE_PATIENCE_MS, ServerCache};
use super::connection::{ConnectionPhase, Ownership, ServerConnection};
use super::dial::dial;
use super::live::LiveServer;
use super::record::HostedServer;
use super::sessions::SessionHold;
use crate::error::Kind;
use crate::events::Status;
use crate::host::client::{
    ClientNews, ClientSnapshot, ListKind, Listening, ServerClient, needs_sign_in,
};
use crate::host::connector::ClientSetup;
use crate::host::rules::recovery::{Comeback, ServerStatus, Setback, comeback};
use crate::host::scope::Scope;
use crate::js::{AbortOnDrop, Aborted, Error, Result, aborted, error, first, spawn, within};
use std::cell::Cell;
use std::future::pending;
use std::rc::Rc;

pub struct ConnectAttempt {
    pub server: Rc<HostedServer>,
    pub connection: Rc<ServerConnection>,
    pub earlier_failures: u32,
    /// How long to wait before the next attempt, once this one has failed.
    pub retry_ms: Cell<Option<f64>>,
    pub session: SessionHold,
}

impl ConnectAttempt {
    /// Not while its server is only switched off: a sign-out must still take the user's tools and approvals.
    pub fn is_replaced(&self) -> bool {
        !Rc::ptr_eq(&self.server.connection(), &self.connection) || self.server.is_removed()
    }

    /// Connects, and returns once the connection has ended and its client is closed.
    pub async fn serve(
        self: &Rc<Self>,
        setup: Result<Rc<dyn ClientSetup>>,
        resume: Option<ClientSnapshot>,
        previous: &ServerConnection,
    ) {
        let Self {
            server, connection, ..
        } = &**self;
        // The old process may hold a port or a lock that the new one needs.
        previous.until_at_rest().await;
        let mut listening = None;
        if connection.is_connecting() {
            match self.connect(setup, resume.as_ref(), &mut listening).await {
                _ if connection.has_ended() => {}
                Ok(_) if connection.is_former() => server.stop(),
                Ok(live) => {
                    self.go_live(&live);
                    first(connection.until_ended(), self.keep_session(&live)).await;
                }
                Err(error) => self.fail(error, true),
            }
        }
        connection.until_ended().await;
        drop(listening);
        let owner = server.scope();
        if connection.phase() == ConnectionPhase::Draining {
            let stopped = server.shared.stops.until(|| server.shared.is_stopped());
            first(connection.calls_in_flight.until_none(), stopped).await;
        }
        let is_borrowed = server.config.address.lent_client().is_some();
        match connection.client.take().filter(|_| !is_borrowed) {
            Some(client) => {
                if let Err(error) = self.close(&*client, &owner).await {
                    server.warn(error);
                }
            }
            // The session was taken from the store, and no client came of it.
            None => drop(self.hand_on(resume).await),
        }
        self.session.release(server.cache());
        connection.set_phase(ConnectionPhase::Closed);
    }

    /// Never ends.
    async fn keep_session(&self, live: &LiveServer) {
        loop {
            if let Some(cache) = self.session_cache()
                && let Some(snapshot) = live.client.snapshot()
            {
                self.session.keep(&cache, snapshot).await;
            }
            self.connection.has_session_news.take().await;
        }
    }

    /// Where its session is stored. A former asker's is not, since the server's cache is already the next one's.
    fn session_cache(&self) -> Option<Rc<ServerCache>> {
        let is_stored = self.server.config.address.is_url() && !self.connection.is_former();
        self.server.cache().filter(|_| is_stored)
    }

    /// Leaves a session to the next host, if this one has closed.
    async fn hand_on(&self, snapshot: Option<ClientSnapshot>) -> Option<impl Sized + use<>> {
        let cache = self
            .session_cache()
            .filter(|_| self.connection.is_handed_on.get())?;
        let session = snapshot.filter(|snapshot| snapshot.session_id.is_some())?;
        self.session.hand_on(&cache, session).await
    }

    async fn close(&self, client: &dyn ServerClient, owner: &Scope) -> Result<()> {
        let handed_on = self.hand_on(client.snapshot()).await;
        let keeps_session = handed_on.is_some() || self.has_lost_credentials(client, owner).await;
        client.close(keeps_session).await
    }

    /// The request that ends a former asker's session would go with the next one's credentials.
    async fn has_lost_credentials(&self, client: &dyn ServerClient, owner: &Scope) -> bool {
        let has_session = client
            .snapshot()
            .is_some_and(|snapshot| snapshot.session_id.is_some());
        if self.connection.is_former() || !has_session || !self.server.config.address.is_url() {
            return self.connection.is_former();
        }
        let present = within(CACHE_PATIENCE_MS, read_own_scope(&self.server)).await;
        matches!(present, Some(Ok(present)) if *present != *owner)
    }

    async fn connect(
        self: &Rc<Self>,
        setup: Result<Rc<dyn ClientSetup>>,
        resume: Option<&ClientSnapshot>,
        listening: &mut Option<Listening>,
    ) -> Result<LiveServer> {
        let Self {
            server, connection, ..
        } = &**self;
        let setup = setup?;
        let app_signal = setup.signal();
        // A user who is signing in is not to be hurried. The client's timeout stands still for them.
        let may_sign_in = server.config.address.is_url() && setup.sign_ins().is_some();
        let limit_ms = server.config.startup_timeout_ms.filter(|_| !may_sign_in);
        let abort = AbortOnDrop::default();
        let signal = abort.signal();
        let mut abort = Some(abort);
        // Once aborted, `connect()` is still awaited: it ends its process, or has a client to be closed.
        let supervise = async {
            first(
                connection.until_ended(),
                self.fail_when_overdue(limit_ms, aborted(app_signal.as_ref())),
            )
            .await;
            abort.take();
            pending().await
        };
        let open = async {
            let client = dial(server, connection, &setup, resume, signal).await?;
            connection.client.replace(Some(client.clone()));
            let live = LiveServer {
                server: server.clone(),
                connection: connection.clone(),
                client,
            };
            let (this, heard) = (self.clone(), live.clone());
            let listener = Rc::new(move |event| this.hear(&heard, event));
            *listening = Some(live.client.listen(listener)?);
            let ended = async {
                connection.until_ended().await;
                Ok(())
            };
            first(ended, live.fetch_list(ListKind::Tools)).await?;
            Ok(live)
        };
        let outcome = first(supervise, open).await;
        if let Some(abort) = &mut abort {
            abort.finish();
        }
        outcome
    }

    async fn fail_when_overdue(&self, limit_ms: Option<f64>, app_abort: Aborted) {
        match within(limit_ms.unwrap_or(f64::INFINITY), app_abort).await {
            Some(reason) => self.fail(reason, false),
            None => {
                let name = &self.server.name;
                let error = error!(
                    Timeout,
                    "\"{}\" did not start within its startupTimeout of {} ms.", name, limit_ms
                );
                self.fail(error, true);
            }
        }
    }

    fn hear(self: &Rc<Self>, live: &LiveServer, event: ClientNews) {
        match event {
            ClientNews::ListChanged(kind) => live.note_change(kind),
            ClientNews::ServerChanged => {
                live.note_server();
                self.connection.has_session_news.fill(());
            }
            ClientNews::Status => {
                self.follow_status(live);
                self.connection.has_session_news.fill(());
            }
            ClientNews::Warning(error) => {
                if live.client.status() == Status::Reconnecting {
                    live.note_answer(Some(&error));
                }
                live.server.warn(error);
            }
        }
    }

    fn go_live(self: &Rc<Self>, live: &LiveServer) {
        self.connection.set_phase(ConnectionPhase::Live);
        let Self { server, .. } = &**self;
        if !server.shared.has_fleeting_credentials() {
            server.shared.unsteady_starts.set(0);
        }
        let options = &server.context.options;
        if !server.scope().asker.is_seen && options.cache.is_some() && options.user.is_none() {
            server.context.warn_of_unseen_user(&server.name);
        }
        self.follow_status(live);
        self.server.announce_list(ListKind::Resources);
        self.server.announce_list(ListKind::Prompts);
        live.refresh(ListKind::Tools);
    }

    fn follow_status(self: &Rc<Self>, live: &LiveServer) {
        match live.client.status() {
            Status::Connected => drop(self.connection.lapsed_sign_in.take()),
            // Whatever answers next may be another version of the server.
            Status::Reconnecting => self.connection.outdate_lists(),
            Status::Closed => {
                return spawn(self.clone().fail_as_closed(live.client.clone()));
            }
        }
        live.update_status();
    }

    async fn fail_as_closed(self: Rc<Self>, client: Rc<dyn ServerClient>) {
        // A call on a closed client fails with the reason why it closed.
        let reason = client.ping().await.err();
        let reason = reason.unwrap_or_else(|| error!(Closed, "The connection closed."));
        self.fail(reason, !self.connection.is_live());
    }

    fn fail(&self, error: Error, may_retry: bool) {
        if self.connection.has_ended() {
            return;
        }
        let error = error.or_wrap(Kind::Usage, "The server could not be started: {}");
        let setback = Setback {
            kind: error.kind(),
            needs_sign_in: needs_sign_in(&error),
            can_reopen: may_retry && self.server.config.address.can_reopen(),
            is_from_app: self.server.config.address.is_url() && error.cause().is_some(),
            earlier_failures: self.earlier_failures,
        };
        // It is not started again for the next asker, who may just have refused to sign in.
        self.connection.ownership.set(Ownership::Current);
        self.server.stop();
        let status = match comeback(setback, js_sys::Math::random()) {
            Comeback::AfterSignIn => {
                self.server.erase_cache();
                ServerStatus::NeedsAuth
            }
            Comeback::AfterMs(ms) => {
                self.retry_ms.set(Some(ms));
                ServerStatus::Failed
            }
            Comeback::OnRequest => ServerStatus::Failed,
        };
        self.server.set_status(status, Some(error));
    }
}
