//! Kernel launches a second, on the drivers in `OPENCL_TEST_DRIVERS` or else on three CPU drivers.

use crate::{heading, programs};
use kit::drivers::{self, Driver};
use kit::succeeds;
use std::path::PathBuf;

pub const ROUNDS: usize = 15;
/// Of 100 launches each.
pub const BATCHES: &str = "300";

pub fn rates() {
    let c = programs::c("driver.c");
    let [linked, loaded] = ["checked", "checked-dynamic"].map(in_rust);
    // C's second run shows the noise.
    let runs = [
        (&c, "enqueue"),
        (&c, "enqueue"),
        (&linked, "enqueue"),
        (&loaded, "enqueue"),
        (&linked, "replay"),
        (&linked, "checked"),
    ];
    heading(&[
        "Driver",
        "C, launches/s",
        "C again ÷ C",
        "Linked ÷ C",
        "`dynamic` ÷ C",
        "Checked ÷ C",
        "Replay ÷ enqueue",
    ]);
    for driver in chosen() {
        let rounds = measure(driver, runs);
        let rate = median(rounds.map(|round| round[0]));
        let ratios = [(1, 0), (2, 0), (3, 0), (5, 0), (4, 2)].map(|pair| ratio(&rounds, pair));
        println!("| {} | {rate:.0} | {} |", driver.name, ratios.join(" | "));
    }
}

/// What feature `debug` costs in speed and in memory.
pub fn with_debug() {
    let builds = ["release", "dev", "tuned"].map(|profile| {
        (profile, ["checked", "debug"].map(|feature| programs::rust("driver", feature, profile)))
    });
    heading(&["Driver", "Build", "Launches ÷ plain", "With events ÷ plain", "An argument, µs"]);
    for driver in chosen() {
        for (profile, [off, on]) in &builds {
            let runs = [
                (off, "checked"),
                (on, "checked"),
                (off, "events"),
                (on, "events"),
                (on, "arguments"),
            ];
            let rounds = measure(driver, runs);
            let ratios = [(1, 0), (3, 2)].map(|pair| ratio(&rounds, pair)).join(" | ");
            let argument = median(rounds.map(|round| 1e6 / round[4]));
            println!("| {} | {profile} | {ratios} | {argument:.2} |", driver.name);
        }
    }
    let (driver, on) = (chosen()[0], in_rust("debug"));
    heading(&[&format!("Events made and released on {}", driver.name), "Most memory, KiB"]);
    for count in ["1000000", "10000000"] {
        println!("| {count} | {} |", figure(driver, &on, count, "memory"));
    }
}

pub fn chosen() -> Vec<&'static Driver> {
    match std::env::var_os("OPENCL_TEST_DRIVERS") {
        Some(_) => drivers::selected(),
        None => ["pocl-3.1", "pocl-7.1", "intel-cpu"].map(drivers::named).into(),
    }
}

fn in_rust(feature: &str) -> PathBuf {
    programs::rust("driver", feature, "release")
}

fn figure(driver: &Driver, program: &PathBuf, count: &str, mode: &str) -> f64 {
    let output =
        succeeds(programs::on(driver, program).env_remove("RUST_BACKTRACE").args([count, mode]));
    output.lines().next().unwrap().parse().unwrap()
}

/// The rate of each program and mode, in each round.
pub fn measure<const N: usize>(driver: &Driver, runs: [(&PathBuf, &str); N]) -> [[f64; N]; ROUNDS] {
    take_turns(|index| match runs[index] {
        (_, "replay") if driver.command_buffer.is_none() => f64::NAN,
        (program, mode) => figure(driver, program, BATCHES, mode),
    })
}

/// Gives what each measurement gives in each round.
pub fn take_turns<const N: usize>(measure: impl Fn(usize) -> f64) -> [[f64; N]; ROUNDS] {
    let mut rounds = [[f64::NAN; N]; ROUNDS];
    for (number, round) in rounds.iter_mut().enumerate() {
        // Each round starts with another one, so that none always follows the same.
        for index in (0..N).map(|step| (number + step) % N) {
            round[index] = measure(index);
        }
    }
    rounds
}

pub fn median(values: [f64; ROUNDS]) -> f64 {
    quartiles(values)[1]
}

pub fn ratio<const N: usize>(
    rounds: &[[f64; N]; ROUNDS],
    (above, below): (usize, usize),
) -> String {
    match quartiles(rounds.map(|round| round[above] / round[below])) {
        [low, ..] if low.is_nan() => "no command buffers".into(),
        [low, median, high] => format!("{median:.2} ({low:.2}–{high:.2})"),
    }
}

fn quartiles(mut values: [f64; ROUNDS]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[ROUNDS * quarter / 4])
}
