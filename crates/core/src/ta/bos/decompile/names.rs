//! The names that a COB keeps, and names for what it has only numbered.

use foldhash::HashMap;

use super::super::lex::{self, Kind};
use super::super::parser::Names;
use crate::ta::{Op, Script};

/// A longer name would be repeated by every line, so its number stands for it there.
const LONGEST_NAME: usize = 64;
pub(super) const PIECE_OUT: &str = "piecenum";

/// What `get` and `set` take, from 1.
#[rustfmt::skip]
pub(super) const PORTS: [&str; 20] = [
    "ACTIVATION", "STANDINGMOVEORDERS", "STANDINGFIREORDERS", "HEALTH", "INBUILDSTANCE", "BUSY",
    "PIECE_XZ", "PIECE_Y", "UNIT_XZ", "UNIT_Y", "UNIT_HEIGHT", "XZ_ATAN", "XZ_HYPOT", "ATAN",
    "HYPOT", "GROUND_HEIGHT", "BUILD_PERCENT_LEFT", "YARD_OPEN", "BUGGER_OFF", "ARMORED",
];
/// What `explode` takes, by bit.
#[rustfmt::skip]
pub(super) const EXPLOSIONS: [&str; 14] = [
    "SHATTER", "EXPLODE_ON_HIT", "FALL", "SMOKE", "FIRE", "BITMAPONLY", "", "", "BITMAP1",
    "BITMAP2", "BITMAP3", "BITMAP4", "BITMAP5", "BITMAPNUKE",
];

pub(super) fn of_static(index: u32) -> String {
    format!("static_{index}")
}

/// Those that the game gives the script of this name.
pub(super) fn parameters(routine: &str) -> &'static [&'static str] {
    match routine {
        "Killed" => &["severity", "corpsetype"],
        "HitByWeapon" | "RockUnit" => &["anglex", "anglez"],
        "SetSpeed" => &["rate"],
        "SetDirection" => &["heading"],
        "SetMaxReloadTime" => &["milliseconds"],
        "TransportPickup" => &["unitid"],
        "TransportDrop" => &["unitid", "position"],
        "SweetSpot" => &[PIECE_OUT],
        _ if routine.starts_with("Query") || routine.starts_with("AimFrom") => &[PIECE_OUT],
        _ if routine.starts_with("Aim") || routine == "StartBuilding" => &["heading", "pitch"],
        _ => &[],
    }
}

/// A script's names as its text spells them.
pub(super) struct Spelling {
    pub(super) pieces: Vec<String>,
    pub(super) routines: Vec<String>,
    pub(super) sounds: Vec<String>,
    /// For each piece, routine and sound, whether its name leads to it.
    is_found: [Vec<bool>; 3],
    /// By routine, the most values that it is called with.
    pub(super) argument_counts: HashMap<u32, u32>,
}

fn spelt(name: &str) -> String {
    let is_macro = PORTS.contains(&name) || EXPLOSIONS.contains(&name);
    match lex::tokens(name, 0)[..] {
        [word, _] if word.kind == Kind::Word && word.text == name && !is_macro => name.to_owned(),
        _ => lex::quoted(name.chars()),
    }
}

impl Spelling {
    pub(super) fn of(script: &Script) -> Self {
        let routines: Vec<_> = script.routines.iter().map(|it| it.name.clone()).collect();
        let is_found = [&script.pieces, &routines, &script.sounds].map(|list| {
            let mut names = Names::default();
            let is_first = |name: &String| Some(names.add(name.clone())) == names.find(name);
            list.iter()
                .map(is_first)
                .zip(list)
                .map(|it| it.0 && it.1.len() <= LONGEST_NAME)
                .collect()
        });
        let mut argument_counts = HashMap::default();
        let calls = script
            .code
            .windows(3)
            .filter(|it| [Op::Start.word(), Op::Call.word()].contains(&it[0]));
        for call in calls {
            let most = argument_counts.entry(call[1]).or_default();
            *most = call[2].max(*most);
        }
        Self {
            pieces: script.pieces.iter().map(|it| spelt(it)).collect(),
            routines: routines.iter().map(|it| spelt(it)).collect(),
            sounds: script.sounds.iter().map(|it| lex::quoted(it.chars())).collect(),
            is_found,
            argument_counts,
        }
    }

    fn found<'a>(&self, list: usize, names: &'a [String], index: u32) -> Option<&'a str> {
        self.is_found[list].get(index as usize)?.then(|| &*names[index as usize])
    }

    pub(super) fn piece(&self, index: u32) -> Option<&str> {
        self.found(0, &self.pieces, index)
    }

    pub(super) fn routine(&self, index: u32) -> Option<&str> {
        self.found(1, &self.routines, index)
    }

    pub(super) fn sound(&self, index: u32) -> Option<&str> {
        self.found(2, &self.sounds, index)
    }
}
