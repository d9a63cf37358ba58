//! Values that are not of their argument's type.

use super::{DeclaredArgument, Mismatch};
use crate::debug::functions::Class;
use crate::debug::record::{ArgumentKind, TypeInfo, RECORD};
use crate::debug::reports::with_article;
use alloc::{format, string::String};

/// Only the checked form has a Rust type to judge. `bits` are no object's address.
pub(super) fn wrong_kind(declared: &DeclaredArgument<'_>, bits: Option<usize>) -> Option<Mismatch> {
    let rust = declared.call.data()?;
    let value = || with_article(&rust.short());
    if declared.argument.takes_memory() {
        let is_wrong = match rust.numbers() {
            Some(given) => bits != Some(0) || given.is_float,
            None => bits != Some(0) && rust.is_pointer_to_numbers(),
        };
        let wanted = declared.argument.kind.noun()?;
        return is_wrong.then(|| Mismatch::sure(format!("{}, and no {wanted}", value())));
    }
    let given = rust.numbers().filter(|_| declared.argument.kind == ArgumentKind::Value)?;
    let wanted = declared.type_info()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    (wanted.is_float != given.is_float && !is_half).then(|| Mismatch::sure(value()))
}

/// Whether its size does not show in its name. A wrong one is then reported before the call, in
/// which a driver may crash or give a bare error.
pub(super) fn is_easily_missed(declared: &DeclaredArgument<'_>) -> bool {
    let is_plain = |type_info: &TypeInfo| {
        type_info.numbers.is_some_and(|it| it.components != 3)
            && type_info.built_in.as_ref() == Some(&declared.argument.type_name)
    };
    declared.argument.kind == ArgumentKind::Value && !declared.type_info().is_some_and(is_plain)
}

pub(super) fn wrong_size(
    declared: &DeclaredArgument<'_>,
    size: usize,
    bits: Option<usize>,
) -> Option<Mismatch> {
    if declared.argument.kind != ArgumentKind::Value {
        return None;
    }
    let type_info = declared
        .type_info()
        .filter(|type_info| type_info.size != size && !type_info.is_sampler())?;
    // A typedef may stand for `queue_t`, which takes a handle of the host's size.
    if type_info.built_in.is_none()
        && bits.and_then(|it| RECORD.find(Class::CommandQueue, it)).is_some()
    {
        return None;
    }
    let value = match declared.call.data() {
        Some(rust) => format!("{} of {size} bytes", with_article(&rust.short())),
        None => format!("{size} bytes"),
    };
    Some(Mismatch::sure(value).with([true_size(declared, type_info)]))
}

/// The size of the argument's type, and the usual reason why the host's differs.
pub(super) fn true_size(declared: &DeclaredArgument<'_>, type_info: &TypeInfo) -> String {
    let size = format!("`{}` has {} bytes", declared.argument.element(), type_info.size);
    match (&type_info.built_in, type_info.numbers) {
        (Some(name), Some(numbers)) if numbers.components == 3 => {
            format!("{size}, since a vector of 3 takes the room of 4. Use `cl_{name}`")
        }
        (Some(_), _) => size,
        (None, _) => format!(
            "{size}. Compare the fields: a vector is aligned to its size, and one of 3 takes the \
             room of 4, as `cl_float3` does"
        ),
    }
}
