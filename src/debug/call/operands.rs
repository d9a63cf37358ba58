//! The bytes that a command's [`Operand`] stands for in one call.

use super::Call;
use crate::calls::rectangles::{end, pitch};
use crate::debug::functions::command::{Operand, Span};
use crate::debug::functions::{Role, P};
use crate::debug::{order::Region, record::Layout};

impl Call<'_> {
    /// The address that it starts from, unless it is of a memory object.
    pub(crate) fn pointer(&self, operand: &Operand) -> Option<usize> {
        let is_pointer = matches!(self.parameter(operand.memory)?.role, Role::Opaque);
        self.size(operand.memory).filter(|_| is_pointer)
    }

    /// Counted from the start of the object, or from the pointer. Nothing if it makes no sense.
    pub(crate) fn region(&self, operand: &Operand) -> Option<Region> {
        match operand.span {
            Span::Bytes(offset, size) => Region::bytes(self.size(offset)?, self.size(size)?),
            Span::Start(size) => Region::bytes(0, self.size(size)?),
            Span::Rectangle(origin, region, row, slice) => {
                let (row, slice) = (self.size(row)?, self.size(slice)?);
                rectangle(self.target(origin)?, self.target(region)?, row, slice)
            }
            Span::Pixels(origin, region) => {
                let layout = self.layout(operand.memory)?;
                let (origin, region) =
                    (self.in_bytes(origin, layout)?, self.in_bytes(region, layout)?);
                rectangle(origin, region, layout.row, layout.slice)
            }
            Span::Rows(image, region, row, slice) => {
                let (layout, row, slice) =
                    (self.layout(image)?, self.size(row)?, self.size(slice)?);
                let region = self.in_bytes(region, layout)?;
                match layout.has_rows_as_slices {
                    true => rectangle([0; 3], region, if slice == 0 { row } else { slice }, 0),
                    false => rectangle([0; 3], region, row, slice),
                }
            }
            Span::Packed(image, region, offset) => {
                let region = self.in_bytes(region, self.layout(image)?)?;
                rectangle([0; 3], region, 0, 0)?.moved(self.size(offset)?)
            }
        }
    }

    fn layout(&self, image: P) -> Option<Layout> {
        self.object(image)?.memory()?.layout()
    }

    fn in_bytes(&self, pixels: P, layout: Layout) -> Option<[usize; 3]> {
        let [x, y, z]: [usize; 3] = self.target(pixels)?;
        Some([x.checked_mul(layout.pixel)?, y, z])
    }
}

fn rectangle(origin: [usize; 3], size: [usize; 3], row: usize, slice: usize) -> Option<Region> {
    let row = pitch(row, Some(size[0]))?;
    let slice = pitch(slice, row.checked_mul(size[1]))?;
    end(origin, size, row, slice)?;
    Some(Region::rectangle(origin[0] + origin[1] * row + origin[2] * slice, size, row, slice))
}
