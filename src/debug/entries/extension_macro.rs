//! The functions of tables from `extension!`, of which only the Rust types are known.

use crate::debug::functions::{action::ArgumentValue, guess::Guess};
use crate::debug::functions::{type_roles::HasRole, Action, Function, Parameter, Returns, Role, P};
use crate::debug::system::thread;
use crate::debug::system::word::{from_word, word};
use crate::debug::{record::RECORD, watch::watch};
use crate::headers::cl_int;
use alloc::vec::Vec;
use core::{cell::Cell, ops::Deref};

/// An argument. Where its type is not known, a call of `describe` goes on to `Unknown`.
pub struct TypedArgument<'a, T>(pub &'a T);

impl<T: HasRole> TypedArgument<'_, T> {
    /// Its role and its word.
    pub fn describe(&self) -> (Role, u64) {
        self.0.role_and_word()
    }
}

pub struct Unknown;

impl Unknown {
    pub fn describe(&self) -> (Role, u64) {
        (Role::Unknown, 0)
    }
}

impl<T> Deref for TypedArgument<'_, T> {
    type Target = Unknown;

    fn deref(&self) -> &Unknown {
        &Unknown
    }
}

/// What such a function may return.
pub trait Returned {
    const RETURNS: Returns;
}

impl Returned for () {
    const RETURNS: Returns = Returns::Nothing;
}

impl Returned for cl_int {
    const RETURNS: Returns = Returns::Status;
}

impl<T> Returned for *mut T {
    const RETURNS: Returns = Returns::Foreign;
}

impl<T> Returned for *const T {
    const RETURNS: Returns = Returns::Foreign;
}

/// Makes `call`, which has these arguments.
///
/// # Safety
/// The arguments are what the function asks for.
pub unsafe fn watch_declared<R: Returned>(
    name: &'static str,
    is_provided: bool,
    arguments: &[(&'static str, (Role, u64))],
    call: impl FnOnce() -> R,
) -> R {
    // As for a missing function, only the last parameter of one that gives a pointer is its status.
    let role = |at, role| match role {
        Role::ErrorCode if at + 1 < arguments.len() || R::RETURNS != Returns::Foreign => {
            Role::Opaque
        }
        role => role,
    };
    let parameter =
        |(at, &(name, (given, _)))| Parameter { name, key: P::named(name), role: role(at, given) };
    let mut parameters = Vec::from_iter(arguments.iter().enumerate().map(parameter));
    let mut words = Vec::from_iter(arguments.iter().map(|&(_, (_, word))| word));
    let guess = Guess::of(name);
    // The count is then not known.
    if guess.changes_count {
        if let Some((&word, _guard)) = words.last().zip(thread::enter()) {
            RECORD.forget(word as usize);
        }
    }
    let action = match &mut parameters[..] {
        [_, Parameter { key, role: Role::Number, .. }, ..] if guess.sets_argument => {
            *key = Some(P::arg_index);
            Action::SetsArgument(ArgumentValue::Unknown)
        }
        _ => Action::FromExtensionMacro,
    };
    let function = Function::new(name, &parameters, R::RETURNS, None, action);
    let call = Cell::new(Some(call));
    // SAFETY: the caller's promise, and `R` is nothing, a status or a pointer.
    unsafe { from_word(watch(&function, is_provided, &mut words, &|_| Some(word(call.take()?())))) }
}
