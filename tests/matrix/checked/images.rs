//! Images of every type. A pixel is one `u32`.

use super::REFUSED;
use crate::session::Session;
use kit::guarded;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;

pub const FORMAT: cl_image_format =
    cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };

/// A type of image and its size, or the size of a region in it.
#[derive(Clone, Copy, Debug)]
pub struct Shape(cl_mem_object_type, [usize; 3]);

pub const FLAT: Shape = Shape(CL_MEM_OBJECT_IMAGE2D, [5, 4, 1]);
const SOLID: Shape = Shape(CL_MEM_OBJECT_IMAGE3D, [5, 4, 3]);
const ROWS: Shape = Shape(CL_MEM_OBJECT_IMAGE1D_ARRAY, [5, 4, 1]);
pub const OF_BUFFER: Shape = Shape(CL_MEM_OBJECT_IMAGE1D_BUFFER, [5, 1, 1]);
/// The types that have memory of their own.
pub const SHAPES: [Shape; 5] = [
    Shape(CL_MEM_OBJECT_IMAGE1D, [5, 1, 1]),
    FLAT,
    SOLID,
    Shape(CL_MEM_OBJECT_IMAGE2D_ARRAY, [5, 4, 3]),
    ROWS,
];

/// A row pitch and a slice pitch, in bytes.
type Pitches = [usize; 2];
const TIGHT: Pitches = [0, 0];

impl Shape {
    fn padded(self) -> Pitches {
        match self.0 {
            CL_MEM_OBJECT_IMAGE1D | CL_MEM_OBJECT_IMAGE2D => [32, 0],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [32, 32],
            _ => [32, 160],
        }
    }

    /// The origin and the shape of all but the first pixel, row and slice.
    fn inner(self) -> ([usize; 3], Self) {
        (self.1.map(|size| usize::from(size > 1)), Self(self.0, self.1.map(|size| size.max(2) - 1)))
    }

    /// How many pixels lie between neighbours along each axis.
    fn steps(self, [row, slice]: Pitches) -> [usize; 3] {
        let or = |pitch: usize, least| if pitch == 0 { least } else { pitch / 4 };
        let row = or(row, self.1[0]);
        match self.0 {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [1, or(slice, row), 0],
            _ => [1, row, or(slice, row * self.1[1])],
        }
    }

    /// Where each pixel of this region lies, in memory with these steps.
    fn places(self, origin: [usize; 3], steps: [usize; 3]) -> Vec<usize> {
        let [width, height, depth] = self.1;
        let place = |i| {
            let point = [i % width, i / width % height, i / width / height];
            (0..3).map(|axis| (origin[axis] + point[axis]) * steps[axis]).sum()
        };
        (0..width * height * depth).map(place).collect()
    }

    /// The pixels 1, 2, 3 and so on, with zeros for padding, up to the last pixel.
    fn numbered(self, pitches: Pitches) -> Vec<u32> {
        let places = self.places([0; 3], self.steps(pitches));
        let mut pixels = vec![0; places.last().unwrap() + 1];
        (1..).zip(places).for_each(|(number, place)| pixels[place] = number);
        pixels
    }

    /// As `numbered`, with the last padding, which a new image's memory must have.
    fn backing(self, pitches: Pitches) -> &'static mut [u32] {
        let (mut pixels, [_, row, slice]) = (self.numbered(pitches), self.steps(pitches));
        pixels.resize((row * self.1[1]).max(slice * self.1[2]), 0);
        guarded(&pixels)
    }

    /// Where the pixels of `inner` lie in the whole, without padding.
    fn inner_places(self) -> Vec<usize> {
        let (origin, inner) = self.inner();
        inner.places(origin, self.steps(TIGHT))
    }

    pub fn desc(self, [image_row_pitch, image_slice_pitch]: Pitches) -> cl_image_desc {
        let Self(image_type, [image_width, height, depth]) = self;
        let [image_height, image_depth, image_array_size] = match image_type {
            CL_MEM_OBJECT_IMAGE2D => [height, 0, 0],
            CL_MEM_OBJECT_IMAGE3D => [height, depth, 0],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [height, 0, depth],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [0, 0, height],
            _ => [0; 3],
        };
        cl_image_desc {
            image_type,
            image_width,
            image_height,
            image_depth,
            image_array_size,
            image_row_pitch,
            image_slice_pitch,
            ..Default::default()
        }
    }

    /// An image of the pixels 1, 2, 3 and so on.
    pub unsafe fn image(self, s: &Session) -> cl_mem {
        self.image_with(s, CL_MEM_COPY_HOST_PTR, TIGHT)
    }

    unsafe fn image_with(self, s: &Session, flags: cl_mem_flags, pitches: Pitches) -> cl_mem {
        eprintln!("{self:x?} with the pitches {pitches:?}");
        let (desc, memory) = (self.desc(pitches), self.backing(pitches));
        if self.0 == CL_MEM_OBJECT_IMAGE1D_BUFFER {
            let buffer = cl::clCreateBuffer(s.context, flags, memory).unwrap();
            let desc = cl_image_desc { buffer, ..desc };
            return cl::clCreateImage(s.context, CL_MEM_READ_WRITE, &FORMAT, &desc, ()).unwrap();
        }
        let short = cl::clCreateImage(s.context, flags, &FORMAT, &desc, &mut memory[1..]);
        assert_eq!(short.map(drop), REFUSED);
        cl::clCreateImage(s.context, flags, &FORMAT, &desc, memory).unwrap()
    }

    unsafe fn content(self, s: &Session, image: cl_mem) -> Vec<u32> {
        let pixels = guarded(&vec![0; self.1.iter().product()]);
        cl::clEnqueueReadImage(s.queue, image, true, [0; 3], self.1, 0, 0, pixels, &[], None)
            .unwrap();
        pixels.to_vec()
    }

    /// The content of `image` after the inner pixels have become `new`.
    fn with_inner(self, new: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut pixels = self.numbered(TIGHT);
        self.inner_places().into_iter().zip(new).for_each(|(place, new)| pixels[place] = new);
        pixels
    }
}

pub unsafe fn each_format_takes_exactly_its_bytes(s: &Session) {
    let mut formats = cl::clGetSupportedImageFormats(s.context, CL_MEM_READ_ONLY, FLAT.0).unwrap();
    assert!(formats.contains(&FORMAT));
    // Drivers differ on the size of these, so they come last.
    formats.sort_by_key(|format| [CL_Rx, CL_RGx, CL_RGBx].contains(&format.image_channel_order));
    let desc = FLAT.desc(TIGHT);
    for format in &formats {
        eprintln!("{format:x?}");
        let blank = cl::clCreateImage(s.context, CL_MEM_READ_ONLY, format, &desc, ()).unwrap();
        let size = 20 * info::<CL_IMAGE_ELEMENT_SIZE>(blank).unwrap();
        let bytes = &*guarded(&Vec::from_iter((0..size).map(|i| i as u8 % 61)));
        let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
        let make = |bytes: &[u8]| cl::clCreateImage(s.context, flags, format, &desc, bytes);
        assert_eq!(make(&bytes[1..]).map(drop), REFUSED);
        let order = format.image_channel_order;
        let image = make(bytes).unwrap_or_else(|e| panic!("memory for the order {order:#X}: {e}"));
        let copy = guarded(&vec![0u8; size]);
        cl::clEnqueueReadImage(s.queue, image, true, [0; 3], FLAT.1, 0, 0, copy, &[], None)
            .unwrap();
        assert_eq!(copy, bytes);
    }
}

unsafe fn is_made(s: &Session, shape: Shape, flags: cl_mem_flags, pitches: Pitches) {
    assert_eq!(shape.content(s, shape.image_with(s, flags, pitches)), shape.numbered(TIGHT));
}

pub unsafe fn each_type_is_made_from_tight_memory(s: &Session) {
    SHAPES.into_iter().for_each(|shape| is_made(s, shape, CL_MEM_COPY_HOST_PTR, TIGHT));
}

pub unsafe fn each_type_is_made_from_padded_memory(s: &Session) {
    SHAPES.into_iter().for_each(|shape| is_made(s, shape, CL_MEM_COPY_HOST_PTR, shape.padded()));
}

pub unsafe fn a_1d_array_is_made_by_its_slice_pitch(s: &Session) {
    is_made(s, ROWS, CL_MEM_COPY_HOST_PTR, [32, 64]);
}

/// A map of the inner region then ends with the image's last pixel, in the host's memory.
pub unsafe fn each_type_uses_tight_memory(s: &Session) {
    for shape in SHAPES {
        is_mapped(s, shape, shape.image_with(s, CL_MEM_USE_HOST_PTR, TIGHT));
    }
}

pub unsafe fn each_type_uses_padded_memory(s: &Session) {
    for shape in SHAPES {
        is_mapped(s, shape, shape.image_with(s, CL_MEM_USE_HOST_PTR, shape.padded()));
    }
}

pub unsafe fn the_functions_of_1_0_make_images(s: &Session) {
    let flags = CL_MEM_COPY_HOST_PTR;
    let flat = cl::clCreateImage2D(s.context, flags, &FORMAT, 5, 4, 0, FLAT.backing(TIGHT));
    assert_eq!(FLAT.content(s, flat.unwrap()), FLAT.numbered(TIGHT));
    let solid = cl::clCreateImage3D(s.context, flags, &FORMAT, 5, 4, 3, 0, 0, SOLID.backing(TIGHT));
    assert_eq!(SOLID.content(s, solid.unwrap()), SOLID.numbered(TIGHT));
}

/// Writes the inner region and reads it back, with memory that just fits. Gives the image, and the
/// memory that was read into.
unsafe fn transfer(s: &Session, shape: Shape, pitches: Pitches) -> (cl_mem, Vec<u32>) {
    let (image, (origin, inner), [row, slice]) = (shape.image(s), shape.inner(), pitches);
    let write = |pixels: &[u32]| {
        cl::clEnqueueWriteImage(
            s.queue,
            image,
            true,
            origin,
            inner.1,
            row,
            slice,
            pixels,
            &[],
            None,
        )
    };
    let read = |pixels: &mut [u32]| {
        cl::clEnqueueReadImage(s.queue, image, true, origin, inner.1, row, slice, pixels, &[], None)
    };
    let source = guarded(&inner.numbered(pitches));
    let target = guarded(&vec![0; source.len()]);
    assert_eq!([write(&source[1..]), read(&mut target[1..])], [REFUSED; 2]);
    assert_eq!([write(source), read(target)], [Ok(()); 2]);
    (image, target.to_vec())
}

unsafe fn is_transferred(s: &Session, shape: Shape, pitches: Pitches) {
    let (image, read) = transfer(s, shape, pitches);
    assert_eq!(shape.content(s, image), shape.with_inner(1..), "written with {pitches:?}");
    assert_eq!(read, shape.inner().1.numbered(pitches), "read with {pitches:?}");
}

pub unsafe fn each_type_is_read_and_written_tightly(s: &Session) {
    SHAPES.into_iter().for_each(|shape| is_transferred(s, shape, TIGHT));
}

pub unsafe fn each_type_is_read_and_written_with_padding(s: &Session) {
    for shape in SHAPES {
        is_transferred(s, shape, shape.padded());
        is_transferred(s, shape, [32, 0]);
    }
}

pub unsafe fn a_1d_array_is_transferred_by_its_slice_pitch(s: &Session) {
    is_transferred(s, ROWS, [0, 64]);
}

/// This holds on a driver that steps by the row pitch, too.
pub unsafe fn a_1d_array_stays_within_its_slice_pitch(s: &Session) {
    for pitches in [[0, 64], [32, 64], [32, 96]] {
        assert_eq!(transfer(s, ROWS, pitches).1[..4], [1, 2, 3, 4]);
    }
}

unsafe fn is_filled(s: &Session, shape: Shape) {
    let (image, (origin, inner)) = (shape.image(s), shape.inner());
    let color = &guarded(&[[9u32, 8, 7, 6]])[0];
    cl::clEnqueueFillImage(s.queue, image, color, origin, inner.1, &[], None).unwrap();
    let pixels = std::iter::repeat(u32::from_ne_bytes([9, 8, 7, 6]));
    assert_eq!(shape.content(s, image), shape.with_inner(pixels));
}

pub unsafe fn each_type_is_filled(s: &Session) {
    SHAPES.into_iter().for_each(|shape| is_filled(s, shape));
}

pub unsafe fn a_buffer_image_is_filled(s: &Session) {
    is_filled(s, OF_BUFFER);
}

unsafe fn is_copied(s: &Session, shape: Shape) {
    let ([first, second], (origin, inner)) = ([(); 2].map(|()| shape.image(s)), shape.inner());
    let pixels = Vec::from_iter(inner.numbered(TIGHT).into_iter().map(|pixel| pixel + 100));
    let (source, target) = (s.buffer(&pixels), s.buffer(&vec![0u32; pixels.len()]));
    cl::clEnqueueCopyBufferToImage(s.queue, source, first, 0, [0; 3], inner.1, &[], None)
        .expect("from a buffer");
    cl::clEnqueueCopyImage(s.queue, first, second, [0; 3], origin, inner.1, &[], None)
        .expect("between images");
    cl::clEnqueueCopyImageToBuffer(s.queue, second, target, origin, inner.1, 0, &[], None).unwrap();
    assert_eq!(s.content::<u32>(target), pixels);
    assert_eq!(shape.content(s, second), shape.with_inner(pixels));
}

pub unsafe fn each_type_but_a_1d_array_is_copied(s: &Session) {
    SHAPES.into_iter().filter(|shape| shape.0 != ROWS.0).for_each(|shape| is_copied(s, shape));
}

pub unsafe fn a_1d_array_is_copied(s: &Session) {
    is_copied(s, ROWS);
}

pub unsafe fn a_buffer_image_is_copied(s: &Session) {
    is_copied(s, OF_BUFFER);
}

unsafe fn is_mapped(s: &Session, shape: Shape, image: cl_mem) {
    let ((origin, inner), [mut row, mut slice]) = (shape.inner(), [77; 2]);
    let access = CL_MAP_READ | CL_MAP_WRITE;
    let map = cl::clEnqueueMapImage(
        s.queue,
        image,
        true,
        access,
        origin,
        inner.1,
        &mut row,
        &mut slice,
        &[],
        None,
    )
    .unwrap();
    let places = inner.places([0; 3], inner.steps([row, slice]));
    assert_eq!(map.len(), 4 * (places.last().unwrap() + 1), "pitches {row}, {slice}");
    let pixels = std::slice::from_raw_parts_mut(map.cast::<u32>(), map.len() / 4);
    for (new, (place, old)) in (101..).zip(places.into_iter().zip(shape.inner_places())) {
        assert_eq!(
            std::mem::replace(&mut pixels[place], new),
            old as u32 + 1,
            "pitches {row}, {slice}"
        );
    }
    cl::clEnqueueUnmapMemObject(s.queue, image, map.cast(), &[], None).unwrap();
    assert_eq!(shape.content(s, image), shape.with_inner(101..));
}

pub unsafe fn each_type_but_a_1d_array_is_mapped(s: &Session) {
    for shape in SHAPES.into_iter().filter(|shape| shape.0 != ROWS.0) {
        is_mapped(s, shape, shape.image(s));
    }
}

pub unsafe fn a_1d_array_is_mapped(s: &Session) {
    is_mapped(s, ROWS, ROWS.image(s));
}

pub unsafe fn a_buffer_image_has_its_buffers_pixels(s: &Session) {
    is_made(s, OF_BUFFER, CL_MEM_COPY_HOST_PTR, TIGHT);
}

pub unsafe fn a_buffer_image_is_transferred_and_mapped(s: &Session) {
    is_transferred(s, OF_BUFFER, TIGHT);
    is_mapped(s, OF_BUFFER, OF_BUFFER.image(s));
}
