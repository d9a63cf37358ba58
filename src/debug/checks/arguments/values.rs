//! Values that are not of their argument's type.

use super::{Mistake, Slot};
use crate::debug::functions::Class;
use crate::debug::record::{Shape, Takes, RECORD};
use crate::debug::reports::with_article;
use alloc::{format, string::String};

/// Only the checked form has a Rust type to judge. `bits` are no object's address.
pub(super) fn wrong_kind(slot: &Slot<'_>, bits: Option<usize>) -> Option<Mistake> {
    let rust = slot.call.data()?;
    let value = || with_article(&rust.short());
    if slot.argument.takes_memory() {
        let is_wrong = match rust.numbers() {
            Some(given) => bits != Some(0) || given.is_float,
            None => bits != Some(0) && rust.is_pointer_to_numbers(),
        };
        let wanted = slot.argument.takes.noun()?;
        return is_wrong.then(|| Mistake::sure(format!("{}, and no {wanted}", value())));
    }
    let given = rust.numbers().filter(|_| slot.argument.takes == Takes::Value)?;
    let wanted = slot.shape()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    (wanted.is_float != given.is_float && !is_half).then(|| Mistake::sure(value()))
}

/// Whether its size does not show in its name. A wrong one is then reported before the call, in
/// which a driver may crash or give a bare error.
pub(super) fn is_easily_missed(slot: &Slot<'_>) -> bool {
    let is_plain = |shape: &Shape| {
        shape.numbers.is_some_and(|it| it.lanes != 3)
            && shape.built_in.as_ref() == Some(&slot.argument.type_name)
    };
    slot.argument.takes == Takes::Value && !slot.shape().is_some_and(is_plain)
}

pub(super) fn wrong_size(slot: &Slot<'_>, size: usize, bits: Option<usize>) -> Option<Mistake> {
    if slot.argument.takes != Takes::Value {
        return None;
    }
    let shape = slot.shape().filter(|shape| shape.size != size && !shape.is_sampler())?;
    // A typedef may stand for `queue_t`, which takes a handle of the host's size.
    if shape.built_in.is_none()
        && bits.and_then(|it| RECORD.find(Class::CommandQueue, it)).is_some()
    {
        return None;
    }
    let value = match slot.call.data() {
        Some(rust) => format!("{} of {size} bytes", with_article(&rust.short())),
        None => format!("{size} bytes"),
    };
    Some(Mistake::sure(value).with([true_size(slot, shape)]))
}

/// The size of the argument's type, and the usual reason why the host's differs.
pub(super) fn true_size(slot: &Slot<'_>, shape: &Shape) -> String {
    let size = format!("`{}` has {} bytes", slot.argument.element(), shape.size);
    match (&shape.built_in, shape.numbers) {
        (Some(name), Some(numbers)) if numbers.lanes == 3 => {
            format!("{size}, since a vector of 3 takes the room of 4. Use `cl_{name}`")
        }
        (Some(_), _) => size,
        (None, _) => format!(
            "{size}. Compare the fields: a vector is aligned to its size, and one of 3 takes the \
             room of 4, as `cl_float3` does"
        ),
    }
}
