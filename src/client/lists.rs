//! Paginated lists.

use super::Client;
use crate::js::{self, Boxed, JsValue, Json, Result};
use crate::protocol::{Request, Topic, method};
use crate::rpc::Call;
use crate::{array, error, object};
use std::rc::Rc;

/// All pages together may weigh this many messages.
const MESSAGES_PER_LIST: f64 = 4.0;

impl Client {
    /// One page if the app gave a cursor, else all of them as one.
    pub(super) fn list<'a>(&'a self, call: &'a Rc<Call>, request: Request) -> Boxed<'a, Result> {
        Box::pin(async move {
            let (method, generation) = (request.method, self.session.generation(Topic::Tools));
            let (field, key) = method.list.unwrap_or_default();
            let is_whole = !request.params.has("cursor");
            if is_whole {
                request.params.remove("cursor");
            }
            let result = self.page(call, request.clone()).await?;
            let mut items = result.get(field);
            if is_whole && result.has("nextCursor") {
                items = js::out_of_line(self.later_pages(call, &request, &result)).await?;
                result.remove("nextCursor");
            }
            let items = if method.is(&method::LIST_TOOLS) {
                self.index_tools(&items, is_whole.then_some(generation))
            } else {
                keep(&items, &mut |item| self.is_named(item, field, key))
            };
            result.set(field, &items);
            Ok(result)
        })
    }

    fn page<'a>(&'a self, call: &'a Rc<Call>, request: Request) -> Boxed<'a, Result> {
        Box::pin(async move {
            let (field, _) = request.method.list.unwrap_or_default();
            let page = self.cached(call, request).await?;
            if page.get("nextCursor").is_null() {
                page.remove("nextCursor");
            }
            if page.has(field) && !page.get(field).is_array() {
                return Err(error!(
                    Protocol,
                    "The server's list of {} is not an array.", field
                ));
            }
            Ok(page)
        })
    }

    /// The items of the first page and all that follow.
    async fn later_pages(&self, call: &Rc<Call>, request: &Request, first: &JsValue) -> Result {
        let (app, (field, key)) = (&self.session.app, request.method.list.unwrap_or_default());
        let (all, cursors, seen) = (array![], js::set(), js::set());
        let (mut page, mut pages, mut bytes) = (first.clone(), 1.0, 0.0);
        loop {
            // A server that ignores its cursor, or whose list shifts, repeats items of earlier pages.
            let fresh = keep(&page.get(field), &mut |item| {
                !seen.ask("has", array![item.get(key)]).is_true()
            });
            for item in fresh.items() {
                seen.ask("add", array![item.get(key)]);
                all.push(&item);
            }
            bytes += page.weigh(f64::INFINITY).unwrap_or(0.0);
            let cursor = page.get("nextCursor");
            if cursor.is_undefined() {
                return Ok(all);
            } else if cursors.ask("has", array![cursor]).is_true() {
                app.warn(error!(
                    Protocol,
                    "The server repeated a cursor, so its list of {} ends there.", field
                ));
                return Ok(all);
            } else if pages >= app.limits.pages {
                let template = "The server's list of {} has more than {} pages. Raise limits.maxPages to read it.";
                return Err(error!(Limit, template, field, app.limits.pages));
            } else if bytes > app.limits.message_bytes * MESSAGES_PER_LIST {
                return Err(error!(
                    Limit,
                    "The server's list of {} is too large. Raise limits.maxMessageBytes to read it.",
                    field
                ));
            }
            cursors.ask("add", array![cursor]);
            let params = request.params.merged(&object! { "cursor" => cursor });
            // The cursor may have come from a cached page, and expired.
            let forget = |_: &_| {
                request
                    .method
                    .topic
                    .map_or((), |topic| self.session.outdate(topic))
            };
            page = self
                .page(
                    call,
                    Request {
                        params,
                        ..request.clone()
                    },
                )
                .await
                .inspect_err(forget)?;
            pages += 1.0;
        }
    }

    pub(super) fn is_named(&self, item: &JsValue, field: &'static str, key: &'static str) -> bool {
        let is_named = item.get(key).is_string();
        if !is_named {
            let text = js::excerpt(&js::stringify(item).unwrap_or_default());
            self.session.app.warn(error!(
                Protocol,
                "One of the server's {} has no {} and was left out: {}", field, key, text
            ));
        }
        is_named
    }
}

/// The items that pass the test, as a new array.
pub(super) fn keep(items: &JsValue, test: &mut dyn FnMut(&JsValue) -> bool) -> JsValue {
    let kept = array![];
    items
        .items()
        .filter(|item| test(item))
        .for_each(|item| kept.push(&item));
    kept
}
