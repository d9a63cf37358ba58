//! The manual. These modules are only pages.

/// A page links to another by a label, which it defines as a file in `docs/`. The first definition
/// of a label wins, so these lead to the same places here.
macro_rules! pages {
    ($($page:ident: $summary:literal,)*) => {$(
        #[doc = $summary]
        #[doc = ""]
        #[doc = "\
[bindings]: crate::manual::bindings
[checked]: crate::manual::checked
[cost]: crate::manual::performance#feature-debug
[debugging]: crate::manual::debugging
[drivers]: crate::manual::drivers
[extensions]: crate::manual::extensions
[feature]: crate::manual::feature
[kernels]: crate::manual::kernels
[layer]: crate::manual::layer
[missing functions]: crate::manual::extensions#missing-functions
[order]: crate::manual::order
[performance]: crate::manual::performance
[reports]: crate::manual::reports
[simulator]: crate::manual::simulator
[threads]: crate::manual::threads
[types]: crate::manual::types
[watch]: crate::manual::watch
[matmul]: crate::manual::matmul
[saxpy]: crate::manual::saxpy
"]
        #[doc = ""]
        #[doc = include_str!(concat!("../../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )*};
}

// Their Rust uses the checked form.
#[cfg(any(not(doctest), feature = "checked"))]
pages! {
    bindings: "The raw form: how C's names and types appear.",
    checked: "The checked form: slices, closures, `Result` and typed queries.",
    drivers: "What each driver supports, and its faults.",
    extensions: "Tables, revisions, and tables of your own.",
    kernels: "The command's checks of each launch, on the device.",
    layer: "The layer of the ICD loader, without the command.",
    migrating: "From opencl-sys, cl-sys and cl3, and beside `opencl3` and `ocl`.",
    opengl: "Sharing memory with OpenGL.",
    performance: "What calls and builds cost.",
    platforms: "Linking, run-time loading, and targets.",
    simulator: "The command's replays of launches in Oclgrind.",
    threads: "What may be called from several threads, and how to send a handle.",
    watch: "The command that finds the mistakes in any program.",
}

#[cfg(any(not(doctest), all(feature = "checked", feature = "debug")))]
pages! {
    debugging: "Finding mistakes: from a symptom to its cause.",
    feature: "The debug mode inside a Rust program: its types, its allocator and its tests.",
    order: "The debug mode's checks of races, early frees and mappings.",
    reports: "The debug mode's variables, places and limits.",
    types: "The debug mode's checks of a kernel's arguments.",
}

// They are compiled as examples, and not again as doctests.
macro_rules! programs {
    ($($program:ident: $summary:literal,)*) => {$(
        #[cfg(not(doctest))]
        #[doc = $summary]
        #[doc = ""]
        #[doc = concat!("```\n", include_str!(concat!("../../examples/", stringify!($program), ".rs")), "```")]
        pub mod $program {}
    )*};
}

programs! {
    matmul: "A whole program in the checked form.",
    saxpy: "A whole program in the raw form.",
}

#[cfg(all(doctest, feature = "checked"))]
#[doc = include_str!("../../README.md")]
struct Readme;
