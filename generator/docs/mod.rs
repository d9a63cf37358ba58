//! Writes the items' documentation from facts about them and from the tables here. No prose comes from the headers.

pub mod origins;

pub mod functions;
pub mod groups;
pub mod reference;
