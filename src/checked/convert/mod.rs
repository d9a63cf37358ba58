//! The conversions that `generator/checked/rules.txt` names, one small function each.

mod callbacks;
mod images;
mod keyed;
mod lists;
mod memory;
mod properties;
mod rectangles;
mod results;
mod values;

pub use memory::{BufferMemory, ImageMemory};
pub use rectangles::Origin;
pub use values::{Channel, Value};

pub(super) use crate::calls::answer::{enumeration, or_none};
pub(super) use crate::calls::create;
pub(super) use crate::calls::devices::{device_list, in_turn};
pub(super) use crate::calls::slices::*;
pub(super) use {callbacks::*, images::*, keyed::*, lists::*, memory::*};
pub(super) use {properties::*, rectangles::*, results::*, values::*};
