//! One call that is being watched.

use super::function::{Class, Function, Role, ALLOCATION, MEMORY};
use super::objects::{self, Object};
use super::{place::Place, word::read};
use crate::headers::cl_image_desc;
use alloc::{sync::Arc, vec::Vec};

pub(super) struct Call<'a> {
    pub function: &'a Function<'a>,
    pub words: &'a [u64],
    /// What reports call it: its own name, or that of the function that it is a part of.
    pub name: &'static str,
    /// The Rust type of the program's own values in it, or nothing.
    pub data: &'static str,
    /// Each handle that it passes and that is in the record, as it was before the call.
    pub handles: Vec<Handle>,
    /// Taken beforehand, if the record is likely to need it.
    pub place: Option<Place>,
}

pub(super) struct Handle {
    pub parameter: &'static str,
    pub role: Role,
    pub object: Arc<Object>,
    pub was_live: bool,
}

impl<'a> Call<'a> {
    /// # Safety
    /// The words are the arguments of a call that the program is making.
    pub(super) unsafe fn new(
        function: &'a Function<'a>,
        words: &'a [u64],
        name: &'static str,
        data: &'static str,
    ) -> Self {
        let mut call = Self { function, words, name, data, handles: Vec::new(), place: None };
        for (&(parameter, role), &word) in function.parameters.iter().zip(words) {
            let mut note = |class, address| {
                let handle = |object: Arc<Object>| Handle {
                    parameter,
                    role,
                    was_live: object.is_live(),
                    object,
                };
                call.handles.extend(objects::find(class, address).map(handle));
            };
            match role {
                Role::Used(class) | Role::Retained(class) | Role::Released(class) => {
                    note(class, word as usize)
                }
                Role::UsedList(class, count) => {
                    list(word, words[count]).for_each(|it| note(class, it))
                }
                Role::FreedList(count) => {
                    list(word, words[count]).for_each(|it| note(ALLOCATION, it))
                }
                Role::Descriptor => {
                    // SAFETY: the caller's promise.
                    let descriptor = unsafe { read::<cl_image_desc>(word, 0) };
                    descriptor.into_iter().for_each(|it| note(MEMORY, it.buffer as usize))
                }
                _ => {}
            }
        }
        call
    }

    pub(super) fn place(&self) -> Place {
        self.place.clone().unwrap_or_else(|| Place::here(self.name))
    }

    /// Each parameter's name, role and argument.
    pub(super) fn arguments(&self) -> impl Iterator<Item = (&'static str, Role, u64)> + '_ {
        self.function
            .parameters
            .iter()
            .zip(self.words)
            .map(|(&(name, role), &word)| (name, role, word))
    }

    pub(super) fn word(&self, parameter: &str) -> Option<u64> {
        self.arguments().find(|it| it.0 == parameter).map(|it| it.2)
    }

    pub(super) fn size(&self, parameter: &str) -> Option<usize> {
        self.word(parameter).map(|word| word as usize)
    }

    /// What a parameter points to. `T` is that, and is made of numbers.
    pub(super) fn target<T: Copy + Default>(&self, parameter: &str) -> Option<T> {
        // SAFETY: the program passes such a value, or null.
        unsafe { read(self.word(parameter)?, 0) }
    }

    /// A launch's offsets or sizes.
    pub(super) fn sizes(&self, parameter: &str) -> Option<Vec<usize>> {
        let (address, dimensions) = (self.word(parameter)?, self.size("work_dim")?);
        // SAFETY: the program passes so many sizes, or null. More than 3 are a wrong count.
        (0..Some(dimensions).filter(|it| *it <= 3)?)
            .map(|axis| unsafe { read(address, axis) })
            .collect()
    }

    /// The objects that it passes and that may be asked. A callback can release one during the call.
    pub(super) fn live(&self) -> impl Iterator<Item = &Handle> {
        self.handles.iter().filter(|handle| handle.was_live && handle.object.is_live())
    }

    pub(super) fn first(&self, class: Class) -> Option<&Arc<Object>> {
        self.live().map(|handle| &handle.object).find(|object| object.class == class)
    }

    pub(super) fn object(&self, parameter: &str) -> Option<&Arc<Object>> {
        self.live().find(|handle| handle.parameter == parameter).map(|handle| &handle.object)
    }
}

/// The handles in a list of the program's, up to a null, where a driver stops too.
pub(super) fn list(address: u64, count: u64) -> impl Iterator<Item = usize> {
    // SAFETY: the program passes so many handles, or null.
    (0..count as usize)
        .map_while(move |index| unsafe { read(address, index) }.filter(|&it| it != 0))
}
