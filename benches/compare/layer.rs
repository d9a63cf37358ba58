//! A C program's kernel launches a second under the debug layer, against those without it.

use crate::launches::{chosen, ratio, BATCHES, ROUNDS};
use crate::{heading, programs};
use kit::succeeds;

pub fn rates() {
    let (program, layer) = (programs::c("driver.c"), programs::layer());
    heading(&["Driver", "C under the layer ÷ C"]);
    for driver in chosen() {
        let rate = |is_watched: bool| -> f64 {
            let mut command = programs::on(driver, &program);
            command.env_remove("RUST_BACKTRACE").args([BATCHES, "enqueue"]);
            let output = succeeds(command.envs(is_watched.then_some(("OPENCL_LAYERS", &layer))));
            assert_eq!(output.contains("OpenCL: the layer watched"), is_watched, "{output}");
            output.lines().next().unwrap().parse().unwrap()
        };
        let mut rounds = [[f64::NAN; 2]; ROUNDS];
        for (number, round) in rounds.iter_mut().enumerate() {
            // They take turns to go first.
            for index in [number % 2, 1 - number % 2] {
                round[index] = rate(index == 1);
            }
        }
        println!("| {} | {} |", driver.name, ratio(&rounds, (1, 0)));
    }
}
