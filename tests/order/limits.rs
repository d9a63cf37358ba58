//! Where the model forgets or loses sight, it is silent.

use crate::order::{Access, Certainty, Command, Id, Lane, Model, Region, Step, Way};

/// The manual states it.
const WINDOW: usize = 4096;

struct Program(Model<(), ()>);

impl Program {
    fn new() -> Self {
        Self(Model::new())
    }

    fn add(&mut self, lane: usize, step: Step, space: usize) -> (Id, usize) {
        let region = Region::bytes(0, 8).unwrap();
        let accesses = vec![Access { space, region, way: Way::Writes, is_exact: true, label: () }];
        let lane = Some(Lane { number: lane, is_in_order: true });
        let id = self.0.add(Step { lane, ..step }, Command { note: (), accesses });
        self.0.take_gone();
        (id, if self.0.graph().is_free(id) { self.0.judge(id, Certainty::Sure).len() } else { 0 })
    }

    /// Writes space 0, and gives the number of races.
    fn write(&mut self, lane: usize, waits: &[Id]) -> usize {
        self.add(lane, Step { waits, ..Step::default() }, 0).1
    }

    /// Commands that concern no others.
    fn pass(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.add(9, Step::default(), 1));
    }
}

#[test]
fn a_command_is_forgotten_after_so_many_others() {
    for (others, races) in [(WINDOW - 2, 1), (WINDOW - 1, 0)] {
        let mut program = Program::new();
        program.write(0, &[]);
        program.pass(others);
        assert_eq!(program.write(1, &[]), races, "after {others}");
    }
}

#[test]
fn what_follows_a_forgotten_user_event_is_not_judged() {
    let mut program = Program::new();
    let gate = program.0.add_gate(());
    program.write(0, &[gate]);
    program.pass(2 * WINDOW);
    program.write(1, &[]);
    assert_eq!((program.write(0, &[]), program.write(2, &[gate])), (0, 0));

    program.0.finish(Lane { number: 0, is_in_order: true }, Id::MAX);
    assert_eq!((program.write(0, &[]), program.write(1, &[])), (0, 1), "it sees again");
}

#[test]
fn a_blind_command_may_order_anything_until_it_has_ended() {
    let mut program = Program::new();
    program.write(0, &[]);
    let (blind, _) = program.add(1, Step { is_blind: true, ..Step::default() }, 1);
    assert_eq!((program.write(2, &[]), program.write(1, &[])), (0, 0));
    program.0.end(blind);
    assert_eq!((program.write(3, &[]), program.write(4, &[])), (0, 1));
}

#[test]
fn what_is_behind_a_failed_user_event_is_not_judged() {
    let mut program = Program::new();
    let gate = program.0.add_gate(());
    program.write(0, &[gate]);
    program.write(1, &[]);
    program.0.break_gate(gate);
    assert!(program.0.open(gate).is_empty());
    assert_eq!((program.write(0, &[]), program.write(2, &[])), (0, 1));
}

#[test]
fn after_many_fills_none_is_taken_as_the_only_one() {
    let mut model = Model::new();
    model.count_as_empty(0);
    let access = |at, way| Access {
        space: 0,
        region: Region::bytes(at, 1).unwrap(),
        way,
        is_exact: true,
        label: (),
    };
    for at in 0..100 {
        model.add(
            Step::default(),
            Command { note: (), accesses: vec![access(2 * at, Way::Writes)] },
        );
    }
    let is_unfilled = |at| model.reads_nothing_filled(&access(at, Way::Reads));
    assert!(!(0..100).any(|at| is_unfilled(2 * at)) && is_unfilled(200));
}
