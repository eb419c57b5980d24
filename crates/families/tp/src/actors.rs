//! Which model stands for an actor. The game decides that in code, so a viewer needs its own rules.

use hexcavate_core::tp::{Actor, ActorKind};

/// A line for each actor whose archive has another name: the actor, a space, the archive, and
/// perhaps a colon and the model. It follows the names that the decompiled code mentions.
const ARCHIVES: &str = include_str!("actors.txt");

/// Where to look for an actor's model. Whatever is not found there gets a marker.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Look {
    /// `model0` and `model0_1` of this archive in `res/Object`, lit as scenery.
    Scenery(String),
    /// The model of this stem in the stage's own archive.
    InStage(String),
    /// An archive in `res/Object`. Without the stem, its namesake or else its largest model.
    Object { archive: String, stem: Option<String> },
    /// A player's start, which has no model.
    Start,
}

impl Look {
    pub fn of(actor: &Actor) -> Self {
        let Actor { name, parameters, .. } = actor;
        let object = |archive: &str, stem: Option<&str>| Self::Object {
            archive: archive.into(),
            stem: stem.map(Into::into),
        };
        let listed =
            ARCHIVES.lines().find_map(|line| line.strip_prefix(name.as_str())?.strip_prefix(' '));
        match (actor.kind, name.as_str(), listed) {
            (ActorKind::Start, ..) => Self::Start,
            (_, "mmvbg" | "mvbg_a", _) => Self::Scenery(format!("@bg{:04x}", parameters & 0xffff)),
            (.., Some(listed)) => match listed.split_once(':') {
                Some((archive, stem)) => object(archive, Some(stem)),
                None => object(listed, None),
            },
            _ if name.starts_with("tbox") => match parameters >> 20 & 15 {
                1 => object("Dalways", Some("boxb")),
                2 => object("BoxC", Some("boxc")),
                _ => object("Dalways", Some("boxa")),
            },
            // The doors to bosses have archives of their own names.
            (ActorKind::Door, ..) | (_, "door" | "kdoor", _) if !name.ends_with("Bdoor") => {
                let kind = if name == "kdoor" { "knob" } else { "shutter" };
                Self::InStage(format!("door-{kind}_{:02}", parameters >> 5 & 7))
            }
            _ => object(name, None),
        }
    }
}
