//! The script machine, with every expected value worked out from the instruction's definition.

use hexcavate_ta::script::{Call, Fault, Machine, Program};

const PUSH: u32 = 0x1002_1001;
const RESERVE: u32 = 0x1002_2000;
const SLEEP: u32 = 0x1001_3000;
const JUMP: u32 = 0x1006_4000;
const RETURN: u32 = 0x1006_5000;
const START: u32 = 0x1006_1000;
const CALL: u32 = 0x1006_2000;
const SIGNAL: u32 = 0x1006_7000;
const MASK: u32 = 0x1006_8000;
const SET_STATIC: u32 = 0x1002_3004;
const MOVE: u32 = 0x1000_1000;
const TURN: u32 = 0x1000_2000;
const SPIN: u32 = 0x1000_3000;
const REST: [u32; 3] = [PUSH, 1_000_000, SLEEP];

/// Pushes `values`, and goes on with `words`.
fn with(values: &[i32], words: &[u32]) -> Vec<u32> {
    values.iter().flat_map(|&value| [PUSH, value as u32]).chain(words.iter().copied()).collect()
}

/// Each routine ends in a long sleep. The first is started.
fn start(routines: &[&[u32]]) -> (Program, Machine) {
    let mut program = Program { pieces: 1, statics: 2, threads: 8, ..Program::default() };
    for (index, words) in routines.iter().enumerate() {
        let name = ["main", "Activate", "third"][index].to_owned();
        program.routines.push((name, program.code.len() as u32));
        program.code.extend(words.iter().chain(&REST));
    }
    let mut machine = Machine::new(&program);
    machine.call(&program, &Call::new(0, "main", &[]));
    (program, machine)
}

/// What `look` sees after each tick.
fn watch<T>(routines: &[&[u32]], ticks: usize, look: impl Fn(&Machine) -> T) -> Vec<T> {
    let (program, mut machine) = start(routines);
    let tick = |_| {
        machine.tick(&program);
        look(&machine)
    };
    (0..ticks).map(tick).collect()
}

fn after_one_tick(routines: &[&[u32]]) -> Machine {
    watch(routines, 1, Machine::clone).remove(0)
}

fn stack(machine: &Machine, slot: usize) -> &[i32] {
    machine.threads[slot].as_ref().unwrap().stack()
}

#[test]
fn every_instruction_has_its_effect_on_the_stack() {
    // The words, what they take and what they leave. Beneath lies a 99 that none may touch.
    #[rustfmt::skip]
    let cases: &[(&[u32], &[i32], &[i32])] = &[
        (&[MOVE, 0, 0], &[1, 2], &[]), (&[TURN, 0, 1], &[1, 2], &[]), (&[SPIN, 0, 2], &[1, 2], &[]),
        (&[0x1000_4000, 0, 0], &[1], &[]), (&[0x1000_5000, 0], &[], &[]), (&[0x1000_6000, 0], &[], &[]),
        (&[0x1000_7000, 0], &[], &[]), (&[0x1000_8000, 0], &[], &[]), (&[0x1000_9000, 0], &[1, 2], &[]),
        (&[0x1000_a000, 0], &[], &[]), (&[0x1000_b000, 0, 0], &[1], &[]), (&[0x1000_c000, 0, 0], &[1], &[]),
        (&[0x1000_d000, 0], &[], &[]), (&[0x1000_e000, 0], &[], &[]), (&[0x1000_f000, 0], &[257], &[]),
        (&[0x1001_1000, 0, 0], &[], &[]), (&[0x1001_2000, 0, 0], &[], &[]), (&[SLEEP], &[0], &[]),
        (&[PUSH, -5_i32 as u32], &[], &[-5]), (&[0x1002_1002, 1], &[7], &[7, 7]),
        (&[SET_STATIC, 1, 0x1002_1004, 0, 0x1002_1004, 1], &[7], &[0, 7]),
        // Reserving uncovers what was discarded.
        (&[0x1002_4000, RESERVE, RESERVE], &[7], &[7, 0]),
        (&[0x1002_3002, 1], &[7, 8], &[8]), (&[0x1002_4000], &[7], &[]),
        (&[0x1003_1000], &[i32::MAX, 1], &[i32::MIN]), (&[0x1003_2000], &[3, 5], &[-2]),
        (&[0x1003_3000], &[-3, 5], &[-15]), (&[0x1003_4000], &[-7, 2], &[-3]),
        (&[0x1003_4000], &[7, 0], &[0]), (&[0x1003_4000], &[i32::MIN, -1], &[i32::MIN]),
        (&[0x1003_5000], &[12, 10], &[8]), (&[0x1003_6000], &[12, 10], &[14]),
        (&[0x1003_7000], &[12, 10], &[6]), (&[0x1003_8000], &[12], &[-13]),
        (&[0x1003_9000], &[3, 4], &[48]), (&[0x1003_a000], &[-48, 4], &[-3]),
        (&[0x1003_b000], &[-7, 3], &[-1]), (&[0x1004_1000], &[6, 6], &[6]),
        (&[0x1004_2000], &[4], &[100]), (&[0x1004_2000], &[17], &[0]),
        (&[0x1004_3000], &[15, 3, 4, 0, 0], &[5]), (&[0x1004_3000], &[14, 1, 1, 0, 0], &[8192]),
        (&[0x1004_3000], &[13, 3 * 65536 - 4, 0, 0, 0], &[5 * 65536]),
        (&[0x1004_4000], &[7], &[0]), (&[0x1004_5000], &[], &[0]),
        (&[0x1005_1000], &[-1, 1], &[1]), (&[0x1005_1000], &[1, 1], &[0]),
        (&[0x1005_2000], &[1, 1], &[1]), (&[0x1005_2000], &[2, 1], &[0]),
        (&[0x1005_3000], &[1, -1], &[1]), (&[0x1005_3000], &[1, 1], &[0]),
        (&[0x1005_4000], &[1, 1], &[1]), (&[0x1005_4000], &[1, 2], &[0]),
        (&[0x1005_5000], &[4, 4], &[1]), (&[0x1005_6000], &[4, 4], &[0]),
        (&[0x1005_7000], &[2, 4], &[1]), (&[0x1005_7000], &[2, 0], &[0]), (&[0x1005_8000], &[0, 4], &[1]),
        (&[0x1005_9000], &[2, 4], &[6]), (&[0x1005_a000], &[4], &[0]), (&[0x1005_a000], &[0], &[1]),
        (&[START, 1, 2], &[1, 2], &[]), (&[CALL, 1, 2], &[1, 2], &[]), (&[0x1006_3000, 0, 2], &[1, 2], &[]),
        // The 99 takes words 0 and 1, and each value two more.
        (&[JUMP, 6, PUSH, 5], &[], &[]), (&[0x1006_6000, 8, PUSH, 5], &[0], &[]),
        (&[0x1006_6000, 8, PUSH, 5], &[3], &[5]),
        (&[SIGNAL], &[2], &[]), (&[MASK], &[2], &[]), (&[0x1007_1000, 0], &[4], &[]),
        (&[0x1007_2000, 0], &[3], &[0]), (&[0x1007_3000, 0, 2], &[1, 2], &[0]),
        (&[0x1008_2000, PUSH, 18, 0x1004_2000], &[18, 3], &[3]),
        (&[0x1008_3000], &[1, 2, 3], &[]), (&[0x1008_4000], &[1], &[]),
    ];
    for &(words, taken, left) in cases {
        let main = with(&[&[99], taken].concat(), words);
        let machine = watch(&[&main, &with(&[5], &[RETURN])], 3, Machine::clone).remove(2);
        assert_eq!(stack(&machine, 0), [&[99], left].concat(), "{words:x?} on {taken:?}");
        assert_eq!(
            machine.threads[0].as_ref().unwrap().last as usize,
            main.len() + 2,
            "{words:x?}"
        );
        assert_eq!((machine.faults.len(), &machine.threads[1]), (0, &None), "{words:x?}");
    }
}

#[test]
fn random_numbers_take_both_ends_and_nothing_else() {
    let machine = after_one_tick(&[&with(&[-1, 1], &[0x1004_1000]).repeat(60)]);
    let drawn: std::collections::BTreeSet<_> = stack(&machine, 0).iter().copied().collect();
    assert_eq!(Vec::from_iter(drawn), [-1, 0, 1]);
}

#[test]
fn arguments_wait_for_the_callee_to_uncover_them() {
    let machine = after_one_tick(&[&with(&[7, 8], &[START, 1, 2]), &[RESERVE; 3]]);
    assert_eq!(stack(&machine, 1), [7, 8, 0]);
}

#[test]
fn threads_wake_at_their_tick() {
    let done = with(&[1], &[SET_STATIC, 0]);
    let woken = |first: &[u32], callee: &[u32]| {
        let main = [first, &done].concat();
        watch(&[&main, callee], 9, |it| it.statics[0]).iter().position(|&it| it == 1)
    };
    let sleep = |milliseconds| with(&[milliseconds], &[SLEEP]);
    assert_eq!([0, 66, 67, 100].map(|it| woken(&sleep(it), &[])), [1, 1, 2, 3].map(Some));
    // 10 a tick takes three ticks to reach 25.
    assert_eq!(woken(&with(&[300, 25], &[MOVE, 0, 0, 0x1001_2000, 0, 0]), &[]), Some(3));
    assert_eq!(woken(&with(&[300, 25], &[TURN, 0, 0, 0x1001_1000, 0, 0]), &[]), Some(3));
    // The callee ends in tick 3, after the caller's slot has been passed.
    assert_eq!(woken(&[CALL, 1, 0], &with(&[100], &[SLEEP, RETURN])), Some(4));
}

#[test]
fn a_signal_ends_the_threads_that_share_its_mask() {
    let alive = |signal: u32| {
        let main = [PUSH, 6, MASK, START, 1, 0, PUSH, 8, MASK, PUSH, signal, SIGNAL];
        let machine = after_one_tick(&[&main, &[]]);
        [0, 1].map(|slot| machine.threads[slot].is_some())
    };
    assert_eq!([1, 2, 8].map(alive), [[true, true], [true, false], [false, true]]);
}

#[test]
fn switching_a_unit_on_calls_activate() {
    let machine = after_one_tick(&[&with(&[1, 1], &[0x1008_2000]), &with(&[5], &[SET_STATIC, 0])]);
    assert_eq!(machine.statics[0], 5);
}

#[test]
fn pieces_move_turn_and_spin_by_their_steps() {
    let angles = |words: &[u32]| watch(&[words], 4, |it| it.pieces[0].axes[1].angle);
    let offsets = |words: &[u32]| watch(&[words], 4, |it| it.pieces[0].axes[1].offset);
    assert_eq!(offsets(&with(&[329, -25], &[MOVE, 0, 1])), [-10, -20, -25, -25]);
    assert_eq!(offsets(&with(&[7, 300, 99], &[MOVE, 0, 1, 0x1000_b000, 0, 1])), [7; 4]);
    assert_eq!(angles(&with(&[300, 65536 - 25], &[TURN, 0, 1])), [65526, 65516, 65511, 65511]);
    assert_eq!(angles(&with(&[300, 32768], &[TURN, 0, 1])), [10, 20, 30, 40]);
    assert_eq!(angles(&with(&[-1, 0, 300], &[SPIN, 0, 1, 0x1000_c000, 0, 1])), [65535; 4]);
    // Steps of 4, 8, 10 and 10.
    assert_eq!(angles(&with(&[120, 300], &[SPIN, 0, 1])), [4, 12, 22, 32]);
    // From 10: steps of 6, 2 and 0. A negative spin stops at once.
    assert_eq!(angles(&with(&[120, 0, 300], &[SPIN, 0, 1, 0x1000_4000, 0, 1])), [6, 8, 8, 8]);
    assert_eq!(angles(&with(&[120, 0, -300], &[SPIN, 0, 1, 0x1000_4000, 0, 1])), [0; 4]);
}

#[test]
fn an_explosion_takes_its_piece_unless_it_is_only_a_sprite() {
    let is_hidden = |words: &[u32]| after_one_tick(&[words]).pieces[0].is_hidden;
    assert_eq!([4, 36].map(|flags| is_hidden(&with(&[flags], &[0x1007_1000, 0]))), [true, false]);
    assert!(is_hidden(&[0x1000_6000, 0]) && !is_hidden(&[0x1000_6000, 0, 0x1000_5000, 0]));
}

#[test]
fn a_fault_is_placed_at_its_instruction_and_spares_the_other_threads() {
    // The faulty routine starts at word 6.
    for (words, word, fault, lives) in [
        (&[JUMP, 6][..], 6, Fault::Runaway, false),
        (&[PUSH, 0, 0x1234], 8, Fault::UnknownInstruction, false),
        (&[JUMP, u32::MAX], 6, Fault::OutsideCode, false),
        (&[PUSH, 0, JUMP, 6], 6, Fault::DeepStack, false),
        (&[0x1002_1002, u32::MAX], 6, Fault::NoSuchVariable, false),
        (&[SET_STATIC, 2], 6, Fault::NoSuchVariable, false),
        (&[MOVE, 0, 3], 6, Fault::NoSuchPiece, true),
        (&[START, 9, u32::MAX], 6, Fault::NoSuchRoutine, true),
        (&[START, 1, 0], 6, Fault::NoFreeThread, true),
    ] {
        let machine = after_one_tick(&[&[START, 1, 0], words]);
        assert_eq!(Vec::from_iter(machine.faults), [(word, fault)]);
        assert_eq!([0, 1].map(|slot| machine.threads[slot].is_some()), [true, lives], "{fault:?}");
    }
}
