use crate::numbers;
use libopencl_sys::*;

extern "C" {
    fn c_half_from_float(f: f32, mode: cl_half_rounding_mode) -> cl_half;
    fn c_half_from_double(d: f64, mode: cl_half_rounding_mode) -> cl_half;
    fn c_half_to_float(h: cl_half) -> f32;
}

const MODES: [cl_half_rounding_mode; 4] = [CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN];

fn float_agrees(bits: u32) {
    let f = f32::from_bits(bits);
    for mode in MODES {
        assert_eq!(
            cl_half_from_float(f, mode),
            unsafe { c_half_from_float(f, mode) },
            "{bits:#x}, mode {mode}"
        );
    }
}

fn double_agrees(bits: u64) {
    let d = f64::from_bits(bits);
    for mode in MODES {
        assert_eq!(
            cl_half_from_double(d, mode),
            unsafe { c_half_from_double(d, mode) },
            "{bits:#x}, mode {mode}"
        );
    }
}

/// Checks a value and its nearest neighbours in both widths.
fn neighbourhood_agrees(value: f64) {
    for step in [-1, 0, 1] {
        float_agrees((value as f32).to_bits().wrapping_add_signed(step));
        double_agrees(value.to_bits().wrapping_add_signed(step.into()));
    }
}

#[test]
fn every_half_widens_as_in_c() {
    for h in 0..=cl_half::MAX {
        assert_eq!(
            cl_half_to_float(h).to_bits(),
            unsafe { c_half_to_float(h) }.to_bits(),
            "{h:#x}"
        );
    }
}

#[test]
fn values_at_every_half_and_every_tie_round_as_in_c() {
    for h in 0..=cl_half::MAX {
        let [this, next] = [h, h.wrapping_add(1)].map(|h| f64::from(unsafe { c_half_to_float(h) }));
        neighbourhood_agrees(this);
        neighbourhood_agrees((this + next) / 2.0);
    }
}

#[test]
fn values_beyond_the_range_of_halves_round_as_in_c() {
    let floats = [
        65520.0,
        65536.0,
        f32::MAX,
        f32::MIN_POSITIVE,
        f32::from_bits(1),
        2f32.powi(-26),
        f32::NAN,
    ];
    for value in
        floats.map(f64::from).into_iter().chain([f64::MAX, f64::MIN_POSITIVE, f64::INFINITY, 0.0])
    {
        neighbourhood_agrees(value);
        neighbourhood_agrees(-value);
    }
}

#[test]
fn a_seeded_sample_rounds_as_in_c() {
    for bits in numbers(0x5EED).take(200_000) {
        float_agrees(bits as u32);
        double_agrees(bits);
        // Few random doubles are near the range of halves, so give this one an exponent that is.
        double_agrees(bits & 0x800F_FFFF_FFFF_FFFF | (992 + (bits >> 52) % 50) << 52);
    }
}

#[test]
#[ignore = "slow: scripts/test --all runs it in a release build"]
fn every_float_rounds_as_in_c() {
    std::thread::scope(|scope| {
        for sign in [0, 1 << 31] {
            scope.spawn(move || (sign..=sign | u32::MAX >> 1).for_each(float_agrees));
        }
    });
}
