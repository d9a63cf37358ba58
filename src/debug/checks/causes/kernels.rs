//! What is wrong with a kernel's arguments.

use super::FailedCall;
use crate::debug::checks::declarations;
use crate::debug::functions::{action::ArgumentValue, Action, Class, P};
use crate::debug::{record::unwatched_functions, reports::with_article};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

/// The argument whose index, size or value was refused.
pub(super) fn argument(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let Action::SetsArgument(how) = call.function.action else { return None };
    let kernel = call.first(Class::Kernel)?;
    let (declaration, index) = (declarations::of(call, kernel), call.word(P::arg_index)? as u32);
    if let Some(count) = declaration.count.filter(|&count| index >= count) {
        let all = Vec::from_iter(declaration.arguments.iter().map(|argument| argument.quoted()));
        let all = if all.is_empty() { String::new() } else { format!(": {}", all.join(", ")) };
        let (kernel, ending) = (declaration.kernel(), if count == 1 { "" } else { "s" });
        let has = format!("{kernel} has {count} argument{ending}, counted from 0{all}");
        return Some(format!("there is no argument {index}, since {has}"));
    }
    let given = match (
        call.size(P::arg_size).filter(|_| how != ArgumentValue::Pointer),
        call.word(P::arg_value)?,
        call.data(),
    ) {
        (None, ..) => "a pointer".into(),
        (Some(size), 0, _) => format!("null and the size {size}"),
        (Some(size), _, None) => format!("{size} bytes"),
        (Some(size), _, Some(data)) => {
            format!("{} of {size} bytes", with_article(&data.short()))
        }
    };
    let position = declaration.position(index);
    Some(match declaration.argument(index) {
        Some(argument) if argument.address_space == CL_KERNEL_ARG_ADDRESS_LOCAL => format!(
            "{position} is {}, and was given {given}. It takes only a size above 0, as from `set_local_argument`",
            argument.quoted()
        ),
        Some(argument) => format!("{position} is {}, and was given {given}", argument.quoted()),
        None => format!("{position} was given {given}"),
    })
}

pub(super) fn unset_arguments(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let kernel =
        call.first(Class::Kernel).filter(|_| !unwatched_functions::may_hide(Class::Kernel))?;
    let declaration = declarations::of(call, kernel);
    let state = kernel.kernel()?;
    let unset = (0..declaration.count?).filter(|&index| !state.is_set(index));
    let line = |index| match declaration.argument(index) {
        Some(argument) => {
            format!("{}, {}, was never set\n", declaration.position(index), argument.quoted())
        }
        None => format!("{} was never set\n", declaration.position(index)),
    };
    Some(String::from_iter(unset.map(line))).filter(|lines| !lines.is_empty())
}
