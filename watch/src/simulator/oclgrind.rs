//! Runs one replay in Oclgrind, within its limits.

use super::log::{Failure, Log};
use super::replay::{self, Progress};
use anyhow::{Context, Result};
use protocol::launch::Launch;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, fs, thread, time::Duration};

/// Of processor time, so that a busy machine simulates as much as an idle one.
const SECONDS: u64 = 20;
const SECONDS_VARIABLE: &str = "OPENCL_WATCH_REPLAY_SECONDS";
const MEMORY: u64 = 3 << 30;
/// To find races, Oclgrind keeps about this many bytes for each byte of a buffer.
const BYTES_FOR_RACES: u64 = 64;
/// A launch with more work-items runs only its first and its last group.
const SMALL_LAUNCH: usize = 4096;
const MESSAGES: &str = "5000";

pub struct Oclgrind {
    program: PathBuf,
    seconds: u64,
}

pub struct Replay {
    pub progress: Progress,
    pub log: Log,
    /// Why it did not get to the end.
    pub failure: Option<String>,
    pub has_skipped_races: bool,
}

impl Oclgrind {
    /// `None` if it is not installed.
    pub fn find() -> Result<Option<Self>> {
        let seconds = match env::var(SECONDS_VARIABLE) {
            Ok(text) => text.parse().ok().filter(|&it| it > 0).with_context(|| {
                format!("{SECONDS_VARIABLE} is `{text}`, which is no number of seconds")
            })?,
            Err(_) => SECONDS,
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let program = env::split_paths(&path).map(|it| it.join("oclgrind")).find(|it| it.is_file());
        Ok(program.map(|program| Self { program, seconds }))
    }

    /// An aimed replay runs all groups, for as long as that takes.
    pub fn replay(
        &self,
        folder: &Path,
        launch: &Launch,
        is_aimed: bool,
        stop: &AtomicBool,
    ) -> Result<Replay> {
        let memory = if is_aimed { physical_memory() / 4 * 3 } else { MEMORY };
        let bytes: u64 = launch.allocations.iter().map(|it| it.size as u64).sum();
        let finds_races = bytes * BYTES_FOR_RACES <= memory / 4 * 3;
        let work_items =
            launch.sizes.global.iter().fold(1, |all: usize, &it| all.saturating_mul(it));

        let mut command = Command::new(&self.program);
        command.args(finds_races.then_some("--data-races"));
        command.args((!is_aimed && work_items > SMALL_LAUNCH).then_some("--quick"));
        // One thread runs the groups in order, which a kernel that waits for an earlier group needs.
        command.args(["--num-threads", "1", "--max-errors", MESSAGES]);
        let device = &launch.device;
        // Oclgrind reads these into 32 bits.
        let limits = [
            ("--max-wgsize", device.max_work_group_size as u64),
            ("--local-mem-size", device.local_memory_size),
            ("--constant-mem-size", device.constant_memory_size),
            ("--global-mem-size", device.global_memory_size),
        ];
        for (option, value) in limits {
            command.arg(option).arg(value.clamp(1, i32::MAX as u64).to_string());
        }
        command.arg(env::current_exe()?).env(replay::VARIABLE, folder);
        for (name, _) in env::vars_os().filter(|it| it.0.to_string_lossy().starts_with("OCLGRIND_"))
        {
            command.env_remove(name);
        }
        let log = folder.join("log");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(fs::File::create(&log)?);
        limit(&mut command, (!is_aimed).then_some(self.seconds), memory);

        let status = run(&mut command, stop).context("Oclgrind cannot be run")?;
        let text = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        let (progress, log) = (Progress::read(folder), Log::parse(&text));
        let failure = match (status.map(|it| it.signal()), &log.failure) {
            (None, _) => Some("the command ended before its replay did".into()),
            (Some(Some(libc::SIGXCPU)), _) => {
                Some(format!("its replay takes more than {} s", self.seconds))
            }
            _ if text.contains("bad_alloc") || text.contains("out of memory") => {
                Some(format!("its replay needs more than {} MiB", memory >> 20))
            }
            (Some(Some(signal)), _) => Some(format!("Oclgrind crashed with signal {signal}")),
            (_, Some(Failure::Fatal(cause))) => Some(format!("Oclgrind cannot run it: {cause}")),
            _ if progress.failure.is_some() => progress.failure.clone(),
            (_, Some(Failure::NotUnderstood(line))) => {
                Some(format!("Oclgrind said what we cannot read: {line}"))
            }
            _ => (!progress.has_finished).then(|| "Oclgrind ended early".into()),
        };
        Ok(Replay { progress, log, failure, has_skipped_races: !finds_races })
    }
}

/// `None` if it was stopped.
fn run(command: &mut Command, stop: &AtomicBool) -> Result<Option<ExitStatus>> {
    let mut child = command.spawn()?;
    while !stop.load(Relaxed) {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill()?;
    child.wait()?;
    Ok(None)
}

fn limit(command: &mut Command, seconds: Option<u64>, memory: u64) {
    let limits = [
        (libc::RLIMIT_CPU, seconds),
        (libc::RLIMIT_DATA, Some(memory)),
        (libc::RLIMIT_CORE, Some(0)),
    ];
    // SAFETY: these calls are allowed between a fork and an exec, and the struct is plain numbers.
    let set = move || unsafe {
        for (resource, value) in limits {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_cur.min(value.map_or(libc::RLIM_INFINITY, |it| it as _));
            libc::setrlimit(resource, &limit);
        }
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        Ok(())
    };
    // SAFETY: as above.
    unsafe { command.pre_exec(set) };
}

fn physical_memory() -> u64 {
    // SAFETY: it only reads numbers.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
}
