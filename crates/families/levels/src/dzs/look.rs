//! How an actor is drawn. The game decides that in code, so a viewer needs a table.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Mat4, Quat, Vec3};
use hexcavate_core::tp::{Actor, ActorKind};
use hexcavate_gx::radians;

/// A game's table of actors. `docs/contributing/actors.md` explains its columns.
pub struct Table {
    text: &'static str,
    /// For each name, the table from its first line on.
    rows: OnceLock<BTreeMap<&'static str, &'static str>>,
}

/// Whether an archive's name stands for the stage's own.
pub(super) fn is_stage(archive: &str) -> bool {
    matches!(archive, "STG_00" | "Stage")
}

/// Whether a list such as `0,2-5` holds a number.
pub fn lists(list: &str, number: u32) -> bool {
    list.split(',').any(|item| {
        let (least, most) = item.split_once('-').unwrap_or((item, item));
        matches!((least.parse(), most.parse()), (Ok(least), Ok(most)) if (least..=most).contains(&number))
    })
}

/// What a line's conditions can ask, beside the actor's record.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    pub stage: &'a str,
    pub room: Option<u8>,
    pub layer: u8,
    pub is_twilight: bool,
}

/// The cells of the table that hold for one actor, with its numbers filled in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub models: String,
    pub idle: String,
    pub held: String,
    pub light: u8,
    pub turn: String,
    pub scale: String,
    pub glow: String,
    pub volume: String,
    /// `read`, `guess`, `unlisted` for a name that the table lacks, or empty.
    pub basis: String,
}

/// The bits that something such as `p4-11`, `x15` or `z0-7` names.
fn bits(field: &str, actor: &Actor) -> Option<u32> {
    let word = match field.bytes().next()? {
        b'p' => actor.parameters,
        b'x' => (actor.rotation[0] as u16).into(),
        b'z' => (actor.rotation[2] as u16).into(),
        _ => return None,
    };
    let (low, high) = field[1..].split_once('-').unwrap_or((&field[1..], &field[1..]));
    let (low, high): (u32, u32) = (low.parse().ok()?, high.parse().ok()?);
    (word & u32::MAX >> 31_u32.checked_sub(high)?).checked_shr(low)
}

fn holds(condition: &str, actor: &Actor, setting: Setting<'_>) -> bool {
    match condition.split_once('=') {
        None => condition == "twilight" && setting.is_twilight,
        Some(("stage", start)) => setting.stage.to_ascii_uppercase().starts_with(start),
        Some(("layer", list)) => lists(list, setting.layer.into()),
        Some(("room", list)) => setting.room.is_some_and(|room| lists(list, room.into())),
        Some((field, list)) => bits(field, actor).is_some_and(|value| lists(list, value)),
    }
}

/// `{p5-7}` becomes two or more decimal digits, and `{p0-15x}` four hexadecimal ones.
fn filled(cell: &str, actor: &Actor) -> String {
    let mut pieces = cell.split(['{', '}']);
    let mut text = String::new();
    while let Some(plain) = pieces.next() {
        text += plain;
        let Some(field) = pieces.next() else { break };
        let value = bits(field.trim_end_matches('x'), actor).unwrap_or(0);
        text += &if field.ends_with('x') { format!("{value:04x}") } else { format!("{value:02}") };
    }
    text
}

/// The numbers in a cell, whatever stands between them.
pub fn numbers<const N: usize>(text: &str) -> [f32; N] {
    let mut found = text.split([' ', ',', '(', ')']).filter_map(|word| word.parse().ok());
    [(); N].map(|()| found.next().unwrap_or(0.0))
}

impl Table {
    pub const fn new(text: &'static str) -> Self {
        Self { text, rows: OnceLock::new() }
    }

    fn index(&self) -> BTreeMap<&'static str, &'static str> {
        let (mut rows, mut rest) = (BTreeMap::new(), self.text);
        while let Some((line, after)) = rest.split_once('\n') {
            let names = line.split('\t').next().filter(|it| !it.starts_with('#'));
            for name in names.unwrap_or("").split_whitespace() {
                rows.insert(name, rest);
            }
            rest = after;
        }
        rows
    }

    pub fn look(&self, actor: &Actor, setting: Setting<'_>) -> Look {
        let rows = self.rows.get_or_init(|| self.index()).get(actor.name.as_str());
        let Some(rows) = rows.filter(|_| actor.kind != ActorKind::Start) else {
            return Look::guessed(actor);
        };
        let mut chosen = [""; 9];
        let lines =
            rows.lines().enumerate().take_while(|(n, line)| *n == 0 || line.starts_with('\t'));
        for (_, line) in lines {
            let mut cells = line.split('\t').skip(1);
            if cells.next().unwrap_or("").split_whitespace().all(|it| holds(it, actor, setting)) {
                for (own, cell) in chosen.iter_mut().zip(cells).filter(|it| !it.1.is_empty()) {
                    *own = if cell == "-" { "" } else { cell };
                }
            }
        }
        let [models, idle, held, light, turn, scale, glow, volume, basis] =
            chosen.map(|it| filled(it, actor));
        Look {
            models,
            idle,
            held,
            light: light.parse().unwrap_or(0),
            turn,
            scale,
            glow,
            volume,
            basis,
        }
    }
}

impl Look {
    /// A mod's own actor is looked for in the archive of its name.
    fn guessed(actor: &Actor) -> Self {
        if actor.kind == ActorKind::Start {
            return Self::default();
        }
        // A name comes from a file, and must not lead to another folder.
        let name = actor.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        let [idle, scale, basis] =
            ["*.bck *.btk *.brk *.btp", "record", "unlisted"].map(String::from);
        Self { models: format!("{name}/*?"), idle, scale, basis, ..Self::default() }
    }

    /// Whether it is a piece of its room, rather than something in it.
    pub fn is_scenery(&self) -> bool {
        self.models.starts_with("@bg")
    }

    pub fn is_guess(&self) -> bool {
        matches!(self.basis.as_str(), "guess" | "unlisted")
    }

    /// The archive of each file that does not name its own.
    pub fn home(&self) -> &str {
        self.models.trim_start_matches('~').split('/').next().unwrap_or("")
    }

    pub fn archives(&self) -> impl Iterator<Item = &str> {
        let files = [&self.models, &self.idle, &self.held]
            .into_iter()
            .flat_map(|it| it.split([' ', '|', '~']));
        files
            .filter_map(|file| Some(file.split_once('/')?.0))
            .filter(|it| !is_stage(it) && !self.models.is_empty())
    }

    pub fn world_from_actor(&self, actor: &Actor) -> Mat4 {
        let axes = match self.turn.as_str() {
            "" | "front" | "back" => "y",
            axes => axes,
        };
        let turns = axes.bytes().filter_map(|axis| {
            let axis = usize::from(axis.checked_sub(b'x')?);
            Some(Quat::from_axis_angle(*Vec3::AXES.get(axis)?, radians(actor.rotation[axis])))
        });
        let scale = match self.scale.as_str() {
            // Many actors keep parameters there, and so have a 0.
            "record" if !actor.scale.contains(&0.0) => actor.scale.into(),
            number => Vec3::splat(number.parse().unwrap_or(1.0)),
        };
        Mat4::from_scale_rotation_translation(scale, turns.product(), actor.position.into())
    }
}
