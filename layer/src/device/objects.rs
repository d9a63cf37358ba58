//! The program's objects of one class, each for as long as the program has a reference to it.

use super::sync::lock;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

pub struct Objects<T>(Mutex<BTreeMap<usize, Counted<T>>>);

struct Counted<T> {
    references: u32,
    object: Arc<T>,
}

impl<T> Objects<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// A null handle is that of a call that has failed.
    pub fn insert<H>(&self, handle: *mut H, make: impl FnOnce() -> Option<T>) -> *mut H {
        if let Some(object) = (!handle.is_null()).then(make).flatten() {
            let counted = Counted { references: 1, object: Arc::new(object) };
            let former = lock(&self.0).insert(handle as usize, counted);
            drop(former);
        }
        handle
    }

    pub fn get<H>(&self, handle: *mut H) -> Option<Arc<T>> {
        lock(&self.0).get(&(handle as usize)).map(|it| it.object.clone())
    }

    pub fn references<H>(&self, handle: *mut H) -> u32 {
        lock(&self.0).get(&(handle as usize)).map_or(0, |it| it.references)
    }

    /// Gives whether the object is known.
    pub fn retain<H>(&self, handle: *mut H) -> bool {
        lock(&self.0).get_mut(&(handle as usize)).map(|it| it.references += 1).is_some()
    }

    /// Gives the object if that was its last reference. Call it before the driver, which may give the
    /// address to another thread at once.
    pub fn release<H>(&self, handle: *mut H) -> Option<Arc<T>> {
        let mut objects = lock(&self.0);
        let counted = objects.get_mut(&(handle as usize))?;
        counted.references -= 1;
        (counted.references == 0).then(|| objects.remove(&(handle as usize)))?.map(|it| it.object)
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        lock(&self.0).values().map(|it| it.object.clone()).collect()
    }
}
