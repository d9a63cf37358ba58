//! How the generator fails.

/// The error is a message for whoever runs the build.
pub type Result<T> = std::result::Result<T, String>;

/// The message for something in the headers that no rule covers.
pub fn unclassified(what: &str, remedy: &str) -> String {
    format!(
        "cannot classify {what}.\nTo support these headers, {remedy}.\nTo build without that, \
         use the pinned headers (unset OPENCL_HEADERS_DIR) or turn off feature `bindgen`."
    )
}
