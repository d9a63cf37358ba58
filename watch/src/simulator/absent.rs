//! Stands in for the simulator on systems other than Linux.

use crate::{options::Options, reporter::Reporter};
use anyhow::{ensure, Result};
use protocol::channel::{Answer, Message};
use std::{path::Path, sync::Arc};

pub struct Simulator;

impl Simulator {
    pub fn start(options: &Options, _: &Path, _: &Arc<Reporter>) -> Result<Self> {
        ensure!(options.simulate.is_empty(), "--simulate needs Linux");
        Ok(Self)
    }

    pub fn is_on(&self) -> bool {
        false
    }

    pub fn answer(&self, _: Message) -> Answer {
        Answer::Noted
    }

    pub fn finish(&self, reporter: &Reporter, has_launched: bool, _: impl FnMut() -> bool) {
        if has_launched {
            reporter.unchecked("the inside of kernels, since that needs Linux");
        }
    }
}
