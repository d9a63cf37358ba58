//! The checks on the device need Linux.

use crate::reporter::Reporter;
use std::{path::Path, process::ExitStatus, sync::Arc};

pub struct Monitor(Arc<Reporter>);

impl Monitor {
    pub fn start(_folder: &Path, _child: u32, reporter: Arc<Reporter>) -> Arc<Self> {
        Arc::new(Self(reporter))
    }

    pub fn interrupt(&self) {}

    pub fn finish(&self, _: ExitStatus) {
        self.0.unchecked("what kernels do, which is checked only on Linux");
    }
}
