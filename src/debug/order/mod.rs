//! Order and ranges. This knows no driver, stack or text, and `tests/order` holds it against a search
//! through the whole graph.

mod access;
mod happens_before;
mod id_set;
mod initialization;
mod model;
mod range_index;
mod region;

pub(crate) use access::{Access, AccessMode, Certainty, Space};
pub(crate) use happens_before::{Dependencies, HappensBefore, QueueKey, RemovalCause, Removed};
pub(crate) use model::{CommandNode, Model};
pub(crate) use {id_set::Id, region::Region};
pub(crate) use {id_set::IdSet, range_index::RangeIndex};
