//! The checks on the device, and the saving of launches, with programs in C.

mod deaths;
mod overruns;
mod saving;
mod support;
mod unchecked;
mod unnoticed;

fn main() -> std::process::ExitCode {
    kit::stop_unless(kit::has_headers(), kit::NO_HEADERS);
    let groups = [
        overruns::cases(),
        deaths::cases(),
        unnoticed::cases(),
        unchecked::cases(),
        saving::cases(),
    ];
    kit::run(groups.into_iter().flatten().collect())
}
