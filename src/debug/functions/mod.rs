//! What is known of a function. `generator/debug/` says it for those of the headers.

pub(crate) mod action;
pub(crate) mod command;
pub(crate) mod guess;
pub(crate) mod signatures;
pub(crate) mod type_roles;

pub(crate) use action::Action;
pub(crate) use signatures::{Class, P};

use crate::names::Name;
use command::Command;

/// A major and a minor number.
pub(crate) type Version = (u32, u32);

pub(crate) struct Function<'a> {
    pub name: &'static str,
    pub parameters: &'a [Parameter],
    pub returns: Returns,
    /// The version of OpenCL that added it, unless it is an extension's.
    pub version: Option<Version>,
    pub action: Action,
    /// Where each [`P`] is among the parameters. One that it lacks is beyond them.
    pub positions: [u8; P::COUNT],
    /// The position of the [`Role::ErrorCode`].
    pub status: Option<usize>,
    /// The position of the place for new or found objects.
    pub made: Option<usize>,
}

pub(crate) struct Parameter {
    pub name: &'static str,
    /// Nothing for a name that only a table from `extension!` has.
    pub key: Option<P>,
    pub role: Role,
}

impl<'a> Function<'a> {
    pub(crate) const fn new(
        name: &'static str,
        parameters: &'a [Parameter],
        returns: Returns,
        version: Option<Version>,
        action: Action,
    ) -> Self {
        let (mut positions, mut status, mut made, mut at) = ([u8::MAX; P::COUNT], None, None, 0);
        while at < parameters.len() {
            if let Some(key) = parameters[at].key {
                positions[key as usize] = at as u8;
            }
            match parameters[at].role {
                Role::ErrorCode => status = Some(at),
                Role::MadeOne(_) | Role::MadeList(_) | Role::FoundList(_) => made = Some(at),
                _ => {}
            }
            at += 1;
        }
        Self { name, parameters, returns, version, action, positions, status, made }
    }

    /// Whether it enqueues a kernel.
    pub(crate) fn is_launch(&self) -> bool {
        self.command().is_some_and(|it| {
            matches!(it.kind, command::CommandKind::Launch(_)) && !it.is_recorded()
        })
    }

    pub(crate) fn command(&self) -> Option<&'static Command> {
        match self.action {
            Action::Command(command) => Some(command),
            _ => None,
        }
    }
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
pub enum Returns {
    Nothing,
    Status,
    Made(Class),
    Address,
    /// Perhaps a handle, of which nothing is known.
    Foreign,
}
