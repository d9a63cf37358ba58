//! The Rust names of what C does not name.

use super::index::Source;

/// `cl_khr_d3d10_sharing` gives `KhrD3d10Sharing`, and `cl_APPLE_SetMemObjectDestructor` gives
/// `AppleSetMemObjectDestructor`.
pub fn table_name(extension: &str) -> String {
    let mut name = String::new();
    for word in extension.split('_').skip(1) {
        let is_mixed = word.contains(|c: char| c.is_ascii_lowercase());
        let word = if is_mixed { word.to_owned() } else { word.to_ascii_lowercase() };
        name.extend(
            word.chars().take(1).map(|c| c.to_ascii_uppercase()).chain(word.chars().skip(1)),
        );
    }
    name
}

/// The module that is a version's or an extension's page in the reference.
pub fn page_name(source: &Source) -> String {
    match source {
        Source::Core(version) => format!("opencl_{}", version.replace('.', "_")),
        Source::Extension { name, .. } => name.clone(),
    }
}
