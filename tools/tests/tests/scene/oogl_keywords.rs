//! Every MESH keyword, as text and as BINARY.

use hexcavate_core::oogl::Document;
use hexcavate_oogl::import::{Counts, Library, Source, import};
use hexcavate_samples::oogl::{Keyword, Mesh};
use hexcavate_scene::plot::Plot;

/// What is drawn, without the places of its bytes, which differ.
fn scene(bytes: &[u8]) -> (Plot, Counts) {
    let (document, library) = (&Document::parse(bytes).unwrap(), &Library::default());
    let mut imported = import(Source { path: "a.mesh", document, library }).unwrap();
    let mut plot = imported.scene.models.remove(0).plot;
    for figure in &mut plot.figures {
        figure.vertex_spans.fill(Default::default());
        figure.face_spans.fill(Default::default());
        figure.span = Default::default();
    }
    (plot, imported.counts)
}

#[test]
fn text_and_binary_give_the_same_scene() {
    for (seed, keyword) in (0..).zip([2, 4, 7].into_iter().flat_map(Keyword::all)) {
        let mesh = Mesh::random(keyword, seed);
        let (text, binary) = (scene(&mesh.to_text(None)), scene(&mesh.to_binary()));
        assert_eq!(text, binary, "{keyword}, seed {seed}");

        let along = |side, wraps| if wraps { side } else { side - 1 };
        let quads = along(mesh.nu, keyword.wraps_u) * along(mesh.nv, keyword.wraps_v);
        let triangles = if mesh.nu.min(mesh.nv) > 1 { 2 * quads } else { 0 };
        let (plot, counts) = text;
        assert_eq!(counts.triangles, triangles as u64, "{keyword}, seed {seed}");
        assert_eq!(plot.figures[0].vertex_spans.len(), mesh.nu * mesh.nv, "{keyword}, seed {seed}");
    }
}
