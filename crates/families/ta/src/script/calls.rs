//! What the game, or the user in its place, asks of a script.

use std::fmt;

use hexcavate_core::SortOnKey;
use hexcavate_document::Action;
use serde::{Deserialize, Serialize};

use super::Program;

const MOST_CALLS: usize = 1000;
const MOST_ARGUMENTS: usize = 16;

/// Starts a routine. A name such as `@29` sets that unit value instead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    /// It is made just before this tick.
    pub tick: u32,
    pub name: String,
    pub arguments: Vec<i32>,
}

impl Call {
    pub fn new(tick: u32, name: &str, arguments: &[i32]) -> Self {
        Self { tick, name: name.to_owned(), arguments: arguments.to_vec() }
    }

    /// Reads a link's `calls`, such as `5:StartMoving,40:AimPrimary:8192:2048`, into order.
    pub fn parse_all(text: &str) -> Vec<Self> {
        let parse = |call: &str| {
            let mut parts = call.split(':').map(str::trim);
            let (tick, name) = (parts.next()?.parse().ok()?, parts.next()?.to_owned());
            let arguments = parts.take(MOST_ARGUMENTS).map(|it| it.parse().ok());
            Some(Self { tick, name, arguments: arguments.collect::<Option<_>>()? })
        };
        let mut calls: Vec<_> = text.split(',').filter_map(parse).take(MOST_CALLS).collect();
        calls.sort_on_key(|call| call.tick);
        calls
    }

    pub(super) fn port(&self) -> Option<i32> {
        self.name.strip_prefix('@')?.parse().ok()
    }
}

/// Without its tick.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.arguments.iter().try_for_each(|argument| write!(f, ":{argument}"))
    }
}

/// An eighth of a turn to the left, and a little up.
const AIM: &[i32] = &[8192, 2048];

type Calls = &'static [(&'static str, &'static [i32])];

const ACTIONS: &[(&str, Calls)] = &[
    ("Walk", &[("StartMoving", &[]), ("MoveRate2", &[])]),
    ("Stop", &[("StopMoving", &[])]),
    ("Activate", &[("@1", &[1]), ("Activate", &[])]),
    ("Deactivate", &[("@1", &[0]), ("Deactivate", &[])]),
    ("Build", &[("StartBuilding", &[8192, 0])]),
    ("Stop building", &[("StopBuilding", &[])]),
    ("Aim", &[("AimPrimary", AIM), ("AimWeapon", &[8192 + 32768, 2048, 0])]),
    ("Fire", &[("FirePrimary", &[]), ("FireWeapon", &[0])]),
    ("Aim 2", &[("AimSecondary", AIM)]),
    ("Fire 2", &[("FireSecondary", &[])]),
    ("Aim 3", &[("AimTertiary", AIM)]),
    ("Fire 3", &[("FireTertiary", &[])]),
    ("Die", &[("Dying", &[0]), ("Killed", &[60, 0])]),
];

/// In Kingdoms nothing is called when a unit sets off: its threads watch its speed.
const WATCHED: &[(&str, Calls)] = &[
    ("Walk", &[("@29", &[100]), ("MoveRate", &[2])]),
    ("Stop", &[("@29", &[0]), ("MoveRate", &[0])]),
];

impl Program {
    /// Those that the script answers to.
    pub fn actions(&self) -> Vec<Action> {
        let has = |name: &str| self.entry(name).is_some();
        let watches = self.is_kingdoms && !has("StartMoving") && (has("walk") || has("MoveRate"));
        let answered = ACTIONS.iter().filter(|(_, calls)| calls.iter().any(|(name, _)| has(name)));
        let actions = WATCHED.iter().filter(|_| watches).chain(answered).map(|(label, calls)| {
            let calls = calls.iter().filter(|(name, _)| name.starts_with('@') || has(name));
            let calls = calls.map(|(name, arguments)| Call::new(0, name, arguments).to_string());
            Action { label: (*label).to_owned(), calls: calls.collect() }
        });
        actions.collect()
    }
}

/// What the game calls on a unit that has just been built.
pub(super) fn opening(is_active: bool) -> Vec<Call> {
    let mut calls = vec![Call::new(0, "Create", &[]), Call::new(0, "SetMaxReloadTime", &[1500])];
    if is_active {
        // Wind generators and extractors turn only once they are told how fast.
        let switched_on: Calls = &[("@1", &[1]), ("SetSpeed", &[1000]), ("Activate", &[])];
        calls.extend(switched_on.iter().map(|(name, arguments)| Call::new(1, name, arguments)));
    }
    calls
}
