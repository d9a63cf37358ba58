//! A kernel's name and arguments, from its driver.

use super::objects::{Argument, Declaration, Object};
use super::questions::about;
use crate::headers::*;
use alloc::{format, string::String, sync::Arc, vec::Vec};

/// More arguments than this are a garbage answer.
const MOST: u32 = 1 << 12;

/// Asks once for each kernel, which is live.
pub(super) fn of(kernel: &Object) -> Arc<Declaration> {
    if let Some(known) = &kernel.state().declaration {
        return known.clone();
    }
    let address = kernel.address;
    let subject = about!(clGetKernelInfo(address));
    let count = subject.number(CL_KERNEL_NUM_ARGS).filter(|&count| count <= MOST);
    let argument = |index: u32| {
        let subject = about!(clGetKernelArgInfo(address, index));
        Some(Argument {
            address_space: subject.number(CL_KERNEL_ARG_ADDRESS_QUALIFIER)?,
            type_name: subject.text(CL_KERNEL_ARG_TYPE_NAME).filter(|name| !name.is_empty())?,
            name: subject.text(CL_KERNEL_ARG_NAME).unwrap_or_default(),
        })
    };
    // An older driver has no slot for this question.
    let asked = count.filter(|_| kernel.origin.version >= Some((1, 2))).unwrap_or(0);
    let arguments = (0..asked).map(argument).collect::<Option<Vec<_>>>().unwrap_or_default();
    let name = subject.text(CL_KERNEL_FUNCTION_NAME).unwrap_or_default();
    let declaration = Arc::new(Declaration { name, count, arguments });
    kernel.state().declaration = Some(declaration.clone());
    declaration
}

impl Declaration {
    /// As in "kernel `scale`".
    pub(super) fn kernel(&self) -> String {
        match &*self.name {
            "" => "the kernel".into(),
            name => format!("kernel `{name}`"),
        }
    }

    pub(super) fn argument(&self, index: u32) -> Option<&Argument> {
        self.arguments.get(index as usize)
    }

    /// As in "argument 1 of kernel `scale`".
    pub(super) fn position(&self, index: u32) -> String {
        format!("argument {index} of {}", self.kernel())
    }
}

impl Argument {
    /// As in "`global float* values`".
    pub(super) fn quoted(&self) -> String {
        let space = match self.address_space {
            _ if !self.type_name.ends_with('*') => "",
            CL_KERNEL_ARG_ADDRESS_GLOBAL => "global ",
            CL_KERNEL_ARG_ADDRESS_CONSTANT => "constant ",
            CL_KERNEL_ARG_ADDRESS_LOCAL => "local ",
            _ => "",
        };
        format!("`{}`", format!("{space}{} {}", self.type_name, self.name).trim_end())
    }

    /// Whether it takes a buffer or an image.
    pub(super) fn takes_memory(&self) -> bool {
        matches!(self.address_space, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT)
    }
}
