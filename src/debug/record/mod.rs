//! The record of the objects that the program has made. It asks no driver.

mod answer;
pub(crate) mod blind_spots;
mod command;
mod command_buffer;
mod contents;
mod declaration;
mod event;
pub(crate) mod foreign_objects;
mod kernel;
mod kernel_threads;
mod memory;
mod object;
mod program;
mod queue;
pub(crate) mod unwatched_functions;

pub(crate) use {answer::*, blind_spots::BlindSpot};
pub(crate) use {command::*, contents::*, event::*, kernel_threads::*, program::*, queue::*};
pub(crate) use {command_buffer::*, declaration::*, kernel::*, memory::*, object::*};

use super::functions::Class;
use super::system::lock;
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{sync::Arc, vec::Vec};
use std::sync::Mutex;

/// How many released objects are remembered.
const REMEMBERED: usize = 4096;

pub(crate) static RECORD: Record = Record::new();

pub(crate) struct Record {
    classes: [Mutex<BTreeMap<usize, Arc<Object>>>; Class::COUNT],
    /// The oldest first.
    released: Mutex<VecDeque<Arc<Object>>>,
}

impl Record {
    const fn new() -> Self {
        let classes = [const { Mutex::new(BTreeMap::new()) }; Class::COUNT];
        Self { classes, released: Mutex::new(VecDeque::new()) }
    }

    /// Drivers use an address again at once, so this replaces whatever was there.
    pub(crate) fn add(&self, object: Object) -> Arc<Object> {
        let object = Arc::new(object);
        let mut objects = lock(&self.classes[object.class as usize]);
        if let Some(memory) = object.memory().filter(|_| object.class == Class::Allocation) {
            let inside = objects.range(object.address..object.address.saturating_add(memory.size));
            let freed = inside.filter(|(_, it)| !it.is_live()).map(|(&address, _)| address);
            for address in Vec::from_iter(freed) {
                objects.remove(&address);
            }
        }
        objects.insert(object.address, object.clone());
        object
    }

    pub(crate) fn find(&self, class: Class, address: usize) -> Option<Arc<Object>> {
        match lock(&self.classes[class as usize]).get(&address) {
            Some(object) if object.is_trusted() => Some(object.clone()),
            _ => None,
        }
    }

    /// The allocation that `address` lies in, or lay in until it was freed.
    pub(crate) fn allocation_at(&self, address: usize) -> Option<Arc<Object>> {
        let allocations = lock(&self.classes[Class::Allocation as usize]);
        let (start, object) = allocations.range(..=address).next_back()?;
        let is_inside = address - start < object.memory()?.size;
        (is_inside && object.is_trusted()).then(|| object.clone())
    }

    /// Remembers an object that has had its last release, and forgets the oldest such.
    pub(crate) fn remember_released(&self, object: Arc<Object>) {
        let mut released = lock(&self.released);
        released.push_back(object);
        let is_full = released.len() > REMEMBERED;
        if let Some(oldest) = is_full.then(|| released.pop_front()).flatten() {
            let mut objects = lock(&self.classes[oldest.class as usize]);
            let is_it = |it: &Arc<Object>| Arc::ptr_eq(it, &oldest) && !it.is_live();
            if objects.get(&oldest.address).is_some_and(is_it) {
                objects.remove(&oldest.address);
            }
        }
    }

    /// Stops judging whatever is at `address`.
    pub(crate) fn forget(&self, address: usize) {
        foreign_objects::expect(address);
        for objects in &self.classes {
            lock(objects).remove(&address);
        }
    }

    pub(crate) fn forget_released(&self, class: Class) {
        lock(&self.classes[class as usize]).retain(|_, object| object.is_live());
    }

    pub(crate) fn live(&self, class: Class) -> Vec<Arc<Object>> {
        lock(&self.classes[class as usize]).values().filter(|it| it.is_live()).cloned().collect()
    }

    /// The objects that the program has yet to release.
    pub(crate) fn unreleased(&self) -> Vec<Arc<Object>> {
        let mut held = Vec::new();
        for objects in &self.classes {
            let is_held = |it: &&Arc<Object>| it.made.is_some() && it.is_live();
            held.extend(lock(objects).values().filter(is_held).cloned());
        }
        held
    }

    pub(crate) fn clear(&self) {
        foreign_objects::clear();
        *lock(&self.released) = VecDeque::new();
        for objects in &self.classes {
            lock(objects).clear();
        }
    }
}

#[cfg(test)]
mod tests;
