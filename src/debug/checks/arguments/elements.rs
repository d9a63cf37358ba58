//! Buffers whose elements are not of the type that their argument points to.

use super::{values::true_size, DeclaredArgument, Mismatch};
use crate::debug::call::Call;
use crate::debug::record::{foreign_objects, ArgumentKind, Binding, Memory, MemoryType, Object};
use crate::debug::reports::{judges_likely_types, Detail};
use crate::debug::rust_types::Type;
use crate::debug::system::lock;
use alloc::{format, vec::Vec};

fn contents(buffer: &Memory) -> Option<Type> {
    lock(&buffer.storage.contents).of(buffer.offset..buffer.offset.checked_add(buffer.size)?)
}

/// `buffers` are those of a launch's arguments that the host has filled.
pub(crate) fn judge_elements(call: &Call<'_>, kernel: &Object, buffers: &[Binding]) {
    let verdicts = Vec::from_iter(buffers.iter().filter_map(|binding| {
        let (memory, declared) =
            (binding.object.memory()?, DeclaredArgument::new(call, kernel, binding.index)?);
        Some((memory.space(), wrong(&declared, memory), declared, &binding.place))
    }));
    // A kernel that converts in place takes one buffer as two types.
    let suited =
        Vec::from_iter(verdicts.iter().filter(|it| it.1.is_none()).map(|&(space, ..)| space));
    for (space, mismatch, declared, place) in verdicts {
        if let Some(mismatch) = mismatch.filter(|_| !suited.contains(&space)) {
            let certainty = mismatch.certainty.min(foreign_objects::certainty());
            let mismatch = mismatch
                .with(foreign_objects::doubt())
                .with(place.as_ref().map(|it| Detail::call("set by", it)));
            declared.report(Mismatch { certainty, needs_rust: true, ..mismatch });
        }
    }
}

fn wrong(declared: &DeclaredArgument<'_>, buffer: &Memory) -> Option<Mismatch> {
    if declared.argument.kind != ArgumentKind::Buffer || buffer.memory_type != MemoryType::Buffer {
        return None;
    }
    let contents = contents(buffer)?;
    too_wide(declared, contents)
        .or_else(|| wrong_stride(declared, contents, buffer.size))
        .or_else(|| other_numbers(declared, contents))
}

/// `1.0` is an `f64` unless something says otherwise.
fn too_wide(declared: &DeclaredArgument<'_>, contents: Type) -> Option<Mismatch> {
    let wanted = contents.is_of_f64().then(|| declared.type_info()?.numbers)??;
    (wanted.is_float && wanted.width == 4).then(|| Mismatch::sure("a buffer of f64 values".into()))
}

fn wrong_stride(
    declared: &DeclaredArgument<'_>,
    contents: Type,
    buffer_size: usize,
) -> Option<Mismatch> {
    let size = contents.compound_size()?;
    let type_info = declared.type_info()?;
    // A lone element has no stride, and the kernel may use only its start.
    let is_alone = size >= buffer_size && size > type_info.size;
    // A kernel may treat all the numbers of a matrix alike, some at a time.
    let is_matrix = contents.numbers().zip(type_info.numbers).is_some_and(|(given, wanted)| {
        given.width == wanted.width && size > 4 * given.width && buffer_size % type_info.size == 0
    });
    let takes_bytes = type_info.numbers.is_some_and(|it| it.width == 1);
    let may_be_right = is_alone || is_matrix || takes_bytes;
    (size % type_info.size != 0 && type_info.size % size != 0 && !may_be_right).then(|| {
        let value = format!("a buffer of {} values, of {size} bytes each", contents.short());
        Mismatch::sure(value).with([true_size(declared, type_info)])
    })
}

fn other_numbers(declared: &DeclaredArgument<'_>, contents: Type) -> Option<Mismatch> {
    let given = judges_likely_types().then(|| contents.numbers())??;
    let wanted = declared.type_info()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    let is_judged = wanted.width > 1 && given.width > 1 && !is_half;
    (is_judged && wanted.is_float != given.is_float).then(|| {
        Mismatch::likely(format!("a buffer of {} values", contents.short()))
            .with(["if the kernel is meant to take their bits, fill the buffer with bytes"])
    })
}
