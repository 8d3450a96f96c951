//! The page at the redirect URI, in a popup or in the tab that left.

use super::{popup, redirect};
use crate::auth::platform::{page, url};
use crate::auth::storage::tab::Departure;
use crate::js::{Boxed, Changes, JsString, Result, Url, error, spawn};
use std::cell::OnceCell;
use std::rc::Rc;

/// The server that was signed in to, or `None` if this page is no callback of ours.
type Completed = Result<Option<JsString>>;

#[derive(Default)]
struct Completion {
    outcome: OnceCell<Completed>,
    ended: Changes,
}

thread_local! {
    static COMPLETION: OnceCell<Rc<Completion>> = const { OnceCell::new() };
}

/// Begins at once, and once for each page: a second call gives what the first did.
pub fn complete_sign_in(address: Option<JsString>) -> Boxed<'static, Completed> {
    let start = || {
        let completion = Rc::<Completion>::default();
        let own = completion.clone();
        spawn(async move {
            _ = own.outcome.set(complete(address).await);
            own.ended.notify();
        });
        completion
    };
    COMPLETION.with(|completion| _ = completion.get_or_init(start));
    Box::pin(completed())
}

/// Waits for [`complete_sign_in`], if it was called.
pub async fn completed() -> Completed {
    let Some(completion) = COMPLETION.with(|completion| completion.get().cloned()) else {
        return Ok(None);
    };
    let outcome = &completion.outcome;
    completion.ended.until(|| outcome.get().is_some()).await;
    outcome.get().cloned().unwrap_or(Ok(None))
}

async fn complete(address: Option<JsString>) -> Completed {
    let Some(address) = address.and_then(|address| Url::parse(&address, None)) else {
        return Err(error!(
            Usage,
            "completeSignIn() belongs on the page at redirectUri."
        ));
    };
    // The app may sign its own users in with another library, whose callback this must leave alone.
    let Some(state) = url::read_callback(&address)
        .own_state()
        .map(|state| JsString::from(&**state))
    else {
        return Ok(None);
    };
    // The code should stay neither in the history nor in a Referer header.
    page::show_address(&address.describe())?;
    let server = match Departure::take(&state)? {
        Some(departure) => redirect::come_back(departure, &address).await?,
        None => popup::hand_over(address.href(), state).await?,
    };
    Ok(Some(server))
}
