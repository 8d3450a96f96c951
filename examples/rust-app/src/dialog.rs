//! Asking the user one question.

use crate::page;
use js_sys::Promise;
use mcp_wasm_client::{Error, Result};
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDialogElement, HtmlInputElement};

pub enum Reply {
    Sent(String),
    Declined,
    Dismissed,
}

/// The client drops a closure's future when the server no longer waits, and the dialog goes with it.
struct Dialog(HtmlDialogElement);

impl Drop for Dialog {
    fn drop(&mut self) {
        self.0.close();
    }
}

pub async fn ask(question: &str) -> Result<Reply> {
    let element: HtmlDialogElement = page::element("dialog");
    if element.open() {
        return Err(Error::other("This page shows one question at a time."));
    }
    let dialog = Dialog(element);
    page::show("question", question);
    page::element::<HtmlInputElement>("answer").set_value("");
    dialog.0.set_return_value("");
    dialog.0.show_modal()?;

    let closed = Promise::new(&mut |resolve, _| dialog.0.set_onclose(Some(&resolve)));
    JsFuture::from(closed).await?;
    Ok(match dialog.0.return_value().as_str() {
        "accept" => Reply::Sent(page::value("answer")),
        "decline" => Reply::Declined,
        _ => Reply::Dismissed,
    })
}
