//! Images of every type: created from the host's memory, read, written and mapped.

use super::*;
use kit::Random;
use libopencl_sys::checked as cl;
use std::ptr::{null, null_mut};

/// Each type, and whether it has rows and slices in memory.
const TYPES: [(cl_mem_object_type, bool, bool); 6] = [
    (CL_MEM_OBJECT_IMAGE1D, false, false),
    (CL_MEM_OBJECT_IMAGE1D_BUFFER, false, false),
    (CL_MEM_OBJECT_IMAGE1D_ARRAY, false, true),
    (CL_MEM_OBJECT_IMAGE2D, true, false),
    (CL_MEM_OBJECT_IMAGE2D_ARRAY, true, true),
    (CL_MEM_OBJECT_IMAGE3D, true, true),
];

/// Formats and the bytes of their pixel. Each order of OpenCL's core is there, and each type.
const FORMATS: [(cl_channel_order, cl_channel_type, usize); 31] = [
    (CL_R, CL_SNORM_INT8, 1),
    (CL_A, CL_SNORM_INT16, 2),
    (CL_INTENSITY, CL_UNORM_INT8, 1),
    (CL_LUMINANCE, CL_HALF_FLOAT, 2),
    (CL_DEPTH, CL_UNORM_INT16, 2),
    (CL_DEPTH, CL_FLOAT, 4),
    (CL_RG, CL_SIGNED_INT8, 2),
    (CL_RA, CL_SIGNED_INT16, 4),
    (CL_Rx, CL_SIGNED_INT32, 8),
    (CL_RGx, CL_UNSIGNED_INT16, 6),
    (CL_RGB, CL_UNORM_SHORT_565, 2),
    (CL_RGBx, CL_UNORM_SHORT_555, 2),
    (CL_RGB, CL_UNORM_INT_101010, 4),
    (CL_RGBA, CL_UNORM_INT_101010_2, 4),
    (CL_RGBA, CL_UNSIGNED_INT32, 16),
    (CL_BGRA, CL_UNSIGNED_INT8, 4),
    (CL_ARGB, CL_UNORM_INT8, 4),
    (CL_ABGR, CL_SNORM_INT8, 4),
    (CL_sRGB, CL_UNORM_INT8, 3),
    (CL_sRGBx, CL_UNORM_INT8, 4),
    (CL_sRGBA, CL_UNORM_INT8, 4),
    (CL_sBGRA, CL_UNORM_INT8, 4),
    (CL_DEPTH_STENCIL, CL_UNORM_INT24, 4),
    (CL_DEPTH_STENCIL, CL_FLOAT, 8),
    (CL_RGBA, CL_UNORM_INT_2_101010_EXT, 4),
    (CL_R, CL_UNORM_INT10X6_EXT, 2),
    (CL_RG, CL_UNORM_INT12X4_EXT, 4),
    (CL_RGBA, CL_UNORM_INT14X2_EXT, 8),
    (CL_R, CL_UNSIGNED_INT10X6_EXT, 2),
    (CL_RG, CL_UNSIGNED_INT12X4_EXT, 4),
    (CL_RGBA, CL_UNSIGNED_INT14X2_EXT, 8),
];

/// An image, all of which is transferred, and its layout in the host's memory.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    kind: cl_mem_object_type,
    has_rows: bool,
    has_slices: bool,
    format: cl_image_format,
    pixel: usize,
    /// Pixels, rows and slices.
    size: [usize; 3],
    row: usize,
    slice: usize,
}

impl Image {
    /// Takes each type in turn, and tells the driver about the image.
    pub unsafe fn good(mock: &Mock, random: &mut Random, round: usize) -> Self {
        let (kind, has_rows, has_slices) = TYPES[round % TYPES.len()];
        let (image_channel_order, image_channel_data_type, pixel) = random.pick(&FORMATS);
        let format = cl_image_format { image_channel_order, image_channel_data_type };
        let size =
            [true, has_rows, has_slices].map(|has| if has { 1 + random.below(4) } else { 1 });
        let row = good_pitch(random, size[0] * pixel);
        let slice = good_pitch(random, or_least(row, size[0] * pixel) * size[1]);
        let slice = if has_slices { slice } else { 0 };
        let image: cl_mem = mock.handle(0);
        mock.script(image, CL_IMAGE_ELEMENT_SIZE, &[values(&[pixel])]);
        mock.script(image, CL_MEM_TYPE, &[values(&[kind])]);
        Self { kind, has_rows, has_slices, format, pixel, size, row, slice }
    }

    /// Gives one of the numbers that count a value that no memory can serve.
    fn spoil(&mut self, random: &mut Random) {
        let least_row = self.size[0] * self.pixel;
        let least_slice = or_least(self.row, least_row) * self.size[1];
        let axes =
            Vec::from_iter((0..3).filter(|&axis| [true, self.has_rows, self.has_slices][axis]));
        match random.below(6) {
            0 if least_row > 1 => self.row = least_row - 1,
            1 if least_slice > 1 && self.has_slices => self.slice = least_slice - 1,
            2 if self.size[1] > 1 => self.row = random.pick(&HUGE),
            3 if self.size[2] > 1 => self.slice = random.pick(&HUGE),
            4 => self.size[random.pick(&axes)] = 0,
            _ => self.size[random.pick(&axes)] = random.pick(&HUGE),
        }
    }

    /// Whether the numbers describe an image, however large, whose bytes can be counted.
    fn is_describable(self) -> bool {
        let [width, rows, slices] = self.size.map(|size| size as u128);
        let step = |pitch: usize, least: u128| match pitch as u128 {
            0 => Some(least),
            pitch => (pitch >= least).then_some(pitch),
        };
        let size = step(self.row, width * self.pixel as u128)
            .and_then(|row| step(self.slice, row.checked_mul(rows)?)?.checked_mul(slices));
        !self.size.contains(&0) && size.is_some_and(|size| size <= usize::MAX as u128)
    }

    /// The fields that the type does not use hold numbers that must not count.
    fn desc(self) -> cl_image_desc {
        let is_3d = self.kind == CL_MEM_OBJECT_IMAGE3D;
        cl_image_desc {
            image_type: self.kind,
            image_width: self.size[0],
            image_height: if self.has_rows { self.size[1] } else { 77 },
            image_depth: if is_3d { self.size[2] } else { 0 },
            image_array_size: if self.has_slices && !is_3d { self.size[2] } else { 99 },
            image_row_pitch: self.row,
            image_slice_pitch: self.slice,
            ..Default::default()
        }
    }

    fn region(self) -> [usize; 3] {
        let [width, rows, slices] = self.size;
        match self.kind {
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [width, slices, 1],
            _ => [width, rows, slices],
        }
    }

    /// Creates it with the function of OpenCL 1.0, where there is one.
    unsafe fn create_as_of_old(self, mock: &Mock, memory: &mut [u8]) -> Result<cl_mem, Error> {
        let Self { format, size: [width, height, depth], row, slice, .. } = self;
        let (context, flags) = (mock.handle(0), CL_MEM_USE_HOST_PTR);
        match self.kind {
            CL_MEM_OBJECT_IMAGE2D => {
                cl::clCreateImage2D(context, flags, &format, width, height, row, memory)
            }
            CL_MEM_OBJECT_IMAGE3D => cl::clCreateImage3D(
                context, flags, &format, width, height, depth, row, slice, memory,
            ),
            _ => {
                cl::clCreateImageWithProperties(context, &[], flags, &format, &self.desc(), memory)
            }
        }
    }

    unsafe fn create(self, mock: &Mock, memory: &[u8]) -> Result<cl_mem, Error> {
        cl::clCreateImage(mock.handle(0), CL_MEM_COPY_HOST_PTR, &self.format, &self.desc(), memory)
    }

    unsafe fn transfer(self, mock: &Mock, reads: bool, memory: &mut [u8]) -> Result<(), Error> {
        let (queue, image, region) = (mock.handle(1), mock.handle(0), self.region());
        let Self { row, slice, .. } = self;
        match reads {
            true => cl::clEnqueueReadImage(
                queue,
                image,
                true,
                [5, 0, 0],
                region,
                row,
                slice,
                memory,
                &[],
                None,
            ),
            false => cl::clEnqueueWriteImage(
                queue,
                image,
                true,
                [5, 0, 0, 0],
                region,
                row,
                slice,
                memory,
                &[],
                None,
            ),
        }
    }

    unsafe fn map(self, mock: &Mock, [row, slice]: &mut [usize; 2]) -> Result<*mut [u8], Error> {
        let (queue, image, region) = (mock.handle(1), mock.handle(0), self.region());
        cl::clEnqueueMapImage(
            queue,
            image,
            true,
            CL_MAP_WRITE,
            [0; 3],
            region,
            row,
            slice,
            &[],
            None,
        )
    }

    /// For a 2D or 3D image, this uses only functions of OpenCL 1.0.
    pub(super) unsafe fn is_created_as_of_old(self, watch: &Watch) {
        let mut plenty = block(1 << 12);
        let needed = watch.reach(|| self.create_as_of_old(watch.mock, &mut plenty));
        assert_eq!(watch.reach(|| self.create_as_of_old(watch.mock, &mut block(needed))), needed);
        let short = || self.create_as_of_old(watch.mock, &mut block(needed - 1));
        assert_eq!(watch.refusal(short), INVALID, "{self:?}");
    }

    pub(super) unsafe fn is_transferred(self, watch: &Watch, reads: bool) {
        let (queue, image) = (watch.mock.handle(1), watch.mock.handle(0));
        let (origin, region, Self { row, slice, .. }) = ([0; 3], self.region(), self);
        let (origin, region) = (origin.as_ptr(), region.as_ptr());
        watch.fits_exactly(
            |memory| {
                check(clEnqueueReadImage(
                    queue,
                    image,
                    CL_TRUE,
                    origin,
                    region,
                    row,
                    slice,
                    memory.cast(),
                    0,
                    null(),
                    null_mut(),
                ))
            },
            |memory| self.transfer(watch.mock, reads, memory),
        );
    }

    pub(super) unsafe fn is_mapped(self, watch: &Watch) {
        let (mock, row) = (watch.mock, or_least(self.row, self.size[0] * self.pixel));
        let slice = if self.has_slices { or_least(self.slice, row * self.size[1]) } else { 0 };
        let image: cl_mem = mock.handle(0);
        mock.script(image, CL_IMAGE_ROW_PITCH, &[values(&[row])]);
        mock.script(image, CL_IMAGE_SLICE_PITCH, &[values(&[slice])]);
        let (mut pitches, mut memory) = ([0; 2], None);
        let allocated = watch.reach(|| self.map(mock, &mut pitches).map(|map| memory = Some(map)));
        let memory = memory.unwrap();
        assert_eq!((memory.len(), pitches), (allocated, [row, slice]), "{self:?}");
        (*memory).fill(1);
        cl::clEnqueueUnmapMemObject(mock.handle(1), image, memory.cast(), &[], None).unwrap();
    }
}

pub unsafe fn a_new_image_needs_exactly_the_size_in_the_specifications_table(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), Random(31));
    for round in 0..ROUNDS {
        let image = Image::good(mock, &mut random, round);
        let raw = |memory: *mut u8| {
            let (context, flags, mut status) = (mock.handle(0), CL_MEM_USE_HOST_PTR, CL_SUCCESS);
            clCreateImage(context, flags, &image.format, &image.desc(), memory.cast(), &mut status);
            check(status)
        };
        watch.fits_exactly(raw, |memory| image.create(mock, memory));
        image.is_created_as_of_old(&watch);
    }
}

pub unsafe fn a_yuv_image_needs_exactly_the_size_in_its_extension(mock: &Mock) {
    let (watch, flat) = (Watch::new(mock), Image::good(mock, &mut Random(37), 3));
    let packed = [CL_YUYV_INTEL, CL_UYVY_INTEL, CL_YVYU_INTEL, CL_VYUY_INTEL];
    // The bytes of a pixel, and of 8 by 4 pixels with a pitch of 0 and of 20.
    let orders = packed.map(|order| (order, 2_usize, [64, 80]));
    for (order, pixel, sizes) in orders.into_iter().chain([(CL_NV12_INTEL, 1, [48, 120])]) {
        mock.script(mock.handle::<()>(0), CL_IMAGE_ELEMENT_SIZE, &[values(&[pixel])]);
        let format =
            cl_image_format { image_channel_order: order, image_channel_data_type: CL_UNORM_INT8 };
        for (row, size) in [0, 20].into_iter().zip(sizes) {
            let image = Image { format, size: [8, 4, 1], row, ..flat };
            assert_eq!(watch.reach(|| image.create(mock, &block(size))), size);
            assert_eq!(watch.refusal(|| image.create(mock, &block(size - 1))), INVALID);
            image.is_created_as_of_old(&watch);
        }
    }
}

pub unsafe fn a_transfer_needs_exactly_its_last_pixel(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), Random(32));
    for round in 0..ROUNDS {
        Image::good(mock, &mut random, round).is_transferred(&watch, random.below(2) == 0);
    }
}

pub unsafe fn a_mapping_ends_with_its_last_pixel(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), Random(33));
    for round in 0..ROUNDS {
        Image::good(mock, &mut random, round).is_mapped(&watch);
    }
}

pub unsafe fn a_zero_a_short_pitch_or_an_overflow_is_refused(mock: &Mock) {
    let (watch, mut random, mut plenty) = (Watch::new(mock), Random(34), block(1 << 12));
    for round in 0..ROUNDS {
        let mut image = Image::good(mock, &mut random, round);
        image.create(mock, &plenty).unwrap();
        image.transfer(mock, true, &mut plenty).unwrap();
        image.spoil(&mut random);
        let is_old = [CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D].contains(&image.kind);
        let codes = match image.is_describable() {
            true => [CL_INVALID_VALUE; 2],
            false if is_old => [CL_INVALID_IMAGE_DESCRIPTOR, CL_INVALID_IMAGE_SIZE],
            false => [CL_INVALID_IMAGE_DESCRIPTOR; 2],
        };
        let refusals = [
            watch.refusal(|| image.create(mock, &plenty)),
            watch.refusal(|| image.create_as_of_old(mock, &mut plenty)),
        ];
        assert_eq!(refusals, codes.map(Error), "{image:?}");
        for reads in [true, false] {
            let transfer = || image.transfer(mock, reads, &mut plenty);
            assert_eq!(watch.refusal(transfer), INVALID, "{image:?}");
        }
        if image.size.contains(&0) {
            assert_eq!(watch.refusal(|| image.map(mock, &mut [0; 2])), INVALID, "{image:?}");
        }
    }
}

pub unsafe fn memory_needs_a_format_and_a_type_of_known_size(mock: &Mock) {
    let (watch, plenty) = (Watch::new(mock), block(1 << 12));
    let good = Image::good(mock, &mut Random(35), 3);
    let unknown = [(CL_NV21_IMG, CL_UNORM_INT8), (0x7777, CL_FLOAT), (CL_RGBA, 0x7777)];
    for (image_channel_order, image_channel_data_type) in unknown {
        let format = cl_image_format { image_channel_order, image_channel_data_type };
        let refusal = watch.refusal(|| Image { format, ..good }.create(mock, &plenty));
        assert_eq!(refusal, Error(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR));
        cl::clCreateImage(mock.handle(0), 0, &format, &good.desc(), ()).unwrap();
    }
    let refusal = watch.refusal(|| Image { kind: 0x7777, ..good }.create(mock, &plenty));
    assert_eq!(refusal, Error(CL_INVALID_IMAGE_DESCRIPTOR));
}

pub unsafe fn memory_is_refused_for_mipmaps_and_samples(mock: &Mock) {
    let (watch, plenty) = (Watch::new(mock), block(1 << 12));
    let (image, context) = (Image::good(mock, &mut Random(38), 3), mock.handle(0));
    for [num_mip_levels, num_samples] in [[0, 0], [1, 1], [2, 0], [0, 2], [3, 3]] {
        let desc = cl_image_desc { num_mip_levels, num_samples, ..image.desc() };
        let create = || cl::clCreateImage(context, 0, &image.format, &desc, &*plenty);
        match num_mip_levels.max(num_samples) {
            0 | 1 => assert_eq!(create(), Ok(context.cast())),
            _ => assert_eq!(watch.refusal(create), Error(CL_INVALID_IMAGE_DESCRIPTOR)),
        }
        cl::clCreateImage(context, 0, &image.format, &desc, ()).unwrap();
    }
}

pub unsafe fn a_transfer_stops_if_the_driver_does_not_describe_the_image(mock: &Mock) {
    let (watch, mut plenty) = (Watch::new(mock), block(1 << 12));
    let faults = [
        (CL_IMAGE_ELEMENT_SIZE, failure(CL_INVALID_MEM_OBJECT), Error(CL_INVALID_MEM_OBJECT)),
        (CL_IMAGE_ELEMENT_SIZE, values(&[4_u32]), INVALID),
        (CL_IMAGE_ELEMENT_SIZE, values(&[0_usize]), INVALID),
        (CL_IMAGE_ELEMENT_SIZE, values(&[usize::MAX]), INVALID),
        (CL_MEM_TYPE, values(&[0_u16]), INVALID),
    ];
    for (key, reply, error) in faults {
        let image = Image::good(mock, &mut Random(36), 3);
        mock.script(mock.handle::<()>(0), key, &[reply]);
        assert_eq!(watch.refusal(|| image.transfer(mock, true, &mut plenty)), error);
    }
}
