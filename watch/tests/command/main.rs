//! The command as its users run it.

mod files;
mod install;
mod loaders;
mod options;
mod processes;
mod python;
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
    ];
    let on_pocl = |case: kit::Case| case.on(&[&kit::drivers::SYSTEM_POCL]);
    kit::run(groups.into_iter().flatten().map(on_pocl).collect())
}
