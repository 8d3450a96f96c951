//! `npx mcp-remote URL --header K:V` is how an app that can only start processes reaches a URL.

use super::Checked;
use crate::js::collections::{set_header, unless_empty};
use crate::js::strings::Strings;
use crate::js::{JsValue, Json};
use crate::{array, object, text};

const PROXY: &str = r"(^|[\\\/]|^npm:)mcp-remote(@[^\\\/]*|\.cmd|\.exe)?$";
/// What may come before it. Anything else, such as `docker` or `ssh`, reaches the URL from somewhere else.
const LAUNCHER: &str =
    r"(^|[\\\/])(npx|pnpx|bunx|npm|pnpm|yarn|bun|cmd)(\.cmd|\.exe)?$|^(-.*|\/[cCdDsS]|dlx|exec|x)$";
const FLAG_WITH_URL: &str = "^--(resource|host|static-oauth-client-(metadata|info))$";

/// The proxy's own arguments, if the command line runs it.
pub fn arguments(words: &JsValue) -> Option<JsValue> {
    let launch = words
        .items()
        .take_while(|word| word.matches(PROXY) || word.matches(LAUNCHER));
    let (position, _) = launch
        .enumerate()
        .filter(|(_, word)| word.matches(PROXY))
        .last()?;
    Some(words.ask("slice", array![(position + 1)]))
}

pub fn unwrap(arguments: &JsValue, expand: &dyn Fn(&JsValue) -> JsValue) -> Checked {
    let (headers, ignored) = (object! {}, array![]);
    let mut url = JsValue::UNDEFINED;
    let mut words = arguments.items();
    while let Some(word) = words.next() {
        if word.matches("^--header(=|$)") {
            let line = if word.is("--header") {
                words.next().unwrap_or_default()
            } else {
                word.replaced("^--header=", &"")
            };
            let parts = expand(&line).capture("^([^:]+):([^]*)$");
            if !parts.is_present() {
                return Err(text!("--header must be followed by Name:value."));
            }
            set_header(&headers, &parts.at(1).trimmed(), &parts.at(2).trimmed());
        } else if word.is("--ignore-tool") {
            words
                .next()
                .iter()
                .for_each(|pattern| ignored.push(pattern));
        } else if word.matches(FLAG_WITH_URL) {
            words.next();
        } else if !url.is_present() && word.matches(r"^\s*(https?:|\$)") {
            url = expand(&word).trimmed();
        }
    }
    Ok(
        object! { "url" => url.or(&""), "headers" => unless_empty(headers), "excludeTools" => unless_empty(ignored) },
    )
}
