//! What is wrong with an image.

use super::FailedCall;
use crate::debug::functions::{Class, P};
use crate::{headers::*, names};
use alloc::{format, string::String};

/// Drivers refuse a format that they lack with several codes.
pub(super) fn format(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let (context, format): (_, cl_image_format) =
        (call.first(Class::Context)?, call.target(P::image_format)?);
    let kind = match (call.target::<cl_image_desc>(P::image_desc), call.word(P::image_depth)) {
        (Some(desc), _) => desc.image_type,
        (None, Some(_)) => CL_MEM_OBJECT_IMAGE3D,
        (None, None) => call.word(P::image_height).map(|_| CL_MEM_OBJECT_IMAGE2D)?,
    };
    let access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    let flags =
        Some(call.word(P::flags)? & access).filter(|&it| it != 0).unwrap_or(CL_MEM_READ_WRITE);
    let is_valid =
        flags.is_power_of_two() && names::cl_mem_object_type(kind).as_str()?.contains("IMAGE");
    let formats = is_valid.then(|| call.driver.image_formats(context.address, flags, kind))??;
    let (name, kind, flags) = (
        names::cl_image_format(format),
        names::cl_mem_object_type(kind),
        names::cl_mem_flags(flags),
    );
    (!formats.contains(&format)).then(|| {
        format!("the context does not support the format {name} for a {kind} with {flags}")
    })
}
