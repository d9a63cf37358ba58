//! Races, early frees and open mappings. These checks tell the [`tracker`] what each call does, and
//! that holds it against the model in [`order`](crate::debug::order).

// What calls do.
mod callbacks;
mod enqueuing;
mod frees;
mod lives;
mod replays;
mod waits;
mod work;

// What is kept beside the model.
mod loans;
mod mappings;
mod samples;
mod tracker;

// What is said.
mod mistakes;
mod words;

pub(super) use enqueuing::{earlier_unmap, Enqueuing};
pub(crate) use frees::check_freed;
pub(super) use tracker::open_mappings;
pub(crate) use tracker::{clear_order, is_anything_lent};
pub(super) use {callbacks::Relaying, lives::Lives, replays::Recording, waits::Waits};
