//! Signing in by leaving the page, and coming back by way of the callback page.

use super::code;
use crate::auth::platform::page;
use crate::auth::rules::callback::Flow;
use crate::auth::rules::recovery::Effort;
use crate::auth::state::account::{Account, Caller, parse_server};
use crate::auth::state::settings::{Factory, Settings};
use crate::auth::state::shared_work::{SharedWork, WorkPurpose};
use crate::auth::storage::tab::{Arrival, Departure};
use crate::js::{JsString, Payload, Result, Url, object, same, text};
use std::cell::Cell;
use std::rc::Rc;

thread_local! {
    /// Set while the callback page gives way to the one that started the flow.
    static IS_LEAVING: Cell<bool> = const { Cell::new(false) };
}

/// Leaves for the authorization server, and so never resolves. Without `options`, or with a `fetch` or headers, the
/// callback page could not act for the app, and leaves the code for the app to trade.
pub async fn visit(
    caller: &Caller,
    work: &SharedWork,
    flow: &Rc<Flow>,
    options: Option<&Payload>,
) -> Result<JsString> {
    let options = options.filter(|_| caller.http.is_plain());
    // A relative one would mean something else on the callback page.
    let absolute = object! { "redirectUri" => flow.redirect_uri };
    let departure = Departure {
        flow: flow.clone(),
        session: caller.account.name.clone(),
        return_to: text!("{}", page::address()),
        options: options.map(|options| options.merged(&absolute)),
    };
    departure.put()?;
    leave(work)?;
    std::future::pending().await
}

/// Also for a page that the Back button restored in the middle of a flow.
pub fn leave(work: &SharedWork) -> Result<()> {
    if let Some(target) = work.page.get() {
        page::leave(target, false)?;
    }
    Ok(())
}

/// On the callback page: finishes the flow if it can, and goes back. Gives the server.
pub async fn come_back(departure: Departure, callback: &Url) -> Result<JsString> {
    let Departure {
        flow,
        session,
        return_to,
        options,
    } = departure;
    let server = JsString::from(&*flow.server);
    let mut outcome = Ok(());
    let arrival = match options {
        None => Arrival::Unfinished(flow, callback.href()),
        Some(options) => {
            let settings = Settings::read(Factory::OAuth, &options, None)?;
            let account = Account::new(settings, parse_server(&server)?, None);
            outcome = code::finish(&account.caller(), &flow, &callback.href()).await;
            Arrival::Finished(outcome.clone())
        }
    };
    arrival.put(&session)?;
    go_back(&return_to, callback)?;
    outcome.map(|()| server)
}

fn go_back(return_to: &JsString, callback: &Url) -> Result<()> {
    let is_this_page = |start: Url| same(&start.describe(), &callback.describe());
    if Url::parse(return_to, None).is_some_and(is_this_page) {
        page::show_address(return_to)?;
    } else {
        IS_LEAVING.set(true);
        page::leave(return_to, true)?;
    }
    Ok(())
}

/// On the page that started the flow: acts on what the callback page has left, if anything.
pub async fn resume(caller: Caller) -> Result<()> {
    // A single-page app also starts up on its callback page, and must leave that for the next page.
    if IS_LEAVING.get() {
        std::future::pending::<()>().await;
    }
    let account = &caller.account;
    match Arrival::take(&account.name)? {
        Some(Arrival::Finished(outcome)) => note_outcome(account, outcome),
        Some(Arrival::Unfinished(flow, callback)) => {
            SharedWork::find_or_start(
                &caller,
                WorkPurpose::FinishRedirect,
                async move |caller, _| {
                    note_outcome(
                        &caller.account,
                        code::finish(caller, &flow, &callback).await,
                    );
                    Ok(())
                },
            );
        }
        None => {}
    }
    match SharedWork::find(account, WorkPurpose::FinishRedirect) {
        Some(work) => work.join(None).await,
        None => Ok(()),
    }
}

fn note_outcome(account: &Account, outcome: Result<()>) {
    let memory = &account.memory;
    match outcome {
        Ok(()) => memory.effort.set(Effort::SignedIn),
        Err(error) => {
            memory
                .redirect_failure
                .replace(Some(account.needing_sign_in(error)));
            memory.redirect_failure_is_told.set(false);
        }
    }
}

/// After a redirect that failed, only `signIn()` starts another, or a page that connects as it loads would loop.
/// Even that first reports the failure, unless a click shows that the user wants another try.
pub fn check_last_redirect(account: &Account, is_sign_in_call: bool) -> Result<()> {
    let memory = &account.memory;
    let Some(failure) = memory.redirect_failure.borrow().clone() else {
        return Ok(());
    };
    let was_told = memory.redirect_failure_is_told.replace(true);
    if !is_sign_in_call || !was_told && !page::is_click_active() {
        return Err(failure);
    }
    memory.redirect_failure.take();
    Ok(())
}
