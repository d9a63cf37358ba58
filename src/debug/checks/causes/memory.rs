//! What is wrong with a memory object's flags or size.

use super::FailedCall;
use crate::debug::driver::about;
use crate::debug::functions::{Class, P};
use crate::{headers::*, names};
use alloc::{format, string::String};

pub(super) fn host_memory(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let flags = call.word(P::flags)? & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    match (flags, call.word(P::host_ptr)?) {
        (0, 1..) => Some("host memory needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR".into()),
        (1.., 0) => Some(format!("{} needs host memory", names::cl_mem_flags(flags))),
        _ => None,
    }
}

pub(super) fn rival_flags(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    const RIVALS: [cl_mem_flags; 4] = [
        CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
    ];
    let flags = call.word(P::host_ptr).and(call.word(P::flags))?;
    let both = RIVALS.into_iter().map(|it| it & flags).find(|it| it.count_ones() > 1)?;
    Some(format!("the flags {} exclude each other", names::cl_mem_flags(both)))
}

pub(super) fn size(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let (context, size) = (call.first(Class::Context)?, call.word(P::size)?);
    if size == 0 {
        return Some("the size is 0, but OpenCL has no empty buffers".into());
    }
    let device = context.device()?;
    let most: cl_ulong =
        about!(call.driver, clGetDeviceInfo(device)).number(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?;
    (size > most).then(|| format!("the size is {size} bytes, but the device allows {most}"))
}

/// A transfer that the object's flags forbid.
pub(super) fn host_access(FailedCall { call, .. }: &FailedCall<'_>) -> Option<String> {
    let object = call.object(P::buffer).or(call.object(P::image))?;
    let mapping = call.word(P::map_flags).unwrap_or(0);
    let reads = call.word(P::blocking_read).is_some() || mapping & CL_MAP_READ != 0;
    let writes = call.word(P::blocking_write).is_some() || mapping & !CL_MAP_READ != 0;
    let address = object.address;
    let flags: cl_mem_flags =
        about!(call.driver, clGetMemObjectInfo(address)).number(CL_MEM_FLAGS)?;
    let rules = [
        (reads || writes, CL_MEM_HOST_NO_ACCESS),
        (reads, CL_MEM_HOST_WRITE_ONLY),
        (writes, CL_MEM_HOST_READ_ONLY),
    ];
    let (_, flag) = rules.into_iter().find(|&(does, flag)| does && flags & flag != 0)?;
    Some(format!("the {} was made with {}", object.noun(), names::cl_mem_flags(flag)))
}
