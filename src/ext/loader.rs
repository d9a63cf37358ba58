//! Loads the addresses of one extension's functions. Every public table wraps its [`Addresses`].

use super::error::{Dotted, LoadError};
use super::query::{self, Failure, Lister};
use super::support::Support;
use super::{apple, revision};
use crate::calls::{clGetExtensionFunctionAddress, clGetExtensionFunctionAddressForPlatform};
use crate::headers::{cl_device_id, cl_platform_id, cl_version};
use core::ffi::{c_void, CStr};
use core::fmt;

/// An extension, as the headers or a user declare it.
pub struct Extension {
    /// The name that drivers list.
    pub name: &'static str,
    /// The functions' names, each ending in a zero.
    pub functions: &'static [&'static str],
    /// A bit for each function that has an adapter. It is `None` where the signatures are a user's,
    /// of whose revisions nothing is known.
    pub adapted: Option<u32>,
}

impl Extension {
    #[inline]
    fn function_names(&self) -> impl Iterator<Item = &'static str> {
        self.functions.iter().map(|name| &name[..name.len() - 1])
    }

    #[inline]
    pub(super) fn refusal(&self, Failure(query, error): Failure) -> LoadError {
        LoadError::Query { extension: self.name, query, error }
    }
}

/// The most functions that an extension may have: one for each bit of a mask.
pub(super) const CAPACITY: usize = u32::BITS as usize;

/// The addresses of `N` functions.
#[derive(Clone, Copy)]
pub struct Addresses<const N: usize> {
    addresses: [*mut c_void; N],
    /// A bit for each function that is there with the headers' signature. Testing a bit lets the
    /// call go straight through memory, which is an instruction less than testing the address.
    current: u32,
    /// A bit for each function that is there with an older signature.
    old: u32,
    /// The oldest that the driver lists.
    pub revision: Option<cl_version>,
    extension: &'static Extension,
}

// SAFETY: the addresses are those of functions, and OpenCL's functions may be called on any thread.
unsafe impl<const N: usize> Send for Addresses<N> {}
// SAFETY: as above, and a table never changes.
unsafe impl<const N: usize> Sync for Addresses<N> {}

impl<const N: usize> Addresses<N> {
    /// # Safety
    /// `platform` is null or valid.
    #[inline]
    pub unsafe fn load(
        extension: &'static Extension,
        platform: cl_platform_id,
    ) -> Result<Self, LoadError> {
        // SAFETY: the caller's promise.
        unsafe { Self::load_if_listed(extension, platform, None) }
    }

    /// # Safety
    /// `device` is null or valid.
    #[inline]
    pub unsafe fn load_for_device(
        extension: &'static Extension,
        device: cl_device_id,
    ) -> Result<Self, LoadError> {
        // SAFETY: the caller's promise.
        let platform =
            unsafe { query::platform_of(device) }.map_err(|failure| extension.refusal(failure))?;
        // SAFETY: the caller's promise, and the driver has named the platform.
        unsafe { Self::load_if_listed(extension, platform, Some(device)) }
    }

    /// # Safety
    /// `platform` is null or valid, and `device` belongs to it.
    #[inline]
    unsafe fn load_if_listed(
        extension: &'static Extension,
        platform: cl_platform_id,
        device: Option<cl_device_id>,
    ) -> Result<Self, LoadError> {
        if platform.is_null() {
            return Err(LoadError::NullPlatform { extension: extension.name });
        }
        // SAFETY: the caller's promise.
        let version =
            unsafe { query::version(platform) }.map_err(|failure| extension.refusal(failure))?;
        let listers = match device {
            Some(device) => alloc::vec![Ok(Lister::Platform(platform)), Ok(Lister::Device(device))],
            // SAFETY: the caller's promise.
            None => unsafe { query::listers(platform) },
        };
        // SAFETY: the caller's promise.
        let support = unsafe { Support::of(&listers, extension.name) };
        // SAFETY: the caller's promise.
        if !support.listed && unsafe { apple::has(&listers, extension.name) } {
            return Self::resolve(extension, None, &mut apple::export);
        }
        // SAFETY: the caller's promise.
        unsafe { Self::from_support(extension, platform, version, &support) }
    }

    /// # Safety
    /// `platform` is valid, and has this OpenCL version and this support for the extension.
    #[inline]
    pub(super) unsafe fn from_support(
        extension: &'static Extension,
        platform: cl_platform_id,
        version: (u32, u32),
        support: &Support,
    ) -> Result<Self, LoadError> {
        // SAFETY: the caller's promise. The dispatch table of an older platform ends before the
        // newer function's slot.
        let mut resolve = |name: &CStr| unsafe {
            match version >= (1, 2) {
                true => clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()),
                false => clGetExtensionFunctionAddress(name.as_ptr()),
            }
        };
        // An address proves nothing: ICD loaders hand out stubs of their own for any platform.
        let table = match support.listed {
            true => Self::resolve(extension, support.revisions(), &mut resolve),
            false => Err(LoadError::NotAdvertised { extension: extension.name }),
        };
        match (table, support.failure) {
            // What is missing may be what the failed query would have told.
            (
                Err(LoadError::NotAdvertised { .. } | LoadError::RevisionUnknown { .. }),
                Some(failure),
            ) => Err(extension.refusal(failure)),
            (table, _) => table,
        }
    }

    /// # Safety
    /// Each of the extension's function names ends in its only zero.
    #[inline]
    pub unsafe fn load_with(
        extension: &'static Extension,
        revision: Option<cl_version>,
        resolve: &mut dyn FnMut(&CStr) -> *mut c_void,
    ) -> Result<Self, LoadError> {
        own_questions!(Self::resolve(extension, revision.zip(revision), resolve))
    }

    #[inline]
    fn resolve(
        extension: &'static Extension,
        revisions: Option<(cl_version, cl_version)>,
        resolve: &mut dyn FnMut(&CStr) -> *mut c_void,
    ) -> Result<Self, LoadError> {
        const { assert!(N <= CAPACITY) };
        let adapted = match extension.adapted {
            Some(mask) if revision::needs_adapter(extension.name, revisions)? => mask,
            _ => 0,
        };
        let revision = revisions.map(|(oldest, _)| oldest);
        let mut table =
            Self { addresses: [core::ptr::null_mut(); N], current: 0, old: 0, revision, extension };
        for (index, name) in extension.functions.iter().enumerate() {
            // SAFETY: the name is an identifier and a zero.
            let address = resolve(unsafe { CStr::from_bytes_with_nul_unchecked(name.as_bytes()) });
            table.current |= u32::from(!address.is_null()) << index;
            table.addresses[index] = address;
        }
        (table.current, table.old) = (table.current & !adapted, table.current & adapted);
        Ok(table)
    }

    /// Whether the function is there, with the declared signature.
    #[inline]
    pub fn is_current(&self, index: usize) -> bool {
        self.current & 1 << index != 0
    }

    /// Whether the function is there, with any signature.
    #[inline]
    pub fn is_there(&self, index: usize) -> bool {
        !self.addresses[index].is_null()
    }

    #[inline]
    pub(super) fn is_old(&self, index: usize) -> bool {
        self.old & 1 << index != 0
    }

    /// # Safety
    /// The function is there, and `F` is its pointer type.
    #[inline]
    pub unsafe fn function<F>(&self, index: usize) -> F {
        // SAFETY: the caller's promise.
        unsafe { (&raw const self.addresses[index]).cast::<F>().read() }
    }

    /// Each function's name, and whether the driver has it.
    #[inline]
    pub(super) fn functions(&self) -> impl Iterator<Item = (&'static str, bool)> + '_ {
        self.extension.function_names().zip(self.addresses.iter().map(|address| !address.is_null()))
    }

    /// Whether the driver has the function of this name.
    #[inline]
    pub fn provides(&self, function: &str) -> bool {
        self.functions().any(|entry| entry == (function, true))
    }

    /// The form for `Debug`.
    #[inline]
    pub fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.extension.name)?;
        if let Some(revision) = self.revision {
            write!(f, " {}", Dotted(revision))?;
        }
        f.write_str(" ")?;
        f.debug_map().entries(self.functions()).finish()
    }
}
