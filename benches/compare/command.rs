//! What `opencl-watch` costs: to start, for calls, and with the simulator.

use crate::launches::{chosen, median, ratio, take_turns, BATCHES};
use crate::{heading, programs};
use kit::{assert_contains, drivers, succeeds};
use std::process::Command;
use std::time::Instant;

/// The stencil's steps on a real driver, and under Oclgrind alone.
const STEPS: u32 = 2000;
const SIMULATED_STEPS: u32 = 2;

fn seconds(command: &mut Command, expected: &[&str]) -> f64 {
    let start = Instant::now();
    assert_contains(&succeeds(command), expected);
    start.elapsed().as_secs_f64()
}

pub fn start_and_calls() {
    let (command, layer) = (programs::command(), programs::layer());
    let starts = take_turns::<2>(|index| match index {
        0 => seconds(&mut Command::new("true"), &[]),
        _ => seconds(Command::new(&command).arg("true"), &["0 errors"]),
    });
    heading(&["`opencl-watch true` − `true`, ms"]);
    println!("| {:.1} |", 1e3 * median(starts.map(|[plain, watched]| watched - plain)));

    let program = programs::c("driver.c");
    heading(&["Driver", "Time under `--host-only` ÷ under the layer with `OPENCL_STRICT=1`"]);
    for driver in chosen() {
        let rates = take_turns::<2>(|index| {
            let mut run = programs::on(driver, if index == 0 { &program } else { &command });
            match index {
                0 => run.env("OPENCL_LAYERS", &layer).env("OPENCL_STRICT", "1"),
                _ => run.arg("--host-only").arg(&program),
            };
            let output = succeeds(run.env_remove("RUST_BACKTRACE").args([BATCHES, "enqueue"]));
            assert_contains(&output, &[" calls and "]);
            output.lines().next().unwrap().parse().unwrap()
        });
        println!("| {} | {} |", driver.name, ratio(&rates, (0, 1)));
    }
}

pub fn simulator() {
    let (command, program) = (programs::command(), programs::c("stencil.c"));
    let simulated = |steps: u32| {
        let mut run = programs::on(drivers::named("oclgrind"), &program);
        seconds(run.arg(steps.to_string()), &[])
    };
    let of_a_step = (simulated(SIMULATED_STEPS) - simulated(0)) / f64::from(SIMULATED_STEPS);
    heading(&["Driver", "Plain, s", "Under the command ÷ plain", "Oclgrind alone ÷ the command"]);
    for driver in chosen() {
        let times = take_turns::<2>(|index| match index {
            0 => seconds(programs::on(driver, &program).arg(STEPS.to_string()), &[]),
            _ => {
                let mut run = programs::on(driver, &command);
                run.env_remove("RUST_BACKTRACE").arg(&program).arg(STEPS.to_string());
                seconds(&mut run, &["0 errors", "1 of 1 kernel was simulated"])
            }
        });
        let [plain, watched] = [0, 1].map(|index| median(times.map(|round| round[index])));
        let alone = of_a_step * f64::from(STEPS) / watched;
        println!("| {} | {plain:.2} | {} | {alone:.0} |", driver.name, ratio(&times, (1, 0)));
    }
}
