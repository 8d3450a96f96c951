//! Typed views of payloads, so that a misspelt key does not compile.

use super::payload::Payload;
use js_sys::JsString;

/// The type as which a field is read.
pub trait FromField {
    fn from_field(value: Payload) -> Self;
}

impl FromField for Payload {
    fn from_field(value: Payload) -> Self {
        value
    }
}

/// Whether it is `true`.
impl FromField for bool {
    fn from_field(value: Payload) -> Self {
        value.is_true()
    }
}

impl FromField for Option<JsString> {
    fn from_field(value: Payload) -> Self {
        value.text()
    }
}

impl FromField for Option<f64> {
    fn from_field(value: Payload) -> Self {
        value.number()
    }
}

/// Declares views. Each field is a method, with the path of keys that it reads:
///
/// ```text
/// view! {
///     ToolView { name: Payload = "name", is_read_only: bool = "annotations" / "readOnlyHint" }
/// }
/// ```
macro_rules! declare_views {
    ($(
        $(#[$doc:meta])*
        $view:ident {
            $($(#[$field_doc:meta])* $field:ident: $type:ty = $($key:tt)/+),* $(,)?
        }
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $view<'a>(pub &'a $crate::js::Payload);

        impl $view<'_> {$(
            $(#[$field_doc])*
            pub fn $field(self) -> $type {
                $crate::js::FromField::from_field(self.0$(.get($key))+)
            }
        )*}
    )*};
}

pub(crate) use declare_views as view;
