//! A kernel's types, on drivers that tell them and on those that do not.

use crate::Group;

pub const GROUPS: &[Group] = &[];
