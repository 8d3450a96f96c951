//! The imports behind [`Json`](super::Json).

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/js/untyped/value.js")]
extern "C" {
    #[wasm_bindgen(js_name = isRecord)]
    pub fn is_record(value: &JsValue) -> bool;
    pub fn get(holder: &JsValue, key: &JsValue) -> JsValue;
    pub fn has(holder: &JsValue, key: &JsValue) -> bool;
    #[wasm_bindgen(js_name = getOwn)]
    pub fn get_own(holder: &JsValue, key: &JsValue) -> JsValue;
    pub fn set(holder: &JsValue, key: &JsValue, value: &JsValue);
    #[wasm_bindgen(js_name = setDefined)]
    pub fn set_defined(holder: &JsValue, key: &JsValue, value: &JsValue);
    pub fn remove(holder: &JsValue, key: &JsValue);
    pub fn keys(value: &JsValue) -> JsValue;
    pub fn count(list: &JsValue) -> u32;
    pub fn at(list: &JsValue, index: u32) -> JsValue;
    pub fn push(list: &JsValue, item: &JsValue);
    #[wasm_bindgen(js_name = newObject)]
    pub fn new_object() -> JsValue;
    #[wasm_bindgen(js_name = newArray)]
    pub fn new_array() -> JsValue;
    pub fn same(left: &JsValue, right: &JsValue) -> bool;
    pub fn number(value: &JsValue) -> f64;
    pub fn merge(base: &JsValue, extra: &JsValue) -> JsValue;
    pub fn without(holder: &JsValue, key: &JsValue) -> JsValue;
    pub fn substring(text: &JsValue, start: usize, end: usize) -> JsValue;
    pub fn matches(text: &JsValue, pattern: &JsValue) -> bool;
    #[wasm_bindgen(catch)]
    pub fn apply(callee: &JsValue, this: &JsValue, args: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn construct(class: &JsValue, args: &JsValue) -> Result<JsValue, JsValue>;
    pub fn fill(template: &JsValue, values: &JsValue) -> JsValue;
    #[wasm_bindgen(catch)]
    pub fn copy(value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn weigh(value: &JsValue, depth: f64) -> Result<f64, JsValue>;
    #[wasm_bindgen(catch)]
    pub fn mentions(value: &JsValue, key: &JsValue) -> Result<bool, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = JSON)]
    pub fn parse(text: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = JSON)]
    pub fn stringify(value: &JsValue) -> Result<JsValue, JsValue>;
}
