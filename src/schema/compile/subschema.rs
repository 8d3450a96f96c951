//! A subschema's JSON, and what it inherits from those around it.

use crate::js::{self, JsString, Payload};
use crate::schema::node::{NodeId, OUTERMOST};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/schema/compile/subschema.js")]
extern "C" {
    #[wasm_bindgen(js_name = keyBits)]
    fn key_bits(holder: &Payload) -> i32;
}

#[derive(Clone)]
pub struct Subschema {
    pub json: Payload,
    /// The URI that its references are relative to.
    pub base: JsString,
    pub resource: NodeId,
    pub draft7: bool,
    key_bits: i32,
}

impl Subschema {
    /// What the outermost subschema inherits from.
    pub fn outside() -> Self {
        Self {
            json: Payload::default(),
            base: js::literal("https://schema.invalid/root").clone(),
            resource: OUTERMOST,
            draft7: false,
            key_bits: 0,
        }
    }

    pub fn child(&self, json: &Payload) -> Self {
        Self {
            json: json.clone(),
            base: self.base.clone(),
            key_bits: key_bits(json),
            ..*self
        }
    }

    /// A keyword that is `null` counts as absent.
    pub fn get(&self, keyword: &'static str) -> Option<Payload> {
        self.get_even_null(keyword)?.present()
    }

    /// Of some fifty keywords a subschema has a few, and most of the others are ruled out without a call.
    pub fn get_even_null(&self, keyword: &'static str) -> Option<Payload> {
        let hash = keyword.len() as u32 + u32::from(*keyword.as_bytes().first()?);
        if self.key_bits.wrapping_shr(hash) & 1 == 0 {
            return None;
        }
        Some(self.json.get(keyword)).filter(|value| !value.is_undefined())
    }
}
