//! A store of the app's own.

use super::error::{Error, Result};
use super::task::run_to_end;
use crate::js::{self, Boxed, JsString, JsValue};
use crate::store::{self, StoreLock};
use std::any::Any;
use std::pin::Pin;
use std::rc::Rc;

/// Keeps text by key: one user's credentials, or a host's cache or approvals.
///
/// Implement the first three methods as `async fn`s. Each runs to its end, even if its caller is dropped.
/// A value is JSON with a format version. To share one store, give each user of it an [`Rc`].
pub trait Store: 'static {
    /// What was last set under `key`, unchanged.
    fn get(&self, key: &str) -> impl Future<Output = Result<Option<String>>>;

    /// Keeps `value`, in place of what `key` had.
    fn set(&self, key: &str, value: &str) -> impl Future<Output = Result<()>>;

    /// Forgets `key`. One that is not there is no error.
    fn delete(&self, key: &str) -> impl Future<Output = Result<()>>;

    /// For a store that several processes share: waits until no other holds `name`.
    fn lock(&self, name: &str) -> Option<Locking> {
        _ = name;
        None
    }
}

/// Resolves to a guard of yours, which holds a [`Store`]'s lock until it is dropped.
pub type Locking = Pin<Box<dyn Future<Output = Result<Box<dyn Any>>>>>;

impl<S: Store> Store for Rc<S> {
    async fn get(&self, key: &str) -> Result<Option<String>> {
        S::get(self, key).await
    }

    async fn set(&self, key: &str, value: &str) -> Result<()> {
        S::set(self, key, value).await
    }

    async fn delete(&self, key: &str) -> Result<()> {
        S::delete(self, key).await
    }

    fn lock(&self, name: &str) -> Option<Locking> {
        S::lock(self, name)
    }
}

/// Makes the core's store, given its identity. A builder holds this, since it may hold no JS value.
pub type MakeStore = Box<dyn FnOnce(JsValue) -> Rc<dyn store::Store>>;

pub fn adapt(store: impl Store) -> MakeStore {
    let store = Rc::new(store);
    Box::new(|identity| Rc::new(Adapter { store, identity }))
}

struct Adapter<S> {
    store: Rc<S>,
    identity: JsValue,
}

impl<S: Store> store::Store for Adapter<S> {
    fn get(&self, key: &JsString) -> Boxed<'static, js::Result<Option<JsString>>> {
        let (store, key) = (self.store.clone(), String::from(key));
        run_to_end(async move {
            let value = store.get(&key).await.map_err(Error::into_thrown)?;
            Ok(value.map(JsString::from))
        })
    }

    fn set(&self, key: &JsString, value: &JsString) -> Boxed<'static, js::Result<()>> {
        let (store, key, value) = (self.store.clone(), String::from(key), String::from(value));
        run_to_end(async move { store.set(&key, &value).await.map_err(Error::into_thrown) })
    }

    fn delete(&self, key: &JsString) -> Boxed<'static, js::Result<()>> {
        let (store, key) = (self.store.clone(), String::from(key));
        run_to_end(async move { store.delete(&key).await.map_err(Error::into_thrown) })
    }

    fn lock(&self, name: &JsString) -> Option<Boxed<'static, js::Result<StoreLock>>> {
        let locking = self.store.lock(&String::from(name))?;
        Some(run_to_end(async {
            locking.await.map_err(Error::into_thrown)
        }))
    }

    fn identity(&self) -> &JsValue {
        &self.identity
    }
}
