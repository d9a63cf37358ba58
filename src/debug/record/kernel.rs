//! A kernel, and what its arguments are set to.

use super::{Declaration, Object, Recipe, Threads};
use crate::debug::system::lock;
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// More arguments than this are a garbage answer.
pub(crate) const MOST_ARGUMENTS: u32 = 1 << 12;

#[derive(Default)]
pub(crate) struct Kernel {
    /// Once the driver was asked.
    pub told: OnceLock<Declaration>,
    /// Once a copy of the program was asked for what the driver withholds.
    pub copied: OnceLock<Declaration>,
    /// How its program was built, until its own last release.
    pub recipe: Mutex<Option<Arc<Recipe>>>,
    /// By their index. Nothing for one that was never set.
    pub values: Mutex<Vec<Option<Value>>>,
    /// Whether it may reach memory that is none of its arguments' objects.
    pub is_indirect: AtomicBool,
    pub threads: Mutex<Threads>,
}

/// What an argument is set to.
#[derive(Clone)]
pub(crate) struct Value {
    /// The buffer, image, sampler or allocation that it is, if that is in the record.
    pub object: Option<Arc<Object>>,
}

impl Kernel {
    pub(crate) fn new(recipe: Option<Arc<Recipe>>) -> Self {
        Self { recipe: Mutex::new(recipe), ..Self::default() }
    }

    /// The state of a kernel that `clCloneKernel` makes of this one.
    pub(crate) fn cloned(&self) -> Self {
        let recipe = lock(&self.recipe).clone();
        let is_indirect = self.is_indirect.load(Relaxed).into();
        Self { values: Mutex::new(lock(&self.values).clone()), is_indirect, ..Self::new(recipe) }
    }

    /// The best that is known of it so far.
    pub(crate) fn declaration(&self) -> Option<&Declaration> {
        self.copied.get().or(self.told.get())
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
