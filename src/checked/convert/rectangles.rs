//! Refuses a box of rows and slices that a driver would overrun.

pub(crate) use crate::calls::rectangles::{end, pitch};
use crate::calls::refusal::{refuse, require};
use crate::calls::{slices::span, Error};
use crate::checked::seal::Seal;
use crate::headers::*;

/// An image's origin: `[usize; 3]`, or `[usize; 4]` for the mip level of a 2D array or a 3D image.
/// It is sealed.
#[diagnostic::on_unimplemented(
    message = "an image's origin is `[usize; 3]` or `[usize; 4]`, not `{Self}`"
)]
pub trait Origin {
    #[doc(hidden)]
    fn four(self, _: Seal) -> [usize; 4];
}

impl Origin for [usize; 3] {
    #[inline]
    fn four(self, _: Seal) -> [usize; 4] {
        [self[0], self[1], self[2], 0]
    }
}

impl Origin for [usize; 4] {
    #[inline]
    fn four(self, _: Seal) -> [usize; 4] {
        self
    }
}

/// For an image with mipmaps, a driver reads a fourth number.
#[inline]
pub(crate) fn image_origin(origin: impl Origin, region: [usize; 3]) -> Result<[usize; 4], Error> {
    let origin = origin.four(Seal);
    (0..3).try_for_each(|axis| span(origin[axis], region[axis]))?;
    Ok(origin)
}

/// Refuses an offset that could wrap round once an image's bytes are added. No image has more
/// bytes than an `isize` counts.
#[inline]
pub(crate) fn buffer_offset(offset: usize) -> Result<(), Error> {
    span(offset, isize::MAX as usize)
}

/// As [`end`], with the pitches as a caller gives them.
#[inline]
pub(crate) fn rectangle_end(
    origin: [usize; 3],
    region: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
) -> Result<usize, Error> {
    not_empty(region)?;
    let row = valid(
        pitch(row_pitch, Some(region[0])),
        rule!("the row pitch is {row_pitch}, but a row has {} bytes", region[0]),
    )?;
    let slice = valid(
        pitch(slice_pitch, row.checked_mul(region[1])),
        rule!(
            "the slice pitch is {slice_pitch}, but a slice has {} rows of {row} bytes",
            region[1]
        ),
    )?;
    valid(
        end(origin, region, row, slice),
        rule!("the region {region:?} from {origin:?} ends beyond what a usize counts"),
    )
}

/// Refuses a region that has a 0.
#[inline]
pub(crate) fn not_empty(region: [usize; 3]) -> Result<(), Error> {
    require(
        !region.contains(&0),
        CL_INVALID_VALUE,
        rule!("the region {region:?} has a 0. Pass 1 for a dimension that is not used"),
    )
}

#[inline]
pub(crate) fn valid(size: Option<usize>, rule: impl FnOnce()) -> Result<usize, Error> {
    size.ok_or_else(|| refuse(CL_INVALID_VALUE, rule))
}
