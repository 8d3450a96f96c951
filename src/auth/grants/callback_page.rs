//! The page at the redirect URI, in a popup or in the tab that left.

use super::{popup, redirect};
use crate::auth::platform::{page, url};
use crate::auth::storage::tab::Departure;
use crate::auth::storage::vault::Platform;
use crate::js::{JsString, Result, Url, error};

/// `completeSignIn()`. Gives the server that was signed in to, or `None` if `address` is no callback of ours.
pub async fn complete_sign_in(
    address: Option<JsString>,
    platform: Platform,
) -> Result<Option<JsString>> {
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
        Some(departure) => redirect::come_back(departure, &address, platform).await?,
        None => popup::hand_over(address.href(), state).await?,
    };
    Ok(Some(server))
}
