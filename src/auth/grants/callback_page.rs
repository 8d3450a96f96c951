//! The page at the redirect URI, in a popup or in the tab that left.

use super::{popup, redirect};
use crate::auth::platform::{page, url};
use crate::js::{JsString, JsValue, Payload, Result, Url, error};

/// `completeSignIn()`. Gives the server that was signed in to, or `None` if `address` is not a callback.
pub async fn complete_sign_in(address: Payload, platform: JsValue) -> Result<Option<JsString>> {
    let Some(address) = address
        .text()
        .and_then(|address| Url::parse(&address, None))
    else {
        return Err(error!(
            Usage,
            "completeSignIn() belongs on the page at redirectUri."
        ));
    };
    let callback = url::read_callback(&address);
    if !callback.is_one() {
        return Ok(None);
    }
    // The code should stay neither in the history nor in a Referer header.
    page::show_address(&address.describe())?;
    let state = Payload::of(&callback.state);
    match redirect::come_back(&address, &state, &platform).await? {
        None => popup::hand_over(&address.href(), state).await.map(Some),
        server => Ok(server),
    }
}
