//! Following redirects by hand.
//!
//! `fetch` would take custom headers along to any origin, go from https to http, and make a GET of a POST
//! that has only moved.

use super::remote::Remote;
use crate::js::http::{Cookies, Headers, Redirects, RequestInit, Response, Verb};
use crate::js::{self, JsString, Result, Url, error};

/// The status that a browser gives in place of any redirect's.
const HIDDEN: u16 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    /// Send the request there, and later ones too.
    Permanent,
    /// Send this request there.
    Temporary,
    /// The request has been dealt with, and its result is there to GET.
    SeeOther,
}

/// From an address that has worked, a 302 may mean "done, see here". Then the request `may_have_run`.
pub fn of_status(status: u16, may_have_run: bool) -> Option<Redirect> {
    match status {
        // Finding a hidden address takes a request of its own, so it is kept for as long as it works.
        HIDDEN | 301 | 308 => Some(Redirect::Permanent),
        302 if may_have_run => Some(Redirect::SeeOther),
        302 | 307 => Some(Redirect::Temporary),
        303 => Some(Redirect::SeeOther),
        _ => None,
    }
}

/// A browser that follows a 301 or 302 by itself makes a GET of the POST, and does not say so. Gives whether a refusal
/// at the new address reads like that of a GET, so that the request is worth sending straight there.
pub fn may_have_become_get(remote: &Remote, status: u16) -> bool {
    matches!(status, 400 | 404..=406) && !remote.may_add_credentials
}

/// Whether only a last slash differs, as in the 307 that many frameworks give to every request.
pub fn only_moves_slash(from: &JsString, to: &JsString) -> bool {
    let bare = |url: &JsString| url.replace_by_pattern(&js::regexp(r"/(?=\?|$)", ""), "");
    js::same(&bare(from), &bare(to))
}

/// Where to go. With credentials, that must be on the server's origin.
pub async fn target(
    remote: &Remote,
    from: &JsString,
    response: &Response,
    verb: Verb,
    has_credentials: bool,
) -> Result<JsString> {
    let location = match response.header("location")? {
        Some(location) => Some(location),
        None => scout(remote, from, verb).await?,
    };
    let url = location.and_then(|location| Url::parse(&location, Some(from)));
    let url = url.map(|url| on_https(remote, url));
    let is_plain = |url: &JsString| js::matches(url, "^http:");
    let is_no_downgrade = |url: &Url| url.is_secure() || is_plain(from) && is_plain(&url.href());
    let may_leave = !has_credentials && !remote.may_add_credentials;
    match url {
        Some(url) if remote.is_own_origin(&url) || may_leave && is_no_downgrade(&url) => {
            Ok(url.href())
        }
        _ => {
            let hidden = || js::literal("an address that the browser hides").clone();
            let advice = match url.as_ref().is_none_or(is_no_downgrade) {
                true => "if you trust that address, connect to it directly",
                false => {
                    "that address is not encrypted, so the server's owner should mend the redirect"
                }
            };
            let elsewhere = url.map_or_else(hidden, |url| url.describe());
            let template =
                "{} redirects to {}. Credentials and headers are never sent to another origin: {}.";
            let error = error!(Http, template, remote.label(), elsewhere, advice);
            Err(match response.status {
                HIDDEN => error,
                status => error.with_status(status),
            })
        }
    }
}

/// A server behind a TLS proxy takes itself for http, and says so in its redirects.
pub fn on_https(remote: &Remote, url: Url) -> Url {
    let is_downgrade = js::matches(&remote.url.protocol(), "^https:")
        && js::matches(&url.protocol(), "^http:")
        && js::same(&url.hostname(), &remote.url.hostname());
    let kept = || {
        Url::parse(
            &js::text!("{}{}{}", remote.url.origin(), url.pathname(), url.search()),
            None,
        )
    };
    is_downgrade.then(kept).flatten().unwrap_or(url)
}

/// A browser hides the address, so a request without credentials goes ahead to find it.
async fn scout(remote: &Remote, from: &JsString, verb: Verb) -> Result<Option<JsString>> {
    let mut init = match verb {
        Verb::Post => remote.harmless_post(&Headers::default()),
        _ => RequestInit::default(),
    };
    init.redirects = Redirects::Follow;
    init.cookies = Some(Cookies::Omit);
    match remote.fetch(from, &init).await {
        Ok(response) => response.redirected_to(),
        Err(_) => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_permanent_redirect_is_kept() {
        assert_eq!(
            [301, 308].map(|status| of_status(status, true)),
            [Some(Redirect::Permanent); 2]
        );
        assert_eq!(of_status(307, true), Some(Redirect::Temporary));
        assert_eq!(
            [200, 304, 404].map(|status| of_status(status, true)),
            [None; 3]
        );
    }

    #[test]
    fn a_request_that_may_have_run_is_not_posted_again() {
        assert_eq!(of_status(302, false), Some(Redirect::Temporary));
        assert_eq!(of_status(302, true), Some(Redirect::SeeOther));
        assert_eq!(of_status(303, false), Some(Redirect::SeeOther));
    }
}
