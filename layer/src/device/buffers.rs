//! Makes buffers with guard zones.

use super::allocations::{self, TRIAL};
use super::contexts::{Context, Layout, CONTEXTS};
use super::driver::{self, next, own_memory, put, Next, OwnedMemory};
use super::memory::{Guarded, Memory, Outer, ACCESS, HOST_ACCESS, HOST_POINTER, MEMORY};
use super::zones::{self, Base, Guard, HAS_UNKNOWN_FUNCTION};
use libopencl_sys::*;
use protocol::device::{Gap, MemoryKind, Side, ZONE_SIZE};
use std::alloc::{self, Layout as Shape};
use std::ffi::c_void;
use std::ptr::{null_mut, NonNull};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::Arc;

/// Set once the program has looked up a function that takes no sub-buffer.
pub static NEEDS_TRUE_BUFFERS: AtomicBool = AtomicBool::new(false);

/// The function that the program has called, with its flags, size, host memory and place for the status.
type Create<'a> = &'a dyn Fn(cl_mem_flags, usize, *mut c_void, *mut cl_int) -> cl_mem;

struct Request<'a> {
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    has_properties: bool,
    create: Create<'a>,
}

/// Heap memory that is not written until it is needed.
struct HostMemory(NonNull<u8>, Shape);

// SAFETY: it is only an allocation.
unsafe impl Send for HostMemory {}
// SAFETY: as above.
unsafe impl Sync for HostMemory {}

impl HostMemory {
    unsafe fn new(size: usize, alignment: usize) -> Option<Self> {
        let shape = Shape::from_size_align(size, alignment).ok()?;
        Some(Self(NonNull::new(alloc::alloc(shape))?, shape))
    }

    unsafe fn at(&self, offset: usize) -> *mut u8 {
        self.0.as_ptr().add(offset)
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        // SAFETY: it was allocated with that shape.
        unsafe { alloc::dealloc(self.0.as_ptr(), self.1) }
    }
}

/// Keeps `value` until the driver has destroyed `memory`.
unsafe fn keep_with<T: Send>(memory: cl_mem, value: T) {
    unsafe extern "system" fn destroyed<T>(_: cl_mem, value: *mut c_void) {
        drop(Box::from_raw(value.cast::<T>()));
    }
    next::clSetMemObjectDestructorCallback(
        memory,
        Some(destroyed::<T>),
        Box::into_raw(Box::new(value)).cast(),
    );
}

/// The program's buffer must outlive a `child` that the driver takes for one of the outer buffer.
pub unsafe fn keep_buffer_for(child: cl_mem, buffer: &Memory) {
    next::clRetainMemObject(buffer.handle as cl_mem);
    keep_with(child, own_memory(buffer.handle as cl_mem));
}

impl Request<'_> {
    /// Whatever keeps a buffer from having zones, the driver gets the program's own call and answers it.
    unsafe fn make(&self, context: cl_context, status: *mut cl_int) -> cl_mem {
        if let Some(error) = self.refusal(context) {
            put(status, error);
            return null_mut();
        }
        let guarded = CONTEXTS.get(context).ok_or(Gap::NoRoom).and_then(|it| self.guarded(&it));
        let (handle, guarded, gap) = match guarded {
            Ok((handle, guarded, gap)) => {
                put(status, CL_SUCCESS);
                (handle, Some(guarded), gap)
            }
            Err(gap) => ((self.create)(self.flags, self.size, self.host, status), None, Some(gap)),
        };
        let host_address = (self.flags & CL_MEM_USE_HOST_PTR != 0).then_some(self.host as usize);
        let plain = Memory::new(handle, MemoryKind::Buffer, self.flags, self.size, gap);
        MEMORY.insert(handle, || Some(Memory { guarded, host_address, ..plain }))
    }

    /// The driver's error for a buffer that passes the end of the SVM or USM that it uses. The zone there
    /// would hide that from it.
    unsafe fn refusal(&self, context: cl_context) -> Option<cl_int> {
        let host = (self.flags & CL_MEM_USE_HOST_PTR != 0).then_some(self.host as usize)?;
        allocations::exceeded(host, self.size)?.try_without_zones(
            &*CONTEXTS.get(context)?,
            |memory| {
                let mut status = CL_SUCCESS;
                drop(own_memory((self.create)(self.flags, TRIAL, memory, &mut status)));
                status
            },
        )
    }

    unsafe fn guarded(
        &self,
        context: &Arc<Context>,
    ) -> Result<(cl_mem, Guarded, Option<Gap>), Gap> {
        let Self { flags, size, host, .. } = *self;
        let is_plain = flags & !(ACCESS | HOST_ACCESS | HOST_POINTER) == 0
            && (flags & ACCESS).count_ones() <= 1
            && (flags & HOST_ACCESS).count_ones() <= 1
            && host.is_null() == (flags & CL_MEM_COPY_HOST_PTR == 0);
        let has_room = (1..=context.largest_allocation.saturating_sub(context.padding + ZONE_SIZE))
            .contains(&size);
        let gap = match context.layout {
            _ if flags & CL_MEM_USE_HOST_PTR != 0 => return Err(Gap::HostMemory),
            _ if self.has_properties || !is_plain => return Err(Gap::Properties),
            _ if !has_room => return Err(Gap::NoRoom),
            // No function can see these zones.
            Layout::HostMemory => None,
            Layout::NoZones => return Err(Gap::DriverLacksSubBuffers),
            _ if NEEDS_TRUE_BUFFERS.load(SeqCst) => return Err(Gap::DriverLacksSubBuffers),
            Layout::SubBufferAtStart => Some(Gap::DriverIgnoresOffset),
            Layout::SubBuffer => HAS_UNKNOWN_FUNCTION.load(SeqCst).then_some(Gap::UnknownFunction),
        };
        let made = match context.layout {
            Layout::HostMemory => self.in_host_memory(context),
            _ => self.as_sub_buffer(context, if gap.is_some() { 0 } else { context.padding }),
        };
        let (buffer, guard, outer) = made.ok_or(Gap::NoRoom)?;
        Ok((buffer.into_handle(), Guarded { guard, outer, context: Arc::downgrade(context) }, gap))
    }

    /// The zones, with the program's bytes between them if it has given any.
    unsafe fn contents(&self, id: u64, offset: usize, alignment: usize) -> Option<HostMemory> {
        let memory = HostMemory::new(offset + self.size + ZONE_SIZE, alignment)?;
        if offset > 0 {
            zones::fill(memory.at(offset - ZONE_SIZE), id, Side::Front);
        }
        if !self.host.is_null() {
            memory.at(offset).copy_from_nonoverlapping(self.host.cast(), self.size);
        }
        zones::fill(memory.at(offset + self.size), id, Side::Back);
        Some(memory)
    }

    unsafe fn in_host_memory(
        &self,
        context: &Context,
    ) -> Option<(OwnedMemory, Guard, Option<Outer>)> {
        let (id, offset) = (zones::next_id(), context.padding);
        let memory = Arc::new(self.contents(id, offset, context.padding)?);
        let over = |flags, start, size| {
            let buffer =
                (self.create)(flags | CL_MEM_USE_HOST_PTR, size, memory.at(start).cast(), &mut 0);
            own_memory(buffer).inspect(|_| keep_with(buffer, memory.clone()))
        };
        let whole = over(0, 0, offset + self.size + ZONE_SIZE)?.counted_in(&context.own_objects);
        // That is what PoCL reports for no flags.
        let flags = if self.flags == 0 { CL_MEM_READ_WRITE } else { self.flags };
        let buffer = over(flags & !HOST_POINTER, offset, self.size)?;
        let mut guard = Guard::new(
            id,
            MemoryKind::Buffer,
            Base::Buffer(whole.handle as usize),
            offset,
            self.size,
        )?;
        guard.buffer = Some(whole);
        guard.needs_shared_memory = true;
        guard.state.is_filled.store(true, SeqCst);
        Some((buffer, guard, None))
    }

    unsafe fn as_sub_buffer(
        &self,
        context: &Context,
        offset: usize,
    ) -> Option<(OwnedMemory, Guard, Option<Outer>)> {
        let (id, is_copy) = (zones::next_id(), !self.host.is_null());
        let contents = if is_copy { Some(self.contents(id, offset, 1)?) } else { None };
        let host = contents.as_ref().map_or(null_mut(), |it| it.at(0).cast());
        let whole =
            (self.create)(self.flags & HOST_POINTER, offset + self.size + ZONE_SIZE, host, &mut 0);
        let owned = own_memory(whole)?.counted_in(&context.own_objects);
        let buffer =
            own_memory(sub_buffer(whole, self.flags & !HOST_POINTER, offset, self.size, &mut 0))?;
        let references: cl_uint =
            driver::info(next::clGetMemObjectInfo, whole, CL_MEM_REFERENCE_COUNT)?;
        let mut guard =
            Guard::new(id, MemoryKind::Buffer, Base::Buffer(whole as usize), offset, self.size)?;
        guard.buffer = Some(owned);
        guard.state.is_filled.store(is_copy, SeqCst);
        // NVIDIA uploads only the range that a command uses. Without a check before the first launch,
        // the zones would arrive after it, and cover what it has written.
        guard.state.was_mapped.store(is_copy, SeqCst);
        let outer = Outer {
            handle: whole as usize,
            offset,
            copied_from: self.host as usize,
            counts_children: references > 1,
        };
        Some((buffer, guard, Some(outer)))
    }
}

pub unsafe fn sub_buffer(
    parent: cl_mem,
    flags: cl_mem_flags,
    origin: usize,
    size: usize,
    status: *mut cl_int,
) -> cl_mem {
    let region = cl_buffer_region { origin, size };
    next::clCreateSubBuffer(
        parent,
        flags,
        CL_BUFFER_CREATE_TYPE_REGION,
        (&raw const region).cast(),
        status,
    )
}

pub unsafe fn clEnqueueUnmapMemObject(
    queue: cl_command_queue,
    memory: cl_mem,
    mapped: *mut c_void,
    count: cl_uint,
    waits: *const cl_event,
    event: *mut cl_event,
) -> cl_int {
    if let Some(memory) = MEMORY.get(memory) {
        let allocation = allocations::under(&memory);
        let own = memory.root().guarded.as_ref().map(|it| &it.guard);
        if let Some(guard) = own.or(allocation.as_ref().and_then(|it| it.guard.as_ref())) {
            guard.state.was_mapped.store(true, SeqCst);
        }
    }
    next::clEnqueueUnmapMemObject(queue, memory, mapped, count, waits, event)
}

pub unsafe fn clCreateBuffer(
    context: cl_context,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let create: Create<'_> =
        &|flags, size, host, status| next::clCreateBuffer(context, flags, size, host, status);
    Request { flags, size, host, has_properties: false, create }.make(context, status)
}

pub unsafe fn clCreateBufferWithProperties(
    context: cl_context,
    properties: *const cl_mem_properties,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let create: Create<'_> = &|flags, size, host, status| {
        next::clCreateBufferWithProperties(context, properties, flags, size, host, status)
    };
    let has_properties = properties.as_ref().is_some_and(|&first| first != 0);
    Request { flags, size, host, has_properties, create }.make(context, status)
}

pub unsafe fn clCreateBufferWithPropertiesINTEL(
    next: Next<clCreateBufferWithPropertiesINTEL_fn>,
    context: cl_context,
    properties: *const cl_mem_properties_intel,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let create: Create<'_> =
        &|flags, size, host, status| next(context, properties, flags, size, host, status);
    let has_properties = properties.as_ref().is_some_and(|&first| first != 0);
    Request { flags, size, host, has_properties, create }.make(context, status)
}

pub unsafe fn clCreateBufferNV(
    next: driver::CreateBufferNV,
    context: cl_context,
    flags: cl_mem_flags,
    own_flags: cl_mem_flags_NV,
    size: usize,
    host: *mut c_void,
    status: *mut cl_int,
) -> cl_mem {
    let create: Create<'_> =
        &|flags, size, host, status| next(context, flags, own_flags, size, host, status);
    // The driver crashes with a sub-buffer of a buffer on the host.
    Request { flags, size, host, has_properties: own_flags != 0, create }.make(context, status)
}
