//! Which threads are at work on a kernel.

use crate::debug::reports::Place;
use alloc::{collections::BTreeMap, vec::Vec};

#[derive(Default)]
pub(crate) struct KernelThreads {
    /// Those that are inside a call on it.
    pub callers: Vec<Caller>,
    /// Who has set each argument, with `OPENCL_STRICT=1`.
    pub setters: BTreeMap<u32, Setter>,
}

#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub thread: usize,
    pub function: &'static str,
    pub changes: bool,
}

pub(crate) struct Setter {
    pub thread: usize,
    pub place: Place,
    /// The latest few other threads that had set it before.
    pub displaced: Vec<usize>,
}
