#![doc = include_str!("page.md")]

mod answer;
mod convert;
mod counted;
#[cfg(feature = "names")]
mod describe;
mod extras;
mod functions;
mod irregular;
mod keys;
mod table;

#[cfg(doctest)]
mod misuse;

pub use answer::Answer;
pub use convert::{BufferMemory, Channel, ImageMemory, Origin, Value};
pub use counted::{release, retain, Counted};
#[cfg(feature = "names")]
pub use describe::{describe_device, describe_platform};
pub use keys::{info, Key, Object, Query};
pub use table::Table;
pub use {extras::*, functions::*};

/// A trait with a method that takes this type is sealed: no other crate can name it, and nothing
/// public gives one.
mod seal {
    pub struct Seal;
}
