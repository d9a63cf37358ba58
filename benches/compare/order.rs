//! What the checks of order cost, and that this does not grow with the past or with a transfer's size.

use crate::launches::{chosen, measure, ratio};
use crate::{heading, programs};
use kit::{drivers::Driver, succeeds};
use std::path::PathBuf;

pub fn costs() {
    let [off, on] = ["checked", "debug"].map(|feature| programs::rust("order", feature, "release"));
    heading(&["Driver", "Two queues joined by events ÷ plain"]);
    for driver in chosen() {
        let rounds = measure(driver, [(&off, "batches"), (&on, "batches")]);
        println!("| {} | {} |", driver.name, ratio(&rounds, (1, 0)));
    }

    let driver = *chosen().last().unwrap();
    let row = |title: &str, count: usize, mode: &str| {
        let [plain, watched] = [&off, &on].map(|program| figures(driver, program, count, mode));
        println!(
            "| {title} | {:.1} | {:.1} | {:.0} | {:.0} |",
            plain[0], watched[0], plain[1], watched[1]
        );
    };
    heading(&[
        &format!("On {}", driver.name),
        "Plain, µs each",
        "With the mode",
        "Plain, most MiB",
        "With the mode",
    ]);
    let ways = [("one queue", "alone"), ("two queues", "joined"), ("out of order", "unordered")];
    for (title, mode) in ways {
        for count in [100_000, 1_000_000] {
            row(&format!("{count} launches, {title}"), count / 100, mode);
        }
    }
    for (title, mode) in ways {
        row(&format!("100000 small writes, {title}"), 1000, &format!("writes-{mode}"));
    }
    // From the second size on, the copy leaves the caches cold.
    for mebibytes in [1, 64, 1024] {
        row(&format!("A write of {mebibytes} MiB, less the copy"), mebibytes, "send");
    }
}

/// The microseconds for each command, and the most memory in MiB. Each is the median of three runs.
fn figures(driver: &Driver, program: &PathBuf, count: usize, mode: &str) -> [f64; 2] {
    let runs = [(); 3].map(|()| {
        let mut command = programs::on(driver, program);
        let output =
            succeeds(command.env_remove("RUST_BACKTRACE").args([&count.to_string(), mode]));
        let mut lines = output.lines().map(|line| line.parse::<f64>().unwrap());
        [1e6 / lines.next().unwrap(), lines.next().unwrap() / 1024.0]
    });
    [0, 1].map(|index| {
        let mut values = runs.map(|run| run[index]);
        values.sort_by(f64::total_cmp);
        values[1]
    })
}
