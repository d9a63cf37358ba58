//! Random programs that could run: the host waits for nothing that an open user event holds.

use crate::order::{Access, Certainty, Region, Way};
use kit::Random;
use std::collections::BTreeSet;

pub const IN_ORDER: [bool; 4] = [true, true, false, false];
/// Space 0 has values from the start.
pub const EMPTY_SPACES: [usize; 2] = [1, 2];
const GATES: usize = 3;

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
    pub lane: usize,
    pub kind: Kind,
    pub waits: Vec<Wait>,
    pub touches: Vec<Touch>,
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
    Gate(usize),
}

#[derive(Debug)]
pub struct Touch {
    pub space: usize,
    pub way: Way,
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

impl Touch {
    pub fn access(&self) -> Access<()> {
        let Self { space, way, is_exact, start, size, row, slice } = *self;
        Access {
            space,
            region: Region::rectangle(start, size, row, slice),
            way,
            is_exact,
            label: (),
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
        let way = random.pick(&[Way::Reads, Way::Writes, Way::Uses][..2 + usize::from(is_launch)]);
        Self { space, way, is_exact: !is_launch, start, size, row, slice }
    }
}

pub fn random(random: &mut Random) -> Vec<Action> {
    let (mut program, mut commands, mut set) = (Vec::new(), Vec::new(), BTreeSet::new());
    let (length, lanes) =
        (4 + random.below(36), [random.below(4), random.below(4), random.below(4)]);
    while program.len() < length {
        let action = match random.below(12) {
            0 => Action::Set(random.below(GATES)),
            1 if !commands.is_empty() => Action::Started(random.pick(&commands)),
            2 if !commands.is_empty() => Action::Ended(random.pick(&commands)),
            3 => Action::Finish(random.pick(&lanes)),
            _ => Action::Enqueue(command(random, &lanes, &commands)),
        };
        let is_held = |at: &usize| {
            crate::reference::gates_before(&program, *at).iter().any(|it| !set.contains(it))
        };
        let is_in =
            |at: &&usize, lane| matches!(&program[**at], Action::Enqueue(it) if it.lane == lane);
        let is_possible = match &action {
            Action::Set(gate) => !set.contains(gate),
            Action::Started(at) | Action::Ended(at) => !is_held(at),
            Action::Finish(lane) => !commands.iter().filter(|at| is_in(at, *lane)).any(is_held),
            Action::Enqueue(_) => true,
        };
        if is_possible {
            match &action {
                Action::Set(gate) => _ = set.insert(*gate),
                Action::Enqueue(command) if !command.is_refused => commands.push(program.len()),
                _ => {}
            }
            program.push(action);
        }
    }
    program.extend((0..GATES).filter(|gate| !set.contains(gate)).map(Action::Set));
    program
}

fn command(random: &mut Random, lanes: &[usize], earlier: &[usize]) -> Command {
    let kind = random.pick(&[
        Kind::Plain,
        Kind::Plain,
        Kind::Plain,
        Kind::Plain,
        Kind::Marker,
        Kind::Barrier,
    ]);
    let (waits, touches, is_launch) = (random.below(3), 1 + random.below(2), random.below(2) == 0);
    let wait = |_| match earlier.is_empty() || random.below(8) == 0 {
        true => Wait::Gate(random.below(GATES)),
        false => Wait::Command(random.pick(earlier)),
    };
    let waits = (0..waits).map(wait).collect();
    let touches = (0..touches)
        .filter(|_| kind == Kind::Plain)
        .map(|_| Touch::random(random, is_launch))
        .collect();
    Command { lane: random.pick(lanes), kind, waits, touches, is_refused: random.below(15) == 0 }
}
