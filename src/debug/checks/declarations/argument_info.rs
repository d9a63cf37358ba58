//! A kernel's declaration, from the driver's queries.

use super::complete_types::is_in_word;
use crate::calls::Error;
use crate::debug::driver::{about, Driver};
use crate::debug::functions::Version;
use crate::debug::record::{Argument, ArgumentKind, Declaration, TypeInfo, MOST_ARGUMENTS};
use crate::headers::*;
use std::sync::OnceLock;

/// The first version that has the question about an argument. An older driver has no slot for it.
pub(super) const HAS_ARGUMENT_INFO: Option<Version> = Some((1, 2));

pub(super) fn kernel(driver: Driver, kernel: usize, version: Option<Version>) -> Declaration {
    let query = about!(driver, clGetKernelInfo(kernel));
    let count = query.number(CL_KERNEL_NUM_ARGS).filter(|&count| count <= MOST_ARGUMENTS);
    let asked = count.filter(|_| version >= HAS_ARGUMENT_INFO).unwrap_or(0);
    let arguments: Result<_, _> = (0..asked).map(|index| argument(driver, kernel, index)).collect();
    Declaration {
        name: query.text(CL_KERNEL_FUNCTION_NAME).unwrap_or_default(),
        count,
        is_withheld: matches!(arguments, Err(Error(CL_KERNEL_ARG_INFO_NOT_AVAILABLE))),
        arguments: arguments.unwrap_or_default(),
    }
}

fn argument(driver: Driver, kernel: usize, index: u32) -> Result<Argument, Error> {
    let query = about!(driver, clGetKernelArgInfo(kernel, index));
    let type_name = query.try_text(CL_KERNEL_ARG_TYPE_NAME)?;
    let address_space = query.number(CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    let address_space = address_space.filter(|_| !type_name.is_empty());
    let qualifiers: cl_bitfield = query.number(CL_KERNEL_ARG_TYPE_QUALIFIER).unwrap_or(0);
    let mut argument = Argument {
        name: query.text(CL_KERNEL_ARG_NAME).unwrap_or_default(),
        address_space: address_space.ok_or(Error(CL_KERNEL_ARG_INFO_NOT_AVAILABLE))?,
        access: query.number(CL_KERNEL_ARG_ACCESS_QUALIFIER).unwrap_or(CL_KERNEL_ARG_ACCESS_NONE),
        is_const: qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0,
        type_name,
        kind: ArgumentKind::Other,
        type_info: OnceLock::new(),
    };
    argument.kind = kind(&argument, qualifiers);
    let type_info = TypeInfo::of_numbers(argument.element());
    if type_info.is_some() || !has_own_type(&argument) {
        argument.type_info = type_info.into();
    }
    Ok(argument)
}

fn kind(argument: &Argument, qualifiers: cl_bitfield) -> ArgumentKind {
    let has_access = matches!(
        argument.access,
        CL_KERNEL_ARG_ACCESS_READ_ONLY
            | CL_KERNEL_ARG_ACCESS_WRITE_ONLY
            | CL_KERNEL_ARG_ACCESS_READ_WRITE
    );
    match (argument.address_space, argument.type_name.ends_with('*')) {
        _ if qualifiers & CL_KERNEL_ARG_TYPE_PIPE != 0 => ArgumentKind::Pipe,
        (CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT, true) => {
            ArgumentKind::Buffer
        }
        (CL_KERNEL_ARG_ADDRESS_LOCAL, _) => ArgumentKind::LocalMemory,
        (_, true) => ArgumentKind::Other,
        _ if argument.type_name == "sampler_t" => ArgumentKind::Sampler,
        _ if has_access => ArgumentKind::Image,
        (CL_KERNEL_ARG_ADDRESS_PRIVATE, _) if argument.type_name != "queue_t" => {
            ArgumentKind::Value
        }
        _ => ArgumentKind::Other,
    }
}

/// Whether a probe can name its type. A struct without a name has a description in place of one.
fn has_own_type(argument: &Argument) -> bool {
    let name = match argument.element().split_once(' ') {
        Some(("struct" | "union" | "enum", name)) => name,
        _ => argument.element(),
    };
    matches!(argument.kind, ArgumentKind::Value | ArgumentKind::Buffer)
        && !["", "void"].contains(&name)
        && name.bytes().all(is_in_word)
}
