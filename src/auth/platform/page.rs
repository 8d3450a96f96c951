//! This page, and the popup that it opens.

use crate::auth::rules::popup::Sighting;
use crate::js::{JsString, Payload, Result, global};
use wasm_bindgen::prelude::*;

type PageResult<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    /// A `Window`. These two members can be used on one of any origin.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Window")]
    pub type Popup;
    #[wasm_bindgen(method, getter, js_name = closed)]
    pub fn is_closed(this: &Popup) -> bool;
    #[wasm_bindgen(catch, method, js_name = close)]
    fn try_to_close(this: &Popup) -> PageResult<()>;
}

#[wasm_bindgen(module = "/src/auth/platform/page.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = address)]
    fn own_address() -> PageResult<Option<JsString>>;
    /// With `replace`, the Back button skips this page.
    #[wasm_bindgen(catch)]
    pub fn leave(url: &JsString, replace: bool) -> PageResult<()>;
    /// Changes the address bar and the history entry, and stays on the page.
    #[wasm_bindgen(catch, js_name = showAddress)]
    pub fn show_address(url: &JsString) -> PageResult<()>;
    #[wasm_bindgen(js_name = hasFocus)]
    fn has_focus() -> bool;
    #[wasm_bindgen(js_name = isClickActive)]
    pub fn is_click_active() -> bool;
    /// In `sessionStorage`, which a sandboxed frame may not use.
    #[wasm_bindgen(catch, js_name = keepInTab)]
    pub fn keep_in_tab(name: &JsString, text: &JsString) -> PageResult<()>;
    #[wasm_bindgen(catch, js_name = takeFromTab)]
    pub fn take_from_tab(name: &JsString) -> PageResult<Payload>;
    #[wasm_bindgen(catch, js_name = openPopup)]
    fn open_popup() -> PageResult<Option<Popup>>;
    #[wasm_bindgen(catch)]
    fn navigate(popup: &Popup, url: &JsString) -> PageResult<()>;
    #[wasm_bindgen(catch, js_name = addressOf)]
    fn address_of(popup: &Popup) -> PageResult<Option<JsString>>;
}

pub fn exists() -> bool {
    !global("document").is_undefined()
}

/// The URL of this page or worker. Deno throws where it has none.
pub fn address() -> Option<JsString> {
    own_address().ok().flatten()
}

impl Popup {
    /// `None` if the browser blocks it.
    pub fn open() -> Option<Self> {
        open_popup().ok().flatten()
    }

    pub fn own_window() -> Self {
        global("window").unchecked_into()
    }

    /// Works only while the popup is blank: one that has lost its opener takes no more orders.
    pub fn go_to(&self, url: &JsString) -> Result<()> {
        Ok(navigate(self, url)?)
    }

    /// A window that will not close is left to the user.
    pub fn close(&self) {
        _ = self.try_to_close();
    }

    pub fn sighting(&self) -> Sighting {
        if self.is_closed() {
            Sighting::Closed {
                page_has_focus: has_focus(),
            }
        } else if address_of(self).is_ok() {
            Sighting::OnOwnOrigin
        } else {
            Sighting::Abroad
        }
    }
}
