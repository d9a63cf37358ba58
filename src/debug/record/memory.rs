//! Buffers, images, pipes and allocations.

use super::{Contents, Object};
use crate::debug::functions::action::Allocation;
use crate::debug::order::Space;
use crate::headers::cl_mem_flags;
use alloc::sync::Arc;
use std::sync::Mutex;

pub(crate) struct Memory {
    pub memory_type: MemoryType,
    /// With those that it inherits.
    pub flags: cl_mem_flags,
    /// In bytes, or 0 if that is not known.
    pub size: usize,
    /// What a sub-buffer or an image is made of.
    pub parent: Option<Arc<Object>>,
    /// It shares this with its parent.
    pub storage: Arc<Storage>,
    /// Where it starts in its storage.
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MemoryType {
    Buffer,
    Image(Option<Layout>),
    Pipe,
    Allocation(Allocation),
    /// A function that has no row has made it.
    Unknown,
}

/// Where an image's pixels are in its storage, in bytes. For an image that is not made of a buffer,
/// any layout will do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub pixel: usize,
    pub row: usize,
    pub slice: usize,
    /// Each row of an array of 1D images is a slice to the host.
    pub has_rows_as_slices: bool,
}

/// The bytes that a memory object and its parts share.
#[derive(Default)]
pub(crate) struct Storage {
    pub contents: Mutex<Contents>,
    /// The SVM allocation that it lies in, with `CL_MEM_USE_HOST_PTR`.
    pub allocation: Option<Arc<Object>>,
}

impl Memory {
    pub(crate) fn new(
        memory_type: MemoryType,
        flags: cl_mem_flags,
        size: usize,
        storage: Storage,
    ) -> Self {
        Self { memory_type, flags, size, parent: None, storage: Arc::new(storage), offset: 0 }
    }

    /// No other storage has this number while the object is remembered.
    pub(crate) fn space(&self) -> Space {
        Arc::as_ptr(&self.storage) as Space
    }

    pub(crate) fn layout(&self) -> Option<Layout> {
        match self.memory_type {
            MemoryType::Image(layout) => layout,
            _ => None,
        }
    }
}
