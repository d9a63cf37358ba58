//! What the trampolines of one extension function call. A trampoline gets nothing but the program's
//! arguments, so each driver's function needs one of its own.

use libopencl_sys::ext::{__private::needs_adapter, LoadError};
use libopencl_sys::{cl_platform_id, cl_version};
use std::ffi::{c_void, CStr};
use std::{ptr::null_mut, sync::OnceLock};

/// How many drivers can have one function watched.
pub const COUNT: usize = 8;

/// A function of the next layer or of a driver.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// Null if it is not known.
    pub platform: cl_platform_id,
    pub name: &'a CStr,
    pub address: *mut c_void,
}

/// One of the crate's extension tables.
pub trait Table: Copy {
    const EXTENSION: &'static str;

    /// # Safety
    /// `platform` is null or valid.
    unsafe fn revision_on(platform: cl_platform_id) -> Result<Option<cl_version>, LoadError>;

    /// # Safety
    /// As for the table's `load_with`.
    unsafe fn from_resolver(
        revision: Option<cl_version>,
        resolve: &dyn Fn(&CStr) -> *mut c_void,
    ) -> Result<Self, LoadError>;
}

/// The slot that a target has got.
pub struct Slot {
    pub index: usize,
    /// Whether the driver has the revision that `src/ext/revision.rs` adapts.
    pub is_old: bool,
}

/// Each holds what tells its function from the others, and a value that goes with it.
pub struct Slots<K, T>([OnceLock<(K, T)>; COUNT]);

/// For a table of one function, by its address and its revision.
pub type TableSlots<T> = Slots<(usize, Option<cl_version>), T>;

/// The address of the function with these parameters for the slot `$index`. It runs `$body`, which may
/// make the driver's call.
macro_rules! trampoline {
    ($index:expr, ($($argument:ident: $type:ty),*) $(-> $result:ty)?, |$slot:ident| $body:expr) => {{
        // Apart, so that the slots share one copy of it.
        #[inline(never)]
        unsafe fn call($($argument: $type,)* $slot: usize) $(-> $result)? {
            // SAFETY: the program answers for the arguments.
            unsafe { $body }
        }
        unsafe extern "system" fn of<const SLOT: usize>($($argument: $type),*) $(-> $result)? {
            // SAFETY: as above.
            unsafe { call($($argument,)* SLOT) }
        }
        let all: [unsafe extern "system" fn($($type),*) $(-> $result)?; $crate::slots::COUNT] =
            [of::<0>, of::<1>, of::<2>, of::<3>, of::<4>, of::<5>, of::<6>, of::<7>];
        all[$index] as *mut std::ffi::c_void
    }};
}
pub(crate) use trampoline;

impl<K: Copy + PartialEq, T: Copy> Slots<K, T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; COUNT])
    }

    /// Gives the index of the slot that has `key`, unless every slot has another.
    pub fn claim(&self, key: K, value: T) -> Option<usize> {
        self.0.iter().position(|slot| slot.get_or_init(|| (key, value)).0 == key)
    }

    pub fn get(&self, index: usize) -> &(K, T) {
        self.0[index].get().expect("a trampoline comes from a slot in use")
    }
}

impl<T: Table> TableSlots<T> {
    /// Gives `None` if the target's signature is not known, or if every slot has another target.
    ///
    /// # Safety
    /// The platform is null or valid, and the address is its function of that name.
    pub unsafe fn take(&self, target: Target<'_>) -> Option<Slot> {
        // SAFETY: the caller's promise.
        let revision = match unsafe { T::revision_on(target.platform) } {
            Ok(revision) => revision,
            // Drivers have functions that they do not list. Where the revision matters, the table
            // then refuses to load.
            Err(LoadError::NullPlatform { .. } | LoadError::NotAdvertised { .. }) => None,
            Err(_) => return None,
        };
        let is_old = needs_adapter(T::EXTENSION, revision.zip(revision)).ok()?;
        let resolve = |name: &CStr| if name == target.name { target.address } else { null_mut() };
        // SAFETY: the caller's promise.
        let table = unsafe { T::from_resolver(revision, &resolve) }.ok()?;
        Some(Slot { index: self.claim((target.address as usize, revision), table)?, is_old })
    }

    pub fn table(&self, index: usize) -> &T {
        let (_, table) = self.get(index);
        table
    }
}
