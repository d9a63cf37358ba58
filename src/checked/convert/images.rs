//! How much of the host's memory an image's creation, transfer or mapping touches.

use super::memory::ImageMemory;
use super::rectangles::{end, not_empty, pitch, rectangle_end, valid};
use super::results::mapped;
use crate::calls::refusal::{refuse, require};
use crate::calls::{answer::info, Error};
use crate::checked::seal::Seal;
use crate::headers::*;
use crate::hooks::functions::{clGetImageInfo, clGetMemObjectInfo};
use core::ffi::c_void;

/// A new image's `host_ptr`, if it has the size that the specification's table asks for.
#[inline]
pub(crate) fn new_image(
    flags: cl_mem_flags,
    format: &cl_image_format,
    desc: &cl_image_desc,
    memory: impl ImageMemory,
) -> Result<*mut c_void, Error> {
    let (size, address) = memory.host(Seal)?.under(flags)?;
    if !address.is_null() {
        let element = element_size(format).ok_or_else(|| {
            let rule = rule!(
                "the size of a pixel of {} is not known, so the host's memory cannot be checked",
                crate::names::cl_image_format(*format)
            );
            refuse(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, rule)
        })?;
        let needed = image_size(element, format, desc).ok_or_else(|| {
            let rule = rule!(
                "the host's memory needs an image of a known type, with no mipmaps or samples, no \
                 size of 0, and pitches of 0 or at least a row and a slice. A pixel has {element} bytes"
            );
            refuse(CL_INVALID_IMAGE_DESCRIPTOR, rule)
        })?;
        require(
            size >= needed,
            CL_INVALID_VALUE,
            rule!("the memory has {size} bytes, but the image needs {needed}"),
        )?;
    }
    Ok(address)
}

#[inline]
fn image_size(element: usize, format: &cl_image_format, desc: &cl_image_desc) -> Option<usize> {
    let (rows, slices) = match desc.image_type {
        // The host's memory has no layout for levels or samples.
        _ if desc.num_mip_levels > 1 || desc.num_samples > 1 => return None,
        CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE1D_BUFFER => (1, None),
        CL_MEM_OBJECT_IMAGE2D => (desc.image_height, None),
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (1, Some(desc.image_array_size)),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (desc.image_height, Some(desc.image_array_size)),
        CL_MEM_OBJECT_IMAGE3D => (desc.image_height, Some(desc.image_depth)),
        _ => return None,
    };
    // A driver might take a size of 0 for 1.
    if [desc.image_width, rows, slices.unwrap_or(1)].contains(&0) {
        return None;
    }
    // Below NV12's rows of brightness come half as many of colour.
    let colour = if format.image_channel_order == CL_NV12_INTEL { rows.div_ceil(2) } else { 0 };
    let rows = rows.checked_add(colour)?;
    let slice =
        pitch(desc.image_row_pitch, desc.image_width.checked_mul(element))?.checked_mul(rows);
    slices.map_or(slice, |slices| pitch(desc.image_slice_pitch, slice)?.checked_mul(slices))
}

/// The bytes of one pixel, or for NV12 of its brightness. The extensions for Imagination's YUV
/// formats and for raw ones do not say what the host's memory holds.
#[inline]
fn element_size(format: &cl_image_format) -> Option<usize> {
    let channels = match format.image_channel_order {
        CL_R | CL_A | CL_INTENSITY | CL_LUMINANCE | CL_DEPTH | CL_NV12_INTEL => 1,
        CL_RG | CL_RA | CL_Rx | CL_DEPTH_STENCIL => 2,
        CL_YUYV_INTEL | CL_UYVY_INTEL | CL_YVYU_INTEL | CL_VYUY_INTEL => 2,
        CL_RGB | CL_RGx | CL_sRGB => 3,
        CL_RGBA | CL_BGRA | CL_ARGB | CL_ABGR | CL_RGBx | CL_sRGBx | CL_sRGBA | CL_sBGRA => 4,
        _ => return None,
    };
    Some(match format.image_channel_data_type {
        // These hold all channels.
        CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 => 2,
        CL_UNORM_INT_101010
        | CL_UNORM_INT_101010_2
        | CL_UNORM_INT_2_101010_EXT
        | CL_UNORM_INT24 => 4,
        CL_SNORM_INT8 | CL_UNORM_INT8 | CL_SIGNED_INT8 | CL_UNSIGNED_INT8 => channels,
        CL_SNORM_INT16 | CL_UNORM_INT16 | CL_SIGNED_INT16 | CL_UNSIGNED_INT16 | CL_HALF_FLOAT => {
            2 * channels
        }
        CL_UNORM_INT10X6_EXT | CL_UNORM_INT12X4_EXT | CL_UNORM_INT14X2_EXT => 2 * channels,
        CL_UNSIGNED_INT10X6_EXT | CL_UNSIGNED_INT12X4_EXT | CL_UNSIGNED_INT14X2_EXT => 2 * channels,
        CL_SIGNED_INT32 | CL_UNSIGNED_INT32 | CL_FLOAT => 4 * channels,
        _ => return None,
    })
}

/// What `clCreateImage2D`'s parameters describe.
#[inline]
pub(crate) fn image_2d(width: usize, height: usize, row_pitch: usize) -> cl_image_desc {
    cl_image_desc { image_type: CL_MEM_OBJECT_IMAGE2D, ..image_3d(width, height, 0, row_pitch, 0) }
}

/// What `clCreateImage3D`'s parameters describe.
#[inline]
pub(crate) fn image_3d(
    image_width: usize,
    image_height: usize,
    image_depth: usize,
    image_row_pitch: usize,
    image_slice_pitch: usize,
) -> cl_image_desc {
    cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE3D,
        image_width,
        image_height,
        image_depth,
        image_row_pitch,
        image_slice_pitch,
        ..Default::default()
    }
}

/// The functions from before OpenCL 1.2 have another code for a bad size or pitch.
#[inline]
pub(crate) fn old_code(error: Error) -> Error {
    match error {
        Error(CL_INVALID_IMAGE_DESCRIPTOR) => Error(CL_INVALID_IMAGE_SIZE),
        error => error,
    }
}

/// A region of an image, as a box in memory.
pub(crate) struct Pixels([usize; 3]);

impl Pixels {
    /// # Safety
    /// `image` is valid.
    #[inline]
    pub(crate) unsafe fn of(image: cl_mem, region: [usize; 3]) -> Result<Self, Error> {
        not_empty(region)?;
        // SAFETY: the caller's promise.
        let element: usize = unsafe { info(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE) }?;
        // SAFETY: the caller's promise.
        let kind: cl_mem_object_type = unsafe { info(clGetMemObjectInfo, image, CL_MEM_TYPE) }?;
        let width = valid(
            region[0].checked_mul(element).filter(|&width| width > 0),
            rule!("{} pixels of {element} bytes are no row that a usize counts", region[0]),
        )?;
        match (kind, region) {
            // Each of these images is a slice of one row.
            (CL_MEM_OBJECT_IMAGE1D_ARRAY, [_, images, 1]) => Ok(Self([width, 1, images])),
            (CL_MEM_OBJECT_IMAGE1D_ARRAY, _) => Err(refuse(
                CL_INVALID_VALUE,
                rule!("the region of a 1D array is [pixels, images, 1], not {region:?}"),
            )),
            (_, [_, height, depth]) => Ok(Self([width, height, depth])),
        }
    }

    /// The memory at `address`, given the pitches that the driver has reported.
    #[inline]
    pub(crate) fn memory(
        self,
        address: *mut c_void,
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<*mut [u8], Error> {
        mapped(
            address,
            valid(
                end([0; 3], self.0, row_pitch, slice_pitch),
                rule!("the driver's pitches, {row_pitch} and {slice_pitch}, are beyond any memory"),
            )?,
        )
    }
}

/// The end of the host's memory in a transfer of `region`.
///
/// # Safety
/// `image` is valid.
#[inline]
pub(crate) unsafe fn transfer_end(
    image: cl_mem,
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
) -> Result<usize, Error> {
    // SAFETY: the caller's promise.
    rectangle_end([0; 3], unsafe { Pixels::of(image, region) }?.0, row_pitch, slice_pitch)
}
