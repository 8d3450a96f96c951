//! A sign-in that waits for the user: in a popup, by a redirect, or wherever the app shows the page.

use super::{code, popup, redirect};
use crate::auth::rules::session::StoredSession;
use crate::auth::state::account::Caller;
use crate::auth::state::settings::{UserSettings, Venue};
use crate::auth::state::shared_work::SharedWork;
use crate::error::Kind;
use crate::js::{
    AbortOnDrop, Boxed, Callback, JsString, JsValue, Result, Url, array, first, object, text,
    within,
};
use std::rc::Rc;

/// Where the app shows the page, a sign-in that was refused for an extra is tried again at once without it. A popup
/// needs another click.
pub async fn sign_in(
    caller: &Caller,
    user: &UserSettings,
    work: &SharedWork,
    mut old: Rc<StoredSession>,
) -> Result<()> {
    loop {
        let error = match attempt(caller, user, work, &old).await {
            Err(error) if matches!(user.venue, Some(Venue::App(_))) => error,
            outcome => return outcome,
        };
        match caller.account.load().await {
            Ok(new) if new.refused_extras.len() > old.refused_extras.len() => old = new,
            _ => return Err(error),
        }
    }
}

async fn attempt(
    caller: &Caller,
    user: &UserSettings,
    work: &SharedWork,
    old: &StoredSession,
) -> Result<()> {
    let account = &*caller.account;
    let Some(venue) = &user.venue else {
        return Err(account.sign_in_needed(""));
    };
    let (flow, page) = code::begin(caller, user, old).await?;
    _ = work.page.set(page.clone());
    let visit: Boxed<Result<JsString>> = match venue {
        Venue::App(authorize) => Box::pin(delegate(authorize, &page)),
        Venue::Redirect(options) => {
            Box::pin(redirect::visit(caller, work, &flow, options.as_ref()))
        }
        Venue::Popup => Box::pin(popup::visit(account, work, &flow)),
    };
    let cancelled = async { Err(work.cancelled().await) };
    let Some(callback) = within(user.timeout_ms, first(cancelled, visit)).await else {
        return Err(account.sign_in_needed(", but that was not finished in time"));
    };
    code::finish(caller, &flow, &callback?).await
}

async fn delegate(authorize: &Callback, page: &JsString) -> Result<JsString> {
    let mut abort = AbortOnDrop::default();
    let url = Url::parse(page, None).map(JsValue::from);
    let callback = authorize
        .run(array![url, object! { "signal" => abort.signal() }])
        .await;
    abort.finish();
    let callback =
        callback.map_err(|error| error.or_wrap(Kind::Auth, "The authorize function failed: {}"))?;
    Ok(text!("{}", callback))
}
