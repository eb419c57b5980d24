//! Total Annihilation's 3DO models, as the game draws them.

mod import;
pub mod map;
mod mapping;
mod rules;
pub mod script;

use hexcavate_core::{Image, Span};

pub use import::{import, import_by_piece};
pub use rules::undrawn_faces;

use crate::{Choice, Control};

/// The sequence that a texture name was found to mean.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Each frame, with its duration in ticks. With none, the texture counts as missing.
    pub frames: Vec<(Image, u32)>,
    /// Whether the frames are one for each player, rather than an animation.
    pub team: bool,
    /// The path of the file that holds the sequence.
    pub origin: String,
    /// Where the sequence lies in that file.
    pub span: Span,
}

/// The game's player colours. They only label the choice: the pixels come from the textures.
const TEAMS: [(&str, &str); 10] = [
    ("Blue", "#3f6fe8"),
    ("Red", "#dc3a2e"),
    ("White", "#e8e8e8"),
    ("Green", "#3aa83e"),
    ("Navy", "#22307e"),
    ("Purple", "#9348b8"),
    ("Yellow", "#ecd430"),
    ("Black", "#2a2a2a"),
    ("Sky", "#93c9ee"),
    ("Tan", "#c4a276"),
];

/// The option that says whether a model is of Kingdoms, which textures faces of any shape.
pub const KINGDOMS: &str = "kingdoms";

/// The option that says whether a unit's script is run.
pub const SCRIPT: &str = "script";

pub fn script_control() -> Control {
    let help = "Run the unit's script. Without it, every piece lies as the file stores it";
    Control::toggle(SCRIPT, "Script", help, true).reloading()
}

/// The options that [`import`] reads.
pub fn controls() -> Vec<Control> {
    let teams = TEAMS.iter().enumerate().map(|(index, &(label, swatch))| Choice {
        value: index.to_string(),
        label: label.into(),
        swatch: Some(swatch.into()),
    });
    let lenient = "For models made for other engines: texture triangles and polygons, draw faces \
                   that have no colour, and hide a selection primitive only on the root";
    vec![
        Control::choice("team", "Team", "The player whose colour the unit wears", teams.collect())
            .reloading(),
        Control::toggle("lenient", "Lenient", lenient, false).reloading(),
    ]
}
