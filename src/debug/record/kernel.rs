//! A kernel, and what its arguments are set to.

use super::{Build, Declaration, KernelThreads, Object};
use crate::debug::system::lock;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// More arguments than this are a garbage answer.
pub(crate) const MOST_ARGUMENTS: u32 = 1 << 12;

#[derive(Default)]
pub(crate) struct Kernel {
    /// Once the driver was asked.
    pub from_driver: OnceLock<Declaration>,
    /// Once a copy of the program was asked for what the driver withholds.
    pub from_copy: OnceLock<Declaration>,
    /// How its program was built, until its own last release.
    pub build: Mutex<Option<Arc<Build>>>,
    /// By their index. Nothing for one that was never set.
    pub values: Mutex<Vec<Option<Value>>>,
    /// Whether it may reach memory that is none of its arguments' objects.
    pub is_indirect: AtomicBool,
    pub threads: Mutex<KernelThreads>,
}

/// What an argument is set to.
#[derive(Clone)]
pub(crate) struct Value {
    /// The buffer, image, sampler or allocation that it is, if that is in the record.
    pub object: Option<Arc<Object>>,
}

impl Kernel {
    pub(crate) fn new(build: Option<Arc<Build>>) -> Self {
        Self { build: Mutex::new(build), ..Self::default() }
    }

    /// The state of a kernel that `clCloneKernel` makes of this one.
    pub(crate) fn cloned(&self) -> Self {
        let build = lock(&self.build).clone();
        let is_indirect = self.is_indirect.load(Relaxed).into();
        Self { values: Mutex::new(lock(&self.values).clone()), is_indirect, ..Self::new(build) }
    }

    /// The best that is known of it so far.
    pub(crate) fn declaration(&self) -> Option<&Declaration> {
        self.from_copy.get().or(self.from_driver.get())
    }

    pub(crate) fn set(&self, index: u32, value: Value) {
        if index < MOST_ARGUMENTS {
            let mut values = lock(&self.values);
            if values.len() <= index as usize {
                values.resize(index as usize + 1, None);
            }
            values[index as usize] = Some(value);
        }
    }

    pub(crate) fn is_set(&self, index: u32) -> bool {
        matches!(lock(&self.values).get(index as usize), Some(Some(_)))
    }

    /// The arguments that are objects and pass `test`, with their indices.
    pub(crate) fn objects(&self, test: fn(&Object) -> bool) -> Vec<(u32, Arc<Object>)> {
        let mut found = Vec::new();
        for (index, value) in lock(&self.values).iter().enumerate() {
            match value {
                Some(Value { object: Some(object), .. }) if test(object) => {
                    found.push((index as u32, object.clone()))
                }
                _ => {}
            }
        }
        found
    }
}
