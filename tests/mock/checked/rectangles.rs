//! Rectangles of a buffer, to and from the host's memory.

use super::*;
use kit::Random;
use libopencl_sys::checked as cl;
use std::ptr::{null, null_mut};

#[derive(Clone, Copy, Debug)]
struct Rectangle {
    origin: [usize; 3],
    region: [usize; 3],
    row: usize,
    slice: usize,
}

impl Rectangle {
    fn good(random: &mut Random) -> Self {
        let origin = [(); 3].map(|()| random.below(3));
        let region = [(); 3].map(|()| 1 + random.below(5));
        let row = good_pitch(random, region[0]);
        let slice = good_pitch(random, or_least(row, region[0]) * region[1]);
        Self { origin, region, row, slice }
    }

    unsafe fn raw(self, mock: &Mock, memory: *mut u8) -> Result<(), Error> {
        let (queue, buffer, Self { origin, region, row, slice }) =
            (mock.handle(0), mock.handle(1), self);
        let (start, origin, region) = ([0; 3], origin.as_ptr(), region.as_ptr());
        check(clEnqueueReadBufferRect(
            queue,
            buffer,
            CL_TRUE,
            start.as_ptr(),
            origin,
            region,
            0,
            0,
            row,
            slice,
            memory.cast(),
            0,
            null(),
            null_mut(),
        ))
    }

    unsafe fn checked(self, mock: &Mock, reads: bool, memory: &mut [u8]) -> Result<(), Error> {
        let (queue, buffer, Self { origin, region, row, slice }) =
            (mock.handle(0), mock.handle(1), self);
        match reads {
            true => cl::clEnqueueReadBufferRect(
                queue,
                buffer,
                true,
                [0; 3],
                origin,
                region,
                0,
                0,
                row,
                slice,
                memory,
                &[],
                None,
            ),
            false => cl::clEnqueueWriteBufferRect(
                queue,
                buffer,
                true,
                [0; 3],
                origin,
                region,
                0,
                0,
                row,
                slice,
                memory,
                &[],
                None,
            ),
        }
    }
}

pub unsafe fn a_rectangle_needs_exactly_its_last_byte(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), Random(21));
    for round in 0..ROUNDS {
        let rectangle = Rectangle::good(&mut random);
        watch.fits_exactly(
            |memory| rectangle.raw(mock, memory),
            |memory| rectangle.checked(mock, round % 2 == 0, memory),
        );
    }
}

pub unsafe fn an_empty_region_or_a_short_pitch_is_refused(mock: &Mock) {
    let (watch, mut random, mut outcomes) = (Watch::new(mock), Random(22), [0; 4]);
    let mut plenty = block(1 << 12);
    for round in 0..ROUNDS {
        let region = [(); 3].map(|()| random.pick(&[0, 1, 1, 2, 2, 3, 3, 4, 4, 5]));
        let (row, slice) = (random.below(7), random.below(20));
        let rectangle = Rectangle { origin: [1, 0, 1], region, row, slice };
        let faults = [
            region.contains(&0),
            (1..region[0]).contains(&row),
            (1..or_least(row, region[0]) * region[1]).contains(&slice),
        ];
        let mut call = || rectangle.checked(mock, round % 2 == 0, &mut plenty);
        let fault = faults.iter().position(|&fault| fault);
        match fault {
            Some(_) => assert_eq!(watch.refusal(call), INVALID, "{rectangle:?}"),
            None => assert_eq!(call(), Ok(()), "{rectangle:?}"),
        }
        outcomes[fault.unwrap_or(3)] += 1;
    }
    assert_often(&outcomes);
}

pub unsafe fn a_rectangle_that_wraps_round_is_refused(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), Random(23));
    let mut plenty = block(1 << 12);
    for round in 0..ROUNDS {
        let mut rectangle = Rectangle::good(&mut random);
        // With two rows and two slices, each of these numbers counts.
        rectangle.region = rectangle.region.map(|size| size + 1);
        (rectangle.row, rectangle.slice) = random.pick(&[(0, 0), (8, 0), (8, 64)]);
        assert_eq!(rectangle.checked(mock, true, &mut plenty), Ok(()));
        for _ in 0..1 + random.below(2) {
            let Rectangle { origin: [a, b, c], region: [d, e, f], row, slice } = &mut rectangle;
            *[a, b, c, d, e, f, row, slice][random.below(8)] = random.pick(&HUGE);
        }
        let call = || rectangle.checked(mock, round % 2 == 0, &mut plenty);
        assert_eq!(watch.refusal(call), INVALID, "{rectangle:?}");
    }
}
