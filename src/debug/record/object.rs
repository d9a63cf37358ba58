//! What is known of any object, and the state of each class.

use super::{unwatched_functions, CommandBuffer, Context, Kernel, Memory, MemoryType, Program};
use super::{Event, Queue, Semaphore};
use crate::debug::functions::{Class, Version};
use crate::debug::reports::{Detail, Place};
use crate::debug::system::lock;
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::Mutex;

pub(crate) struct Object {
    pub class: Class,
    pub address: usize,
    /// `None` for a device that was only found, which has no count.
    pub made: Option<Place>,
    pub inherited: Inherited,
    pub state: State,
    /// The program's own.
    references: AtomicUsize,
    last_release: Mutex<Option<Release>>,
}

/// What an object takes over from those that it is made of.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inherited {
    /// Its platform's.
    pub version: Option<Version>,
    /// A queue's device, or the first one that a context was made with.
    pub device: Option<usize>,
    /// A number that only its context has.
    pub context: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Release {
    pub place: Place,
    /// Whether the allocation is freed only once a command has run, or once others have ended.
    pub is_pending: bool,
}

pub(crate) enum State {
    Plain,
    Context(Context),
    Program(Program),
    Memory(Memory),
    Kernel(Kernel),
    CommandBuffer(CommandBuffer),
    Queue(Queue),
    Event(Event),
    Semaphore(Semaphore),
}

/// Gives an object's state, if it is of that class.
macro_rules! states {
    ($($method:ident: $class:ident;)*) => {$(
        pub(crate) fn $method(&self) -> Option<&$class> {
            match &self.state {
                State::$class(state) => Some(state),
                _ => None,
            }
        }
    )*};
}

impl Object {
    pub(crate) fn new(
        class: Class,
        address: usize,
        made: Option<Place>,
        inherited: Inherited,
        state: State,
    ) -> Self {
        let (references, last_release) = (AtomicUsize::new(1), Mutex::new(None));
        Self { class, address, made, inherited, state, references, last_release }
    }

    states! {
        context: Context;
        program: Program;
        memory: Memory;
        kernel: Kernel;
        command_buffer: CommandBuffer;
        queue: Queue;
        event: Event;
        semaphore: Semaphore;
    }

    pub(crate) fn is_live(&self) -> bool {
        self.references.load(SeqCst) > 0
    }

    /// A released object is not, if another that was made unseen may have its address.
    pub(super) fn is_trusted(&self) -> bool {
        self.is_live() || !unwatched_functions::may_hide(self.class)
    }

    pub(crate) fn last_release(&self) -> Option<Release> {
        lock(&self.last_release).clone()
    }

    /// Whether it is released, and its free is not pending.
    pub(crate) fn is_destroyed(&self) -> bool {
        !self.is_live() && self.last_release().is_none_or(|it| !it.is_pending)
    }

    /// Its pending free is done.
    pub(crate) fn mark_destroyed(&self) {
        if let Some(release) = &mut *lock(&self.last_release) {
            release.is_pending = false;
        }
    }

    /// [`Inherited::device`], unless that is a sub-device that the program has released.
    pub(crate) fn device(&self) -> Option<usize> {
        let is_usable =
            |&it: &_| super::RECORD.find(Class::Device, it).is_none_or(|it| it.is_live());
        self.inherited.device.filter(is_usable)
    }

    /// Whether the type of some of its values is known.
    pub(crate) fn has_known_contents(&self) -> bool {
        self.known_fill().is_some()
    }

    pub(crate) fn known_fill(&self) -> Option<u64> {
        lock(&self.memory()?.storage.contents).known_fill()
    }

    /// What a person calls it.
    pub(crate) fn noun(&self) -> &'static str {
        match self.memory().map(|memory| memory.memory_type) {
            Some(MemoryType::Buffer) => "buffer",
            Some(MemoryType::Image(_)) => "image",
            Some(MemoryType::Pipe) => "pipe",
            _ => self.class.noun(),
        }
    }

    /// As in "made by clCreateBuffer at src/main.rs:15".
    pub(crate) fn made_by(&self) -> Option<Detail> {
        self.made.as_ref().map(|place| Detail::call("made by", place))
    }

    /// Also takes back a release that has failed.
    pub(crate) fn retain(&self) {
        if self.references.fetch_add(1, SeqCst) == 0 {
            *lock(&self.last_release) = None;
        }
    }

    /// Says whether there was a reference to give up.
    pub(crate) fn release(self: &Arc<Self>, last: impl FnOnce() -> Release) -> bool {
        let less = |count: usize| count.checked_sub(1).filter(|_| self.made.is_some());
        let before = self.references.fetch_update(SeqCst, SeqCst, less);
        if before == Ok(1) {
            let release = last();
            *lock(&self.last_release) = Some(release);
        }
        before.is_ok()
    }
}
