//! Typed queries: the function and the answer of each key.

use super::answer::Answer;
use super::irregular::*;
use super::{functions, seal::Seal, table::Table};
use crate::calls::Error;
use crate::{ext, headers::*};
use alloc::{string::String, vec::Vec};
use core::ffi::c_void;

/// Asks `object` for `KEY`, and gives the answer in its own type, which the key's docs name.
///
/// | Key of | `object` |
/// |---|---|
/// | A platform, device, context, queue, memory object, image, pipe, sampler, program, kernel, event or its profile | The handle |
/// | A build | `(program, device)` |
/// | A work-group | `(kernel, device)` |
/// | A kernel's argument | `(kernel, index)` |
/// | An extension's own query function | See [`Table::info`] |
///
/// ```
/// use libopencl_sys::{checked::info, *};
///
/// unsafe fn log(program: cl_program) -> Result<String, Error> {
///     let devices: Vec<cl_device_id> = info::<CL_PROGRAM_DEVICES>(program)?;
///     info::<CL_PROGRAM_BUILD_LOG>((program, devices[0]))
/// }
///
/// // A key that doubles as a 64-bit property needs a cast.
/// unsafe fn family(queue: cl_command_queue) -> Result<cl_uint, Error> {
///     info::<{ CL_QUEUE_FAMILY_INTEL as u32 }>(queue)
/// }
/// ```
///
/// # Safety
/// The handles are valid. For `CL_PROGRAM_BINARIES`, the program is not being built meanwhile.
#[inline]
pub unsafe fn info<const KEY: u32>(
    object: impl Object<KEY>,
) -> Result<<Key<KEY> as Query>::Answer, Error>
where
    Key<KEY>: Query,
{
    // SAFETY: the caller's promise.
    unsafe { ask::<(), KEY>(&(), object.into_object(Seal)) }
}

impl<T> Table<T> {
    /// As [`info`], for a key of this extension's own query function. `object` is that function's
    /// checked parameters before the key: one alone, several as a tuple, or `()`.
    ///
    /// # Safety
    /// The handles are valid, and belong to the table's platform.
    #[inline]
    pub unsafe fn info<const KEY: u32>(
        &self,
        object: <<Key<KEY> as Query<Self>>::Function as Function<Self>>::Object<'_>,
    ) -> Result<<Key<KEY> as Query<Self>>::Answer, Error>
    where
        Key<KEY>: Query<Self>,
    {
        // SAFETY: the caller's promise.
        unsafe { ask::<Self, KEY>(self, object) }
    }
}

/// # Safety
/// The handles are valid.
#[inline]
unsafe fn ask<T, const KEY: u32>(
    functions: &T,
    object: <<Key<KEY> as Query<T>>::Function as Function<T>>::Object<'_>,
) -> Result<<Key<KEY> as Query<T>>::Answer, Error>
where
    Key<KEY>: Query<T>,
{
    // SAFETY: the caller's promise, and `Wire` is the key's own.
    let wire: <Key<KEY> as Query<T>>::Wire =
        unsafe { <Key<KEY> as Query<T>>::Function::ask(functions, object, KEY, Seal) }?;
    Ok(wire.answer())
}

/// A query's key as a type, for the bounds of code that is generic over keys.
///
/// ```
/// use libopencl_sys::{checked::*, cl_device_id, Error};
///
/// unsafe fn show<const KEY: u32>(device: cl_device_id) -> Result<String, Error>
/// where
///     Key<KEY>: Query<Answer: std::fmt::Debug>,
///     cl_device_id: Object<KEY>,
/// {
///     Ok(format!("{:?}", info::<KEY>(device)?))
/// }
/// ```
pub struct Key<const KEY: u32>(());

/// A [`Key`] with a known answer, for a core function or, if `T` is a [`Table`], for one of that. It
/// is sealed.
#[diagnostic::on_unimplemented(
    message = "this constant is not the key of a query with a known answer",
    label = "not a query that is known here",
    note = "a key of an extension's own function is asked with `info` on its checked table",
    note = "for a key without a known answer, name the type: `clGetDeviceInfo::<T>(device, key)`"
)]
pub trait Query<T = ()> {
    #[doc(hidden)]
    type Function: Function<T> + Takes<Self>;
    /// What the key answers.
    type Answer;
    #[doc(hidden)]
    type Wire: Carries<Self::Answer>;
}

/// Seals [`Query`]: no function takes anything but a [`Key`].
pub trait Takes<K: ?Sized> {}

impl<F, const KEY: u32> Takes<Key<KEY>> for F {}

/// A query function of `T`.
pub trait Function<T = ()> {
    /// The parameters before the key.
    type Object<'a>;

    #[doc(hidden)]
    unsafe fn ask<A: Answer>(
        functions: &T,
        object: Self::Object<'_>,
        key: u32,
        _: Seal,
    ) -> Result<A, Error>;
}

/// What `KEY` can be asked of. It is sealed.
#[diagnostic::on_unimplemented(
    message = "this key is for another kind of object than `{Self}`",
    label = "the wrong kind of object for this key",
    note = "the key's docs name its function",
    note = "a build takes `(program, device)`, a work-group `(kernel, device)`, and an argument `(kernel, index)`"
)]
pub trait Object<const KEY: u32>: ObjectOf<<Key<KEY> as Query>::Function>
where
    Key<KEY>: Query,
{
}

impl<O: ObjectOf<<Key<KEY> as Query>::Function>, const KEY: u32> Object<KEY> for O where
    Key<KEY>: Query
{
}

/// What the keys of the core function `F` are asked of.
pub trait ObjectOf<F: Function> {
    #[doc(hidden)]
    fn into_object(self, _: Seal) -> F::Object<'static>;
}

macro_rules! keys {
    (fn $function:ident($($argument:ident: $type:ty),*); $($rows:tt)*) => {
        #[allow(unused_parens)]
        impl ObjectOf<$function> for ($($type),*) {
            #[inline]
            fn into_object(self, _: Seal) -> Self {
                self
            }
        }
        keys!(@ (), _, [functions::$function], $function($($argument: $type),*) $($rows)*);
    };
    (fn $function:ident($($argument:ident: $type:ty),*) of $table:ident; $($rows:tt)*) => {
        keys!(@ Table<ext::$table>, table, [table.$function], $function($($argument: $type),*) $($rows)*);
    };
    (@ $functions:ty, $receiver:pat, [$($callee:tt)*], $function:ident($($argument:ident: $type:ty),*)
        $($key:ident = $value:literal => $answer:ty $(as $wire:ty)?;)*
    ) => {
        /// Stands for the function of this name.
        pub enum $function {}

        #[allow(unused_parens)]
        impl Function<$functions> for $function {
            type Object<'a> = ($($type),*);

            #[inline]
            unsafe fn ask<A: Answer>(
                $receiver: &$functions,
                ($($argument),*): Self::Object<'_>,
                key: u32,
                _: Seal,
            ) -> Result<A, Error> {
                // SAFETY: the caller's promise.
                unsafe { $($callee)*($($argument,)* key) }
            }
        }

        // By value: with names, checking that no two of these overlap is slow.
        $(
            #[doc = concat!("`", stringify!($key), "`")]
            impl Query<$functions> for Key<$value> {
                type Function = $function;
                type Answer = $answer;
                type Wire = first!($($wire,)? $answer,);
            }
        )*
    };
}

macro_rules! first {
    ($first:ty, $($rest:tt)*) => {
        $first
    };
}

generated!("checked_keys.rs");
