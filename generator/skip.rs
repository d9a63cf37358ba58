//! The names in the headers for which nothing is generated.

use super::fits;

/// What bindgen cannot give, in the form of `left-out.txt`.
const HAND_WRITTEN: &str = "\
macro CL_MAKE_VERSION*: src/version.rs
macro CL_VERSION_MAJOR: src/version.rs
macro CL_VERSION_MINOR: src/version.rs
macro CL_VERSION_PATCH: src/version.rs
macro CL_VERSION_MAJOR_KHR: src/version.rs
macro CL_VERSION_MINOR_KHR: src/version.rs
macro CL_VERSION_PATCH_KHR: src/version.rs
macro CL_ICD2_TAG_KHR: src/pointer_width.rs
macro CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM: src/pointer_width.rs";

/// Matches the vector types, which are in `src/vector.rs`.
pub const VECTORS: &str =
    "cl_(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)(__bindgen.*)?";

/// Whether the macro `name` is left out or written by hand.
pub fn is_skipped_macro(name: &str) -> bool {
    let lines = include_str!("left-out.txt").lines().chain(HAND_WRITTEN.lines());
    lines
        .filter_map(|line| line.strip_prefix("macro ")?.split_once(':'))
        .any(|(pattern, _)| fits(pattern, name))
}
