//! The elements of `index.html`, by id. A framework would do this part.

use mcp_wasm_client::{CallState, Result};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Document, Element, HtmlButtonElement, HtmlInputElement};

fn document() -> Document {
    let window = web_sys::window().expect("the app runs in a page");
    window.document().expect("a page has a document")
}

pub fn element<T: JsCast>(id: &str) -> T {
    let element = document().get_element_by_id(id);
    element.expect("index.html has this id").unchecked_into()
}

pub fn value(id: &str) -> String {
    element::<HtmlInputElement>(id).value()
}

/// As text, since a server's words must never become markup.
pub fn show(id: &str, text: &str) {
    element::<Element>(id).set_text_content(Some(text));
}

pub fn show_list(id: &str, texts: impl Iterator<Item = String>) -> Result<()> {
    show(id, "");
    for text in texts {
        let item = document().create_element("li")?;
        item.set_text_content(Some(&text));
        element::<Element>(id).append_child(&item)?;
    }
    Ok(())
}

pub fn show_progress(call: CallState) {
    let message = call.progress.and_then(|progress| progress.message);
    let (name, status) = (call.name, call.status);
    let line = format!("{name}: {status:?} {}", message.unwrap_or_default());
    show("progress", &line);
}

/// Enables a button. Each click gives `action` a clone of `state`.
pub fn on_click<S, F>(id: &str, state: &S, action: fn(S) -> F)
where
    S: Clone + 'static,
    F: Future<Output = Result<()>> + 'static,
{
    let state = state.clone();
    let listener = Closure::<dyn Fn()>::new(move || run(action(state.clone()))).into_js_value();
    let button: HtmlButtonElement = element(id);
    button.set_onclick(Some(listener.unchecked_ref()));
    button.set_disabled(false);
}

/// Runs an action in the background.
pub fn run(action: impl Future<Output = Result<()>> + 'static) {
    spawn_local(async { report(action.await) });
}

pub fn report(outcome: Result<()>) {
    if let Err(error) = outcome {
        show("output", &format!("{:?}: {error}", error.kind()));
    }
}
