//! Buffers whose elements are not of the type that their argument points to.

use super::{values::true_size, Mistake, Slot};
use crate::debug::call::Call;
use crate::debug::record::{Form, Memory, Object, Takes};
use crate::debug::reports::Kind;
use crate::debug::rust::Type;
use crate::debug::system::{lock, variables::IS_STRICT};
use alloc::{format, sync::Arc, vec::Vec};

/// Once a buffer has served a kernel, only a launch shows which one its values are for.
pub(super) fn wrong_when_set(slot: &Slot<'_>, buffer: &Object) -> Option<Mistake> {
    let memory = buffer.memory().filter(|it| !lock(&it.storage.contents).has_served)?;
    let mistake = wrong(slot, memory)?;
    lock(&memory.storage.contents).is_accused = true;
    Some(mistake)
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
    let bytes = buffer.offset..buffer.offset.checked_add(buffer.size)?;
    let held = lock(&buffer.storage.contents).of(bytes)?;
    too_wide(slot, held)
        .or_else(|| wrong_stride(slot, held, buffer.size))
        .or_else(|| other_numbers(slot, held))
}

/// `1.0` is an `f64` unless something says otherwise.
fn too_wide(slot: &Slot<'_>, held: Type) -> Option<Mistake> {
    let wanted = held.is_of_f64().then(|| slot.shape()?.numbers)??;
    (wanted.is_float && wanted.width == 4)
        .then(|| Mistake::sure("a buffer of f64 values".into(), None))
}

fn wrong_stride(slot: &Slot<'_>, held: Type, buffer_size: usize) -> Option<Mistake> {
    let size = held.compound_size()?;
    let shape = slot.shape()?;
    // A lone element has no stride, and the kernel may use only its start.
    let is_alone = size >= buffer_size && size > shape.size;
    (size % shape.size != 0 && shape.size % size != 0 && !is_alone).then(|| {
        let value = format!("a buffer of {} values, of {size} bytes each", held.short());
        Mistake::sure(value, Some(true_size(slot, shape)))
    })
}

fn other_numbers(slot: &Slot<'_>, held: Type) -> Option<Mistake> {
    let given = IS_STRICT.then(|| held.numbers())??;
    let wanted = slot.shape()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    let is_judged = wanted.width > 1 && given.width > 1 && !is_half;
    (is_judged && wanted.is_float != given.is_float).then(|| Mistake {
        kind: Kind::Suspicion,
        value: format!("a buffer of {} values", held.short()),
        advice: Some(
            "if the kernel is meant to take their bits, fill the buffer with bytes".into(),
        ),
    })
}
