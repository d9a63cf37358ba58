//! The C compiler is the oracle. The functions called here are stubs that `build.rs` compiled.

mod calls;
mod facts;
mod half;
mod names;
mod version;

/// A seeded stream of well-mixed numbers.
fn numbers(mut state: u64) -> impl Iterator<Item = u64> {
    std::iter::repeat_with(move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    })
}
