//! A kernel's name and arguments, as its source declares them.

use crate::debug::rust_types::NumericType;
use crate::headers::*;
use alloc::{format, string::String, vec::Vec};
use std::sync::OnceLock;

#[derive(Clone, Default)]
pub(crate) struct Declaration {
    pub name: String,
    pub count: Option<u32>,
    /// Empty if they are not known.
    pub arguments: Vec<Argument>,
    /// Whether the driver says that this build has not kept them.
    pub is_withheld: bool,
}

#[derive(Clone)]
pub(crate) struct Argument {
    pub name: String,
    /// As in `float*`.
    pub type_name: String,
    pub address_space: cl_kernel_arg_address_qualifier,
    pub access: cl_kernel_arg_access_qualifier,
    /// Whether it points to what is `const`.
    pub is_const: bool,
    pub kind: ArgumentKind,
    /// What it is or points to. For a type of the program's own, that is set once it was asked for.
    pub type_info: OnceLock<Option<TypeInfo>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ArgumentKind {
    Value,
    /// Or a pointer into an allocation.
    Buffer,
    Image,
    Pipe,
    Sampler,
    /// Only a size.
    LocalMemory,
    Other,
}

/// What a type's name stands for.
#[derive(Clone, PartialEq)]
pub(crate) struct TypeInfo {
    pub size: usize,
    /// The type of OpenCL C that it is, as `float3`. Nothing for a struct.
    pub built_in: Option<String>,
    pub numbers: Option<NumericType>,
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
        format!("`{}`", self.declared())
    }

    pub(crate) fn declared(&self) -> String {
        let qualifier = match (self.kind, self.access) {
            (ArgumentKind::Buffer, _) if self.address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT => {
                "constant "
            }
            (ArgumentKind::Buffer, _) if self.is_const => "global const ",
            (ArgumentKind::Buffer, _) => "global ",
            (ArgumentKind::LocalMemory, _) => "local ",
            (ArgumentKind::Image, CL_KERNEL_ARG_ACCESS_READ_ONLY) => "read_only ",
            (ArgumentKind::Image, CL_KERNEL_ARG_ACCESS_WRITE_ONLY) => "write_only ",
            (ArgumentKind::Pipe, _) => "pipe ",
            _ => "",
        };
        format!("{qualifier}{} {}", self.type_name, self.name).trim_end().into()
    }

    /// The name of the type that it is or points to.
    pub(crate) fn element(&self) -> &str {
        self.type_name.strip_suffix('*').unwrap_or(&self.type_name).trim_end()
    }

    pub(crate) fn is_only_read(&self) -> bool {
        match self.kind == ArgumentKind::Buffer {
            true => self.is_const || self.address_space == CL_KERNEL_ARG_ADDRESS_CONSTANT,
            false => self.access == CL_KERNEL_ARG_ACCESS_READ_ONLY,
        }
    }

    /// Whether it takes a memory object.
    pub(crate) fn takes_memory(&self) -> bool {
        matches!(self.kind, ArgumentKind::Buffer | ArgumentKind::Image | ArgumentKind::Pipe)
    }
}

impl ArgumentKind {
    /// What a person calls it, if it is an object.
    pub(crate) fn noun(self) -> Option<&'static str> {
        match self {
            Self::Buffer => Some("buffer"),
            Self::Image => Some("image"),
            Self::Pipe => Some("pipe"),
            Self::Sampler => Some("sampler"),
            Self::Value | Self::LocalMemory | Self::Other => None,
        }
    }
}

impl TypeInfo {
    /// For a number or a vector, such as `uint` or `float4`.
    pub(crate) fn of_numbers(name: &str) -> Option<Self> {
        let numbers = NumericType::of_kernel(name)?;
        let size = numbers.width * numbers.components.next_power_of_two();
        Some(Self { size, built_in: Some(name.into()), numbers: Some(numbers) })
    }

    pub(crate) fn is_sampler(&self) -> bool {
        self.numbers.is_none() && self.built_in.as_deref() == Some("sampler_t")
    }
}
