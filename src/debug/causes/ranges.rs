//! What is wrong with a part of a buffer.

use super::Case;
use crate::debug::{call::Call, questions::about};
use crate::headers::*;
use alloc::{format, string::String};

pub(super) fn outside(Case { call, .. }: &Case<'_>) -> Option<String> {
    let of_buffer = |prefix: &str| {
        let parameter = format!("{prefix}buffer");
        let (buffer, (start, end)) = (call.object(&parameter)?.address, touched(call, prefix)?);
        let size: usize = about!(clGetMemObjectInfo(buffer)).number(CL_MEM_SIZE)?;
        (end > size as u128).then(|| {
            format!("the range is bytes {start}..{end}, but `{parameter}` has {size} bytes\n")
        })
    };
    Some(String::from_iter(["", "src_", "dst_"].into_iter().filter_map(of_buffer)))
        .filter(|it| !it.is_empty())
}

pub(super) fn misaligned(Case { call, .. }: &Case<'_>) -> Option<String> {
    let cl_buffer_region { origin, .. } = call.target("buffer_create_info")?;
    let device = call.object("buffer")?.origin.device?;
    let bits: cl_uint = about!(clGetDeviceInfo(device)).number(CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
    let bytes = bits as usize / 8;
    (origin.checked_rem(bytes)? != 0)
        .then(|| format!("the origin is byte {origin}, but the device needs a multiple of {bytes}"))
}

/// The first byte that the call touches in the buffer with this prefix, and the end.
fn touched(call: &Call<'_>, prefix: &str) -> Option<(u128, u128)> {
    if call.word("buffer_create_type") == Some(CL_BUFFER_CREATE_TYPE_REGION.into()) {
        let cl_buffer_region { origin, size } = call.target("buffer_create_info")?;
        return Some((origin as u128, origin as u128 + size as u128));
    }
    let region = || call.target("region").map(|it: [usize; 3]| it.map(|size| size as u128));
    if let Some(offset) = call.word(&format!("{prefix}offset")).map(u128::from) {
        let pixels = || {
            let image = call.object("src_image").or(call.object("dst_image"))?.address;
            let pixel: usize = about!(clGetImageInfo(image)).number(CL_IMAGE_ELEMENT_SIZE)?;
            region()?.into_iter().try_fold(pixel as u128, u128::checked_mul)
        };
        return Some((
            offset,
            offset.checked_add(call.word("size").map(u128::from).or_else(pixels)?)?,
        ));
    }
    let prefix = if prefix.is_empty() { "buffer_" } else { prefix };
    let (origin, region): ([usize; 3], _) = (call.target(&format!("{prefix}origin"))?, region()?);
    let pitch =
        |name| call.word(&format!("{prefix}{name}_pitch")).filter(|&it| it != 0).map(u128::from);
    let row = pitch("row").unwrap_or(region[0]);
    let slice = pitch("slice").unwrap_or(row * region[1]);
    let at = |[x, y, z]: [u128; 3]| x.checked_add(y * row)?.checked_add(z.checked_mul(slice)?);
    let start = at(origin.map(|it| it as u128))?;
    Some((
        start,
        start.checked_add(at([
            region[0],
            region[1].checked_sub(1)?,
            region[2].checked_sub(1)?,
        ])?)?,
    ))
}
