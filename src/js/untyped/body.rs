//! `fetch`, and reading bytes without bringing them into wasm.

use crate::js::{AbortOnDrop, JsValue, Json, Result, construct, global, parse_json, wait};
use crate::{array, error};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Decoder;
    #[wasm_bindgen(catch, method, js_name = decode)]
    fn decode(this: &Decoder, bytes: &JsValue) -> std::result::Result<JsValue, JsValue>;
}

thread_local! {
    static DECODER: Decoder = construct("TextDecoder", array![]).unwrap_or_default().unchecked_into();
}

/// UTF-8 bytes as a JS string. Fails only past the engine's longest string.
pub fn decode(bytes: &JsValue) -> Result {
    DECODER.with(|decoder| decoder.decode(bytes)).map_err(|_| {
        error!(
            Limit,
            "A message is too large for this runtime to hold as a string."
        )
    })
}

/// Sends a request through `custom`, or the global `fetch` if that is `undefined`. Sets `init.signal`:
/// dropping the future or the body hangs up.
pub async fn fetch(custom: &JsValue, url: &JsValue, init: &JsValue) -> Result<Body> {
    let abort = AbortOnDrop::default();
    init.set("signal", &abort.signal());
    let response = wait(custom.clone().or(&global("fetch")).call(array![url, init])).await?;
    let Some(status) = response.get("status").number() else {
        return Err(error!(
            Usage,
            "The fetch option must resolve to a Response."
        ));
    };
    Ok(Body {
        response,
        status: status as u32,
        reader: None,
        unread: None,
        abort,
    })
}

/// A response header, or `null`.
pub fn header(response: &JsValue, name: &'static str) -> JsValue {
    response.get("headers").ask("get", array![name])
}

/// A response that is being read.
pub struct Body {
    pub response: JsValue,
    pub status: u32,
    reader: Option<JsValue>,
    unread: Option<Uint8Array>,
    abort: AbortOnDrop,
}

impl Body {
    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    /// The next bytes, or `None` at the end.
    pub async fn chunk(&mut self) -> Result<Option<Uint8Array>> {
        if self.unread.is_some() {
            return Ok(self.unread.take());
        } else if self.reader.is_none() {
            let stream = self.response.get("body");
            self.reader = if stream.is_present() {
                Some(stream.invoke("getReader", array![])?)
            } else {
                None
            };
        }
        if let Some(reader) = &self.reader
            && let Ok(chunk) = wait(reader.invoke("read", array![]))
                .await?
                .get("value")
                .dyn_into()
        {
            return Ok(Some(chunk));
        }
        self.reader = None;
        self.abort.finish();
        Ok(None)
    }

    /// The body as JSON, if its first chunk is all of it. The news that a stream has ended comes later than
    /// its last byte, and this spares waiting for it.
    pub async fn json_at_once(&mut self, max_bytes: f64) -> Result<Option<JsValue>> {
        self.unread = self.chunk().await?;
        let length = parse_json(&header(&self.response, "content-length"))
            .unwrap_or_default()
            .number()
            .filter(|length| *length <= max_bytes);
        let whole = self
            .unread
            .as_ref()
            .filter(|chunk| Some(f64::from(chunk.length())) == length);
        let json = whole.and_then(|chunk| parse_json(&decode(chunk).ok()?).ok());
        if let Some(reader) = self.reader.take_if(|_| json.is_some()) {
            // Some runtimes release the connection only when the end has been read.
            drop(wait(reader.invoke("read", array![])));
            self.abort.finish();
        }
        Ok(json)
    }

    /// The whole body as a string, or `None` if it has more than `max_bytes`.
    pub async fn text(&mut self, max_bytes: f64, on_chunk: &dyn Fn()) -> Result<Option<JsValue>> {
        let mut pieces = Pieces::default();
        while let Some(chunk) = self.chunk().await? {
            on_chunk();
            pieces.push(chunk);
            if pieces.bytes() > max_bytes {
                return Ok(None);
            }
        }
        decode(&pieces.take()).map(Some)
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        // A custom fetch may not pass the signal on.
        if let Some(reader) = &self.reader {
            drop(wait(reader.invoke("cancel", array![])));
        }
    }
}

/// The parts of one message, kept in JS and joined once: decoding it whole is several times faster.
#[derive(Default)]
pub struct Pieces {
    /// Most messages come in one piece, which then needs no list.
    head: Option<Uint8Array>,
    rest: Option<JsValue>,
    bytes: f64,
}

impl Pieces {
    pub fn push(&mut self, piece: Uint8Array) {
        self.bytes += f64::from(piece.length());
        match self.head {
            None => self.head = Some(piece),
            Some(_) => self.rest.get_or_insert_with(|| array![]).push(&piece),
        }
    }

    pub fn bytes(&self) -> f64 {
        self.bytes
    }

    /// All the bytes so far, leaving none.
    pub fn take(&mut self) -> Uint8Array {
        let Self { head, rest, bytes } = std::mem::take(self);
        let head = head.unwrap_or_else(|| Uint8Array::new_with_length(0));
        let Some(rest) = rest else { return head };
        let whole = Uint8Array::new_with_length(bytes as u32);
        let mut offset = 0;
        for piece in std::iter::once(head).chain(rest.items().map(JsCast::unchecked_into)) {
            whole.set(&piece, offset);
            offset += piece.length();
        }
        whole
    }
}
