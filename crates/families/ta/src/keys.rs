//! A unit's options.

use hexcavate_scene::Takes::{OneOf, Text, UpTo};
use hexcavate_scene::{Choice, Control, Key};

hexcavate_scene::keys! {
    TEAM = Key::new("team", UpTo(9)).reloading()
        .labelled("Team", "The player whose colour the unit wears");
    LENIENT = Key::toggle("lenient", false).reloading().labelled("Lenient",
        "For models made for other engines: texture triangles and polygons, draw faces that have \
         no colour, and hide a selection primitive only on the root");
    SCRIPT = Key::toggle("script", true).reloading().labelled("Script",
        "Run the unit's script. Without it, every piece lies as the file stores it");
    /// What is asked of the script, and when.
    CALLS = Key::new("calls", Text);
    /// Which unit a model is shown as, since several may share one.
    UNIT = Key::new("unit", Text);
    /// Whether a model is of Kingdoms, which textures faces of any shape.
    KINGDOMS = Key::toggle("kingdoms", false);
    PLATE = Key::toggle("plate", false).labelled("Fit the ground plate",
        "Make the rectangle by which the unit is selected as large as the new model");
    /// How a script is compiled. Without them, that is as the COB that it replaces was.
    COMPILER = Key::new("compiler", OneOf(&[("cavedog", "Cavedog"), ("scriptor", "Scriptor")]));
    LINEAR = Key::new("linear", UpTo(u32::MAX));
    VERSION = Key::new("version", OneOf(&[("4", "Total Annihilation"), ("6", "Kingdoms")]));
    /// Whether an imported script's text is put beside its COB too.
    KEEP = Key::toggle("keep", false);
}

/// The game's player colours. They only label the choice: the pixels come from the textures.
pub const TEAMS: [(&str, &str); 10] = [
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

pub fn team_control() -> Control {
    TEAM.control_of(TEAMS.iter().enumerate().map(|(index, &(label, swatch))| Choice {
        swatch: Some(swatch.into()),
        ..Choice::new(index, label)
    }))
}
