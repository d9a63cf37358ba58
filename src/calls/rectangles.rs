//! Where a box of rows and slices ends in memory.

/// The pitch that a driver uses, where 0 stands for the least one. Some accept less, and overrun.
#[inline]
pub(crate) fn pitch(given: usize, least: Option<usize>) -> Option<usize> {
    match given {
        0 => least,
        _ => (given >= least?).then_some(given),
    }
}

/// The end of a box whose width is in bytes, unless it is empty or overflows.
#[inline]
pub(crate) fn end(
    origin: [usize; 3],
    region: [usize; 3],
    row: usize,
    slice: usize,
) -> Option<usize> {
    let last = |axis: usize| origin[axis].checked_add(region[axis].checked_sub(1)?);
    let start_of_row = last(1)?.checked_mul(row)?.checked_add(last(2)?.checked_mul(slice)?)?;
    start_of_row.checked_add(last(0)?)?.checked_add(1)
}
