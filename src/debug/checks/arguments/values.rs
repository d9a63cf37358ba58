//! Values that are not of their argument's type.

use super::{DeclaredArgument, Mismatch};
use crate::debug::functions::{Class, P};
use crate::debug::record::{ArgumentKind, TypeInfo, RECORD};
use crate::debug::reports::{collects_suspicions, judges_likely_types, with_article};
use crate::debug::rust_types::{NumericType, Type};
use crate::debug::system::word::read;
use alloc::{format, string::String, vec::Vec};
use core::num::FpCategory;

/// Only the checked form has a Rust type to judge. `bits` are no object's address.
pub(super) fn wrong_kind(declared: &DeclaredArgument<'_>, bits: Option<usize>) -> Option<Mismatch> {
    let rust = declared.call.data()?;
    let mismatch = match declared.argument.takes_memory() {
        true => number_for_an_object(declared, rust, bits),
        false => other_number(declared, rust),
    };
    Some(Mismatch { needs_rust: true, ..mismatch? })
}

fn number_for_an_object(
    declared: &DeclaredArgument<'_>,
    rust: Type,
    bits: Option<usize>,
) -> Option<Mismatch> {
    let is_wrong = match rust.numbers() {
        Some(given) => bits != Some(0) || given.is_float,
        None => bits != Some(0) && rust.is_pointer_to_numbers(),
    };
    let wanted = declared.argument.kind.noun().filter(|_| is_wrong)?;
    Some(Mismatch::sure(format!("{}, and no {wanted}", with_article(&rust.short()))))
}

/// An integer for a float, or the reverse.
fn other_number(declared: &DeclaredArgument<'_>, rust: Type) -> Option<Mismatch> {
    let given = rust.numbers().filter(|_| declared.argument.kind == ArgumentKind::Value)?;
    let wanted = declared.type_info()?.numbers?;
    // `cl_half` is an integer to Rust.
    let is_half = wanted.width == 2 && given.width == 2;
    if wanted.is_float == given.is_float || is_half {
        return None;
    }
    let value = || with_article(&rust.short());
    let Some(components) = components(declared).map(Vec::from_iter) else {
        return Some(Mismatch::sure(value()));
    };
    if components.iter().all(|&bits| bits == 0) {
        return None;
    }
    let is_no_float = |&bits: &u64| {
        matches!(category(bits, wanted.width), Some(FpCategory::Subnormal | FpCategory::Nan))
    };
    match given.is_float || components.iter().any(is_no_float) {
        true => Some(Mismatch::sure(value())),
        false => judges_likely_types().then(|| {
            Mismatch::likely(value())
                .with(["if it has a float's bits, pass that float, or its bytes"])
        }),
    }
}

/// Without a Rust type, only the bits can show that a small integer stands for a float.
pub(super) fn subnormal(declared: &DeclaredArgument<'_>) -> Option<Mismatch> {
    if declared.call.data().is_some()
        || declared.argument.kind != ArgumentKind::Value
        || !collects_suspicions()
    {
        return None;
    }
    let width = declared.type_info()?.numbers.filter(|it| it.is_float)?.width;
    let bits =
        components(declared)?.find(|&bits| category(bits, width) == Some(FpCategory::Subnormal))?;
    let integer = if width == 4 { (bits as i32).into() } else { bits as i64 };
    let advice =
        "as a float, that is a subnormal number. If the integer's value is meant, convert it";
    Some(Mismatch::likely(format!("the bits of the integer {integer}")).with([advice]))
}

/// The bits of each number that the kernel gets, unless the value has another size than its type.
fn components(declared: &DeclaredArgument<'_>) -> Option<impl Iterator<Item = u64>> {
    let (call, type_info) = (declared.call, declared.type_info()?);
    let (value, NumericType { width, components, .. }) =
        (call.word(P::arg_value)?, type_info.numbers?);
    // SAFETY: the program passes a value of this size, or null.
    let component = move |at| unsafe {
        match width {
            1 => read::<u8>(value, at).map(u64::from),
            2 => read::<u16>(value, at).map(u64::from),
            4 => read::<u32>(value, at).map(u64::from),
            _ => read(value, at),
        }
    };
    (call.size(P::arg_size)? == type_info.size).then(|| (0..components).map_while(component))
}

fn category(bits: u64, width: usize) -> Option<FpCategory> {
    match width {
        4 => Some(f32::from_bits(bits as u32).classify()),
        8 => Some(f64::from_bits(bits).classify()),
        _ => None,
    }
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
