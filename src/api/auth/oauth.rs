//! What an app calls to sign a user in and out.

use super::direct::DirectProvider;
use crate::api::error::{Error, Result};
use crate::api::listener::Listener;
use crate::api::task::{require_wasm, run_to_end, run_until_dropped};
use crate::auth::{self, Popup, Provider};
use crate::auth_provider::AuthProvider;
use crate::js::{self, Payload};
use send_wrapper::SendWrapper;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

/// Signs a user in with OAuth, when a server asks for it. One serves any number of clients and servers.
///
/// Give it to [`ClientBuilder::auth`](crate::ClientBuilder::auth). The credentials are kept in IndexedDB, and all
/// tabs of the origin share them. Clones are equal, and it is `Send` and `Sync` as a [`Client`](crate::Client) is.
#[derive(Clone)]
pub struct OAuth(Arc<Result<SendWrapper<Rc<Provider>>>>);

/// A user has signed in or out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignInChange {
    /// The MCP server's URL.
    pub server: String,
    /// Whether the user is now signed in to it.
    pub is_signed_in: bool,
}

impl OAuth {
    pub(super) fn new(provider: Result<Rc<Provider>>) -> Self {
        Self(Arc::new(provider.map(SendWrapper::new)))
    }

    /// Signs in to the MCP server at this URL, unless that is done already.
    ///
    /// Call it straight from a click: the popup opens before this returns. Dropping the future gives up.
    pub fn sign_in(
        &self,
        server: impl AsRef<str>,
    ) -> Pin<Box<dyn Future<Output = Result<()>> + Send>> {
        let signing_in = self.provider().map(|provider| {
            let (server, popup) = (text(server.as_ref()), provider.open_popup());
            run_until_dropped(|signal| async move {
                let outcome = provider.sign_in(&server, popup.clone(), signal).await;
                if outcome.is_err() {
                    popup.inspect(Popup::close);
                }
                outcome
            })
        });
        let signing_in = signing_in.map(SendWrapper::new);
        Box::pin(async { signing_in?.await.map_err(Error::from_core) })
    }

    /// Deletes the tokens, in every tab, and asks the authorization server to revoke them.
    pub async fn sign_out(&self, server: impl AsRef<str>) -> Result<()> {
        self.run(server.as_ref(), async |provider, server| {
            provider.sign_out(&server).await
        })?
        .await
    }

    /// Whether there are tokens for this server. It is not asked whether it still accepts them.
    pub async fn is_signed_in(&self, server: impl AsRef<str>) -> Result<bool> {
        self.run(server.as_ref(), async |provider, server| {
            provider.is_signed_in(&server).await
        })?
        .await
    }

    /// Hears of sign-ins, sign-outs and refused refreshes, in any tab.
    pub fn on_change(&self, listener: impl Fn(SignInChange) + 'static) -> Listener {
        let Ok(provider) = self.provider() else {
            return Listener::NONE;
        };
        Listener::new(provider.on_change(Box::new(move |change| {
            listener(SignInChange {
                server: (&change.server).into(),
                is_signed_in: change.signed_in,
            })
        })))
    }

    pub(crate) fn provider(&self) -> Result<Rc<Provider>> {
        match &*self.0 {
            Ok(provider) => Ok(Rc::clone(provider)),
            Err(error) => Err(error.clone()),
        }
    }

    pub(crate) fn for_client(&self) -> Result<Rc<dyn AuthProvider>> {
        Ok(Rc::new(DirectProvider(self.provider()?)))
    }

    fn run<T: 'static, F: AsyncFnOnce(Rc<Provider>, Payload) -> js::Result<T> + 'static>(
        &self,
        server: &str,
        work: F,
    ) -> Result<SendWrapper<js::Boxed<'static, Result<T>>>> {
        let (provider, server) = (self.provider()?, text(server));
        let work = async { work(provider, server).await.map_err(Error::from_core) };
        Ok(SendWrapper::new(run_to_end(work)))
    }
}

/// The one call on the page at the redirect URI. It closes the popup, or returns to the page that started a redirect.
///
/// Gives the MCP server that the user signed in to, or `None` if this page's URL is no callback. So an app that is
/// its own callback page may call it at every start. It reads the URL before it returns, so call it before a router.
pub fn complete_sign_in() -> impl Future<Output = Result<Option<String>>> + Send {
    let completion = require_wasm().map(|()| auth::complete_sign_in(auth::page_address()));
    let completion = completion.map(SendWrapper::new);
    async {
        let server = completion?.await.map_err(Error::from_core)?;
        Ok(server.map(String::from))
    }
}

fn text(server: &str) -> Payload {
    js::JsString::from(server).into()
}

impl PartialEq for OAuth {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for OAuth {}

impl fmt::Debug for OAuth {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("OAuth").finish_non_exhaustive()
    }
}
