//! From OOGL text to a plot.

use glam::{Vec3, vec3};
use hexcavate_oogl::import::Imported;
use hexcavate_scene::plot::{Lens, Plot, Projected};

use crate::support::import_oogl;

const SQUARE: &str = "MESH 2 2  0 0 0  1 0 0  0 1 0  1 1 0";

fn import(text: &str) -> Imported {
    import_oogl(&[("a", text)]).unwrap()
}

fn plot(text: &str) -> Plot {
    import(text).scene.models.remove(0).plot
}

fn positions(plot: &Plot, placement: usize) -> Vec<Vec3> {
    Projected::new(plot, &Lens::default()).positions(placement).to_vec()
}

fn normals(plot: &Plot) -> Vec<Vec3> {
    Projected::new(plot, &Lens::default()).normals(plot, 0)
}

fn shift(x: f32) -> String {
    format!("1 0 0 0  0 1 0 0  0 0 1 0  {x} 0 0 1 ")
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-3), "{found} is not {expected}");
}

#[test]
fn wrapping_adds_the_faces_and_edges_of_each_seam() {
    let figure = |wrap| plot(&format!("Z{wrap}MESH 4 3 {}", "0 ".repeat(12))).figures.remove(0);
    // Edges: 3 rows of 3 or 4, and 4 columns of 2 or 3.
    for (wrap, faces, edges) in [("", 6, 17), ("u", 8, 20), ("v", 9, 21), ("uv", 12, 24)] {
        let figure = figure(wrap);
        assert_eq!((figure.triangle_count(), figure.edges().len()), (2 * faces, edges), "{wrap}");
    }
    let torus: Vec<_> = figure("uv").all_triangles().map(|it| it.corners).collect();
    // The quads 0 1 5 4 and 11 8 0 3, each cut between its second and fourth corners.
    assert_eq!(torus[..2], [[0, 1, 4], [5, 4, 1]]);
    assert_eq!(torus[22..], [[11, 8, 3], [0, 3, 8]]);
    // A closed surface uses each side once in each direction.
    let sides: Vec<_> = torus.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!(sides.iter().all(|&(a, b)| sides.iter().filter(|&&it| it == (b, a)).count() == 1));
}

#[test]
fn one_row_is_a_line_and_one_vertex_a_point() {
    for (text, ends) in [
        ("ZMESH 3 1  0 0 0", vec![[0, 1], [1, 2]]),
        ("ZvMESH 3 1  0 0 0", vec![[0, 1], [1, 2]]),
        ("ZvMESH 1 3  0 0 0", vec![[0, 1], [1, 2], [2, 0]]),
        ("ZuvMESH 1 1  0", vec![[0, 0]]),
    ] {
        let figure = plot(text).figures.remove(0);
        assert_eq!(figure.triangle_count(), 0);
        assert_eq!(figure.segments.iter().map(|it| it.ends).collect::<Vec<_>>(), ends, "{text}");
    }
}

#[test]
fn normals_come_from_neighbours_across_seams_and_beside_poles() {
    // z = x² has the slopes 1, (4 - 0) / 2 and 3.
    let bowl = normals(&plot("ZMESH 3 2  0 1 4  0 1 4"));
    for (normal, slope) in bowl.into_iter().zip([1.0, 2.0, 3.0]) {
        assert_near(normal, vec3(-slope, 0.0, 1.0).normalize());
    }
    let cone =
        normals(&plot(&format!("uMESH 4 2  1 0 0  0 1 0  -1 0 0  0 -1 0 {}", "0 0 1 ".repeat(4))));
    assert_near(cone[0], vec3(1.0, 0.0, 1.0).normalize());
    assert_near(cone[7], vec3(0.0, -1.0, 1.0).normalize());
}

#[test]
fn normals_follow_a_stretch_and_a_mirror() {
    let given = format!("NMESH 2 2 {}", "0 0 0  1 1 0 ".repeat(4));
    let stretched = format!("INST transform 2 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 geom {{ {given} }}");
    assert_near(normals(&plot(&stretched))[0], vec3(0.5, 1.0, 0.0).normalize());
    let mirrored = format!("INST transform -1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 geom {{ {SQUARE} }}");
    assert_near(normals(&plot(&mirrored))[0], Vec3::Z);
}

#[test]
fn a_concave_face_keeps_its_area_its_side_and_its_edges() {
    // An L of three unit squares in the plane x = 0, from a corner that cannot see the rest.
    for (face, x) in [("0 1 2 3 4 5", 1.0), ("0 5 4 3 2 1", -1.0)] {
        let plot =
            plot(&format!("OFF 6 1 0\n0 2 1\n0 1 1\n0 1 2\n0 0 2\n0 0 0\n0 2 0\n6 {face}\n"));
        let (figure, points) = (&plot.figures[0], positions(&plot, 0));
        let areas = figure.all_triangles().map(|triangle| {
            let [a, b, c] = triangle.corners.map(|it| points[it as usize]);
            (b - a).cross(c - a).x * x / 2.0
        });
        let areas: Vec<f32> = areas.collect();
        assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<f32>(), 3.0);
        assert_eq!(figure.edges(), [[0, 1], [0, 5], [1, 2], [2, 3], [3, 4], [4, 5]]);
    }
}

#[test]
fn inner_matrices_apply_first_and_w_divides_last() {
    let double = "2 0 0 0  0 2 0 0  0 0 2 0  0 0 0 1";
    let (list, outer) = (shift(1.0) + &shift(3.0), shift(10.0));
    let text = format!(
        "INST transform {outer} geom {{ INST transform {double} geom {{
            INST transforms {{ TLIST {list} }} geom {{ {SQUARE} }} }} }}"
    );
    let Imported { mut scene, counts, .. } = import(&text);
    assert_eq!((counts.vertices, counts.faces, counts.triangles), (8, 2, 4));
    assert_eq!(counts.bounds, scene.bounds());
    let placed = scene.models.remove(0).plot;
    assert_eq!(
        [0, 1].map(|copy| positions(&placed, copy)[3]),
        [vec3(14., 2., 0.), vec3(18., 2., 0.)]
    );

    // w = x + 1, and then x gains w.
    let warp = format!("INST transform 1 0 0 1  0 1 0 0  0 0 1 0  0 0 0 1 geom {{ {SQUARE} }}");
    let warped = plot(&format!("INST transform {} geom {{ {warp} }}", shift(1.0)));
    assert_eq!(positions(&warped, 0)[3], vec3(1.5, 0.5, 0.0));
}

#[test]
fn patches_and_spheres_lie_on_their_surfaces() {
    // Half a cylinder, whose middle control points are at infinity.
    let half = plot("BEZ214  1 0 0 1  0 1 0 0  -1 0 0 1   1 0 1 1  0 1 0 0  -1 0 1 1");
    assert_eq!(half.triangle_count(), 2 * 81);
    for (point, normal) in positions(&half, 0).into_iter().zip(normals(&half)).take(10) {
        assert!((point.length() - 1.0).abs() < 1e-5, "{point}");
        assert_near(normal, point);
    }
    let ball = plot("SPHERE 2  1 0 0");
    for (point, normal) in positions(&ball, 0).into_iter().zip(normals(&ball)) {
        assert_near(point, Vec3::X + 2.0 * normal);
    }
}

#[test]
fn the_last_definition_counts_everywhere_and_across_files() {
    let main = "LIST { : part } { define part SPHERE 1 0 0 0 } { < b } { < lost }";
    let imported =
        import_oogl(&[("a", main), ("b", &format!("{{ define part {SQUARE} }}"))]).unwrap();
    assert_eq!((imported.counts.faces, imported.counts.spheres), (3, 0));
    assert_eq!(imported.counts.node_names, ["LIST", "part", "part", "b", "lost"]);
    assert_eq!(imported.warnings, ["\"lost\", which a names, is missing and left out"]);
}

#[test]
fn a_child_wins_unless_only_its_parent_overrides() {
    let plot = plot(&format!(
        "appearance {{ *+edge shading smooth linewidth 3 material {{ *diffuse 1 0 0 *alpha .5 }} }}
         LIST {{ appearance {{ -edge shading flat material {{ diffuse 0 1 0 *alpha .25 }} }} {SQUARE} }}
              {{ {SQUARE} }}"
    ));
    let [child, plain] = [0, 1].map(|it| plot.style(&plot.placements[it]));
    assert_eq!((child.edges, child.smooth, child.line_width), (true, Some(false), 3.0));
    assert_eq!((child.colours[0], child.alpha), (Some(Vec3::X), 0.25));
    assert_eq!((plain.smooth, plain.alpha), (Some(true), 0.5));
}

#[test]
fn cycles_and_long_chains_are_refused() {
    let refusal = |files: &[(&str, &str)]| import_oogl(files).err().unwrap();
    assert!(refusal(&[("a", "LIST < b"), ("b", "LIST < a")]).cause().contains("includes itself"));
    let handle = refusal(&[("a", "{ define loop LIST { : loop } }")]);
    assert!(handle.cause().starts_with("\"loop\" includes itself"), "{handle}");
    let looks = format!("appearance {{ define x : x }} {SQUARE}");
    assert!(refusal(&[("a", &looks)]).cause().contains("includes itself"));

    let chain = |length: usize| {
        let text = |n| if n == length { SQUARE.into() } else { format!("LIST < f{}", n + 1) };
        let files: Vec<(String, String)> =
            (0..=length).map(|n| (format!("f{n}"), text(n))).collect();
        import_oogl(&files.iter().map(|it| (&*it.0, &*it.1)).collect::<Vec<_>>())
    };
    assert_eq!(chain(255).unwrap().counts.faces, 1);
    assert!(chain(256).err().unwrap().to_string().contains("limit of 256"));
}

#[test]
fn whatever_multiplies_is_refused_by_its_limit() {
    let refusal = |text: &str| import_oogl(&[("a", text)]).err().unwrap().to_string();
    let nested = |levels, inner: &str| {
        let inst = format!("{{ INST transforms {{ TLIST {} }} geom ", shift(1.0).repeat(10));
        format!("{}{{ {inner} }}{}", inst.repeat(levels), " }".repeat(levels))
    };
    assert_eq!(
        refusal(&nested(7, SQUARE)),
        "the scene needs 40000000 vertices; the limit is 25000000"
    );
    assert!(refusal(&nested(30, "")).ends_with("objects; the limit is 5000000"));
    let doubling =
        (1..80).map(|n| format!("{{ define h{n} LIST {{ : h{0} }} {{ : h{0} }} }}", n - 1));
    assert!(
        refusal(&format!("LIST {}", doubling.collect::<String>())).contains("limit is 5000000")
    );
    let diced = "appearance { patchdice 90000 90000 } BEZ113 0 0 0 1 0 0 0 1 0 1 1 0";
    assert!(refusal(diced).contains("8100000000 vertices"));
    let crowded = format!("OFF 3 1000 0\n0 0 0\n1 0 0\n0 1 0\n{}", "3 0 1 2\n".repeat(1000));
    assert!(refusal(&nested(5, &crowded)).contains("100000000 vertices, triangles and lines"));
}

#[test]
fn only_controls_that_have_an_effect_are_offered() {
    let keys = |text| {
        hexcavate_oogl::controls(&import(text).scene.models[0].plot)
            .into_iter()
            .map(|it| it.key)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(keys(SQUARE), "color shade shading edges normals backs opacity width zup grid");
    assert_eq!(keys("4VECT 1 2 0 2 0  0 0 0 1  1 1 1 0"), "project axes drag color width zup grid");
}
