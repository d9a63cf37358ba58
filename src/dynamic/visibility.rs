//! How a library is opened.

/// Who else sees the exports of a library that we open.
#[derive(Clone, Copy)]
pub(super) enum Visibility {
    Private,
    /// Every library does, and so a tracer finds them with `RTLD_NEXT`.
    Global,
}
