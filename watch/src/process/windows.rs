//! Runs the program. The console sends Ctrl-C to it as well, so the command only has to survive that.

use std::io;
use std::process::{self, Child, Command, ExitStatus};

#[link(name = "kernel32")]
unsafe extern "system" {
    safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
}

pub struct Signals;

impl Signals {
    pub fn block() -> Self {
        extern "system" fn handled(_event: u32) -> i32 {
            1
        }
        SetConsoleCtrlHandler(handled, 1);
        Self
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn wait(&self, child: &mut Child, _on_interrupt: impl FnMut()) -> io::Result<ExitStatus> {
        child.wait()
    }

    /// Nothing is waited for after the program's end.
    pub fn is_interrupted(&self) -> bool {
        false
    }
}

/// An exception's code has its two highest bits set.
pub fn is_death_by_signal(status: ExitStatus) -> bool {
    status.code().is_some_and(|code| code as u32 >> 30 == 3)
}

pub fn exit_with(status: ExitStatus) -> ! {
    process::exit(status.code().unwrap_or(1))
}
