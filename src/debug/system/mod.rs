//! What the mode needs of the process and the operating system.

pub(crate) mod environment;
pub(crate) mod includes;
pub(crate) mod libraries;
pub(crate) mod memory;
pub(crate) mod stderr;
pub(crate) mod thread;
pub(crate) mod word;
pub(crate) mod worker;

mod errno;
mod sync;

pub(crate) use sync::lock;
