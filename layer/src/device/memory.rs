//! The program's buffers, images and pipes.

use super::contexts::Context;
use super::driver::{self, next, own_memory, OwnedMemory};
use super::last_checks;
use super::objects::Objects;
use super::zones::{Guard, Shortfall};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, Weak};

pub const ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
pub const HOST_ACCESS: cl_mem_flags =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
pub const HOST_POINTER: cl_mem_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// A sub-buffer or an image counts as a reference to what it is made of.
pub static MEMORY: Objects<Memory> = Objects::new();

pub struct Memory {
    pub handle: usize,
    pub kind: MemoryKind,
    /// The program's, with those that it inherits.
    pub flags: cl_mem_flags,
    pub size: usize,
    pub parent: Option<Arc<Memory>>,
    /// In its parent.
    pub offset: usize,
    /// With `CL_MEM_USE_HOST_PTR`.
    pub host_address: Option<usize>,
    pub guarded: Option<Guarded>,
    /// What the driver would say of the flags of a guarded buffer's sub-buffer.
    pub reported_flags: Option<cl_mem_flags>,
    pub shortfall: Shortfall,
    /// How many of its references are those of its sub-buffers and images.
    pub children: AtomicU32,
}

pub struct Guarded {
    pub guard: Guard,
    pub context: Weak<Context>,
    /// `None` for a buffer in our own host memory.
    pub outer: Option<Outer>,
}

/// The hidden buffer of which the program's is a sub-buffer.
pub struct Outer {
    pub handle: usize,
    /// Where the program's starts.
    pub offset: usize,
    /// The memory that the program has had copied, or 0.
    pub copied_from: usize,
    /// Whether the driver counts a sub-buffer as a reference to its parent.
    pub counts_children: bool,
}

impl Memory {
    pub fn new(
        handle: cl_mem,
        kind: MemoryKind,
        flags: cl_mem_flags,
        size: usize,
        gap: Option<Gap>,
    ) -> Self {
        Self {
            handle: handle as usize,
            kind,
            flags,
            size,
            parent: None,
            offset: 0,
            host_address: None,
            guarded: None,
            reported_flags: None,
            shortfall: Shortfall::new(gap),
            children: AtomicU32::new(0),
        }
    }

    pub fn with_parent(self, parent: Arc<Self>) -> Self {
        MEMORY.retain(parent.handle as cl_mem);
        parent.children.fetch_add(1, SeqCst);
        Self { flags: parent.inherited(self.flags), parent: Some(parent), ..self }
    }

    /// The flags of a child that is made with `flags`.
    pub fn inherited(&self, flags: cl_mem_flags) -> cl_mem_flags {
        let group = |mask| if flags & mask == 0 { self.flags & mask } else { 0 };
        flags | group(ACCESS) | group(HOST_ACCESS)
    }

    /// A buffer with this one's flags and no zones, which shows what the driver would do with this one.
    /// Also gives the flags that it has had to do without.
    pub unsafe fn plain_twin(&self, size: usize) -> Result<(OwnedMemory, cl_mem_flags), cl_int> {
        let context = driver::info(next::clGetMemObjectInfo, self.handle as cl_mem, CL_MEM_CONTEXT);
        let dropped = if size == 1 { 0 } else { self.flags & CL_MEM_COPY_HOST_PTR };
        let (flags, mut byte, mut status) = (self.flags & !dropped, 0_u8, CL_SUCCESS);
        let host =
            if flags & CL_MEM_COPY_HOST_PTR == 0 { null_mut() } else { (&raw mut byte).cast() };
        let twin = next::clCreateBuffer(
            context.ok_or(CL_INVALID_MEM_OBJECT)?,
            flags,
            size,
            host,
            &mut status,
        );
        Ok((own_memory(twin).ok_or(status)?, dropped))
    }

    /// The object that holds its bytes.
    pub fn root(&self) -> &Self {
        self.parent.as_ref().map_or(self, |parent| parent.root())
    }

    pub fn offset_in_root(&self) -> usize {
        self.offset + self.parent.as_ref().map_or(0, |parent| parent.offset_in_root())
    }
}

pub unsafe fn clRetainMemObject(memory: cl_mem) -> cl_int {
    let status = next::clRetainMemObject(memory);
    if status == CL_SUCCESS {
        MEMORY.retain(memory);
    }
    status
}

pub unsafe fn clReleaseMemObject(memory: cl_mem) -> cl_int {
    let mut last = MEMORY.release(memory);
    while let Some(parent) = last.as_ref().and_then(|it| it.parent.as_ref()) {
        parent.children.fetch_sub(1, SeqCst);
        last = MEMORY.release(parent.handle as cl_mem);
    }
    if let Some(guarded) = last.as_ref().and_then(|it| it.guarded.as_ref()) {
        if let Some(context) = guarded.context.upgrade() {
            last_checks::at_release(&context, &guarded.guard);
        }
    }
    next::clReleaseMemObject(memory)
}

pub unsafe fn clEnqueueMigrateMemObjects(
    queue: cl_command_queue,
    objects: cl_uint,
    list: *const cl_mem,
    flags: cl_mem_migration_flags,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    // NVIDIA crashes after the migration of a buffer that has a sub-buffer. A migration only moves early
    // what would be moved anyway, so a twin takes the place of such a buffer.
    let twin = |&memory: &cl_mem| {
        let memory = MEMORY.get(memory)?;
        memory.root().guarded.as_ref()?.outer.as_ref()?;
        memory
            .root()
            .plain_twin(1)
            .ok()
            .filter(|_| memory.kind != MemoryKind::Image)
            .map(|(twin, _)| twin)
    };
    let given = driver::slice(list, objects as usize);
    let twins = Vec::from_iter(given.iter().map(twin));
    let moved = Vec::from_iter(
        given.iter().zip(&twins).map(|(&it, twin)| twin.as_ref().map_or(it, |it| it.handle)),
    );
    let list = if moved.is_empty() { list } else { moved.as_ptr() };
    // A driver may drop the zones too. To keep the contents is always allowed.
    let flags = flags & !CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    next::clEnqueueMigrateMemObjects(queue, objects, list, flags, count, waits, event)
}
