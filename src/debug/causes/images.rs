//! What is wrong with an image.

use super::Case;
use crate::debug::{function::CONTEXT, questions};
use crate::{headers::*, names};
use alloc::{format, string::String};

/// Drivers refuse a format that they lack with several codes.
pub(super) fn format(Case { call, .. }: &Case<'_>) -> Option<String> {
    let (context, format): (_, cl_image_format) =
        (call.first(CONTEXT)?, call.target("image_format")?);
    let kind = match (call.target::<cl_image_desc>("image_desc"), call.word("image_depth")) {
        (Some(desc), _) => desc.image_type,
        (None, Some(_)) => CL_MEM_OBJECT_IMAGE3D,
        (None, None) => call.word("image_height").map(|_| CL_MEM_OBJECT_IMAGE2D)?,
    };
    let access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
    let flags =
        Some(call.word("flags")? & access).filter(|&it| it != 0).unwrap_or(CL_MEM_READ_WRITE);
    let is_valid =
        flags.is_power_of_two() && names::cl_mem_object_type(kind).as_str()?.contains("IMAGE");
    let formats = is_valid.then(|| questions::image_formats(context.address, flags, kind))??;
    let (name, kind, flags) = (
        names::cl_image_format(format),
        names::cl_mem_object_type(kind),
        names::cl_mem_flags(flags),
    );
    (!formats.contains(&format)).then(|| {
        format!("the context does not support the format {name} for a {kind} with {flags}")
    })
}
