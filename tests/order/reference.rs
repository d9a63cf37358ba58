//! The rules of order, slow and obvious: every edge, a search for each pair, and single bytes.

use crate::order::{AccessMode, Certainty};
use crate::program::{Action, Command, Found, Kind, Operand, Wait, EMPTY_SPACES, IN_ORDER};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Point {
    /// The host, once it has done the action at this position.
    Host(usize),
    Start(usize),
    End(usize),
    UserEvent(usize),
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
    let in_lane =
        |queue_key, at| commands(&program[..at]).filter(move |(_, it)| it.queue_key == queue_key);
    match point {
        Point::End(at) => vec![Point::Start(at)],
        Point::UserEvent(user_event) => {
            let setting =
                program.iter().position(|it| matches!(it, Action::Set(it) if *it == user_event));
            Vec::from_iter(setting.map(Point::Host))
        }
        Point::Host(at) => {
            let mut causes = match program[at] {
                Action::Started(other) => vec![Point::Start(other)],
                Action::Ended(other) => vec![Point::End(other)],
                Action::Finish(queue_key) => {
                    in_lane(queue_key, at).map(|(it, _)| Point::End(it)).collect()
                }
                _ => Vec::new(),
            };
            causes.extend(at.checked_sub(1).map(Point::Host));
            causes
        }
        Point::Start(at) => {
            let own = command(program, at).unwrap();
            let follows_all =
                IN_ORDER[own.queue_key] || own.kind != Kind::Plain && own.waits.is_empty();
            let earlier = in_lane(own.queue_key, at)
                .filter(|(_, it)| follows_all || it.kind == Kind::Barrier);
            let listed = own.waits.iter().map(|wait| match *wait {
                Wait::Command(other) => Point::End(other),
                Wait::UserEvent(user_event) => Point::UserEvent(user_event),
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

pub fn user_events_before(program: &[Action], at: usize) -> Vec<usize> {
    let user_event =
        |point| if let Point::UserEvent(user_event) = point { Some(user_event) } else { None };
    past(program, at).into_iter().filter_map(user_event).collect()
}

/// The commands that can have filled any of these bytes, by the action at `time`.
fn fillers(program: &[Action], operand: &Operand, time: usize) -> Option<Vec<usize>> {
    let fills = |it: &Operand| {
        it.space == operand.space
            && it.mode != AccessMode::Reads
            && it.bytes() & operand.bytes() != 0
    };
    let fillers = commands(&program[..=time]).filter(|(_, it)| it.operands.iter().any(fills));
    EMPTY_SPACES.contains(&operand.space).then(|| fillers.map(|(at, _)| at).collect())
}

/// A touch, its command, and the position of the action that lets that start.
#[derive(Clone, Copy)]
struct Side<'a> {
    operand: &'a Operand,
    at: usize,
    time: usize,
}

fn verdict(program: &[Action], one: Side, two: Side) -> Option<Certainty> {
    let (a, b) = (one.operand, two.operand);
    if a.space != b.space
        || a.bytes() & b.bytes() == 0
        || a.mode == AccessMode::Reads && b.mode == AccessMode::Reads
    {
        return None;
    }
    let is_only_filler =
        |at, operand: &Operand, time| fillers(program, operand, time) == Some(vec![at]);
    let writes = |it: Side| {
        it.operand.mode == AccessMode::Writes
            || it.operand.mode == AccessMode::MayWrite && is_only_filler(it.at, it.operand, it.time)
    };
    let covers =
        |a: &Operand, b: &Operand| a.is_exact && (b.is_exact || b.bytes() & !a.bytes() == 0);
    let needs = |a: Side, b: Side| {
        a.operand.mode == AccessMode::Reads && is_only_filler(b.at, a.operand, a.time.max(b.time))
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
            for (i, operand) in first.operands.iter().enumerate() {
                let one = Side { operand, at: *a, time: time(before_first) };
                for (j, operand) in second.operands.iter().enumerate() {
                    let two = Side { operand, at: *b, time: time(before_second) };
                    found.extend(
                        verdict(program, one, two).map(|it| Found::new([(*a, i), (*b, j)], it)),
                    );
                }
            }
        }
    }
    found
}
