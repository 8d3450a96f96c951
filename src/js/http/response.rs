//! Reading a response.

use super::bytes::{Pieces, decode};
use crate::js::abort::AbortOnDrop;
use crate::js::error::{Error, Result, error};
use crate::js::literal::literal;
use crate::js::payload::Payload;
use crate::js::promise::wait;
use crate::js::to_js::ToJs;
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;

/// A custom `fetch` may give anything, so each of these may throw.
type Caught<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen]
extern "C" {
    type RawResponse;
    #[wasm_bindgen(catch, method, getter)]
    fn status(this: &RawResponse) -> Caught<Payload>;
    #[wasm_bindgen(catch, method, getter)]
    fn redirected(this: &RawResponse) -> Caught<Payload>;
    #[wasm_bindgen(catch, method, getter)]
    fn url(this: &RawResponse) -> Caught<Payload>;
    #[wasm_bindgen(catch, method, getter)]
    fn body(this: &RawResponse) -> Caught<Option<Stream>>;

    type Stream;
    #[wasm_bindgen(catch, method, js_name = getReader)]
    fn get_reader(this: &Stream) -> Caught<Reader>;

    type Reader;
    #[wasm_bindgen(catch, method)]
    fn read(this: &Reader) -> Caught<JsValue>;
    #[wasm_bindgen(catch, method)]
    fn cancel(this: &Reader) -> Caught<JsValue>;
}

#[wasm_bindgen(module = "/src/js/http/fetch.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn header(response: &RawResponse, name: &JsString) -> Caught<Option<JsString>>;
    #[wasm_bindgen(catch)]
    fn unauthorized(challenge: &JsString) -> Caught<JsValue>;
    #[wasm_bindgen(catch, js_name = chunkOf)]
    fn chunk_of(result: &JsValue) -> Caught<Option<Uint8Array>>;
}

/// A response that is being read. Dropping it before its end hangs up.
pub struct Response {
    pub status: u16,
    pub content_type: Option<JsString>,
    raw: RawResponse,
    reader: Option<Reader>,
    unread: Option<Uint8Array>,
    abort: AbortOnDrop,
}

impl Response {
    pub(super) fn new(raw: JsValue, abort: AbortOnDrop) -> Result<Self> {
        let raw: RawResponse = raw.unchecked_into();
        let status = raw.status().map_err(not_a_response)?.number();
        Ok(Self {
            status: status.ok_or_else(|| not_a_response(JsValue::UNDEFINED))? as u16,
            content_type: header(&raw, literal("content-type")).map_err(not_a_response)?,
            raw,
            reader: None,
            unread: None,
            abort,
        })
    }

    /// A 401 with this `WWW-Authenticate`.
    pub fn unauthorized(challenge: &JsString) -> Result<Self> {
        Self::new(unauthorized(challenge)?, AbortOnDrop::default())
    }

    pub fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &'static str) -> Result<Option<JsString>> {
        header(&self.raw, literal(name)).map_err(not_a_response)
    }

    /// Where `fetch` ended up, if it followed a redirect.
    pub fn redirected_to(&self) -> Result<Option<JsString>> {
        let is_redirected = self.raw.redirected().map_err(not_a_response)?.is_true();
        let url = self.raw.url().map_err(not_a_response)?;
        Ok(url.text().filter(|_| is_redirected))
    }

    /// The next bytes, or `None` at the end.
    pub async fn chunk(&mut self) -> Result<Option<Uint8Array>> {
        if self.unread.is_some() {
            return Ok(self.unread.take());
        }
        if self.reader.is_none() {
            let stream = self.raw.body()?;
            self.reader = stream.map(|stream| stream.get_reader()).transpose()?;
        }
        if let Some(reader) = &self.reader
            && let Some(chunk) = chunk_of(&wait(Ok(reader.read()?)).await?)?
        {
            return Ok(Some(chunk));
        }
        self.reader = None;
        self.abort.finish();
        Ok(None)
    }

    /// The body as JSON, if its first chunk is all of it. The news that a stream has ended comes later than
    /// its last byte, and this spares waiting for it.
    pub async fn json_at_once(&mut self, max_bytes: f64) -> Result<Option<Payload>> {
        self.unread = self.chunk().await?;
        let (Some(chunk), Some(length)) = (&self.unread, self.header("content-length")?) else {
            return Ok(None);
        };
        let bytes = f64::from(chunk.length());
        if bytes > max_bytes || JsValue::from(length).unchecked_into_f64() != bytes {
            return Ok(None);
        }
        let json = Payload::parse(&decode(chunk.as_ref())?).ok();
        if let Some(reader) = self.reader.take_if(|_| json.is_some()) {
            // Some runtimes release the connection only when the end has been read.
            drop(wait(Ok(reader.read()?)));
            self.abort.finish();
        }
        Ok(json)
    }

    /// The whole body as a string, or `None` if it has more than `max_bytes`.
    pub async fn text(&mut self, max_bytes: f64, on_chunk: &dyn Fn()) -> Result<Option<JsString>> {
        let mut pieces = Pieces::default();
        while let Some(chunk) = self.chunk().await? {
            on_chunk();
            pieces.push(chunk);
            if pieces.bytes() > max_bytes {
                return Ok(None);
            }
        }
        decode(pieces.take()?.as_ref()).map(Some)
    }
}

impl ToJs for Response {
    fn to_js(&self) -> JsValue {
        JsValue::clone(&self.raw)
    }
}

impl Drop for Response {
    fn drop(&mut self) {
        // A custom fetch may not pass the signal on.
        if let Some(reader) = &self.reader {
            drop(wait(reader.cancel().map_err(Error::from)));
        }
    }
}

fn not_a_response(thrown: JsValue) -> Error {
    error!(Usage, "The fetch option must resolve to a Response.").with_cause(&thrown.into())
}
