//! What is wrong with a part of a buffer.

use super::FailedCall;
use crate::debug::functions::command::{Operand, Span};
use crate::debug::functions::{signatures, Action, P};
use crate::debug::{call::Call, driver::about, record::MemoryType};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

pub(super) fn outside(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let line = |buffer: P, (start, end): (u128, u128)| {
        let object = call.object(buffer)?;
        let memory =
            object.memory().filter(|it| !matches!(it.memory_type, MemoryType::Image(_)))?;
        let asked = || about!(call.driver, clGetMemObjectInfo(object.address)).number(CL_MEM_SIZE);
        let size = if memory.size > 0 { memory.size } else { asked()? };
        let name = call.parameter(buffer)?.name;
        (end > size as u128)
            .then(|| format!("the range is bytes {start}..{end}, but `{name}` has {size} bytes"))
    };
    if let Action::MakesSubBuffer = call.function.action {
        let is_region = call.word(P::buffer_create_type)? == CL_BUFFER_CREATE_TYPE_REGION.into();
        let cl_buffer_region { origin, size } =
            is_region.then(|| call.target(P::buffer_create_info))??;
        return line(P::buffer, (origin as u128, origin as u128 + size as u128));
    }
    let lines = operands(call).into_iter().filter_map(|it| line(it.memory, range(call, it)?));
    Some(Vec::from_iter(lines).join("\n")).filter(|lines| !lines.is_empty())
}

/// A function from `extension!` is taken for the core function whose parameters it has.
fn operands(call: &Call<'_>) -> Vec<&'static Operand> {
    let models = [
        &signatures::clEnqueueReadBuffer,
        &signatures::clEnqueueReadBufferRect,
        &signatures::clEnqueueCopyBuffer,
        &signatures::clEnqueueCopyBufferRect,
        &signatures::clEnqueueCopyBufferToImage,
        &signatures::clEnqueueCopyImageToBuffer,
    ];
    let commands = match call.function.action {
        Action::FromExtensionMacro => {
            Vec::from_iter(models.into_iter().filter_map(|it| it.command()))
        }
        _ => Vec::from_iter(call.function.command()),
    };
    commands.into_iter().flat_map(|command| command.operands).collect()
}

/// Its first byte and its end, which may be beyond what a `usize` counts.
fn range(call: &Call<'_>, operand: &Operand) -> Option<(u128, u128)> {
    if let Span::Bytes(offset, size) = operand.span {
        let start = u128::from(call.word(offset)?);
        return Some((start, start + u128::from(call.word(size)?)));
    }
    call.region(operand).map(|region| (region.start() as u128, region.end() as u128))
}

pub(super) fn overlap(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let [source, target] = call.function.command()?.operands else { return None };
    let side = |operand: &Operand| {
        let start = match call.pointer(operand) {
            Some(pointer) => pointer,
            None => call.object(operand.memory)?.memory()?.offset,
        };
        call.region(operand)?.moved(start)
    };
    let (from, to) = (side(source)?, side(target)?);
    let memory = call.object(source.memory).and_then(|it| it.memory());
    Some(
        match memory {
            _ if !from.overlaps(&to) => return None,
            Some(memory) if memory.memory_type == MemoryType::Buffer => {
                let is_part =
                    memory.parent.is_some() || call.word(source.memory) != call.word(target.memory);
                let buffer = if is_part { "the same parent buffer" } else { "the same buffer" };
                let [from, to] = [from, to].map(|it| it.start()..it.end());
                format!("it reads bytes {from:?} and writes bytes {to:?} of {buffer}")
            }
            Some(_) => "it reads and writes the same pixels".into(),
            None => {
                let distance = from.start().abs_diff(to.start());
                format!(
                    "it copies {} bytes between pointers that are {distance} apart",
                    from.size()
                )
            }
        } + ". Copy through other memory",
    )
}

pub(super) fn misaligned(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let cl_buffer_region { origin, .. } = call.target(P::buffer_create_info)?;
    let device = call.object(P::buffer)?.device()?;
    let bits: cl_uint =
        about!(call.driver, clGetDeviceInfo(device)).number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
    let bytes = bits as usize / 8;
    (origin.checked_rem(bytes)? != 0)
        .then(|| format!("the origin is byte {origin}, but the device needs a multiple of {bytes}"))
}
