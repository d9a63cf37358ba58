//! Conversions to and from IEEE 754 binary16. They give the same bits as `cl_half.h`.

use super::constants::{CL_HALF_RTE, CL_HALF_RTN, CL_HALF_RTP, CL_HALF_RTZ};
use super::types::{cl_double, cl_float, cl_half, cl_half_rounding_mode};

const SIGN: cl_half = 0x8000;
const INFINITY: cl_half = 0x7C00;
const QUIET: cl_half = 0x0200;
const FRACTION_BITS: u32 = 10;
/// The smallest positive half is 2 to this power.
const LEAST_EXPONENT: i32 = -24;

/// Rounds a float to a half. A NaN keeps its sign and the top of its payload, and becomes quiet.
#[inline]
pub fn cl_half_from_float(f: cl_float, rounding_mode: cl_half_rounding_mode) -> cl_half {
    narrow(f.to_bits().into(), 8, 23, rounding_mode)
}

/// Rounds a double to a half, in one step. A NaN is treated as in [`cl_half_from_float`].
#[inline]
pub fn cl_half_from_double(d: cl_double, rounding_mode: cl_half_rounding_mode) -> cl_half {
    narrow(d.to_bits(), 11, 52, rounding_mode)
}

/// Widens a half, which is exact. A NaN keeps its sign and payload, and becomes quiet.
#[inline]
pub fn cl_half_to_float(h: cl_half) -> cl_float {
    let magnitude = u32::from(h & !SIGN);
    // Lines the fraction up with a float's.
    let shifted = magnitude << (23 - FRACTION_BITS);
    let bits = match h & !SIGN {
        0..=0x03FF => (magnitude as f32 / (1 << -LEAST_EXPONENT) as f32).to_bits(),
        0x0400..INFINITY => shifted + ((127 - 15) << 23),
        INFINITY => 0x7F80_0000,
        _ => 0x7FC0_0000 | shifted,
    };
    f32::from_bits(u32::from(h & SIGN) << 16 | bits)
}

/// Converts from a wider binary format that has the given field widths.
#[inline]
fn narrow(
    bits: u64,
    exponent_bits: u32,
    fraction_bits: u32,
    mode: cl_half_rounding_mode,
) -> cl_half {
    let negative = bits >> (exponent_bits + fraction_bits) != 0;
    let all_ones = (1 << exponent_bits) - 1;
    let biased = (bits >> fraction_bits) as i32 & all_ones;
    let fraction = bits & ((1 << fraction_bits) - 1);
    let magnitude = if biased < all_ones {
        let significand = fraction | u64::from(biased != 0) << fraction_bits;
        round(significand, biased.max(1) - all_ones / 2 - fraction_bits as i32, negative, mode)
    } else if fraction == 0 {
        INFINITY
    } else {
        INFINITY | QUIET | (fraction >> (fraction_bits - FRACTION_BITS)) as cl_half
    };
    magnitude | if negative { SIGN } else { 0 }
}

/// Encodes the magnitude `significand` × 2^`exponent`, which has more precision than a half.
#[inline]
fn round(significand: u64, exponent: i32, negative: bool, mode: cl_half_rounding_mode) -> cl_half {
    let leading = exponent + 63 - significand.leading_zeros() as i32;
    // Halves near this value are multiples of 2^step.
    let step = (leading - FRACTION_BITS as i32).max(LEAST_EXPONENT);
    let shift = (step - exponent).min(63);
    let (steps, rest) = (significand >> shift, significand & ((1 << shift) - 1));
    let (outward, inward) =
        if negative { (CL_HALF_RTN, CL_HALF_RTP) } else { (CL_HALF_RTP, CL_HALF_RTN) };
    let up = match mode {
        // An odd count tips a tie upwards.
        CL_HALF_RTE => rest + (steps & 1) > 1 << (shift - 1),
        _ => mode == outward && rest != 0,
    };
    // The leading bit of `steps`, and a carry out of it, add to the exponent field.
    let encoded = (((step - LEAST_EXPONENT) as u64) << FRACTION_BITS) + steps + u64::from(up);
    let ceiling = if mode == CL_HALF_RTZ || mode == inward { INFINITY - 1 } else { INFINITY };
    encoded.min(ceiling.into()) as cl_half
}
