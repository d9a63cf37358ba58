//! Buffers whose elements are not of the type that their argument points to.

use super::{values::true_size, Mistake, Slot};
use crate::debug::call::Call;
use crate::debug::record::{Form, Memory, Object, Shape, Takes};
use crate::debug::reports::collects_suspicions;
use crate::debug::rust::Type;
use crate::debug::system::lock;
use alloc::{format, sync::Arc, vec::Vec};

/// Once a buffer has served a kernel, only a launch shows which one its values are for.
pub(super) fn wrong_when_set(slot: &Slot<'_>, buffer: &Object) -> Option<Mistake> {
    let memory = buffer.memory().filter(|it| !lock(&it.storage.contents).has_served)?;
    let mistake = wrong(slot, memory)?;
    if may_convert_in_place(slot, memory) {
        lock(&memory.storage.contents).is_doubted = true;
        return None;
    }
    lock(&memory.storage.contents).is_accused = true;
    Some(mistake)
}

/// Whether the slot may be an output, and the values may be meant for another of the kernel's.
fn may_convert_in_place(slot: &Slot<'_>, buffer: &Memory) -> bool {
    let Some(held) = held(buffer) else { return false };
    let is_of_their_type = |shape: &Shape| match held.numbers().zip(shape.numbers) {
        Some((given, wanted)) => (given.is_float, given.width) == (wanted.is_float, wanted.width),
        None => held.compound_size() == Some(shape.size),
    };
    let is_meant = |other: Slot<'_>| {
        (held.is_of_f64() || other.argument.is_only_read())
            && other.shape().is_some_and(is_of_their_type)
            && wrong(&other, buffer).is_none()
    };
    let all = (0..).map_while(|index| Slot::new(slot.call, slot.kernel, index));
    !slot.argument.is_only_read()
        && all.filter(|it| it.argument.takes == Takes::Buffer).any(is_meant)
}

fn held(buffer: &Memory) -> Option<Type> {
    lock(&buffer.storage.contents).of(buffer.offset..buffer.offset.checked_add(buffer.size)?)
}

/// `buffers` are the kernel's arguments that the host has filled, with their indices.
pub(crate) fn judge_at_launch(call: &Call<'_>, kernel: &Object, buffers: &[(u32, Arc<Object>)]) {
    let verdicts = Vec::from_iter(buffers.iter().filter_map(|(index, buffer)| {
        let memory = buffer.memory().filter(|it| !lock(&it.storage.contents).is_accused)?;
        let slot = Slot::new(call, kernel, *index)?;
        Some((&memory.storage, wrong(&slot, memory), slot))
    }));
    // A kernel that converts in place takes one buffer as two types.
    let suited = verdicts.iter().filter(|(_, mistake, _)| mistake.is_none());
    let suited = Vec::from_iter(suited.map(|&(storage, ..)| storage));
    for (storage, mistake, slot) in verdicts {
        if let Some(mistake) = mistake.filter(|_| !suited.iter().any(|it| Arc::ptr_eq(it, storage)))
        {
            slot.report(mistake);
        }
    }
}

fn wrong(slot: &Slot<'_>, buffer: &Memory) -> Option<Mistake> {
    if slot.argument.takes != Takes::Buffer || buffer.form != Form::Buffer {
        return None;
    }
    let held = held(buffer)?;
    too_wide(slot, held)
        .or_else(|| wrong_stride(slot, held, buffer.size))
        .or_else(|| other_numbers(slot, held))
}

/// `1.0` is an `f64` unless something says otherwise.
fn too_wide(slot: &Slot<'_>, held: Type) -> Option<Mistake> {
    let wanted = held.is_of_f64().then(|| slot.shape()?.numbers)??;
    (wanted.is_float && wanted.width == 4).then(|| Mistake::sure("a buffer of f64 values".into()))
}

fn wrong_stride(slot: &Slot<'_>, held: Type, buffer_size: usize) -> Option<Mistake> {
    let size = held.compound_size()?;
    let shape = slot.shape()?;
    // A lone element has no stride, and the kernel may use only its start.
    let is_alone = size >= buffer_size && size > shape.size;
    // A kernel may treat all the numbers of a matrix alike, some at a time.
    let is_matrix = held.numbers().zip(shape.numbers).is_some_and(|(given, wanted)| {
        given.width == wanted.width && size > 4 * given.width && buffer_size % shape.size == 0
    });
    let takes_bytes = shape.numbers.is_some_and(|it| it.width == 1);
    let may_be_right = is_alone || is_matrix || takes_bytes;
    (size % shape.size != 0 && shape.size % size != 0 && !may_be_right).then(|| {
        let value = format!("a buffer of {} values, of {size} bytes each", held.short());
        Mistake::sure(value).with([true_size(slot, shape)])
    })
}

fn other_numbers(slot: &Slot<'_>, held: Type) -> Option<Mistake> {
    let given = collects_suspicions().then(|| held.numbers())??;
    let wanted = slot.shape()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    let is_judged = wanted.width > 1 && given.width > 1 && !is_half;
    (is_judged && wanted.is_float != given.is_float).then(|| {
        Mistake::likely(format!("a buffer of {} values", held.short()))
            .with(["if the kernel is meant to take their bits, fill the buffer with bytes"])
    })
}
