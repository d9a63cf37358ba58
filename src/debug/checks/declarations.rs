//! Asks the driver how a kernel is declared.

use crate::debug::call::Call;
use crate::debug::driver::{about, Driver};
use crate::debug::record::{Argument, Declaration, Object, MOST_ARGUMENTS};
use crate::debug::rust::Numbers;
use crate::headers::*;
use alloc::{string::String, vec::Vec};

static UNKNOWN: Declaration =
    Declaration { name: String::new(), count: None, arguments: Vec::new() };

/// Asks once for each kernel, which is live.
pub(super) fn of<'a>(call: &Call<'_>, kernel: &'a Object) -> &'a Declaration {
    let Some(state) = kernel.kernel() else { return &UNKNOWN };
    if let Some(known) = state.declaration.get() {
        return known;
    }
    let subject = about!(call.driver, clGetKernelInfo(kernel.address));
    let count = subject.number(CL_KERNEL_NUM_ARGS).filter(|&count| count <= MOST_ARGUMENTS);
    // An older driver has no slot for the question about an argument.
    let asked = count.filter(|_| kernel.origin.version >= Some((1, 2))).unwrap_or(0);
    let arguments = (0..asked).map(|index| argument(call.driver, kernel.address, index));
    let arguments = arguments.collect::<Option<_>>().unwrap_or_default();
    let name = subject.text(CL_KERNEL_FUNCTION_NAME).unwrap_or_default();
    state.declaration.get_or_init(|| Declaration { name, count, arguments })
}

fn argument(driver: Driver, kernel: usize, index: u32) -> Option<Argument> {
    let subject = about!(driver, clGetKernelArgInfo(kernel, index));
    let address_space = subject.number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?;
    let type_name = subject.text(CL_KERNEL_ARG_TYPE_NAME).filter(|name| !name.is_empty())?;
    let qualifiers: cl_bitfield = subject.number(CL_KERNEL_ARG_TYPE_QUALIFIER).unwrap_or(0);
    Some(Argument {
        name: subject.text(CL_KERNEL_ARG_NAME).unwrap_or_default(),
        address_space,
        access: subject.number(CL_KERNEL_ARG_ACCESS_QUALIFIER).unwrap_or(CL_KERNEL_ARG_ACCESS_NONE),
        is_const: qualifiers & CL_KERNEL_ARG_TYPE_CONST != 0,
        is_pointer: type_name.ends_with('*'),
        numbers: Numbers::of_kernel(type_name.strip_suffix('*').unwrap_or(&type_name)),
        type_name,
    })
}
