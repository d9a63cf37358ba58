//! One call that is being watched, and what its arguments mean.

pub(crate) mod argument_text;
pub(super) mod current;
pub(super) mod operands;
pub(crate) mod scope;

use super::driver::{about, Driver};
use super::functions::{Action, Class, Function, Parameter, Role, P};
use super::order::Certainty;
use super::record::{Object, RECORD};
use super::reports::{self, Finding, Header, Kind, Place, StackMarker};
use super::{rust_types::Type, system::word::read};
use crate::calls::Error;
use crate::headers::{cl_image_desc, cl_int, CL_KERNEL_FUNCTION_NAME, CL_SUCCESS};
use alloc::{string::String, sync::Arc, vec::Vec};
use core::cell::{Cell, OnceCell};
use scope::Scope;

/// Makes the call with these words. It gives `None` if it can be made only once, and was.
pub(crate) type Pass<'a> = &'a dyn Fn(&[Cell<u64>]) -> Option<u64>;

pub(super) struct Call<'a> {
    pub function: &'a Function<'a>,
    /// The arguments, as the driver gets them.
    pub words: &'a [Cell<u64>],
    /// Whether its table has the function.
    pub is_provided: bool,
    pub pass: Pass<'a>,
    pub driver: Driver,
    /// The checked function or the helper that it is a part of.
    pub scope: Option<&'a Scope>,
    /// Whether a driver's callback or the reporter makes it.
    pub is_nested: bool,
    /// Each handle that it passes and that is in the record, as it was before the call.
    pub handles: Vec<Handle>,
    /// The others, but for devices, which may come from any query.
    pub unknown_handles: Vec<(Class, usize)>,
    pub mark: StackMarker,
    pub place: OnceCell<Place>,
}

pub(super) struct Handle {
    pub parameter: &'static str,
    pub position: usize,
    pub role: Role,
    pub object: Arc<Object>,
    pub was_live: bool,
}

/// How a call has ended.
pub(super) struct Outcome {
    /// What the program gets.
    pub result: u64,
    /// A function that only returns null fails without an error.
    pub status: Result<(), Option<Error>>,
    /// The object that it has returned or its event, once that is in the record.
    pub made: Option<Arc<Object>>,
    /// Whether it has made that one or others.
    pub has_made_any: bool,
}

impl Call<'_> {
    pub(super) fn find_handles(&mut self) {
        for (position, parameter) in self.function.parameters.iter().enumerate() {
            let (word, role) = (self.words[position].get(), parameter.role);
            let mut note = |class, address| {
                if let Some(object) = RECORD.find(class, address) {
                    let (parameter, was_live) = (parameter.name, object.is_live());
                    self.handles.push(Handle { parameter, position, role, object, was_live });
                } else if address != 0 && class != Class::Device {
                    self.unknown_handles.push((class, address));
                }
            };
            match role {
                _ if word == 0 => {}
                Role::Used(class) | Role::Retained(class) | Role::Released(class) => {
                    note(class, word as usize)
                }
                Role::UsedList(class, count) => {
                    list(word, self.words[count].get()).for_each(|it| note(class, it))
                }
                Role::FreedList(count) => {
                    list(word, self.words[count].get()).for_each(|it| note(Class::Allocation, it))
                }
                Role::Descriptor => {
                    // SAFETY: the program passes a descriptor.
                    if let Some(descriptor) = unsafe { read::<cl_image_desc>(word, 0) } {
                        note(Class::MemoryObject, descriptor.buffer as usize)
                    }
                }
                _ => {}
            }
        }
    }

    /// What reports call it: its own name, or that of the function that it is a part of.
    pub(super) fn name(&self) -> &'static str {
        self.scope.map_or(self.function.name, |scope| scope.function)
    }

    /// The type of the program's own values in it.
    pub(super) fn data(&self) -> Option<Type> {
        self.scope?.data
    }

    /// Whether the crate asks this for itself.
    pub(super) fn is_own_question(&self) -> bool {
        self.scope.is_some_and(|scope| {
            let asks = matches!(self.function.action, Action::Asks);
            scope.is_silent || asks && scope.function != self.function.name
        })
    }

    /// Whether it frees an allocation only when the commands that use that have ended.
    pub(super) fn frees_after_use(&self) -> bool {
        match self.function.action {
            Action::FreesSomehow => self.is_set(P::flags) || self.is_set(P::properties),
            action => matches!(action, Action::FreesAfterUse),
        }
    }

    /// Takes the stack, once. That is dear.
    #[inline]
    pub(super) fn place(&self) -> &Place {
        if self.place.get().is_none() {
            // Not in a closure, since the unwinder takes time for each frame.
            _ = self.place.set(Place::here(self.name(), self.mark));
        }
        self.place.get_or_init(|| unreachable!())
    }

    pub(super) fn report(&self, kind: Kind, finding: impl FnOnce() -> Finding) {
        self.report_as(kind, Certainty::Sure, finding);
    }

    pub(super) fn report_as(
        &self,
        kind: Kind,
        certainty: Certainty,
        finding: impl FnOnce() -> Finding,
    ) {
        if certainty == Certainty::Sure || reports::collects_suspicions() {
            reports::report(self.header(kind, certainty), finding);
        }
    }

    pub(super) fn header(&self, kind: Kind, certainty: Certainty) -> Header<'_> {
        Header {
            kind,
            certainty,
            place: self.place(),
            kernel: self.kernel_name(),
            needs_rust: false,
        }
    }

    fn kernel_name(&self) -> Option<String> {
        let kernel = &self.handles.iter().find(|it| it.object.class == Class::Kernel)?.object;
        let name = match kernel.kernel()?.declaration() {
            Some(declaration) => declaration.name.clone(),
            None if !kernel.is_live() => return None,
            None => about!(self.driver, clGetKernelInfo(kernel.address))
                .text(CL_KERNEL_FUNCTION_NAME)?,
        };
        Some(name).filter(|name| !name.is_empty())
    }

    /// Makes a query again, only for the size of its answer.
    pub(super) fn ask_for_size(&self) -> Option<Result<usize, cl_int>> {
        self.word(P::param_name).zip(self.word(P::param_value_size_ret))?;
        let mut size = 0_usize;
        let place = &raw mut size as usize as u64;
        let words = self.arguments().map(|(parameter, word)| match parameter.key {
            Some(P::param_value_size | P::param_value) => 0,
            Some(P::param_value_size_ret) => place,
            _ => word,
        });
        let status = (self.pass)(&Vec::from_iter(words.map(Cell::new)))? as cl_int;
        Some(if status == CL_SUCCESS { Ok(size) } else { Err(status) })
    }

    /// Each parameter, and its argument.
    pub(super) fn arguments(&self) -> impl Iterator<Item = (&Parameter, u64)> {
        self.function.parameters.iter().zip(self.words.iter().map(Cell::get))
    }

    pub(super) fn parameter(&self, key: P) -> Option<&Parameter> {
        self.function.parameters.get(self.function.positions[key as usize] as usize)
    }

    /// The argument, if the function has this parameter.
    fn cell(&self, parameter: P) -> Option<&Cell<u64>> {
        let position = self.function.positions[parameter as usize] as usize;
        match position < self.words.len() {
            true => Some(&self.words[position]),
            false => None,
        }
    }

    /// Changes what the driver gets. Only a phase that intercepts may do that.
    pub(super) fn replace<const N: usize>(&self, parameters: [P; N], words: [u64; N]) {
        for (parameter, word) in parameters.into_iter().zip(words) {
            if let Some(cell) = self.cell(parameter) {
                cell.set(word);
            }
        }
    }

    pub(super) fn word(&self, parameter: P) -> Option<u64> {
        Some(self.cell(parameter)?.get())
    }

    pub(super) fn size(&self, parameter: P) -> Option<usize> {
        Some(self.cell(parameter)?.get() as usize)
    }

    /// Whether it has this parameter, and that is not 0 or null.
    pub(super) fn is_set(&self, parameter: P) -> bool {
        matches!(self.word(parameter), Some(1..))
    }

    /// What a parameter points to. `T` is that, and is made of numbers.
    pub(super) fn target<T: Copy + Default>(&self, parameter: P) -> Option<T> {
        // SAFETY: the program passes such a value, or null.
        unsafe { read(self.word(parameter)?, 0) }
    }

    /// A launch's offsets or sizes.
    pub(super) fn sizes(&self, parameter: P) -> Option<Vec<usize>> {
        let (address, dimensions) = (self.word(parameter)?, self.size(P::work_dim)?);
        // SAFETY: the program passes so many sizes, or null. More than 3 are a wrong count.
        let size = |axis| unsafe { read(address, axis) };
        (dimensions <= 3).then(|| (0..dimensions).map(size).collect())?
    }

    /// The pairs in the list of properties of a call that has succeeded, unless it has none.
    pub(super) fn properties(&self) -> Option<impl Iterator<Item = (u64, u64)>> {
        let (list, size) = self.arguments().find_map(|(parameter, word)| match parameter.role {
            Role::Properties(_, size) => Some((word, size)),
            _ => None,
        })?;
        let pair = move |at: usize| {
            let key = entry(list, size, 2 * at).filter(|&key| key != 0)?;
            Some((key, entry(list, size, 2 * at + 1)?))
        };
        Some((0..).map_while(pair))
    }

    /// The objects that it passes and that may be asked. A callback can release one during the call.
    pub(super) fn live(&self) -> impl Iterator<Item = &Handle> {
        self.handles.iter().filter(|handle| handle.is_live())
    }

    pub(super) fn first(&self, class: Class) -> Option<&Arc<Object>> {
        let is_it = |it: &&Handle| it.object.class as u8 == class as u8 && it.is_live();
        Some(&self.handles.iter().find(is_it)?.object)
    }

    /// As its queue's [`has_system_memory`](super::record::Queue::has_system_memory).
    pub(super) fn has_system_memory(&self) -> Option<bool> {
        Some(self.first(Class::CommandQueue)?.queue()?.has_system_memory)
    }

    /// The objects in a list that were live before the call.
    pub(super) fn objects(&self, parameter: P) -> impl Iterator<Item = &Arc<Object>> {
        let position = self.function.positions[parameter as usize] as usize;
        let is_it = move |handle: &&Handle| handle.position == position && handle.was_live;
        self.handles.iter().filter(is_it).map(|handle| &handle.object)
    }

    pub(super) fn object(&self, parameter: P) -> Option<&Arc<Object>> {
        let position = self.function.positions[parameter as usize] as usize;
        Some(&self.handles.iter().find(|it| it.position == position && it.is_live())?.object)
    }
}

impl Handle {
    fn is_live(&self) -> bool {
        self.was_live && self.object.is_live()
    }
}

/// The handles in a list of the program's, up to a null, where a driver stops too.
pub(super) fn list(address: u64, count: u64) -> impl Iterator<Item = usize> {
    // SAFETY: the program passes so many handles, or null.
    let handle = move |index| unsafe { read(address, index) };
    (0..count as usize).map_while(move |index| handle(index).filter(|&it| it != 0))
}

/// An entry of a list of properties, which has not ended before it.
fn entry(list: u64, size: usize, index: usize) -> Option<u64> {
    // SAFETY: the program passes a list of entries of this size, or null.
    unsafe {
        match size {
            4 => read::<u32>(list, index).map(u64::from),
            _ => read(list, index),
        }
    }
}
