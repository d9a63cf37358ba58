//! The crate from outside: other builds, other targets, the package, and the examples.

mod apple;
mod cargo;
mod checked;
mod debug;
mod declared;
mod examples;
mod generator;
mod imports;
mod layer;
mod linking;
mod names;
mod package;
mod reference;
mod targets;
mod windows;

fn main() -> std::process::ExitCode {
    kit::stop_unless(kit::has_headers(), kit::NO_HEADERS);
    let groups = [
        targets::cases(),
        windows::cases(),
        generator::cases(),
        imports::cases(),
        checked::cases(),
        names::cases(),
        debug::cases(),
        declared::cases(),
        apple::cases(),
        reference::cases(),
        linking::cases(),
        package::cases(),
        examples::cases(),
        layer::cases(),
    ];
    kit::run(groups.into_iter().flatten().map(|case| case.seconds(900)).collect())
}
