//! The elements of `index.html`, by id. A framework would do this part.

use mcp_wasm_client::Result;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Document, Element, HtmlElement, HtmlInputElement};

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

pub fn show_list<'a>(id: &str, texts: impl Iterator<Item = &'a str>) -> Result<()> {
    show(id, "");
    for text in texts {
        let item = document().create_element("li")?;
        item.set_text_content(Some(text));
        element::<Element>(id).append_child(&item)?;
    }
    Ok(())
}

pub fn on_click<F: Future<Output = Result<()>> + 'static>(id: &str, action: fn() -> F) {
    let listener = Closure::<dyn Fn()>::new(move || run(action())).into_js_value();
    element::<HtmlElement>(id).set_onclick(Some(listener.unchecked_ref()));
}

/// Runs an action in the background, and shows its failure.
pub fn run(action: impl Future<Output = Result<()>> + 'static) {
    spawn_local(async {
        if let Err(error) = action.await {
            show("output", &format!("{:?}: {error}", error.kind()));
        }
    });
}
