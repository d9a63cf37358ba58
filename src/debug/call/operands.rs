//! The bytes that a command's [`Operand`] stands for in one call.

use super::Call;
use crate::calls::rectangles::{end, pitch};
use crate::debug::functions::command::{Operand, Span};
use crate::debug::functions::{Role, P};
use crate::debug::order::Region;
use crate::debug::record::{Layout, Memory, MemoryType};
use crate::headers::cl_image_desc;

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
                let layout = self.layout(image)?;
                host_rows(
                    layout,
                    self.in_bytes(region, layout)?,
                    self.size(row)?,
                    self.size(slice)?,
                )
            }
            Span::Packed(image, region, offset) => {
                let region = self.in_bytes(region, self.layout(image)?)?;
                rectangle([0; 3], region, 0, 0)?.moved(self.size(offset)?)
            }
        }
    }

    /// The addresses of the mapping that it has made at `pointer`.
    pub(crate) fn mapped_region(&self, operand: &Operand, pointer: usize) -> Option<Region> {
        let Span::Pixels(_, region) = operand.span else {
            return Region::bytes(pointer, self.region(operand)?.size());
        };
        let (layout, row) = (self.layout(operand.memory)?, self.target(P::image_row_pitch)?);
        let slice = self.target(P::image_slice_pitch).unwrap_or(0);
        host_rows(layout, self.in_bytes(region, layout)?, row, slice)?.moved(pointer)
    }

    /// How many bytes the buffer or image that it has made takes at `host_ptr`.
    pub(crate) fn host_size(&self, memory: &Memory) -> Option<usize> {
        if memory.memory_type == MemoryType::Buffer {
            return Some(memory.size);
        }
        let layout = memory.layout()?;
        let (row, slice) = match self.target::<cl_image_desc>(P::image_desc) {
            Some(it) => (it.image_row_pitch, it.image_slice_pitch),
            None => (self.size(P::image_row_pitch)?, self.size(P::image_slice_pitch).unwrap_or(0)),
        };
        let size = [
            layout.row,
            layout.slice.checked_div(layout.row)?,
            memory.size.checked_div(layout.slice)?,
        ];
        Some(host_rows(layout, size, row, slice)?.end())
    }

    fn layout(&self, image: P) -> Option<Layout> {
        self.object(image)?.memory()?.layout()
    }

    fn in_bytes(&self, pixels: P, layout: Layout) -> Option<[usize; 3]> {
        let [x, y, z]: [usize; 3] = self.target(pixels)?;
        Some([x.checked_mul(layout.pixel)?, y, z])
    }
}

/// Pixels in the host's memory, from the first one on.
fn host_rows(layout: Layout, size: [usize; 3], row: usize, slice: usize) -> Option<Region> {
    match layout.has_rows_as_slices {
        true => rectangle([0; 3], size, if slice == 0 { row } else { slice }, 0),
        false => rectangle([0; 3], size, row, slice),
    }
}

fn rectangle(origin: [usize; 3], size: [usize; 3], row: usize, slice: usize) -> Option<Region> {
    let row = pitch(row, Some(size[0]))?;
    let slice = pitch(slice, row.checked_mul(size[1]))?;
    end(origin, size, row, slice)?;
    Some(Region::rectangle(origin[0] + origin[1] * row + origin[2] * slice, size, row, slice))
}
