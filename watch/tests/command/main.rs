//! The command as its users run it.

mod files;
mod install;
mod loaders;
mod options;
mod processes;
mod python;
mod simulator;
mod support;

fn main() -> std::process::ExitCode {
    kit::stop_unless(kit::has_headers(), kit::NO_HEADERS);
    let groups = [
        install::cases(),
        options::cases(),
        processes::cases(),
        loaders::cases(),
        files::cases(),
        python::cases(),
        simulator::cases(),
    ];
    // Nothing here differs between drivers, so one is enough.
    let driver = match std::env::var_os("OPENCL_TEST_DRIVERS") {
        Some(_) => kit::drivers::selected()[0],
        None => &kit::drivers::SYSTEM_POCL,
    };
    kit::run(groups.into_iter().flatten().map(|case| case.on(&[driver])).collect())
}
