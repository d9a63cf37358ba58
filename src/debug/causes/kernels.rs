//! What is wrong with a kernel's arguments.

use super::Case;
use crate::debug::function::{Action, KERNEL};
use crate::debug::look_ups;
use crate::debug::{declaration, text::with_article, types::Rust};
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

/// The argument whose index, size or value was refused.
pub(super) fn argument(Case { call, .. }: &Case<'_>) -> Option<String> {
    let kernel = call.first(KERNEL).filter(|_| call.function.action == Action::SetsArgument)?;
    let (declaration, index) = (declaration::of(kernel), call.word("arg_index")? as u32);
    if let Some(count) = declaration.count.filter(|&count| index >= count) {
        let all = Vec::from_iter(declaration.arguments.iter().map(|argument| argument.quoted()));
        let all = if all.is_empty() { String::new() } else { format!(": {}", all.join(", ")) };
        let (kernel, ending) = (declaration.kernel(), if count == 1 { "" } else { "s" });
        let has = format!("{kernel} has {count} argument{ending}, counted from 0{all}");
        return Some(format!("there is no argument {index}, since {has}"));
    }
    let given = match (call.size("arg_size"), call.word("arg_value")?, call.data) {
        (None, ..) => "a pointer".into(),
        (Some(size), 0, _) => format!("null and the size {size}"),
        (Some(size), _, "") => format!("{size} bytes"),
        (Some(size), _, data) => {
            format!("{} of {size} bytes", with_article(&Rust::new(data).short()))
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

pub(super) fn unset_arguments(Case { call, .. }: &Case<'_>) -> Option<String> {
    let kernel = call.first(KERNEL).filter(|_| !look_ups::may_hide(KERNEL))?;
    let declaration = declaration::of(kernel);
    let unset =
        (0..declaration.count?).filter(|index| !kernel.state().arguments.contains_key(index));
    let line = |index| match declaration.argument(index) {
        Some(argument) => {
            format!("{}, {}, was never set\n", declaration.position(index), argument.quoted())
        }
        None => format!("{} was never set\n", declaration.position(index)),
    };
    Some(String::from_iter(unset.map(line))).filter(|lines| !lines.is_empty())
}
