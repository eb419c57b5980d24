//! Real and generated OOGL files, against what Geomview's library holds after loading each.

use std::fs;

use hexcavate_core::Format;
use hexcavate_core::oogl::{
    Coordinates, Document, Expected, FaceColour, Geometry, Object, Part, Vertices,
};
use hexcavate_samples::corpus;
use serde_json::Value;

use crate::oogl_properties::examine;

/// Refused by Geomview, and read by us with a warning.
const LENIENT: [&str; 3] = [
    "refused/off_ncoff.off",
    "refused/appearance_unknown_word.oogl",
    "refused/mesh_binary_little_endian.mesh",
];
/// Its commas could be decimal ones.
const STRICT: &str = "made/quirks/mesh_num_commas_inside_vertex.mesh";

fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(values) => values.iter().flat_map(numbers).collect(),
        _ => vec![value.as_f64().unwrap_or(f64::NAN)],
    }
}

fn assert_close(found: &[f32], expected: &Value, case: &str) {
    let expected = numbers(expected);
    assert_eq!(found.len(), expected.len(), "{case}");
    for (&found, expected) in found.iter().zip(expected) {
        let is_close = (f64::from(found) - expected).abs() <= 2e-5 * expected.abs().max(1.0);
        assert!(
            is_close || !found.is_finite() && expected.is_nan(),
            "{case}: {found}, not {expected}"
        );
    }
}

fn vertices(geometry: &Geometry) -> Option<&Vertices> {
    match geometry {
        Geometry::Mesh(mesh) => Some(&mesh.vertices),
        Geometry::Off(off) => Some(&off.vertices),
        Geometry::Quad(quad) => Some(&quad.vertices),
        Geometry::Vect(vect) => Some(&vect.vertices),
        Geometry::Skel(skel) => Some(&skel.vertices),
        _ => None,
    }
}

const COUNTERS: [&str; 8] =
    ["vertices", "faces", "polylines", "patches", "spheres", "bboxes", "comments", "discgrps"];

/// `None` where the answer depends on a handle, another file or a list of matrices.
fn count(object: &Object, counter: &str) -> Option<usize> {
    Some(match (&object.geometry, counter) {
        (Geometry::Link(_), _) => return None,
        (Geometry::List(members), _) => {
            members.iter().map(|it| count(it, counter)).sum::<Option<_>>()?
        }
        (Geometry::Inst(inst), _) if inst.transforms.is_some() => return None,
        (Geometry::Inst(inst), _) => {
            inst.child.as_ref().map_or(Some(0), |it| count(it, counter))?
        }
        (geometry, "vertices") => vertices(geometry).map_or(0, Vertices::len),
        (Geometry::Mesh(mesh), "faces") => mesh.face_count(),
        (Geometry::Off(off), "faces") => off.faces.len(),
        (Geometry::Quad(quad), "faces") => quad.vertices.len() / 4,
        (Geometry::Vect(vect), "polylines") => vect.polylines.len(),
        (Geometry::Skel(skel), "polylines") => skel.polylines.len(),
        (Geometry::Bezier(bezier), "patches") => bezier.patches.len(),
        (Geometry::Sphere(_), "spheres")
        | (Geometry::BBox(_), "bboxes")
        | (Geometry::Comment(_), "comments")
        | (Geometry::DiscGrp(_), "discgrps") => 1,
        _ => 0,
    })
}

fn range(points: impl Iterator<Item = Vec<f32>> + Clone) -> Vec<f32> {
    let axes = 0..points.clone().next().map_or(0, |point| point.len());
    let along = |axis: usize| points.clone().map(move |point| point[axis]);
    let least = axes.clone().map(|axis| along(axis).fold(f32::MAX, f32::min));
    least.chain(axes.map(|axis| along(axis).fold(f32::MIN, f32::max))).collect()
}

fn compare_arrays(vertices: &Vertices, expected: &Value, name: &str) {
    let points = vertices.positions.chunks(vertices.dimension);
    let xyzw = points
        .clone()
        .map(|point| [point, &[1.0]].concat().into_iter().take(4).collect::<Vec<_>>());
    let divided = points.map(|point| match vertices.coordinates {
        Coordinates::DivisorFirst => point.to_vec(),
        _ if expected.get("nd_leaves").is_some() => [&[1.0], point].concat(),
        _ => [&[point.get(3).copied().unwrap_or(1.0)], &point[..3]].concat(),
    });
    let placed = divided.clone().map(|it| it[1..4].iter().map(|x| x / it[0]).collect::<Vec<_>>());
    let arrays = [
        ("xyzw", xyzw.clone().flatten().collect()),
        ("stored_xyzw_range", range(xyzw)),
        ("divisor_then_coords", divided.flatten().collect()),
        ("bbox", range(placed.filter(|point| point.iter().all(|x| x.is_finite())))),
        ("normals", vertices.normals.clone()),
        ("rgba", vertices.colours.clone()),
        ("st", vertices.texture.clone()),
    ];
    for (key, found) in arrays {
        if let Some(expected) = expected.get(key) {
            assert_close(&found, expected, &format!("{name}: {key}"));
        }
    }
}

fn compare_root(root: &Object, format: Format, expected: &Value, name: &str) {
    let (kind, id) = match expected["type"].as_str().unwrap() {
        "mesh" | "ndmesh" => ("MESH".to_owned(), "mesh"),
        "polylist" | "npolylist" => ("OFF".to_owned(), "off"),
        "bezierlist" => ("BEZ".to_owned(), "bez"),
        other @ ("quad" | "vect" | "skel") => (other.to_uppercase(), other),
        other => (other.to_uppercase(), "oogl"),
    };
    if matches!(root.geometry, Geometry::Link(_)) || name.contains("two_objects_one_brace") {
        return;
    }
    assert_eq!((root.geometry.kind(), format.id()), (&*kind, id), "{name}");
    match &root.geometry {
        Geometry::Mesh(mesh) => {
            let found = [mesh.nu, mesh.nv, mesh.wraps_u.into(), mesh.wraps_v.into()];
            let wanted =
                ["nu", "nv", "uwrap", "vwrap"].map(|key| expected[key].as_u64().unwrap() as u32);
            assert_eq!(found, wanted, "{name}");
        }
        Geometry::TList(list) => assert_eq!(expected["matrices"], list.transforms.len(), "{name}"),
        Geometry::Off(off) if let Some(wanted) = expected.get("face_rgba") => {
            let wanted = wanted.as_array().unwrap().chunks(4);
            assert_eq!(off.faces.colours.len(), wanted.len(), "{name}");
            for (colour, wanted) in off.faces.colours.iter().zip(wanted) {
                let found = match *colour {
                    FaceColour::Rgba(rgba) => rgba,
                    FaceColour::Indexed(index) => colour_map()[usize::from(index)],
                    _ => [170.0 / 255.0; 4],
                };
                assert_close(&found, &wanted.into(), name);
            }
        }
        _ => {}
    }
    if let Some(vertices) = vertices(&root.geometry).filter(|_| !name.contains("overflow")) {
        compare_arrays(vertices, expected, name);
    }
}

fn colour_map() -> Vec<[f32; 4]> {
    let bytes = fs::read(corpus("oogl/geomview/cmap.fmap").unwrap()).unwrap();
    let mut document = Document::parse_as(&bytes, Expected::ColourMap).unwrap();
    let Some(Part::ColourMap(colours)) = document.parts.pop() else { panic!() };
    colours
}

#[test]
fn every_file_gets_its_verdict_and_numbers() {
    let Some(root) = corpus("oogl") else { return };
    let listed: Value =
        serde_json::from_slice(&fs::read(root.join("expected.json")).unwrap()).unwrap();
    let mut counted = 0;
    for (name, expected) in listed["files"].as_object().unwrap() {
        let bytes = fs::read(root.join(name)).unwrap();
        let format = Format::detect(name, &bytes).unwrap();
        let outcome = Document::parse_as(&bytes, Expected::by_name(name));
        match expected["verdict"].as_str().unwrap() {
            _ if name == STRICT => assert!(outcome.is_err()),
            "refuse" if LENIENT.contains(&&**name) => {
                assert_eq!(outcome.unwrap().warnings.len(), 1)
            }
            // Its fault is a missing file.
            "refuse" if name.ends_with("wholecube.geom") => {
                assert!(!outcome.unwrap().references().is_empty())
            }
            "refuse" => {
                assert!(outcome.is_err() && format.is_oogl(), "{name}")
            }
            "foreign" => {
                let error = outcome.unwrap_err();
                assert!(error.cause().contains(expected["format"].as_str().unwrap()), "{error}");
                assert_eq!(format, Format::OtherMesh);
                assert_eq!(crate::dissect(format, &bytes).fault(), Some(&error));
            }
            verdict => {
                let document = outcome.unwrap_or_else(|error| panic!("{name} {error}"));
                assert_eq!(document.is_script, format == Format::Gcl, "{name}");
                assert!(document.is_script || verdict != "script", "{name}");
                if verdict == "load" && !name.contains("quirks") {
                    let is_unused = |it: &hexcavate_core::Warning| it.message.contains("unused");
                    assert!(
                        document.warnings.iter().all(is_unused),
                        "{name}: {:?}",
                        document.warnings
                    );
                }
                if !name.contains("no_keyword") && !name.ends_with(".prj") {
                    assert_eq!(Format::detect("nameless", &bytes), Ok(format), "{name}");
                }
                if bytes.len() < 20_000 {
                    assert_eq!(examine(format, &bytes, name), None);
                }
                assert_eq!(crate::dissect(format, &bytes).unclaimed(), [], "{name}");
                if !document.is_script {
                    compare_root(&document.root, format, expected, name);
                }
                for counter in COUNTERS.iter().filter(|_| verdict != "script") {
                    if let Some(found) = count(&document.root, counter) {
                        assert_eq!(
                            found as u64,
                            expected[counter].as_u64().unwrap_or(0),
                            "{name}: {counter}"
                        );
                        counted += 1;
                    }
                }
            }
        }
    }
    assert!(counted > 240 * COUNTERS.len(), "{counted}");
}
