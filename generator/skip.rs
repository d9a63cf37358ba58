//! The names in the headers for which nothing is generated.

use super::fits;

/// What bindgen cannot give, in the form of `left-out.txt`.
const HAND_WRITTEN: &str = "\
macro CL_MAKE_VERSION*: src/headers/version.rs
macro CL_VERSION_MAJOR: src/headers/version.rs
macro CL_VERSION_MINOR: src/headers/version.rs
macro CL_VERSION_PATCH: src/headers/version.rs
macro CL_VERSION_MAJOR_KHR: src/headers/version.rs
macro CL_VERSION_MINOR_KHR: src/headers/version.rs
macro CL_VERSION_PATCH_KHR: src/headers/version.rs
macro CL_ICD2_TAG_KHR: src/headers/pointer_width.rs
macro CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM: src/headers/pointer_width.rs";

/// Matches the vector types, which are in `src/headers/vector.rs`.
pub const VECTORS: &str =
    "cl_(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)(__bindgen.*)?";

/// Whether the macro `name` is left out or written by hand.
pub fn is_skipped_macro(name: &str) -> bool {
    has_macro(include_str!("left-out.txt"), name) || is_hand_written(name)
}

pub fn is_hand_written(name: &str) -> bool {
    has_macro(HAND_WRITTEN, name)
}

fn has_macro(list: &str, name: &str) -> bool {
    let mut rows = list.lines().filter_map(|line| line.strip_prefix("macro ")?.split_once(':'));
    rows.any(|(pattern, _)| fits(pattern, name))
}
