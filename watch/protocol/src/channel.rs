//! Messages to the command, each a line of JSON on a connection of its own. So a watched process
//! keeps no descriptor that it could close or pass on, and a report is printed before its call returns.

use crate::{launch::Candidate, Report};
use serde::{de::DeserializeOwned, Deserialize, Serialize};
use socket2::{Domain, SockAddr, Socket, Type};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long the command waits for a message's end, since its process may have been stopped. A process
/// waits for the command as long as it would for its own standard error.
const PATIENCE: Duration = Duration::from_secs(10);

#[cfg(target_os = "linux")]
const NO_SIGPIPE: i32 = libc::MSG_NOSIGNAL;
#[cfg(not(target_os = "linux"))]
const NO_SIGPIPE: i32 = 0;

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    /// The answer may be `Enough`.
    Report(Report),
    /// A command that runs within this one has printed it.
    Printed(Report),
    /// A reason for the summary's list of what was not checked.
    Unchecked(String),
    /// The answer may be `SaveIn`. One of the next three then follows.
    Offer(Candidate),
    Saved {
        folder: PathBuf,
    },
    /// The driver has refused the launch, so the offer counts as never made.
    Withdrawn {
        folder: PathBuf,
    },
    /// `folder` is there if the launch was offered and accepted.
    NotSaved {
        kernel: String,
        reason: String,
        folder: Option<PathBuf>,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Noted,
    /// The command wants no more repeats of this.
    Enough,
    SaveIn(PathBuf),
}

/// Beside the run's folder and not in it, since any user can list the paths of sockets.
fn address(folder: &Path) -> io::Result<SockAddr> {
    SockAddr::unix(folder.with_file_name("socket"))
}

/// Sends a message to the command that owns `folder`.
pub fn ask(folder: &Path, message: &Message) -> io::Result<Answer> {
    // Once the command has ended, another user could listen in its place.
    folder.metadata()?;
    let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    let address = address(folder)?;
    uninterrupted(|| socket.connect(&address))?;
    send(&socket, message)?;
    receive(&socket)
}

pub struct Listener(Socket);

impl Listener {
    pub fn bind(folder: &Path) -> io::Result<Self> {
        let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
        socket.bind(&address(folder)?)?;
        socket.listen(1024)?;
        Ok(Self(socket))
    }

    /// Waits for one message, and answers it.
    pub fn serve_one(&self, answer: impl FnOnce(Message) -> Answer) -> io::Result<()> {
        let (socket, _) = self.0.accept()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        send(&socket, &answer(receive(&socket)?))
    }
}

fn send(socket: &Socket, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    let mut rest = &line[..];
    while !rest.is_empty() {
        rest = &rest[uninterrupted(|| socket.send_with_flags(rest, NO_SIGPIPE))?..];
    }
    Ok(())
}

fn receive<T: DeserializeOwned>(socket: &Socket) -> io::Result<T> {
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

fn uninterrupted<T>(mut call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match call() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}
