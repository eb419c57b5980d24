//! The options that have an effect on one plot.

use hexcavate_core::SortOnKey;
use hexcavate_scene::plot::{Lens, Plot, Projection, Style, UNSET};
use hexcavate_scene::{Choice, Control, Key, keys};

pub fn controls(plot: &Plot) -> Vec<Control> {
    let surfaces = || plot.placements.iter().filter(|it| plot.figure(it).triangle_count() > 0);
    // Where styles differ, the switch starts off and they keep their own ways until it is used.
    let toggle = |key: Key, is_on: fn(&Style) -> bool| {
        key.or(if surfaces().all(|it| is_on(plot.style(it))) { "1" } else { "0" }).control()
    };
    let dimension = plot.extent.dimension;
    let mut controls = if dimension > 3 { projecting_controls(plot) } else { Vec::new() };

    let by_axis = (0..dimension).map(|axis| of_axes(&[axis], ""));
    let colours = [Choice::new("file", "As in the file")].into_iter().chain(by_axis);
    controls.push(keys::COLOUR.control_of(colours));
    if surfaces().next().is_some() {
        let shades = [Choice::new("textured", "Faces"), Choice::new("wire", "Wireframe")];
        controls.extend([
            keys::SHADE.labelled("Draw", "Draw faces, or only their edges").control_of(shades),
            keys::SHADING.control(),
            toggle(keys::EDGES, |style| style.edges),
            toggle(keys::NORMALS, |style| style.normals),
            keys::BACKS.control(),
        ]);
        controls.extend(has_alpha(plot).then(|| toggle(keys::ALPHA, |style| style.transparent)));
        controls.push(keys::OPACITY.control());
    }
    controls.extend([keys::WIDTH, keys::Z_UP, keys::GRID.or("0")].iter().map(Key::control));
    controls
}

fn projecting_controls(plot: &Plot) -> Vec<Control> {
    let count = plot.extent.dimension;
    let mut projections: Vec<_> = Projection::ALL.into_iter().zip(keys::PROJECTIONS).collect();
    projections.retain(|&(projection, _)| projection != Projection::Divide || count == 4);
    projections.sort_on_key(|&(own, _)| own != Lens::default().projection_for(&plot.extent));

    let pairs = || (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
    let triples = pairs().flat_map(|[a, b]| (b + 1..count).map(move |c| of_axes(&[a, b, c], " ")));
    let planes = pairs().map(|plane| of_axes(&plane, "–"));
    vec![
        keys::PROJECT
            .control_of(projections.iter().map(|(_, (name, label))| Choice::new(name, label))),
        keys::AXES.control_of(triples),
        keys::DRAG.control_of([Choice::new("camera", "Camera")].into_iter().chain(planes)),
    ]
}

fn has_alpha(plot: &Plot) -> bool {
    let lists = plot.figures.iter().flat_map(|it| it.colours.iter().chain(&it.face_colours));
    plot.styles
        .iter()
        .any(|style| style.alpha < 1.0 || style.transparent || style.texture.is_some())
        || lists.flatten().any(|&colour| colour[3] < 255 && colour != UNSET)
}

fn of_axes(axes: &[usize], separator: &str) -> Choice {
    let name = |&axis: &usize| match ["x", "y", "z", "w"].get(axis) {
        Some(&letter) => letter.into(),
        None => format!("x{}", axis + 1),
    };
    let numbers: Vec<_> = axes.iter().map(|axis| (axis + 1).to_string()).collect();
    Choice::new(numbers.join(","), axes.iter().map(name).collect::<Vec<_>>().join(separator))
}
