//! Buffers whose elements are not of the type that their argument points to.

use super::{values::true_size, DeclaredArgument, Mismatch};
use crate::debug::call::Call;
use crate::debug::record::{ArgumentKind, Memory, MemoryType, Object, TypeInfo};
use crate::debug::reports::collects_suspicions;
use crate::debug::rust_types::Type;
use crate::debug::system::lock;
use alloc::{format, sync::Arc, vec::Vec};

/// Once a buffer has served a kernel, only a launch shows which one its values are for.
pub(super) fn wrong_when_set(declared: &DeclaredArgument<'_>, buffer: &Object) -> Option<Mismatch> {
    let memory = buffer.memory().filter(|it| !lock(&it.storage.contents).has_served)?;
    let mismatch = wrong(declared, memory)?;
    if may_convert_in_place(declared, memory) {
        lock(&memory.storage.contents).is_doubted = true;
        return None;
    }
    lock(&memory.storage.contents).is_reported = true;
    Some(mismatch)
}

/// Whether the slot may be an output, and the values may be meant for another of the kernel's.
fn may_convert_in_place(declared: &DeclaredArgument<'_>, buffer: &Memory) -> bool {
    let Some(held) = held(buffer) else { return false };
    let is_of_their_type = |type_info: &TypeInfo| match held.numbers().zip(type_info.numbers) {
        Some((given, wanted)) => (given.is_float, given.width) == (wanted.is_float, wanted.width),
        None => held.compound_size() == Some(type_info.size),
    };
    let is_meant = |other: DeclaredArgument<'_>| {
        (held.is_of_f64() || other.argument.is_only_read())
            && other.type_info().is_some_and(is_of_their_type)
            && wrong(&other, buffer).is_none()
    };
    let all = (0..).map_while(|index| DeclaredArgument::new(declared.call, declared.kernel, index));
    !declared.argument.is_only_read()
        && all.filter(|it| it.argument.kind == ArgumentKind::Buffer).any(is_meant)
}

fn held(buffer: &Memory) -> Option<Type> {
    lock(&buffer.storage.contents).of(buffer.offset..buffer.offset.checked_add(buffer.size)?)
}

/// `buffers` are the kernel's arguments that the host has filled, with their indices.
pub(crate) fn judge_at_launch(call: &Call<'_>, kernel: &Object, buffers: &[(u32, Arc<Object>)]) {
    let verdicts = Vec::from_iter(buffers.iter().filter_map(|(index, buffer)| {
        let memory = buffer.memory().filter(|it| !lock(&it.storage.contents).is_reported)?;
        let declared = DeclaredArgument::new(call, kernel, *index)?;
        Some((&memory.storage, wrong(&declared, memory), declared))
    }));
    // A kernel that converts in place takes one buffer as two types.
    let suited = verdicts.iter().filter(|(_, mismatch, _)| mismatch.is_none());
    let suited = Vec::from_iter(suited.map(|&(storage, ..)| storage));
    for (storage, mismatch, declared) in verdicts {
        if let Some(mismatch) =
            mismatch.filter(|_| !suited.iter().any(|it| Arc::ptr_eq(it, storage)))
        {
            declared.report(mismatch);
        }
    }
}

fn wrong(declared: &DeclaredArgument<'_>, buffer: &Memory) -> Option<Mismatch> {
    if declared.argument.kind != ArgumentKind::Buffer || buffer.memory_type != MemoryType::Buffer {
        return None;
    }
    let held = held(buffer)?;
    too_wide(declared, held)
        .or_else(|| wrong_stride(declared, held, buffer.size))
        .or_else(|| other_numbers(declared, held))
}

/// `1.0` is an `f64` unless something says otherwise.
fn too_wide(declared: &DeclaredArgument<'_>, held: Type) -> Option<Mismatch> {
    let wanted = held.is_of_f64().then(|| declared.type_info()?.numbers)??;
    (wanted.is_float && wanted.width == 4).then(|| Mismatch::sure("a buffer of f64 values".into()))
}

fn wrong_stride(
    declared: &DeclaredArgument<'_>,
    held: Type,
    buffer_size: usize,
) -> Option<Mismatch> {
    let size = held.compound_size()?;
    let type_info = declared.type_info()?;
    // A lone element has no stride, and the kernel may use only its start.
    let is_alone = size >= buffer_size && size > type_info.size;
    // A kernel may treat all the numbers of a matrix alike, some at a time.
    let is_matrix = held.numbers().zip(type_info.numbers).is_some_and(|(given, wanted)| {
        given.width == wanted.width && size > 4 * given.width && buffer_size % type_info.size == 0
    });
    let takes_bytes = type_info.numbers.is_some_and(|it| it.width == 1);
    let may_be_right = is_alone || is_matrix || takes_bytes;
    (size % type_info.size != 0 && type_info.size % size != 0 && !may_be_right).then(|| {
        let value = format!("a buffer of {} values, of {size} bytes each", held.short());
        Mismatch::sure(value).with([true_size(declared, type_info)])
    })
}

fn other_numbers(declared: &DeclaredArgument<'_>, held: Type) -> Option<Mismatch> {
    let given = collects_suspicions().then(|| held.numbers())??;
    let wanted = declared.type_info()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    let is_judged = wanted.width > 1 && given.width > 1 && !is_half;
    (is_judged && wanted.is_float != given.is_float).then(|| {
        Mismatch::likely(format!("a buffer of {} values", held.short()))
            .with(["if the kernel is meant to take their bits, fill the buffer with bytes"])
    })
}
