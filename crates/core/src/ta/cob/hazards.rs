//! Faults that a script can be seen to have without running it.

use foldhash::HashSet;

use super::{Instruction, Op, Script};

/// Loops inside loops are looked at again, up to this many times.
const MOST_PASSES: usize = 64;

impl Script {
    /// The name of the routine that a word lies in.
    pub fn routine_at(&self, word: u32) -> Option<&str> {
        let before = self.routines.iter().filter(|routine| routine.entry <= word);
        before.max_by_key(|routine| routine.entry).map(|routine| &*routine.name)
    }

    /// Each that a thread can come to, with its word.
    fn instructions(&self) -> Vec<(u32, Instruction)> {
        let words = (0..).zip(self.reached()).filter(|it| it.1);
        words.filter_map(|(word, _)| Some((word, Instruction::decode(&self.code, word)?))).collect()
    }

    /// The word of each instruction that starts or calls a routine that the file lacks.
    pub fn missing_routines(&self) -> Vec<u32> {
        let has_code = |index: u32| {
            self.routines.get(index as usize).is_some_and(|it| it.entry as usize <= self.code.len())
        };
        let calls =
            self.instructions().into_iter().filter(|it| matches!(it.1.op, Op::Start | Op::Call));
        calls.filter(|it| !has_code(it.1.inline[0])).map(|it| it.0).collect()
    }

    /// The first word of each loop that never sleeps or waits, and changes nothing that could end
    /// it. The game hangs in one.
    pub fn busy_loops(&self) -> Vec<u32> {
        let all = self.instructions();
        // A `continue` jumps back too, so the last jump to a word is the loop's own.
        let (mut starts, mut seen, mut room) =
            (Vec::new(), HashSet::default(), MOST_PASSES * all.len());
        for (place, &(word, Instruction { op, inline: [target, _], .. })) in
            all.iter().enumerate().rev()
        {
            if op == Op::Jump && target <= word && seen.insert(target) {
                let body = &all[all.partition_point(|it| it.0 < target)..=place];
                let Some(left) = room.checked_sub(body.len()) else { break };
                room = left;
                starts.extend(is_busy(body, target..=word).then_some(target));
            }
        }
        starts.reverse();
        starts
    }
}

fn is_busy(body: &[(u32, Instruction)], words: std::ops::RangeInclusive<u32>) -> bool {
    // What conditions depend on, what the loop changes, and what the statement at hand has read.
    let (mut tested, mut changed, mut read) = (Vec::new(), HashSet::default(), Vec::new());
    let (mut has_exit, mut is_always) = (false, false);
    for &(_, Instruction { op, inline: [first, _], .. }) in body {
        match op {
            Op::Sleep | Op::WaitForMove | Op::WaitForTurn | Op::Call => return false,
            Op::PushLocal | Op::PushStatic => read.push((op.word(), first)),
            Op::Get | Op::GetWith => read.push((Op::Get.word(), 0)),
            Op::Random => {
                read.push((op.word(), 0));
                changed.insert((op.word(), 0));
            }
            Op::PopLocal => _ = changed.insert((Op::PushLocal.word(), first)),
            Op::PopStatic => _ = changed.insert((Op::PushStatic.word(), first)),
            Op::Set => _ = changed.insert((Op::Get.word(), 0)),
            Op::JumpIfZero => {
                has_exit |= !is_always && !words.contains(&first);
                tested.append(&mut read);
            }
            Op::Jump => has_exit |= !words.contains(&first),
            Op::Return | Op::Signal => has_exit = true,
            _ => {}
        }
        if matches!(op, Op::PopLocal | Op::PopStatic | Op::Set) {
            read.clear();
        }
        is_always = op == Op::PushConstant && first != 0;
    }
    !has_exit || !tested.iter().any(|it| changed.contains(it))
}
