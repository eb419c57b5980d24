//! The view options for plots.

use crate::{
    Choice, Control, ControlKind, Options,
    control::{list, read_toggle},
    plot::{Figure, Lens, Plot, Projection, Style, Turn, UNSET},
};

const MAX_WIDTH: f32 = 8.0;
const MIN_OPACITY: f32 = 0.1;

/// What the options lay over a plot's styles. `None` leaves it to each style.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub smooth: Option<bool>,
    pub edges: Option<bool>,
    pub normals: Option<bool>,
    pub transparent: Option<bool>,
    pub tints_backs: bool,
    /// Scales every face's alpha.
    pub opacity: f32,
    /// Scales every line's width.
    pub width: f32,
    /// The axis whose coordinate colours everything.
    pub color_axis: Option<usize>,
}

impl Look {
    pub(in crate::viewer) fn read(options: &Options) -> Self {
        let toggle = |key| list(options, key).next().filter(|&it: &u8| it <= 1).map(|it| it == 1);
        let number = |key, least, most| {
            let given = list(options, key).next().filter(|it: &f32| it.is_finite());
            given.map_or(1.0, |it| it.clamp(least, most))
        };
        Self {
            smooth: match options.get("shading").map(String::as_str) {
                Some("smooth") => Some(true),
                Some("flat") => Some(false),
                _ => None,
            },
            edges: toggle("edges"),
            normals: toggle("normals"),
            transparent: toggle("alpha"),
            tints_backs: read_toggle(options, "backs", false),
            opacity: number("opacity", MIN_OPACITY, 1.0),
            width: number("width", 1.0, MAX_WIDTH),
            color_axis: axes(options, "color").map(|[axis]| axis),
        }
    }

    pub fn is_smooth(&self, style: &Style, figure: &Figure) -> bool {
        self.smooth.or(style.smooth).unwrap_or(figure.is_curved)
    }
}

/// Its turn is the one to start from.
pub(super) fn read_lens(options: &Options, dimension: usize) -> Lens {
    let text = |key| options.get(key).map_or("", String::as_str);
    Lens {
        projection: Projection::NAMES.iter().find(|it| it.1 == text("project")).map(|it| it.0),
        axes: axes(options, "axes"),
        z_up: read_toggle(options, "zup", false),
        turn: Turn::parse(text("turn").split(','), dimension),
    }
}

/// A list of axes, which links count from 1.
pub(super) fn axes<const N: usize>(options: &Options, key: &str) -> Option<[usize; N]> {
    let axes = list(options, key).map(|axis: usize| axis.checked_sub(1));
    axes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// Every option that has an effect on this plot, in place of those that other scenes offer.
pub fn controls(plot: &Plot) -> Vec<Control> {
    let surfaces = || plot.placements.iter().filter(|it| plot.figure(it).triangle_count() > 0);
    // Where styles differ, the switch starts off and they keep their own ways until it is used.
    let toggle = |key, label, help, is_on: fn(&Style) -> bool| {
        Control::toggle(key, label, help, surfaces().all(|it| is_on(plot.style(it))))
    };
    let range = |key, label, help, min: f32, max: f32, step| Control {
        kind: ControlKind::Range {
            min: (f64::from(min) * 10.0).round() / 10.0,
            max: max.into(),
            step,
        },
        ..Control::toggle(key, label, help, true)
    };
    let dimension = plot.extent.dimension;
    let mut controls = if dimension > 3 { projecting_controls(plot) } else { Vec::new() };

    let by_axis = (0..dimension).map(|axis| of_axes(&[axis], ""));
    let colors = [Choice::new("file", "As in the file")].into_iter().chain(by_axis).collect();
    controls.push(Control::choice("color", "Colour", "Colour by a coordinate", colors));
    if surfaces().next().is_some() {
        let shadings = [("file", "Auto"), ("smooth", "Smooth"), ("flat", "Flat")];
        let shadings = shadings.map(|(value, label)| Choice::new(value, label)).into();
        let shades = vec![Choice::new("textured", "Faces"), Choice::new("wire", "Wireframe")];
        controls.extend([
            Control::choice("shade", "Draw", "Draw faces, or only their edges", shades),
            Control::choice("shading", "Shading", "Auto follows the file", shadings),
            toggle("edges", "Edges", "Draw the edges of faces", |it| it.edges),
            toggle("normals", "Normals", "Draw the normal at each vertex", |it| it.normals),
            Control::toggle("backs", "Backs", "Tint the back of each face", false),
        ]);
        if has_alpha(plot) {
            let help = "Use the alpha that the file gives";
            controls.push(toggle("alpha", "Alpha", help, |it| it.transparent));
        }
        controls.push(range("opacity", "Opacity", "See through faces", MIN_OPACITY, 1.0, 0.05));
    }
    controls.extend([
        range("width", "Lines", "Thicken lines and points", 1.0, MAX_WIDTH, 0.5),
        Control::toggle("zup", "Z up", "Stand the third axis up, as for a height field", false),
        Control::toggle("grid", "Grid", "Show the ground plane and its axes", false),
    ]);
    controls
}

fn projecting_controls(plot: &Plot) -> Vec<Control> {
    let count = plot.extent.dimension;
    let labels = ["Divide by w", "Orthogonal", "Perspective", "Stereographic"];
    let mut projections: Vec<_> = Projection::NAMES.iter().zip(labels).collect();
    projections.retain(|it| it.0.0 != Projection::Divide || count == 4);
    projections.sort_by_key(|it| it.0.0 != Lens::default().projection_for(&plot.extent));
    let projections = projections.iter().map(|(name, label)| Choice::new(name.1, label)).collect();

    let pairs = || (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
    let triples = pairs().flat_map(|[a, b]| (b + 1..count).map(move |c| of_axes(&[a, b, c], " ")));
    let planes = pairs().map(|plane| of_axes(&plane, "–"));
    let drags = [Choice::new("camera", "Camera")].into_iter().chain(planes).collect();
    vec![
        Control::choice("project", "Projection", "How to come down to 3-D", projections),
        Control::choice("axes", "Axes", "The three that are shown", triples.collect()),
        Control::choice("drag", "Drag turns", "What dragging and the arrow keys turn", drags),
    ]
}

fn has_alpha(plot: &Plot) -> bool {
    let lists = plot.figures.iter().flat_map(|it| it.colors.iter().chain(&it.face_colors));
    plot.styles
        .iter()
        .any(|style| style.alpha < 1.0 || style.transparent || style.texture.is_some())
        || lists.flatten().any(|&color| color[3] < 255 && color != UNSET)
}

fn of_axes(axes: &[usize], separator: &str) -> Choice {
    let name = |&axis: &usize| match ["x", "y", "z", "w"].get(axis) {
        Some(&letter) => letter.into(),
        None => format!("x{}", axis + 1),
    };
    let numbers: Vec<_> = axes.iter().map(|axis| (axis + 1).to_string()).collect();
    Choice::new(&numbers.join(","), &axes.iter().map(name).collect::<Vec<_>>().join(separator))
}
