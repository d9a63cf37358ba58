//! A kernel, and what its arguments are set to.

use super::{Build, Declaration, KernelThreads, Object};
use crate::debug::{functions::Class, reports::Place, system::lock};
use alloc::{sync::Arc, vec::Vec};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// More arguments than this are a garbage answer.
pub(crate) const MOST_ARGUMENTS: u32 = 1 << 12;

/// So many times that an argument is set to a buffer, it gets its place in any case. Values of the
/// wrong type may yet be put in that.
const SETTINGS_WITH_A_PLACE: usize = 16;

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
    /// The allocations that `clSetKernelExecInfo` has named, each with the key.
    pub exec_info: Mutex<Vec<(u32, Arc<Object>)>>,
    pub threads: Mutex<KernelThreads>,
}

/// What an argument is set to.
#[derive(Clone)]
pub(crate) struct Value {
    /// The buffer, image, sampler or allocation that it is, if that is in the record.
    object: Option<Arc<Object>>,
    /// Where that was set, if a stack was taken.
    place: Option<Place>,
    /// How often the argument was set.
    settings: usize,
    /// The fill that the buffer held then.
    fill: Option<u64>,
}

/// An argument that is an object.
#[derive(Clone)]
pub(crate) struct Binding {
    pub index: u32,
    pub object: Arc<Object>,
    pub place: Option<Place>,
}

impl Kernel {
    pub(crate) fn new(build: Option<Arc<Build>>) -> Self {
        Self { build: Mutex::new(build), ..Self::default() }
    }

    /// The state of a kernel that `clCloneKernel` makes of this one.
    pub(crate) fn cloned(&self) -> Self {
        let build = lock(&self.build).clone();
        let is_indirect = self.is_indirect.load(Relaxed).into();
        let exec_info = Mutex::new(lock(&self.exec_info).clone());
        Self {
            values: Mutex::new(lock(&self.values).clone()),
            is_indirect,
            exec_info,
            ..Self::new(build)
        }
    }

    /// The best that is known of it so far.
    pub(crate) fn declaration(&self) -> Option<&Declaration> {
        self.from_copy.get().or(self.from_driver.get())
    }

    /// A stack is slow to take. So after the first settings, `place` is called only for a buffer with a
    /// fill that is new to the argument. Otherwise the same buffer keeps its place.
    pub(crate) fn set(
        &self,
        index: u32,
        object: Option<Arc<Object>>,
        place: impl FnOnce() -> Place,
    ) {
        if index >= MOST_ARGUMENTS {
            return;
        }
        let buffer = object.as_ref().filter(|it| it.class == Class::MemoryObject);
        let fill = buffer.and_then(|it| it.known_fill());
        let mut values = lock(&self.values);
        if values.len() <= index as usize {
            values.resize(index as usize + 1, None);
        }
        let earlier = values[index as usize].take();
        let settings = earlier.as_ref().map_or(0, |it| it.settings);
        let same =
            earlier.filter(|it| it.object.as_ref().map(Arc::as_ptr) == buffer.map(Arc::as_ptr));
        let has_new_fill = fill.is_some() && same.as_ref().is_none_or(|it| it.fill != fill);
        let place = match buffer.is_some() && (has_new_fill || settings < SETTINGS_WITH_A_PLACE) {
            true => Some(place()),
            false => same.and_then(|it| it.place),
        };
        values[index as usize] =
            Some(Value { object, place, settings: settings.saturating_add(1), fill });
    }

    pub(crate) fn is_set(&self, index: u32) -> bool {
        matches!(lock(&self.values).get(index as usize), Some(Some(_)))
    }

    /// The arguments that are objects and pass `test`.
    pub(crate) fn bindings(&self, test: fn(&Object) -> bool) -> Vec<Binding> {
        let mut found = Vec::new();
        for (index, value) in lock(&self.values).iter().enumerate() {
            match value {
                Some(Value { object: Some(object), place, .. }) if test(object) => {
                    found.push(Binding {
                        index: index as u32,
                        object: object.clone(),
                        place: place.clone(),
                    })
                }
                _ => {}
            }
        }
        found
    }
}
