//! The rules of order, slow and obvious: every edge, a search for each pair, and single bytes.

use crate::order::{Certainty, Way};
use crate::program::{Action, Command, Found, Kind, Touch, Wait, EMPTY_SPACES, IN_ORDER};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    /// The host, once it has done the action at this position.
    Host(usize),
    Start(usize),
    End(usize),
    Gate(usize),
}

fn command(program: &[Action], at: usize) -> Option<&Command> {
    match &program[at] {
        Action::Enqueue(command) if !command.is_refused => Some(command),
        _ => None,
    }
}

fn commands(program: &[Action]) -> impl Iterator<Item = (usize, &Command)> {
    (0..program.len()).filter_map(|at| Some((at, command(program, at)?)))
}

/// What comes directly before a point.
fn causes(program: &[Action], point: Point) -> Vec<Point> {
    let in_lane = |lane, at| commands(&program[..at]).filter(move |(_, it)| it.lane == lane);
    match point {
        Point::End(at) => vec![Point::Start(at)],
        Point::Gate(gate) => {
            let setting =
                program.iter().position(|it| matches!(it, Action::Set(it) if *it == gate));
            Vec::from_iter(setting.map(Point::Host))
        }
        Point::Host(at) => {
            let mut causes = match program[at] {
                Action::Started(other) => vec![Point::Start(other)],
                Action::Ended(other) => vec![Point::End(other)],
                Action::Finish(lane) => in_lane(lane, at).map(|(it, _)| Point::End(it)).collect(),
                _ => Vec::new(),
            };
            causes.extend(at.checked_sub(1).map(Point::Host));
            causes
        }
        Point::Start(at) => {
            let own = command(program, at).unwrap();
            let follows_all = IN_ORDER[own.lane] || own.kind != Kind::Plain && own.waits.is_empty();
            let earlier =
                in_lane(own.lane, at).filter(|(_, it)| follows_all || it.kind == Kind::Barrier);
            let listed = own.waits.iter().map(|wait| match *wait {
                Wait::Command(other) => Point::End(other),
                Wait::Gate(gate) => Point::Gate(gate),
            });
            earlier.map(|(it, _)| Point::End(it)).chain(listed).chain([Point::Host(at)]).collect()
        }
    }
}

/// All that comes before a command starts.
fn past(program: &[Action], at: usize) -> BTreeSet<Point> {
    let (mut found, mut next) = (BTreeSet::new(), vec![Point::Start(at)]);
    while let Some(point) = next.pop() {
        if found.insert(point) {
            next.extend(causes(program, point));
        }
    }
    found
}

pub fn gates_before(program: &[Action], at: usize) -> Vec<usize> {
    let gate = |point| if let Point::Gate(gate) = point { Some(gate) } else { None };
    past(program, at).into_iter().filter_map(gate).collect()
}

/// The commands that can have filled any of these bytes, by the action at `time`.
fn fillers(program: &[Action], touch: &Touch, time: usize) -> Option<Vec<usize>> {
    let fills = |it: &Touch| {
        it.space == touch.space && it.way != Way::Reads && it.bytes() & touch.bytes() != 0
    };
    let fillers = commands(&program[..=time]).filter(|(_, it)| it.touches.iter().any(fills));
    EMPTY_SPACES.contains(&touch.space).then(|| fillers.map(|(at, _)| at).collect())
}

/// A touch, its command, and the position of the action that lets that start.
#[derive(Clone, Copy)]
struct Side<'a> {
    touch: &'a Touch,
    at: usize,
    time: usize,
}

fn verdict(program: &[Action], one: Side, two: Side) -> Option<Certainty> {
    let (a, b) = (one.touch, two.touch);
    if a.space != b.space
        || a.bytes() & b.bytes() == 0
        || a.way == Way::Reads && b.way == Way::Reads
    {
        return None;
    }
    let is_only_filler = |at, touch: &Touch, time| fillers(program, touch, time) == Some(vec![at]);
    let writes = |it: Side| {
        it.touch.way == Way::Writes
            || it.touch.way == Way::Uses && is_only_filler(it.at, it.touch, it.time)
    };
    let covers = |a: &Touch, b: &Touch| a.is_exact && (b.is_exact || b.bytes() & !a.bytes() == 0);
    let needs = |a: Side, b: Side| {
        a.touch.way == Way::Reads && is_only_filler(b.at, a.touch, a.time.max(b.time))
    };
    let is_sure = (writes(one) || writes(two)) && (covers(a, b) || covers(b, a))
        || needs(one, two)
        || needs(two, one);
    Some(if is_sure { Certainty::Sure } else { Certainty::Likely })
}

pub fn races(program: &[Action]) -> BTreeSet<Found> {
    let pasts =
        Vec::from_iter(commands(program).map(|(at, command)| (at, command, past(program, at))));
    let time = |past: &BTreeSet<Point>| {
        past.iter()
            .filter_map(|it| if let Point::Host(at) = it { Some(*at) } else { None })
            .max()
            .unwrap()
    };
    let mut found = BTreeSet::new();
    for (index, (a, first, before_first)) in pasts.iter().enumerate() {
        for (b, second, before_second) in &pasts[..index] {
            if before_first.contains(&Point::End(*b)) || before_second.contains(&Point::End(*a)) {
                continue;
            }
            for (i, touch) in first.touches.iter().enumerate() {
                let one = Side { touch, at: *a, time: time(before_first) };
                for (j, touch) in second.touches.iter().enumerate() {
                    let two = Side { touch, at: *b, time: time(before_second) };
                    found.extend(
                        verdict(program, one, two).map(|it| Found::new([(*a, i), (*b, j)], it)),
                    );
                }
            }
        }
    }
    found
}
