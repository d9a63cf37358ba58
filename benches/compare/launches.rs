//! Kernel launches a second, on the drivers in `OPENCL_TEST_DRIVERS` or else on three CPU drivers.

use crate::{heading, programs};
use kit::{drivers, succeeds};

const ROUNDS: usize = 15;
/// Of 100 launches each.
const BATCHES: &str = "300";

pub fn rates() {
    let chosen = match std::env::var_os("OPENCL_TEST_DRIVERS") {
        Some(_) => drivers::selected(),
        None => ["pocl-3.1", "pocl-7.1", "intel-cpu"].map(drivers::named).into(),
    };
    let c = programs::c("driver.c");
    let [linked, loaded] =
        ["checked", "checked-dynamic"].map(|feature| programs::rust("driver", feature, "release"));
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
    for driver in chosen {
        let mut rounds = [[f64::NAN; 6]; ROUNDS];
        for (number, round) in rounds.iter_mut().enumerate() {
            // Each round starts with another program, so that none always follows the same one.
            for index in (0..runs.len()).map(|step| (number + step) % runs.len()) {
                let (program, mode) = runs[index];
                if mode != "replay" || driver.command_buffer.is_some() {
                    let output = succeeds(programs::on(driver, program).args([BATCHES, mode]));
                    round[index] = output.lines().next().unwrap().parse().unwrap();
                }
            }
        }
        let ratio = |above: usize, below: usize| match quartiles(
            rounds.map(|round| round[above] / round[below]),
        ) {
            [low, ..] if low.is_nan() => "no command buffers".into(),
            [low, median, high] => format!("{median:.2} ({low:.2}–{high:.2})"),
        };
        let rate = quartiles(rounds.map(|round| round[0]))[1];
        println!(
            "| {} | {rate:.0} | {} | {} | {} | {} | {} |",
            driver.name,
            ratio(1, 0),
            ratio(2, 0),
            ratio(3, 0),
            ratio(5, 0),
            ratio(4, 2)
        );
    }
}

fn quartiles(mut values: [f64; ROUNDS]) -> [f64; 3] {
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[ROUNDS * quarter / 4])
}
