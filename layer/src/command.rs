//! The link to `opencl-watch`, when that has started the program.

use libopencl_sys::debug::__private::host;
use protocol::channel::{self, Answer, Message};
use protocol::{Counters, Report, Settings, FOLDER_VARIABLE};
use std::path::{Path, PathBuf};
use std::{env, process, sync::OnceLock};

pub use host::Repeats;

pub struct Link {
    folder: PathBuf,
    settings: Settings,
    counters: Counters,
}

/// `None` if the layer was loaded by hand, or if the command has ended.
pub fn link() -> Option<&'static Link> {
    static LINK: OnceLock<Option<Link>> = OnceLock::new();
    LINK.get_or_init(Link::open).as_ref()
}

/// Whether the command that this process is to report to has ended.
pub fn has_ended() -> bool {
    env::var_os(FOLDER_VARIABLE).is_some() && link().is_none()
}

impl Link {
    fn open() -> Option<Self> {
        let folder = PathBuf::from(env::var_os(FOLDER_VARIABLE)?);
        let (settings, counters) = (Settings::read(&folder).ok()?, Counters::open(&folder).ok()?);
        Some(Self { folder, settings, counters })
    }

    /// The run's private folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// `None` if the command cannot be reached.
    pub fn ask(&self, message: &Message) -> Option<Answer> {
        let errno = errno::errno();
        let answer = channel::ask(&self.folder, message);
        errno::set_errno(errno);
        if answer.is_err() {
            self.counters.add_lost_message();
        }
        answer.ok()
    }

    /// Returns once the report is printed.
    pub fn report(&self, report: Report) -> Repeats {
        match self.ask(&Message::Report(Report { pid: Some(process::id()), ..report })) {
            Some(Answer::Enough) | None => Repeats::Enough,
            Some(_) => Repeats::Wanted,
        }
    }

    /// Adds to the summary's list of what was not checked.
    pub fn unchecked(&self, reason: &str) {
        self.ask(&Message::Unchecked(reason.into()));
    }
}

pub fn frames(frames: Vec<host::Frame>) -> Vec<protocol::Frame> {
    let frame = |host::Frame { function, file, line, offset, is_users }| protocol::Frame {
        function,
        file,
        line,
        offset,
        is_users,
    };
    frames.into_iter().map(frame).collect()
}
