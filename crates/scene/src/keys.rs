//! The options of any scene's view. Indices refer to the first model.

use crate::Key;
use crate::Takes::{Numbers, OneOf, Range, Text, Toggle, WholeNumbers};

const SHADES: &[(&str, &str)] =
    &[("textured", "Textured"), ("flat", "Flat"), ("wire", "Wireframe")];
const SHADINGS: &[(&str, &str)] = &[("file", "Auto"), ("smooth", "Smooth"), ("flat", "Flat")];
/// In the order of [`Projection::ALL`](crate::plot::Projection::ALL).
pub const PROJECTIONS: &[(&str, &str)] = &[
    ("divide", "Divide by w"),
    ("ortho", "Orthogonal"),
    ("perspective", "Perspective"),
    ("stereo", "Stereographic"),
];

crate::keys! {
    SHADE = Key::new("shade", OneOf(SHADES)).labelled("Shading", "How surfaces are drawn");
    GRID = Key::toggle("grid", true).labelled("Grid", "Show the ground plane and its axes");
    ANCHORS = Key::toggle("anchors", false)
        .labelled("Anchors", "Mark attachment points, such as muzzles and smoke");
    UNDRAWN = Key::toggle("undrawn", false)
        .labelled("Undrawn", "Show faces that the file holds but the game does not draw");
    BRIGHT = Key::toggle("bright", false)
        .labelled("Full bright", "Draw lit materials as if in full light");
    FOG = Key::toggle("fog", false)
        .labelled("Fog", "Use the fog that each material stores, which games usually replace");
    MASKS = Key::toggle("masks", false).labelled(
        "Masks", "Show materials that the game draws only as masks, such as those round the eyes");
    CAMERA = Key::new("camera", OneOf(&[("fly", "Fly"), ("orbit", "Orbit"), ("map", "Map")]))
        .labelled("Camera", "Fly with W, A, S and D, orbit a point, or look straight down");
    FLY = Key::toggle("fly", false).labelled("Fly", "Move through it with W, A, S and D");
    /// Shows all the models in a folder or an archive.
    TOGETHER = Key::new("together", OneOf(&[("placed", "In place"), ("row", "Side by side")]))
        .reloading().labelled("Layout", "Where each model stands");
    /// The places in that list of those that are left out.
    WITHOUT = Key::new("without", WholeNumbers);
    CUT = Key::new("cut", Range { min: 0.0, max: 100.0, step: 1.0 }).or("100")
        .labelled("Height", "Leave out of the map whatever is higher, to see the floors below");
    MARKERS = Key::toggle("markers", true)
        .labelled("Markers", "Label the objects that have no model");
    COLLISION = Key::toggle("collision", false).reloading()
        .labelled("Collision", "Show what is solid, coloured by its kind of surface");
    ROUTES = Key::toggle("routes", false).labelled("Routes", "Show the paths that things follow");
    VOLUMES = Key::toggle("volumes", false)
        .labelled("Volumes", "Show triggers, exits, cameras and starts");
    HIDE = Key::new("hide", WholeNumbers);
    HIDE_MATERIALS = Key::new("hidemat", WholeNumbers);
    HIDE_SHAPES = Key::new("hideshape", WholeNumbers);
    /// A material, and how many of its stages to draw.
    TEV = Key::new("tev", WholeNumbers);
    /// Where each clip is paused, or which of a sequence's pictures is shown.
    FRAME = Key::new("frame", Numbers);
    SPEED = Key::new("speed", Range { min: 0.0, max: 100.0, step: 0.25 }).or("1");
    LOOP = Key::new("loop", Toggle);

    // These are for plots. A toggle with no default leaves the matter to each style.
    SHADING = Key::new("shading", OneOf(SHADINGS)).labelled("Shading", "Auto follows the file");
    EDGES = Key::new("edges", Toggle).labelled("Edges", "Draw the edges of faces");
    NORMALS = Key::new("normals", Toggle).labelled("Normals", "Draw the normal at each vertex");
    ALPHA = Key::new("alpha", Toggle).labelled("Alpha", "Use the alpha that the file gives");
    BACKS = Key::toggle("backs", false).labelled("Backs", "Tint the back of each face");
    OPACITY = Key::new("opacity", Range { min: 0.1, max: 1.0, step: 0.05 }).or("1")
        .labelled("Opacity", "See through faces");
    WIDTH = Key::new("width", Range { min: 1.0, max: 8.0, step: 0.5 }).or("1")
        .labelled("Lines", "Thicken lines and points");
    COLOUR = Key::new("color", Text).labelled("Colour", "Colour by a coordinate");
    Z_UP = Key::toggle("zup", false)
        .labelled("Z up", "Stand the third axis up, as for a height field");
    PROJECT = Key::new("project", OneOf(PROJECTIONS))
        .labelled("Projection", "How to come down to 3-D");
    AXES = Key::new("axes", WholeNumbers).labelled("Axes", "The three that are shown");
    TURN = Key::new("turn", Numbers);
    DRAG = Key::new("drag", Text).labelled("Drag turns", "What dragging and the arrow keys turn");
}
