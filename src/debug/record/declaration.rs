//! A kernel's name and arguments, as its source declares them.

use crate::debug::rust::Numbers;
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};

#[derive(Default)]
pub(crate) struct Declaration {
    pub name: String,
    pub count: Option<u32>,
    /// Empty if the driver does not tell.
    pub arguments: Vec<Argument>,
}

pub(crate) struct Argument {
    pub name: String,
    /// As in `float*`.
    pub type_name: String,
    pub address_space: cl_kernel_arg_address_qualifier,
    pub access: cl_kernel_arg_access_qualifier,
    /// Whether it points to what is `const`.
    pub is_const: bool,
    pub is_pointer: bool,
    /// What it is or points to, if that is numbers.
    pub numbers: Option<Numbers>,
}

impl Declaration {
    /// As in "kernel `scale`".
    pub(crate) fn kernel(&self) -> String {
        match &*self.name {
            "" => "the kernel".into(),
            name => format!("kernel `{name}`"),
        }
    }

    pub(crate) fn argument(&self, index: u32) -> Option<&Argument> {
        self.arguments.get(index as usize)
    }

    /// As in "argument 1 of kernel `scale`".
    pub(crate) fn position(&self, index: u32) -> String {
        format!("argument {index} of {}", self.kernel())
    }
}

impl Argument {
    /// As in "`global float* values`".
    pub(crate) fn quoted(&self) -> String {
        let space = match self.address_space {
            _ if !self.is_pointer => "",
            CL_KERNEL_ARG_ADDRESS_GLOBAL => "global ",
            CL_KERNEL_ARG_ADDRESS_CONSTANT => "constant ",
            CL_KERNEL_ARG_ADDRESS_LOCAL => "local ",
            _ => "",
        };
        format!("`{}`", format!("{space}{} {}", self.type_name, self.name).trim_end())
    }

    /// Whether it takes a buffer or an image.
    pub(crate) fn takes_memory(&self) -> bool {
        matches!(self.address_space, CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT)
    }
}
