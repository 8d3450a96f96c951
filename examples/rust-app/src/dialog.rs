//! Asking the user a question.

use crate::page;
use js_sys::Promise;
use mcp_wasm_client::{Error, Result};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlDialogElement, HtmlInputElement};

pub enum Asking {
    Consent,
    Text,
}

pub enum Reply {
    Accepted(String),
    Always,
    Declined,
    Dismissed,
}

/// A closure's future is dropped when its answer is no longer wanted, and the dialog goes with it.
struct Dialog(HtmlDialogElement);

impl Drop for Dialog {
    fn drop(&mut self) {
        self.0.remove();
    }
}

impl Dialog {
    fn part<T: JsCast>(&self, selector: &str) -> Result<T> {
        let part = self.0.query_selector(selector)?;
        let missing = || Error::other(format!("The dialog has no {selector}."));
        Ok(part.ok_or_else(missing)?.unchecked_into())
    }
}

/// The calls of a model's turn run side by side, so each question gets its own copy of the dialog.
pub async fn ask(question: &str, asking: Asking) -> Result<Reply> {
    let blank: Element = page::element("dialog");
    let dialog = Dialog(blank.clone_node_with_deep(true)?.unchecked_into());
    dialog.0.remove_attribute("id")?;
    dialog
        .part::<Element>("pre")?
        .set_text_content(Some(question));
    let answer: HtmlInputElement = dialog.part("input")?;
    let unused = match asking {
        Asking::Consent => "label",
        Asking::Text => "[value=always]",
    };
    dialog.part::<Element>(unused)?.remove();
    blank.after_with_node_1(&dialog.0)?;
    dialog.0.show_modal()?;

    let closed = Promise::new(&mut |resolve, _| dialog.0.set_onclose(Some(&resolve)));
    JsFuture::from(closed).await?;
    Ok(match dialog.0.return_value().as_str() {
        "accept" => Reply::Accepted(answer.value()),
        "always" => Reply::Always,
        "decline" => Reply::Declined,
        _ => Reply::Dismissed,
    })
}
