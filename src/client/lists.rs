//! Paginated lists.

use super::state::Core;
use super::{cached, param_headers};
use crate::error::Kind;
use crate::js::{self, Error, Payload, Result, error, object, on_drop};
use crate::protocol::method::List;
use crate::protocol::view::{ParamsView, ResultView};
use crate::protocol::{Request, Topic, code, ensure_list, excerpt_of_json, method};
use crate::rpc::Call;
use js_sys::Set;
use std::rc::Rc;

/// All pages together may weigh this many messages.
const MESSAGES_PER_LIST: f64 = 4.0;

/// One page if the app gave a cursor, else all of them as one.
pub async fn list(core: &Core, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let session = &core.session;
    let shape = request.method.list.unwrap_or_default();
    let topic = request.method.topic.unwrap_or(Topic::Tools);
    let is_whole = !ParamsView(&request.params).cursor().is_present();
    if is_whole {
        request.params.remove("cursor");
    }
    let mut has_restarted = false;
    loop {
        let generation = session.notices.generation(topic);
        let result = match page(core, call, request.clone()).await {
            Err(error) if is_whole && lacks_list(core, &request, &error) => Payload::object(),
            result => result?,
        };
        let mut items = result.get(shape.items);
        if is_whole && ResultView(&result).next_cursor().is_present() {
            items = match js::out_of_line(later_pages(core, call, &request, &result)).await {
                Ok(items) => items,
                Err(error) => {
                    // The cursor may have expired, above all if it came from a cached page.
                    session.notices.outdate(topic);
                    if error.is(Kind::Rpc) && !std::mem::replace(&mut has_restarted, true) {
                        continue;
                    }
                    return Err(error);
                }
            };
            result.remove("nextCursor");
        }
        let is_tools = request.method.is(&method::LIST_TOOLS);
        if is_tools && is_whole {
            core.tools.start_afresh(generation);
        }
        result.set(shape.items, &usable_items(core, &items, shape, is_tools));
        return Ok(result);
    }
}

/// Whether the error says that the server has no such list, which it never claimed to have.
fn lacks_list(core: &Core, request: &Request, error: &Error) -> bool {
    let capability = request.method.topic.map_or("", Topic::capability);
    let is_declared = core
        .session
        .facts()
        .is_some_and(|facts| facts.capabilities.has(capability));
    // Templates have no capability of their own.
    let lacks_templates =
        request.method.is(&method::LIST_TEMPLATES) && error.has_code(code::METHOD_NOT_FOUND);
    let is_refusal = error.is(Kind::Rpc) || matches!(error.status(), Some(400 | 404 | 405));
    is_refusal && (!is_declared || lacks_templates)
}

async fn page(core: &Core, call: &Rc<Call>, request: Request) -> Result<Payload> {
    let field = request.method.list.unwrap_or_default().items;
    let page = cached::request(core, call, request).await?;
    if ResultView(&page).next_cursor().is_null() {
        page.remove("nextCursor");
    }
    ensure_list(&page, field);
    if !page.get(field).is_array() {
        return Err(error!(
            Protocol,
            "The server's list of {} is not an array.", field
        ));
    }
    Ok(page)
}

/// The items of the first page and all that follow.
async fn later_pages(
    core: &Core,
    call: &Rc<Call>,
    request: &Request,
    first: &Payload,
) -> Result<Payload> {
    let context = &core.session.context;
    let limits = &context.options.limits;
    let shape = request.method.list.unwrap_or_default();
    let all = Payload::array();
    let cursors: Set = Set::default();
    let seen: Set = Set::default();
    let mut page = first.clone();
    let mut bytes = 0.0;
    loop {
        // A server that ignores its cursor, or whose list shifts, repeats items of earlier pages.
        let items = page.get(shape.items);
        for item in items.items().filter(|item| !seen.has(&item.get(shape.key))) {
            all.push(&item);
        }
        for item in items.items() {
            seen.add(&item.get(shape.key));
        }
        bytes += Payload::weigh(&page, f64::INFINITY)?;
        let Some(cursor) = ResultView(&page).next_cursor().present() else {
            return Ok(all);
        };
        if cursors.has(&cursor) {
            context.warn(error!(
                Protocol,
                "The server repeated a cursor, so its list of {} ends there.", shape.items
            ));
            return Ok(all);
        }
        cursors.add(&cursor);
        if f64::from(cursors.size()) >= limits.pages {
            let template =
                "The server's list of {} has more than {} pages. Raise limits.maxPages to read it.";
            return Err(error!(Limit, template, shape.items, limits.pages));
        } else if bytes > limits.message_bytes * MESSAGES_PER_LIST {
            let template =
                "The server's list of {} is too large. Raise limits.maxMessageBytes to read it.";
            return Err(error!(Limit, template, shape.items));
        }
        let params = request.params.merged(&object! { "cursor" => cursor });
        page = self::page(core, call, request.with_params(params)).await?;
    }
}

/// Those that have their identifying field. Tools must be sound too, and are noted in the index.
fn usable_items(core: &Core, items: &Payload, shape: List, is_tools: bool) -> Payload {
    let context = &core.session.context;
    let has_headers =
        is_tools && core.session.mirrors_params() && param_headers::may_have_any(items);
    let usable = Payload::array();
    for item in items.items() {
        let name = item.get(shape.key);
        if !name.is_string() {
            let text = excerpt_of_json(&item);
            let template = "One of the server's {} has no {} and was left out: {}";
            context.warn(error!(Protocol, template, shape.items, shape.key, text));
        } else if !is_tools {
            usable.push(&item);
        } else if let Err(fault) = core.tools.add(context, &item, &name, has_headers) {
            let template = "The tool {} was left out, because {}.";
            context.warn(error!(Protocol, template, js::excerpt(&name), fault));
        } else {
            usable.push(&item);
        }
    }
    usable
}

/// Lists the tools for the client's own use, unless that has happened since `listings`. Calls that need
/// it at the same time share one listing.
pub async fn relist_tools(core: &Core, call: &Rc<Call>, listings: u32) -> Result<()> {
    let index = &core.tools;
    let notices = &core.session.notices;
    index.listing_ended.until(|| !index.is_listing.get()).await;
    if index.listings() == listings {
        index.is_listing.set(true);
        let _done = on_drop(|| {
            index.is_listing.set(false);
            index.listing_ended.notify();
        });
        if core.are_tools_known() {
            notices.outdate(Topic::Tools);
        }
        list(core, call, Request::new(&method::LIST_TOOLS, object! {})).await?;
    }
    Ok(())
}
