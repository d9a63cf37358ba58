//! All that a platform or a device says of itself, as text.

mod forms;

use super::{device_version, info};
use crate::{ext, headers::*, names};
use alloc::{string::String, vec::Vec};
use forms::*;

/// A key, its name, and what asks for it and prints the answer.
type Description<H> = (cl_uint, &'static str, unsafe fn(H) -> Option<String>);

macro_rules! descriptions {
    ($list:ident: $handle:ty; $($key:ident => $shape:ident $form:path;)*) => {
        const $list: &[Description<$handle>] = &[$(
            // SAFETY: the handle is valid.
            ($key, stringify!($key), |handle| $shape(unsafe { info::<$key>(handle) }.ok()?, $form)),
        )*];
    };
}

generated!("checked_descriptions.rs");

/// Gives the name of each typed key that the platform answers, and its answer as text for a person.
/// It needs feature `names`.
///
/// The answers read as those of [`describe_device`] do.
///
/// # Safety
/// `platform` is valid.
#[inline]
pub unsafe fn describe_platform(platform: cl_platform_id) -> Vec<(&'static str, String)> {
    // SAFETY: the caller's promise.
    unsafe { describe(platform, OF_PLATFORM, |_| true) }
}

/// Gives the name of each typed key that the device answers, and its answer as text for a person.
/// It needs feature `names`.
///
/// Flags and values have their names, and versions their dots. A list has commas, and an empty one
/// is `none`. A key is left out if it fails, or if its answer has the wrong size. The text is for a
/// `--list-devices` or a bug report, and may change: a program asks [`info`].
///
/// ```
/// use libopencl_sys::{checked as cl, *};
///
/// unsafe fn print(device: cl_device_id) {
///     for (key, answer) in cl::describe_device(device) {
///         println!("{key}: {answer}"); // CL_DEVICE_TYPE: CL_DEVICE_TYPE_GPU
///     }
/// }
/// ```
///
/// # Safety
/// `device` is valid.
#[inline]
pub unsafe fn describe_device(device: cl_device_id) -> Vec<(&'static str, String)> {
    // SAFETY: the caller's promise.
    unsafe {
        describe(device, OF_DEVICE, |key| match key {
            // The answer is pointers to follow. Another driver may use the key for something else.
            CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS | CL_DEVICE_SPIRV_EXTENSIONS => {
                device_version(device).is_ok_and(|version| version >= CL_MAKE_VERSION(3, 1, 0))
                    || ext::supports(device, "cl_khr_spirv_queries") == Ok(true)
            }
            // Without a LUID, NVIDIA's driver answers with stale bytes.
            CL_DEVICE_LUID | CL_DEVICE_NODE_MASK => {
                info::<CL_DEVICE_LUID_VALID>(device) == Ok(true)
            }
            _ => true,
        })
    }
}

/// # Safety
/// `handle` is valid.
#[inline]
unsafe fn describe<H: Copy>(
    handle: H,
    keys: &[Description<H>],
    may_ask: impl Fn(cl_uint) -> bool,
) -> Vec<(&'static str, String)> {
    let asked = keys.iter().filter(|&&(key, ..)| may_ask(key));
    // SAFETY: the caller's promise.
    let answered = asked.filter_map(|&(_, name, answer)| Some((name, unsafe { answer(handle) }?)));
    own_questions!(answered.collect())
}
