//! What is known of a function. `generator/debug.rs` says it for those of the headers.

use crate::names::Name;

/// What reports call a kind of object, such as "event".
pub type Class = &'static str;

pub(super) const ALLOCATION: Class = "allocation";
pub(super) const CONTEXT: Class = "context";
pub(super) const EVENT: Class = "event";
pub(super) const KERNEL: Class = "kernel";
pub(super) const MEMORY: Class = "memory object";
pub(super) const PROGRAM: Class = "program";
pub(super) const QUEUE: Class = "command queue";
pub(super) const SAMPLER: Class = "sampler";

/// A major and a minor number.
pub(super) type Version = (u32, u32);

pub(crate) struct Function<'a> {
    pub name: &'static str,
    pub parameters: &'a [(&'static str, Role)],
    pub gives: Gives,
    /// The version of OpenCL that added it, unless it is an extension's.
    pub version: Option<Version>,
    pub action: Action,
}

/// What a parameter is to its function.
#[derive(Clone, Copy)]
pub enum Role {
    Number,
    Signed,
    Named(fn(u64) -> Name),
    /// An address that is not followed.
    Opaque,
    /// Of a type of the user's own.
    Unknown,
    Text,
    Format,
    Descriptor,
    /// As many as `work_dim` says.
    Sizes,
    /// An origin or a region.
    Triple,
    /// With what names its keys, and the size of an entry.
    Properties(fn(u64) -> Name, usize),
    /// The place for the status.
    ErrorCode,
    Used(Class),
    /// With the position of its count.
    UsedList(Class, usize),
    Retained(Class),
    Released(Class),
    /// Allocations, with the position of their count.
    FreedList(usize),
    /// The place for a new object.
    MadeOne(Class),
    /// The place for new objects. The room stands before it, and their [`Role::Total`] after it.
    MadeList(Class),
    /// As [`Role::MadeList`], for objects that exist already and are not counted.
    FoundList(Class),
    Total,
    /// The place for a handle of which nothing is known.
    Foreign,
}

/// What a function returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    Nothing,
    Status,
    Made(Class),
    Address,
    /// Perhaps a handle, of which nothing is known.
    Foreign,
}

/// What a function does, beyond what its parameters' roles say.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    Asks,
    Launches,
    /// It gives the address of the function `func_name`.
    LooksUp,
    SetsArgument,
    /// It may change what a buffer holds.
    Writes,
    Other,
}
