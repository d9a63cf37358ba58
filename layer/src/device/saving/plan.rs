//! A launch's arguments as the simulator takes them, and the memory that must be read for them.

use crate::device::allocations;
use crate::device::dispatches::Dispatch;
use crate::device::driver::{self, next};
use crate::device::kernels::{Identity, Value};
use crate::device::memory::Memory;
use crate::device::samplers::Sampler;
use libopencl_sys::*;
use protocol::device::MemoryKind;
use protocol::launch::{self, Allocation, ImageShape};
use std::sync::Arc;

pub struct Plan {
    pub arguments: Vec<launch::Value>,
    pub allocations: Vec<Allocation>,
    pub reads: Vec<Read>,
}

/// Memory that goes to an offset in one of the allocations.
pub struct Read {
    pub source: Source,
    pub allocation: usize,
    pub offset: usize,
    pub size: usize,
}

#[derive(Clone)]
pub enum Source {
    Buffer(Arc<Memory>),
    Image(Arc<Memory>, ImageShape),
    /// The allocation, and the argument's address in it.
    Pointer(Arc<allocations::Allocation>, usize),
}

/// The bytes of one argument.
struct Span {
    argument: usize,
    source: Source,
    /// The handle of the object that holds them, or 0 for the host's addresses.
    space: usize,
    start: usize,
    size: usize,
}

impl Plan {
    pub unsafe fn new(dispatch: &Dispatch, identity: &Identity) -> Result<Self, String> {
        let given = &dispatch.arguments;
        if given.reaches_all_usm || !given.indirect_svm.is_empty() || !given.indirect_usm.is_empty()
        {
            return Err("it uses pointers that are stored in memory".into());
        }
        let (mut arguments, mut spans) = (Vec::new(), Vec::new());
        for index in 0..identity.text.declarations.len() {
            let value = given.values.get(index).unwrap_or(&Value::Unknown);
            let refuse = |what| format!("its argument {index} {what}");
            spans.extend(Span::of(index, value).map_err(refuse)?);
            arguments.push(match value {
                // A span's value takes its place.
                Value::Memory(_) | Value::Pointer(_) => launch::Value::Null,
                &Value::Sampler(Sampler { is_normalized, addressing, filter }) => {
                    launch::Value::Sampler { is_normalized, addressing, filter }
                }
                Value::Unknown => return Err(refuse("is not known")),
                _ if identity.takes_memory(index) && value.is_null() => launch::Value::Null,
                _ if identity.takes_memory(index) => {
                    return Err(refuse("is memory of another API"))
                }
                &Value::Size(size) => launch::Value::Local(size),
                Value::Bytes(bytes) => launch::Value::Bytes(bytes.clone()),
            });
        }
        let mut plan = Self { arguments, allocations: Vec::new(), reads: Vec::new() };
        spans.sort_by_key(|span| (span.space, span.start));
        let mut rest = &spans[..];
        while !rest.is_empty() {
            let overlapping;
            (overlapping, rest) = rest.split_at(count_overlapping(rest));
            plan.add_allocation(overlapping)?;
        }
        Ok(plan)
    }

    fn add_allocation(&mut self, spans: &[Span]) -> Result<(), String> {
        let (first, allocation) = (&spans[0], self.allocations.len());
        if spans
            .iter()
            .any(|span| span.image().is_some() && spans.iter().any(|it| it.image() != span.image()))
        {
            return Err(format!("its argument {} shares memory with an image", first.argument));
        }
        let size = spans.iter().map(|it| it.start + it.size - first.start).max().unwrap_or(0);
        let has_pointer = spans.iter().any(|it| matches!(it.source, Source::Pointer(..)));
        self.allocations
            .push(Allocation { size, address: has_pointer.then_some(first.start as u64) });
        let mut read_until = 0;
        for Span { argument, source, start, size, .. } in spans {
            let (offset, size) = (start - first.start, *size);
            self.arguments[*argument] = match source {
                Source::Buffer(it) => {
                    launch::Value::Buffer { allocation, offset, size, flags: it.flags }
                }
                Source::Image(it, shape) => {
                    launch::Value::Image { allocation, flags: it.flags, shape: shape.clone() }
                }
                Source::Pointer(_, address) => {
                    launch::Value::Pointer { allocation, offset: address - first.start }
                }
            };
            if offset + size > read_until {
                self.reads.push(Read { source: source.clone(), allocation, offset, size });
                read_until = offset + size;
            }
        }
        Ok(())
    }
}

/// How many of the sorted spans are joined to the first by overlaps.
fn count_overlapping(spans: &[Span]) -> usize {
    let mut end = spans[0].start + spans[0].size;
    let joins = |span: &&Span| {
        let overlaps = span.space == spans[0].space && span.start < end;
        end = end.max(span.start + span.size);
        overlaps
    };
    1 + spans[1..].iter().take_while(joins).count()
}

impl Span {
    unsafe fn of(argument: usize, value: &Value) -> Result<Option<Self>, &'static str> {
        match *value {
            Value::Memory(ref memory) => {
                let memory = memory.upgrade().ok_or("has been released")?;
                let (space, start) = match memory.root().host_address {
                    Some(address) => (0, address + memory.offset_in_root()),
                    None => (memory.root().handle, memory.offset_in_root()),
                };
                let (size, source) = match memory.kind {
                    MemoryKind::Pipe => return Err("is a pipe"),
                    MemoryKind::Image => {
                        let (shape, size) = shape(memory.handle as cl_mem)
                            .ok_or("is an image of an unknown shape")?;
                        (size, Source::Image(memory, shape))
                    }
                    _ => (memory.size, Source::Buffer(memory)),
                };
                Ok(Some(Self { argument, source, space, start, size }))
            }
            Value::Pointer(address @ 1..) => {
                let allocation = allocations::around(address).filter(|it| it.holds(address, 0));
                let allocation = allocation.ok_or("points to memory of an unknown size")?;
                let (start, size) = (allocation.address, allocation.size);
                Ok(Some(Self {
                    argument,
                    source: Source::Pointer(allocation, address),
                    space: 0,
                    start,
                    size,
                }))
            }
            _ => Ok(None),
        }
    }

    fn image(&self) -> Option<usize> {
        match &self.source {
            Source::Image(memory, _) => Some(memory.handle),
            _ => None,
        }
    }
}

/// Also gives the size of its pixels with no padding.
unsafe fn shape(image: cl_mem) -> Option<(ImageShape, usize)> {
    let size = |key| driver::info::<_, usize>(next::clGetImageInfo, image, key);
    let format: cl_image_format = driver::info(next::clGetImageInfo, image, CL_IMAGE_FORMAT)?;
    let shape = ImageShape {
        channel_order: format.image_channel_order,
        channel_type: format.image_channel_data_type,
        image_type: driver::info(next::clGetMemObjectInfo, image, CL_MEM_TYPE)?,
        width: size(CL_IMAGE_WIDTH)?,
        height: size(CL_IMAGE_HEIGHT)?,
        depth: size(CL_IMAGE_DEPTH)?,
        array_size: size(CL_IMAGE_ARRAY_SIZE).unwrap_or(0),
    };
    let bytes =
        region(&shape).into_iter().try_fold(size(CL_IMAGE_ELEMENT_SIZE)?, usize::checked_mul)?;
    Some((shape, bytes))
}

/// All of an image, as a command takes it.
pub fn region(shape: &ImageShape) -> [usize; 3] {
    match shape.image_type {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [shape.width, shape.array_size, 1],
        CL_MEM_OBJECT_IMAGE2D => [shape.width, shape.height, 1],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [shape.width, shape.height, shape.array_size],
        CL_MEM_OBJECT_IMAGE3D => [shape.width, shape.height, shape.depth],
        _ => [shape.width, 1, 1],
    }
}
