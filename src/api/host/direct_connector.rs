//! From the app's builders to the host's clients.

use super::direct_client::DirectClient;
use crate::api::builder::ClientBuilder;
use crate::api::client::Client;
use crate::api::convert::milliseconds;
use crate::client;
use crate::context::ClientContext;
use crate::host::client::{SchemaCheck, ServerClient};
use crate::host::connector::{ClientSetup, Connector, Dial, SignIns};
use crate::host::server_config::ServerAddress;
use crate::js::http::Headers;
use crate::js::{Boxed, Payload, Result, error};
use crate::options::HeaderSource;
use crate::schema::{Formats, Schema};
use crate::transport::Source;
use std::rc::Rc;
use web_sys::AbortSignal;

/// Gives the options for the server of a name.
pub struct DirectConnector(pub Box<dyn Fn(&str) -> ClientBuilder>);

impl Connector for DirectConnector {
    fn setup(&self, server: &str) -> Result<Rc<dyn ClientSetup>> {
        Ok(Rc::new(DirectSetup(self.0(server))))
    }

    fn compile<'a>(&'a self, schema: &'a Payload) -> Boxed<'a, Result<SchemaCheck>> {
        Box::pin(async {
            let schema = Schema::compile(schema, Formats::Annotate)?;
            Ok(Rc::new(move |value: &Payload| schema.validate(value)) as _)
        })
    }
}

struct DirectSetup(ClientBuilder);

impl ClientSetup for DirectSetup {
    fn signal(&self) -> Option<AbortSignal> {
        None
    }

    fn timeout_ms(&self) -> Option<f64> {
        self.0.timeout.map(milliseconds)
    }

    fn headers(&self) -> Boxed<'_, Result<Headers>> {
        Box::pin(async {
            match self.0.header_source()? {
                None => Ok(Headers::default()),
                Some(HeaderSource::Fixed(headers)) => Ok(headers),
                Some(HeaderSource::Changing(make)) => make().await,
            }
        })
    }

    fn hides_credentials(&self) -> bool {
        false
    }

    #[cfg(feature = "auth")]
    fn sign_ins(&self) -> Option<&dyn SignIns> {
        self.0.auth.as_ref().map(|auth| auth as _)
    }

    #[cfg(not(feature = "auth"))]
    fn sign_ins(&self) -> Option<&dyn SignIns> {
        None
    }

    fn connect<'a>(&'a self, dial: Dial<'a>) -> Boxed<'a, Result<Rc<dyn ServerClient>>> {
        Box::pin(async move {
            let ServerAddress::Url(url) = dial.address else {
                return Err(error!(Unsupported, "The host connects only to a URL."));
            };
            let (mut options, mut hooks) = (self.0.options()?, self.0.hooks()?);
            options.timeout_ms = dial.timeout_ms.unwrap_or(options.timeout_ms);
            hooks.headers = dial.headers.map(HeaderSource::Changing).or(hooks.headers);
            let context = ClientContext::new(options, hooks);
            let source = Source::url(&context, url)?;
            let resume = dial.resume.map(|snapshot| snapshot.json.clone());
            let core = client::connect(context, source, dial.signal, resume.unwrap_or_default());
            Ok(Rc::new(DirectClient(Client::new(core.await?))) as _)
        })
    }
}
