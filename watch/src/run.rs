//! One run, from the options to the exit status.

use crate::device::Monitor;
use crate::filter::{Filter, Suppression};
use crate::output::{self, JsonFile};
use crate::process::{self, Signals};
use crate::simulator::Simulator;
use crate::{environment, folder::Folder, options::Options, reporter::Reporter};
use anyhow::{Context, Result};
use protocol::channel::{Answer, Listener, Message};
use protocol::{Counters, Settings};
use std::{io::ErrorKind, process::ExitStatus, sync::Arc, thread};

/// As with `env`.
const CANNOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;

/// So that a process that is stopped in the middle of a message holds up no other.
const LISTENERS: usize = 4;

pub enum Ending {
    Code(i32),
    AsProgram(ExitStatus),
}

pub fn run(options: &Options) -> Result<Ending> {
    let reporter = Arc::new(reporter(options)?);
    let signals = Signals::block();
    let folder = Folder::create()?;
    let simulator = Arc::new(Simulator::start(options, folder.path(), &reporter)?);
    let settings = Settings {
        checks_device: !options.host_only,
        simulates: simulator.is_on(),
        aims: options.simulate.clone(),
    };
    let in_folder = || format!("cannot use {}", folder.path().display());
    settings.write(folder.path()).with_context(in_folder)?;
    let counters = Counters::create(folder.path()).with_context(in_folder)?;
    let listener = Arc::new(Listener::bind(folder.path()).with_context(in_folder)?);

    let mut child = match signals.spawn(&mut environment::watched_command(options, &folder)?) {
        Ok(child) => child,
        Err(error) => {
            let code = if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { CANNOT_RUN };
            let program = options.command[0].display();
            output::print_own_error(&anyhow::anyhow!("cannot run {program}: {error}"));
            return Ok(Ending::Code(code));
        }
    };
    for _ in 0..LISTENERS {
        let (listener, reporter, simulator) =
            (listener.clone(), reporter.clone(), simulator.clone());
        thread::spawn(move || loop {
            // A process may die in the middle of a message.
            _ = listener.serve_one(|message| answer(message, &reporter, &simulator));
        });
    }

    let monitor =
        settings.checks_device.then(|| Monitor::start(folder.path(), child.id(), reporter.clone()));

    let status = signals.wait(&mut child, || monitor.iter().for_each(|it| it.interrupt()))?;
    if let Some(monitor) = monitor {
        monitor.finish(status);
    }
    simulator.finish(&reporter, counters.launches() > 0, || signals.is_interrupted());
    let has_failed = reporter.finish(&counters)?;
    Ok(match options.error_exitcode {
        Some(code) if has_failed && !process::is_death_by_signal(status) => {
            Ending::Code(code.into())
        }
        _ => Ending::AsProgram(status),
    })
}

fn reporter(options: &Options) -> Result<Reporter> {
    let mut allowed = options.allow.clone();
    for file in &options.suppressions {
        allowed.extend(Suppression::read_all(file)?);
    }
    let filter = Filter { allowed, denied: options.deny.clone(), is_strict: options.is_strict() };
    let json = options.json.as_deref().map(JsonFile::create).transpose()?;
    Ok(Reporter::new(filter, json, environment::outer_folder()))
}

fn answer(message: Message, reporter: &Reporter, simulator: &Simulator) -> Answer {
    match message {
        Message::Report(report) => return reporter.report(report),
        Message::Printed(report) => return reporter.report_printed(report),
        Message::Unchecked(reason) => reporter.unchecked(&reason),
        about_a_launch => return simulator.answer(about_a_launch),
    }
    Answer::Noted
}
