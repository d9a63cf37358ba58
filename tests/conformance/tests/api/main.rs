//! The released API is held to its record, `api.txt`.

mod released;
