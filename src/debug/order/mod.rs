//! Order and ranges. This knows no driver, stack or text.

mod region;

pub(crate) use region::Region;
