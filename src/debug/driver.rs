//! The mode's own questions to a driver. They are not watched, and a failure is only "unknown".
//!
//! A handle that is asked must be live in the record, or one that the program itself is passing to
//! the driver. One from an answer may be garbage, so it is never the first argument of a question.

use super::functions::Version;
use crate::calls::answer::{self, LIMIT};
use crate::calls::{self, text, Error};
use crate::headers::*;
use alloc::{string::String, vec::Vec};
use core::ffi::c_void;

/// The functions that the mode may call for itself.
#[derive(Clone, Copy)]
pub(crate) struct Driver(pub &'static cl_icd_dispatch);

macro_rules! table {
    ($($function:ident)*) => {
        cl_icd_dispatch {
            $($function: Some(calls::$function),)*
            // SAFETY: each slot may be null.
            ..unsafe { core::mem::zeroed() }
        }
    };
}

/// What the crate calls for the program. In the layer, that is the next layer. None is newer than
/// OpenCL 1.2, so that a program links against as old a library as it does without the mode.
pub(crate) static BELOW: cl_icd_dispatch = table! {
    clGetCommandQueueInfo clGetContextInfo clGetDeviceIDs clGetDeviceInfo clGetEventInfo
    clGetImageInfo
    clGetKernelArgInfo clGetKernelInfo clGetKernelWorkGroupInfo clGetMemObjectInfo clGetPlatformIDs
    clGetPlatformInfo clGetProgramBuildInfo clGetProgramInfo clGetSupportedImageFormats
    // For a private copy of a program.
    clBuildProgram clCompileProgram clCreateContext clCreateKernelsInProgram clCreateProgramWithSource
    clLinkProgram clReleaseContext clReleaseKernel clReleaseProgram
};

/// Calls a function of a [`Driver`] that gives a status.
macro_rules! ask {
    ($driver:expr, $function:ident($($argument:expr),*)) => {
        match $driver.0.$function {
            // SAFETY: the module's rule for handles, and each place has the size that goes with it.
            Some(function) => unsafe { function($($argument),*) },
            None => $crate::headers::CL_INVALID_OPERATION,
        }
    };
}

/// Calls a function of a [`Driver`] that gives an object, without its place for the status. That
/// is 0 if there is none.
macro_rules! make {
    ($driver:expr, $function:ident($($argument:expr),*)) => {
        match $driver.0.$function {
            // SAFETY: as in `ask!`.
            Some(function) => (unsafe { function($($argument,)* &mut 0) }) as usize,
            None => 0,
        }
    };
}

/// The [`Query`] of a query function and of its handles, which are addresses here.
macro_rules! about {
    ($driver:expr, $function:ident($($handle:expr),*)) => {
        $crate::debug::driver::Query(|key, size, value, written| {
            $crate::debug::driver::ask!($driver, $function($($handle as _,)* key, size, value, written))
        })
    };
}
pub(crate) use {about, ask, make};

/// A query function, with all its arguments before the key given.
pub(crate) struct Query<F>(pub F);

impl<F: Fn(cl_uint, usize, *mut c_void, *mut usize) -> cl_int> Query<F> {
    /// `T` is made of numbers.
    pub(crate) fn number<T: Copy + Default>(&self, key: cl_uint) -> Option<T> {
        // SAFETY: any bytes are valid numbers.
        unsafe { answer::fixed(|size, value, written| self.0(key, size, value, written)) }.ok()
    }

    /// As [`Self::number`]. A handle is a `usize`.
    pub(crate) fn list<T: Copy + Default>(&self, key: cl_uint) -> Option<Vec<T>> {
        self.try_list(key).ok()
    }

    pub(crate) fn text(&self, key: cl_uint) -> Option<String> {
        self.try_text(key).ok()
    }

    /// Gives `CL_OUT_OF_HOST_MEMORY` for a text above [`LIMIT`].
    pub(crate) fn try_text(&self, key: cl_uint) -> Result<String, Error> {
        text::to_string(text::before_zero(&self.try_list(key)?))
    }

    fn try_list<T: Copy + Default>(&self, key: cl_uint) -> Result<Vec<T>, Error> {
        let mut ask = |size, value, written: &mut _| self.0(key, size, value, written);
        // SAFETY: any bytes are valid numbers.
        unsafe { answer::of_any_size(LIMIT, &mut ask) }
    }
}

impl Driver {
    pub(crate) fn version_of_platform(self, platform: usize) -> Option<Version> {
        text::version(&about!(self, clGetPlatformInfo(platform)).list(CL_PLATFORM_VERSION)?)
    }

    pub(crate) fn version_of_device(self, device: usize) -> Option<Version> {
        let platform: usize = about!(self, clGetDeviceInfo(device)).number(CL_DEVICE_PLATFORM)?;
        self.platforms()?.contains(&(platform as _)).then(|| self.version_of_platform(platform))?
    }

    /// Whether kernels and commands take the host's own memory where others need an allocation.
    pub(crate) fn has_system_memory(self, device: usize, version: Option<Version>) -> bool {
        let query = about!(self, clGetDeviceInfo(device));
        let svm = || query.number::<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES).unwrap_or(0);
        let has_usm = query.text(CL_DEVICE_EXTENSIONS).is_some_and(|it| it.contains("unified_s"));
        let usm = || query.number::<cl_bitfield>(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL);
        version >= Some((2, 0)) && svm() & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM != 0
            || has_usm && usm() != Some(0)
    }

    pub(crate) fn revision(self, device: usize, extension: &str) -> Option<cl_version> {
        let all = about!(self, clGetDeviceInfo(device))
            .list::<cl_name_version>(CL_DEVICE_EXTENSIONS_WITH_VERSION)?;
        let is_it = |it: &&cl_name_version| {
            text::before_zero(&it.name.map(|it| it as u8)) == extension.as_bytes()
        };
        all.iter().find(is_it).map(|it| it.version)
    }

    fn platforms(self) -> Option<Vec<cl_platform_id>> {
        let mut ask = |room, list, count: &mut _| ask!(self, clGetPlatformIDs(room, list, count));
        // SAFETY: any bytes are a valid handle.
        unsafe { answer::enumeration(&mut ask) }.ok()
    }

    /// The platform that lists `device`, which is not asked itself and so may be garbage.
    pub(crate) fn platform_with(self, device: usize) -> Option<usize> {
        let lists_it = |&platform: &cl_platform_id| {
            let mut ask = |room, list, count: &mut _| {
                ask!(self, clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, list, count))
            };
            // SAFETY: any bytes are a valid handle.
            unsafe { answer::enumeration(&mut ask) }.is_ok_and(|all| all.contains(&(device as _)))
        };
        self.platforms()?.into_iter().find(lists_it).map(|platform| platform as usize)
    }

    pub(crate) fn image_formats(
        self,
        context: usize,
        flags: cl_mem_flags,
        kind: cl_mem_object_type,
    ) -> Option<Vec<cl_image_format>> {
        let mut ask = |room, list, count: &mut _| {
            ask!(self, clGetSupportedImageFormats(context as _, flags, kind, room, list, count))
        };
        // SAFETY: any bytes are a valid format.
        unsafe { answer::enumeration(&mut ask) }.ok()
    }
}
