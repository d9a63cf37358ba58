//! Order and ranges. This knows no driver, stack or text, and `tests/order` holds it against a search
//! through the whole graph.

mod access;
mod fills;
mod graph;
mod model;
mod region;
mod set;

pub(crate) use access::{Access, Certainty, Space, Way};
pub(crate) use graph::{Fate, Gone, Graph, Lane, Step};
pub(crate) use model::{Command, Model};
pub(crate) use {region::Region, set::Id};
