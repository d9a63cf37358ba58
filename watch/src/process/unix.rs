//! Runs the program as if the command were not there: signals go to it, and its end is the command's.

use libc::{c_int, sigset_t};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{cell::Cell, fs::File, io, mem, ptr};

/// These ask a program to end.
const INTERRUPTS: [c_int; 4] = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];
const OTHERS: [c_int; 4] = [libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM, libc::SIGWINCH];
/// A terminal sends these to the program as well.
const FROM_TERMINAL: [c_int; 3] = [libc::SIGINT, libc::SIGQUIT, libc::SIGWINCH];

static WAS_SIGPIPE_IGNORED: AtomicBool = AtomicBool::new(false);
static WAS_CLOSED: [AtomicBool; 3] = [const { AtomicBool::new(false) }; 3];

/// Before `main`, Rust ignores SIGPIPE and opens the standard descriptors that are closed.
#[used]
#[link_section = ".init_array"]
static BEFORE_RUST: extern "C" fn() = {
    extern "C" fn note() {
        // SAFETY: neither call touches memory, and no other thread runs yet.
        unsafe {
            let former = libc::signal(libc::SIGPIPE, libc::SIG_IGN);
            WAS_SIGPIPE_IGNORED.store(former == libc::SIG_IGN, Relaxed);
            for (descriptor, was_closed) in (0..).zip(&WAS_CLOSED) {
                was_closed.store(libc::fcntl(descriptor, libc::F_GETFD) < 0, Relaxed);
            }
        }
    }
    note
};

/// The signals are blocked and waited for. So they keep their dispositions, which the program inherits.
pub struct Signals {
    awaited: sigset_t,
    former_mask: sigset_t,
    former_sigchld: libc::sighandler_t,
    was_interrupted: Cell<bool>,
}

fn set_of(signals: impl IntoIterator<Item = c_int>) -> sigset_t {
    // SAFETY: a set is plain bits.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}

impl Signals {
    /// Must come before the first thread.
    pub fn block() -> Self {
        let real_time = libc::SIGRTMIN()..=libc::SIGRTMAX();
        let awaited =
            set_of(INTERRUPTS.into_iter().chain(OTHERS).chain(real_time).chain([libc::SIGCHLD]));
        let mut former_mask = set_of([]);
        // SAFETY: both sets are valid.
        unsafe {
            libc::pthread_sigmask(libc::SIG_BLOCK, &awaited, &mut former_mask);
            // While it is ignored, a child's status is thrown away.
            let former_sigchld = libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            Self { awaited, former_mask, former_sigchld, was_interrupted: Cell::new(false) }
        }
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let Self { former_mask, former_sigchld, .. } = *self;
        // SAFETY: these calls are allowed between a fork and an exec.
        let restore = move || unsafe {
            libc::signal(libc::SIGCHLD, former_sigchld);
            if WAS_SIGPIPE_IGNORED.load(Relaxed) {
                libc::signal(libc::SIGPIPE, libc::SIG_IGN);
            }
            for (descriptor, was_closed) in (0..).zip(&WAS_CLOSED) {
                if was_closed.load(Relaxed) {
                    libc::close(descriptor);
                }
            }
            libc::pthread_sigmask(libc::SIG_SETMASK, &former_mask, ptr::null_mut());
            Ok(())
        };
        // SAFETY: as above.
        let child = unsafe { command.pre_exec(restore) }.spawn()?;
        // The other end of a pipe must see it when the program closes its input or output.
        if let Ok(null) = File::options().read(true).write(true).open("/dev/null") {
            for descriptor in [libc::STDIN_FILENO, libc::STDOUT_FILENO] {
                // SAFETY: the command uses neither.
                unsafe { libc::dup2(null.as_raw_fd(), descriptor) };
            }
        }
        Ok(child)
    }

    /// Passes signals on until the program has ended. `on_interrupt` runs before one that asks it to end.
    pub fn wait(
        &self,
        child: &mut Child,
        mut on_interrupt: impl FnMut(),
    ) -> io::Result<ExitStatus> {
        let pid = child.id() as libc::pid_t;
        loop {
            // SAFETY: the struct is plain numbers, and has a sender for each of these signals.
            let (signal, code, sender) = unsafe {
                let mut info: libc::siginfo_t = mem::zeroed();
                (libc::sigwaitinfo(&self.awaited, &mut info), info.si_code, info.si_pid())
            };
            if signal > 0 && signal != libc::SIGCHLD {
                if is_interrupt(signal) {
                    self.was_interrupted.set(true);
                    on_interrupt();
                }
                let has_it = code == libc::SI_KERNEL && FROM_TERMINAL.contains(&signal);
                if !has_it && sender != pid {
                    // SAFETY: the child has not been waited for, so the number is still its own.
                    unsafe { libc::kill(pid, signal) };
                }
            } else if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
        }
    }

    /// Whether the command was asked to end, while the program ran or since.
    pub fn is_interrupted(&self) -> bool {
        let at_once = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the set and the time are valid.
        let signal = unsafe { libc::sigtimedwait(&set_of(INTERRUPTS), ptr::null_mut(), &at_once) };
        if is_interrupt(signal) {
            self.was_interrupted.set(true);
        }
        self.was_interrupted.get()
    }
}

/// One that the command's parent has had it ignore, as `nohup` does, is none.
fn is_interrupt(signal: c_int) -> bool {
    // SAFETY: the struct is plain numbers, and the call only reads the disposition.
    let is_ignored = || unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    };
    INTERRUPTS.contains(&signal) && !is_ignored()
}

pub fn is_death_by_signal(status: ExitStatus) -> bool {
    status.signal().is_some()
}

pub fn exit_with(status: ExitStatus) -> ! {
    let Some(signal) = status.signal() else { process::exit(status.code().unwrap_or(1)) };
    // SAFETY: the set is valid, and the rest are numbers.
    unsafe {
        // A core file of ours would replace the program's.
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
        libc::signal(signal, libc::SIG_DFL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set_of([signal]), ptr::null_mut());
        libc::raise(signal);
    }
    // The first process of a container survives that.
    process::exit(128 + signal)
}
