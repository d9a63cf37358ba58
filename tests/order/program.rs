//! Random programs that could run: the host waits for nothing that an open user event holds.

use crate::order::{Access, AccessMode, Certainty, Region};
use kit::Random;
use std::collections::BTreeSet;

pub const IN_ORDER: [bool; 4] = [true, true, false, false];
/// Space 0 has values from the start.
pub const EMPTY_SPACES: [usize; 2] = [1, 2];
const USER_EVENTS: usize = 3;

/// A command is known by its position in the program.
#[derive(Debug)]
pub enum Action {
    Enqueue(Command),
    Set(usize),
    Started(usize),
    Ended(usize),
    Finish(usize),
}

#[derive(Debug)]
pub struct Command {
    pub queue_key: usize,
    pub kind: Kind,
    pub waits: Vec<Wait>,
    pub operands: Vec<Operand>,
    pub is_refused: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plain,
    Marker,
    Barrier,
}

#[derive(Clone, Copy, Debug)]
pub enum Wait {
    Command(usize),
    UserEvent(usize),
}

#[derive(Debug)]
pub struct Operand {
    pub space: usize,
    pub mode: AccessMode,
    pub is_exact: bool,
    start: usize,
    /// The width, the rows and the slices.
    size: [usize; 3],
    row: usize,
    slice: usize,
}

/// Two commands, each with the index of its touch.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    pair: [(usize, usize); 2],
    pub certainty: Certainty,
}

impl Found {
    pub fn new(mut pair: [(usize, usize); 2], certainty: Certainty) -> Self {
        pair.sort();
        Self { pair, certainty }
    }
}

impl Operand {
    pub fn access(&self) -> Access<()> {
        let Self { space, mode, is_exact, start, size, row, slice } = *self;
        Access {
            space,
            region: Region::rectangle(start, size, row, slice),
            mode,
            is_exact,
            target: (),
        }
    }

    /// One bit for each.
    pub fn bytes(&self) -> u128 {
        let [width, rows, slices] = self.size;
        let starts =
            (0..slices).flat_map(|z| (0..rows).map(move |y| z * self.slice + y * self.row));
        starts.flat_map(|at| at..at + width).map(|at| 1 << (self.start + at)).sum()
    }

    fn random(random: &mut Random, is_launch: bool) -> Self {
        let (space, start, width) = (random.below(3), random.below(6), 1 + random.below(6));
        let mut repeats = || if space == 0 && !is_launch { 1 + random.below(3) } else { 1 };
        let size = [width, repeats(), repeats()];
        let row = width + random.below(4);
        let slice = row * size[1] + random.below(5);
        let mode = random.pick(
            &[AccessMode::Reads, AccessMode::Writes, AccessMode::MayWrite]
                [..2 + usize::from(is_launch)],
        );
        Self { space, mode, is_exact: !is_launch, start, size, row, slice }
    }
}

pub fn random(random: &mut Random) -> Vec<Action> {
    let (mut program, mut commands, mut set) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (length, queue_keys) =
        (4 + random.below(36), [random.below(4), random.below(4), random.below(4)]);
    while program.len() < length {
        let action = match random.below(12) {
            0 => Action::Set(random.below(USER_EVENTS)),
            1 if !commands.is_empty() => Action::Started(random.pick(&commands)),
            2 if !commands.is_empty() => Action::Ended(random.pick(&commands)),
            3 => Action::Finish(random.pick(&queue_keys)),
            _ => Action::Enqueue(command(random, &queue_keys, &commands)),
        };
        let is_blocked = |at: &usize| {
            crate::reference::user_events_before(&program, *at).iter().any(|it| !set.contains(it))
        };
        let is_in = |at: &&usize, queue_key| matches!(&program[**at], Action::Enqueue(it) if it.queue_key == queue_key);
        let is_possible = match &action {
            Action::Set(user_event) => !set.contains(user_event),
            Action::Started(at) | Action::Ended(at) => !is_blocked(at),
            Action::Finish(queue_key) => {
                !commands.iter().filter(|at| is_in(at, *queue_key)).any(is_blocked)
            }
            Action::Enqueue(_) => true,
        };
        if is_possible {
            match &action {
                Action::Set(user_event) => _ = set.insert(*user_event),
                Action::Enqueue(command) if !command.is_refused => commands.push(program.len()),
                _ => {}
            }
            program.push(action);
        }
    }
    program
        .extend((0..USER_EVENTS).filter(|user_event| !set.contains(user_event)).map(Action::Set));
    program
}

fn command(random: &mut Random, queue_keys: &[usize], earlier: &[usize]) -> Command {
    let kind = random.pick(&[
        Kind::Plain,
        Kind::Plain,
        Kind::Plain,
        Kind::Plain,
        Kind::Marker,
        Kind::Barrier,
    ]);
    let (waits, operands, is_launch) = (random.below(3), 1 + random.below(2), random.below(2) == 0);
    let wait = |_| match earlier.is_empty() || random.below(8) == 0 {
        true => Wait::UserEvent(random.below(USER_EVENTS)),
        false => Wait::Command(random.pick(earlier)),
    };
    let waits = (0..waits).map(wait).collect();
    let operands = (0..operands)
        .filter(|_| kind == Kind::Plain)
        .map(|_| Operand::random(random, is_launch))
        .collect();
    Command {
        queue_key: random.pick(queue_keys),
        kind,
        waits,
        operands,
        is_refused: random.below(15) == 0,
    }
}
