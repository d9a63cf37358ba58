//! What the checks on the device cost for each launch.

use crate::launches::{chosen, median, ratio, take_turns};
use crate::{heading, programs};
use kit::drivers::Driver;
use kit::succeeds;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Plain,
    HostOnly,
    Checked,
}

struct Runner {
    program: PathBuf,
    command: PathBuf,
}

impl Runner {
    /// The microseconds of a launch, and the most memory in KiB.
    fn run(&self, driver: &Driver, mode: Mode, numbers: [u32; 3]) -> [f64; 2] {
        let first = if mode == Mode::Plain { &self.program } else { &self.command };
        let mut command = programs::on(driver, first);
        match mode {
            Mode::Plain => &mut command,
            Mode::HostOnly => command.arg("--host-only").arg(&self.program),
            Mode::Checked => command.arg("--no-simulate").arg(&self.program),
        };
        let output =
            succeeds(command.env_remove("RUST_BACKTRACE").args(numbers.map(|it| it.to_string())));
        assert!(!output.contains("not checked"), "{output}");
        let mut words = output.split_whitespace();
        [(); 2].map(|()| words.next().unwrap().parse().unwrap())
    }
}

pub fn costs() {
    let runner = Runner { program: programs::c("device.c"), command: programs::command() };
    heading(&["Driver", "A plain launch, µs", "`--host-only` ÷ plain", "With the checks ÷ plain"]);
    for driver in chosen() {
        let time = |mode, steps, launches| runner.run(driver, mode, [steps, launches, 0])[0];
        let steps_in_microsecond = 100_000.0 / time(Mode::Plain, 100_000, 200);
        for (microseconds, launches) in [(0.0, 20_000), (50.0, 3_000), (500.0, 300)] {
            let steps = (microseconds * steps_in_microsecond) as u32;
            let modes = [Mode::Plain, Mode::HostOnly, Mode::Checked];
            let rounds = take_turns::<3>(|index| time(modes[index], steps, launches));
            let plain = median(rounds.map(|round| round[0]));
            let ratios = [(1, 0), (2, 0)].map(|pair| ratio(&rounds, pair)).join(" | ");
            println!("| {} | {plain:.1} | {ratios} |", driver.name);
        }
    }
    heading(&[
        "Driver",
        "Empty launches",
        "Unused buffers",
        "A checked launch, µs",
        "Most memory, MiB",
    ]);
    for driver in chosen() {
        for (launches, unused) in [(100_000, 0), (1_000_000, 0), (100_000, 10_000)] {
            let [time, memory] = runner.run(driver, Mode::Checked, [0, launches, unused]);
            println!(
                "| {} | {launches} | {unused} | {time:.1} | {:.0} |",
                driver.name,
                memory / 1024.0
            );
        }
    }
}
