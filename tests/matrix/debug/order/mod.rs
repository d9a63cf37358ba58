//! Races, early frees and open mappings. Each wrong program has its nearest right twin.

use crate::Group;

pub const GROUPS: &[Group] = &[];
