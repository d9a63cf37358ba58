//! The C compiler is the oracle. The functions called here are stubs that `build.rs` compiled.

mod calls;
#[cfg(feature = "checked")]
mod checked;
mod facts;
mod half;
mod names;
#[cfg(feature = "names")]
mod values_by_name;
mod version;

fn numbers(seed: u64) -> impl Iterator<Item = u64> {
    let mut random = kit::Random(seed);
    std::iter::repeat_with(move || random.bits())
}
