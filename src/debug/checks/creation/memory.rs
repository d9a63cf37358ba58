//! The state of a new memory object or allocation.

use crate::debug::call::Call;
use crate::debug::driver::about;
use crate::debug::functions::{Action, P};
use crate::debug::record::{Layout, Memory, MemoryType, Object, Storage, RECORD};
use crate::debug::system::lock;
use crate::headers::*;
use alloc::sync::Arc;

const ACCESS: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

pub(super) fn new(call: &Call<'_>, address: usize) -> Memory {
    let (flags, size) = (call.word(P::flags).unwrap_or(0), call.size(P::size).unwrap_or(0));
    let unknown = |memory_type| Memory::new(memory_type, flags, 0, Storage::default());
    match call.function.action {
        Action::MakesBuffer => {
            let host = call.size(P::host_ptr).filter(|_| flags & CL_MEM_USE_HOST_PTR != 0);
            let allocation = host.and_then(|it| RECORD.allocation_at(it)).filter(|it| it.is_live());
            let storage = Storage { allocation, ..Storage::default() };
            if let Some(elements) = call.data().filter(|_| call.is_set(P::host_ptr)) {
                lock(&storage.contents).put(elements, 0..size);
            }
            Memory::new(MemoryType::Buffer, flags, size, storage)
        }
        Action::Allocates(kind) => {
            Memory::new(MemoryType::Allocation(kind), flags, size, Storage::default())
        }
        Action::MakesSubBuffer => {
            sub_buffer(call, flags).unwrap_or_else(|| unknown(MemoryType::Buffer))
        }
        Action::MakesImage => {
            image(call, address, flags).unwrap_or_else(|| unknown(MemoryType::Image(None)))
        }
        Action::MakesPipe => unknown(MemoryType::Pipe),
        Action::SharesBuffer => unknown(MemoryType::Buffer),
        Action::SharesImage => unknown(MemoryType::Image(None)),
        _ => unknown(MemoryType::Unknown),
    }
}

fn sub_buffer(call: &Call<'_>, flags: cl_mem_flags) -> Option<Memory> {
    let is_region = call.word(P::buffer_create_type)? == CL_BUFFER_CREATE_TYPE_REGION.into();
    let cl_buffer_region { origin, size } =
        is_region.then(|| call.target(P::buffer_create_info))??;
    part(call.object(P::buffer)?, MemoryType::Buffer, flags, origin, size)
}

fn part(
    parent: &Arc<Object>,
    memory_type: MemoryType,
    flags: cl_mem_flags,
    origin: usize,
    size: usize,
) -> Option<Memory> {
    let whole = parent.memory().filter(|whole| whole.size > 0)?;
    let inherited = CL_MEM_USE_HOST_PTR | if flags & ACCESS == 0 { ACCESS } else { 0 };
    Some(Memory {
        memory_type,
        flags: flags | whole.flags & inherited,
        size,
        parent: Some(parent.clone()),
        storage: whole.storage.clone(),
        offset: whole.offset.checked_add(origin)?,
    })
}

/// Nothing for an image with mipmaps, or one that is a view of another.
fn image(call: &Call<'_>, address: usize, flags: cl_mem_flags) -> Option<Memory> {
    let it = call.target(P::image_desc).or_else(|| old_descriptor(call))?;
    let (rows, slices) = match it.image_type {
        _ if it.num_mip_levels > 1 => return None,
        CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => (1, 1),
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (it.image_array_size, 1),
        CL_MEM_OBJECT_IMAGE2D => (it.image_height, 1),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (it.image_height, it.image_array_size),
        CL_MEM_OBJECT_IMAGE3D => (it.image_height, it.image_depth),
        _ => return None,
    };
    let pixel: usize =
        about!(call.driver, clGetImageInfo(address)).number(CL_IMAGE_ELEMENT_SIZE)?;
    let (is_part, width) = (!it.buffer.is_null(), it.image_width.checked_mul(pixel)?);
    let row = if is_part { width.max(it.image_row_pitch) } else { width };
    let slice = row.checked_mul(rows)?;
    let has_rows_as_slices = it.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    let memory_type = MemoryType::Image(Some(Layout { pixel, row, slice, has_rows_as_slices }));
    if !is_part {
        return Some(Memory::new(
            memory_type,
            flags,
            slice.checked_mul(slices)?,
            Storage::default(),
        ));
    }
    let is_buffer =
        |it: &&Arc<Object>| it.memory().is_some_and(|it| it.memory_type == MemoryType::Buffer);
    let parent = call.object(P::image_desc).filter(is_buffer)?;
    let size = slice.checked_sub(row - width).filter(|_| it.image_slice_pitch == 0)?;
    part(parent, memory_type, flags, 0, size).filter(|_| slices == 1)
}

/// What the functions of OpenCL 1.0 have as parameters.
fn old_descriptor(call: &Call<'_>) -> Option<cl_image_desc> {
    Some(cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE3D,
        image_width: call.size(P::image_width)?,
        image_height: call.size(P::image_height)?,
        image_depth: call.size(P::image_depth).unwrap_or(1),
        ..cl_image_desc::default()
    })
}
