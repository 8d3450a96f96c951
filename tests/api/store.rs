//! A store for tests, which can be made to fail.

use mcp_wasm_client::{Error, Locking, Result, Store};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Memory {
    pub records: RefCell<BTreeMap<String, String>>,
    pub is_broken: Cell<bool>,
    /// Each guard of a lock is a clone of this.
    pub lock: Rc<()>,
    pub writes_under_lock: Cell<u32>,
}

impl Store for Memory {
    async fn get(&self, key: &str) -> Result<Option<String>> {
        if self.is_broken.get() {
            return Err(Error::other("No disk"));
        }
        Ok(self.records.borrow().get(key).cloned())
    }

    async fn set(&self, key: &str, value: &str) -> Result<()> {
        if Rc::strong_count(&self.lock) > 1 {
            self.writes_under_lock.update(|count| count + 1);
        }
        self.records.borrow_mut().insert(key.into(), value.into());
        Ok(())
    }

    async fn delete(&self, key: &str) -> Result<()> {
        self.records.borrow_mut().remove(key);
        Ok(())
    }

    fn lock(&self, _: &str) -> Option<Locking> {
        let guard: Box<dyn Any> = Box::new(self.lock.clone());
        Some(Box::pin(async { Ok(guard) }))
    }
}
