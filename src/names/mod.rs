//! Values by name, for logs and messages. It needs feature `names`.
//!
//! Each C type that has named values, flags or keys has a function of its own name here.
//!
//! ```
//! use libopencl_sys::*;
//!
//! assert_eq!(names::cl_command_type(0x11F0).to_string(), "CL_COMMAND_NDRANGE_KERNEL");
//! assert_eq!(names::cl_mem_flags(36).to_string(), "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR");
//! assert_eq!(names::cl_device_info(0x102B).as_str(), Some("CL_DEVICE_NAME"));
//! assert_eq!(names::cl_version(0xC00000).to_string(), "3.0.0");
//! ```
//!
//! | The value is | It prints as |
//! |---|---|
//! | Equal to a constant | That constant, such as `CL_DEVICE_TYPE_ALL` |
//! | Equal to several | The core one, or else the KHR, the EXT or a vendor's. Among equals, the first in the headers |
//! | Other flags | Their names, lowest first, with ` \| ` between them. Unknown bits come last, as one number |
//! | No flags at all | `0` |
//! | Anything else | Hexadecimal, such as `0x40F7`. A negative number shows its bits |
//!
//! The function of a property list's type, such as [`cl_queue_properties`], names the list's keys.
//! For a value in the list, take the function of the value's own type.
//!
//! The names are today's. So a command buffer's state 2 is `CL_COMMAND_BUFFER_STATE_FINALIZED_KHR`,
//! although on PoCL 3 to 7, whose revisions are older than 0.9.8, it means "pending".
//!
//! A program carries only the tables of the functions that it calls.

mod name;

pub use name::Name;

use crate::headers as c;
use name::{Constant, Named};

/// Each constant's value, as a `$type`, and its name. The first that has a value wins.
macro_rules! named {
    ($value:ident: $type:ident, $($constant:ident)*) => {{
        #[allow(deprecated, clippy::unnecessary_cast)]
        const ALL: &[Constant] = &[$((c::$constant as c::$type as u64, stringify!($constant))),*];
        #[allow(clippy::unnecessary_cast)]
        Named::new($value as u64, size_of::<c::$type>(), ALL)
    }};
}

macro_rules! names {
    (status: $($constant:ident)*) => {
        /// Names a command's status, such as `CL_COMPLETE`. A negative one has its error's name.
        #[inline]
        pub fn execution_status(status: c::cl_int) -> Name {
            Name::value(named!(status: cl_int, $($constant)*))
        }
    };
    ($kind:ident $type:ident: $($constant:ident)*) => {
        #[doc = concat!("Names the ", stringify!($kind), " in a `", stringify!($type), "`.")]
        #[inline]
        pub fn $type(value: c::$type) -> Name {
            Name::$kind(named!(value: $type, $($constant)*))
        }
    };
}

generated!("names.rs");

/// Gives a version with dots, as in `3.0.0`.
#[inline]
pub fn cl_version(version: c::cl_version) -> Name {
    Name::version(version)
}

/// Names an image's channel order and then its channel type, as in `CL_RGBA CL_UNORM_INT8`.
#[inline]
pub fn cl_image_format(format: c::cl_image_format) -> Name {
    Name::pair(
        cl_channel_order(format.image_channel_order),
        cl_channel_type(format.image_channel_data_type),
    )
}
