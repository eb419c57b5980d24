//! Hand-written OOGL: what each construct means, and what each mistake is told.

use hexcavate_core::oogl::{Document, Expected, FaceColour, Flag, Geometry, Link, Off, Part};
use hexcavate_core::{ErrorKind, Format};

use crate::oogl_properties::{examine, mesh};

fn parse(text: &str) -> Document {
    assert_eq!(examine(Format::Oogl, text.as_bytes(), text), None);
    Document::parse(text.as_bytes()).unwrap()
}

fn off(text: &str) -> Off {
    let Geometry::Off(off) = parse(text).root.geometry else { panic!() };
    *off
}

#[test]
fn errors_give_the_line_the_column_and_the_remedy() {
    let cases = [
        ("uCMESH 1 1", (1, 1), "write CuMESH"),
        ("# a\n  vuMESH 1 1", (2, 3), "write uvMESH"),
        ("NCQUAD 0 0 0", (1, 1), "write CNQUAD"),
        ("cmesh 1 1", (1, 1), "write CMESH"),
        ("Z4MESH 1 1 0", (1, 1), "both Z and 4"),
        ("4ZMESH 1 1 0", (1, 1), "both Z and 4"),
        ("ZnMESH 4 1 1 0", (1, 1), "both Z and n"),
        ("STMESH 1 1", (1, 1), "with U"),
        ("MESH2 2", (1, 1), "needs a space"),
        ("\u{feff}MESH 2.0 2", (1, 6), "whole number"),
        ("MESH\r0 2", (2, 1), "Nu is 0, and must be at least 1"),
        ("MESH\r\n2 2\r\n0 0 0\r\n1 0\r\n", (4, 4), "promises 4 vertices (2 × 2), but 1 was found"),
        ("CMESH 2 1\n0 0 0\n1 0 0\n", (3, 6), "asks for 7 numbers each, and the first line has 3"),
        ("{ MESH 2 1 0 0 0 }", (1, 18), "but 1 was found"),
        ("MESH 4000 4000 0", (1, 17), "promises 16000000 vertices"),
        ("MESH 9999999 9999999", (1, 6), "over the limit"),
        ("ZMESH 2 1\n0,5 1,5", (2, 1), "decimal comma"),
        ("ZMESH 1 1 0 1,5", (1, 13), "decimal comma"),
        ("OFF 1 1 0 0 0 0\n1 0 1 0,5 0", (2, 7), "decimal comma"),
        ("ZMESH 2 1 1;2", (1, 12), "with spaces"),
        ("ZMESH 1 1 1.0D+00", (1, 11), "Fortran"),
        ("ZMESH 1 1 NaN", (1, 11), "not finite"),
        ("ZMESH 1 1 0x1", (1, 11), "hexadecimal"),
        ("ZMESH 1 1 −1", (1, 11), "typographic minus"),
        ("OFF 1 1 0 0 0 0\n1 1", (2, 3), "index 1 is not one of the 1 vertices"),
        ("OFF 1 2 0 0 0 0\n1 0", (2, 4), "promises 2 faces, but 1 was found"),
        ("OFF 1 2 0 0 0 0\n1 0 4 0 0 0 0", (2, 5), "a line of its own"),
        ("MESH 2 2\n0 0 0\n1 0\n0 1 0\n1 1 0", (3, 1), "has 2 numbers, where the others have 3"),
        ("MESH 2 2\n0 0\n1 0 0\n0 1 0\n1 1 0", (2, 1), "has 2 numbers"),
        ("MESH 2 2\n0 0 0\n1 0 0 9\n0 1 0\n1 1 0", (3, 1), "has 4 numbers"),
        ("ZMESH 3 3\n0 0 0\n1 0\n0 1 0", (3, 1), "has 2 numbers"),
        ("UMESH 3 1\n0 0 0 0 0 0\n1 0 0 0\n2 0 0 0 0 0", (3, 1), "has 4 numbers"),
        ("OFF 4 1 0\n0 0 0\n1 0\n0 1 0\n0 0 1\n3 1 2 3", (3, 1), "has 2 numbers"),
        ("(progn (geometry a {}", (1, 22), "the ) that closes"),
        ("QUAD 0 0 0", (1, 11), "each quadrilateral needs four"),
        ("VECT 1 4 0 3 0", (1, 12), "add up to 3, but the header promises 4"),
        ("BEZ113 0 0 0", (1, 13), "middle of patch 0, which needs 12"),
        ("INST transform 1 0", (1, 19), "needs 16"),
        ("{ LIST { }", (1, 11), "the } that closes"),
        ("{ @ name }", (1, 3), "not supported"),
        ("0 0 0", (1, 1), "need a keyword"),
        ("# nothing\n", (1, 10), "no object"),
    ];
    for (text, place, cause) in cases {
        let error = Document::parse(text.as_bytes()).unwrap_err();
        assert!(error.cause().contains(cause), "{text}: {error}");
        assert_eq!(error.line_and_column(), Some(place), "{text}: {error}");
    }
    let error = Document::parse(b"MESH\n1 x").unwrap_err().in_file("a.mesh");
    assert_eq!(
        error.to_string(),
        "a.mesh at line 2, column 3 (0x7): expected a number for Nv, found \"x\""
    );
    let error = Document::parse(b"MESH BINARY\n\0\0\0\x02\0\0\0\x01............").unwrap_err();
    assert_eq!(
        error.to_string(),
        "at 0x20: the header promises 2 vertices (2 × 1), but 1 was found"
    );
}

#[test]
fn other_programs_meshes_are_named() {
    let files: [(&[u8], _); 4] = [
        (b"# made by hand\nMeshVersionFormatted 1\n", "Medit"),
        (b"MFEM mesh v1.0\n", "MFEM"),
        (b"$MeshFormat\n2.2 0 8\n", "Gmsh"),
        (b"\x10\0[MeshSerializer_v1.8]\n", "Ogre"),
    ];
    for (bytes, program) in files {
        assert_eq!(Format::detect("a.mesh", &bytes.to_vec()), Ok(Format::OtherMesh));
        assert!(Document::parse(bytes).unwrap_err().cause().contains(program));
    }
}

#[test]
fn other_text_is_not_taken_for_oogl() {
    let texts = [
        "{ \"MESH\": [1, 2, 3] }",
        "{}",
        "<?xml version=\"1.0\"?>",
        "<a href=\"b.off\">",
        "(progn (load \"init.el\") (read stream))",
        "(geometry (width 5))",
        "OFF 2 days a week",
        "LIST of things",
        "MESH networks",
        "appearance is everything",
        "define x 1",
        "GROUP 1 2",
        "3 1 0\n1 2 3\n4 5 6\n7 8 9\n10 11 12\n",
        "deb http://example.org stable main",
        "# only a comment",
    ];
    for text in texts {
        for name in ["a", "a.list", "a.prj", "a.txt"] {
            assert_eq!(Format::detect(name, &text.as_bytes().to_vec()), Ok(Format::Text), "{text}");
        }
    }
}

#[test]
fn nesting_stops_at_the_limit_within_a_small_stack() {
    let run = || {
        let nests = [
            ("{", "}"),
            ("{LIST ", "}"),
            ("INST geom ", ""),
            ("GROUP unit ", ""),
            ("TLIST tlist ", ""),
            ("DISCGRP (geom ", ")"),
            ("(progn ", ")"),
        ];
        for (open, close) in nests {
            let nest = |depth| format!("{}{{}}{}", open.repeat(depth), close.repeat(depth));
            let deepest = nest(if open.starts_with('(') { 200 } else { 255 });
            assert!(Document::parse(deepest.as_bytes()).is_ok(), "{open}");
            assert_eq!(crate::dissect(Format::Oogl, deepest.as_bytes()).unclaimed(), [], "{open}");
            for depth in [256, 20_000] {
                let error = Document::parse(nest(depth).as_bytes()).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Limit, "{open}");
            }
        }
    };
    // The size of WebAssembly's.
    // Wasm has no threads, and a stack of this size anyway.
    if cfg!(target_family = "wasm") {
        return run();
    }
    std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn what_is_left_over_gets_a_warning() {
    for (text, place) in
        [("ZMESH 1 1\n0 1 2", (2, 3)), ("{ }\n{ }", (2, 1)), ("{ { } { } }", (1, 3))]
    {
        let [warning] = &parse(text).warnings[..] else { panic!("{text}") };
        assert!(warning.message.contains("unused"), "{warning}");
        assert_eq!(warning.line_and_column, Some(place));
    }
    // Five whole vertices of three texture values make six of two.
    let cut = format!("UMESH 6 1\n{}", "0 0 0 0 0 0\n".repeat(5));
    assert!(parse(&cut).warnings[0].message.contains("cut short"));
}

#[test]
fn meshview_has_colours_for_the_whole_and_for_the_back() {
    let mesh = mesh(b"CC3MESHCC 1 0 0 1  0 1 0 1  1 1  7 8 9  0 0 1 1  1 1 0 1");
    assert_eq!([mesh.colour, mesh.back_colour], [Some([1., 0., 0., 1.]), Some([0., 1., 0., 1.])]);
    assert_eq!(
        [mesh.vertices.colours, mesh.vertices.back_colours],
        [[0., 0., 1., 1.], [1., 1., 0., 1.]]
    );
    assert_eq!(parse("LIST a.4mesh b.off").references()[1].name, "b.off");
}

#[test]
fn off_vertices_are_read_by_their_columns() {
    let coloured = off("OFF\n2 1\n0 0 0 255 0 0\n1 0 0 0 51 0\n2 0 1\n").vertices;
    assert_eq!(coloured.colours, [1., 0., 0., 1., 0., 0.2, 0., 1.]);
    let lit = off("CNOFF\n1 0 0\n0 0 0 0 -1 0\n").vertices;
    assert_eq!((lit.normals, lit.colours), (vec![0., -1., 0.], vec![]));
    // Two vertices to a line are free format, not a colour.
    let free = off("OFF 2 1 0\n0 0 0 1 0 0\n2 0 1 1 0 0\n");
    assert_eq!(free.vertices.positions, [0., 0., 0., 1., 0., 0.]);
    assert_eq!(free.faces.colours, [FaceColour::Rgba([1., 0., 0., 170. / 255.])]);
    assert_eq!((free.faces.span(0).start, free.faces.index_at(25)), (22, Some(0)));
}

#[test]
fn appearances_keep_their_overrides_and_name_their_files() {
    let text = "appearance { * -face !edge material { *diffuse 1 .5 0 } backmaterial < back\n\
                texture { file 'a b.ppm' image { data RGB rm 2 {\n}# } } } } INST transforms < g geom < x\\040y.off";
    let document = parse(text);
    let appearance = document.root.appearance.as_ref().unwrap();
    let face = appearance.flag(Flag::Face).unwrap();
    assert_eq!((face.value, face.overrides, appearance.flag(Flag::Edge)), (false, true, None));
    let diffuse = appearance.material.as_ref().unwrap().diffuse.unwrap();
    assert_eq!((diffuse.value, diffuse.overrides), ([1., 0.5, 0.], true));
    let image = appearance.texture.as_ref().unwrap().value.image.as_ref().unwrap();
    assert_eq!(
        (&image.data[0].bytes[..], image.data[0].filter.as_deref()),
        (&b"}#"[..], Some("rm"))
    );
    let files = document
        .references()
        .iter()
        .map(|it| (&*it.name, &text[it.span.start as usize..it.span.end() as usize], it.expected));
    assert!(files.eq([
        ("back", "back", Expected::Material),
        ("a b.ppm", "'a b.ppm'", Expected::Picture),
        ("g", "g", Expected::TList),
        ("x y.off", "x\\040y.off", Expected::Off),
    ]));
    for text in ["material { kd 1 alpha .5 }", "{ alpha .5 }", "kd 1 alpha .5"] {
        let document = Document::parse_as(text.as_bytes(), Expected::Material).unwrap();
        let [Part::Material(material)] = &document.parts[..] else { panic!() };
        assert_eq!(material.alpha.unwrap().value, 0.5);
    }
}

#[test]
fn a_script_shows_what_it_leaves_on_the_stage() {
    let document = parse(
        "(hdefine geometry ball SPHERE 1 0 0 0) (shell \"echo (geometry no {})\")\n\
         (geometry a { SPHERE 2 0 0 0 }) (geometry b {}) (delete b)\n\
         (xform-set a { 1 0 0 0 0 1 0 0 0 0 1 0 3 0 0 1 }) (xform a 2 0 0 0 0 2 0 0 0 0 2 0 0 0 0 1)\n\
         (geometry a : ball)",
    );
    let [Part::Object(ball)] = &document.parts[..] else { panic!() };
    assert_eq!((ball.name.as_deref(), ball.geometry.kind()), (Some("ball"), "SPHERE"));
    let Geometry::List(shown) = &document.root.geometry else { panic!() };
    let [object] = &shown[..] else { panic!() };
    let Geometry::Inst(inst) = &object.geometry else { panic!() };
    assert_eq!(object.label.as_deref(), Some("a"));
    assert_eq!(inst.transform.as_ref().unwrap().matrix[10..], [2., 0., 6., 0., 0., 1.]);
    assert_eq!(inst.child.as_ref().unwrap().geometry, Geometry::Link(Link::Handle("ball".into())));
}

#[test]
fn other_programs_offs_give_the_clean_files_vertices() {
    let file = |start: &str, tail: fn(usize) -> &'static str| {
        let points = ["0 0 0", "2 0 0", "0 3 0"].iter().enumerate();
        let lines = points.map(|(index, point)| format!("{point} {}\n", tail(index)));
        let text = format!("{start}\n3 1 3\n{}3 0 1 2\n", lines.collect::<String>());
        assert_eq!(Format::detect("a", &text.clone().into_bytes()), Ok(Format::Off), "{text}");
        let document = Document::parse_as(text.as_bytes(), Expected::Off).unwrap();
        assert_eq!(examine(Format::Off, text.as_bytes(), &text), None);
        let Geometry::Off(off) = document.root.geometry else { panic!() };
        assert_eq!(off.vertices.positions, [0., 0., 0., 2., 0., 0., 0., 3., 0.], "{text}");
        assert_eq!(off.faces.corners(0), [0, 1, 2], "{text}");
        let first = |values: Vec<f32>, len| values.into_iter().take(len).collect::<Vec<_>>();
        (first(off.vertices.normals, 3), first(off.vertices.colours, 4))
    };
    let (down, blue) = (vec![0., -1., 0.], vec![0., 0., 1., 1.]);
    assert_eq!(file("3", |_| ""), (vec![], vec![]));
    assert_eq!(file("OFF", |_| "7.5"), (vec![], vec![]));
    assert_eq!(file("OFF", |_| "1 2 3 4 5"), (vec![], vec![]));
    assert_eq!(file("OFF", |_| "-4 900 3"), (vec![], vec![]));
    assert_eq!(file("OFF", |_| "0 -1 0"), (down.clone(), vec![]));
    assert_eq!(file("NOFF", |_| "0 -1 0 7.5"), (down.clone(), vec![]));
    assert_eq!(file("COFF", |_| "0 0 255 255 7.5"), (vec![], blue.clone()));
    for keyword in ["CNOFF", "NCOFF"] {
        assert_eq!(file(keyword, |_| "0 0 255 255 0 -1 0"), (down.clone(), blue.clone()));
        assert_eq!(file(keyword, |_| "0 -1 0 0 0 255 255"), (down.clone(), blue.clone()));
    }
    assert_eq!(file("CNOFF", |_| "0 0 255 255 0 0 1"), (vec![0., 0., 1.], blue));

    let flat = Document::parse_as(b"2\n3 1 3\n0 0\n2 0\n0 3\n3 0 1 2\n", Expected::Off).unwrap();
    let Geometry::Off(flat) = flat.root.geometry else { panic!() };
    assert_eq!(flat.vertices.position(2), [0., 3.]);
}

#[test]
fn free_format_is_not_taken_for_a_ragged_line() {
    let broken = off("OFF 5 1 0\n0 0 0\n1 0\n0\n0 1 0\n0 0 1\n1 1 1 3 0 1 2");
    assert_eq!(broken.vertices.position(4), [1., 1., 1.]);
    let wider = mesh(b"MESH 2 1\n0 0 0 9\n1 2 3 9\n");
    assert_eq!(wider.vertices.position(1), [1., 2., 3.]);
}

#[test]
fn a_surveys_coordinates_keep_their_last_digits() {
    let vertices = off("OFF 2 0 0\n512340.10 5123450.10 7\n512340.35 5123450.225 7.5\n").vertices;
    let far = vertices.far.unwrap();
    assert_eq!((far.origin, far.offsets[1]), ([512340.10, 5123450.10, 7.], [0.25, 0.125, 0.5]));
    assert_eq!(off("OFF 2 0 0\n100 0 0\n101 0 0\n").vertices.far, None);
}

#[test]
fn a_progn_that_is_never_closed_shows_its_objects() {
    let document = parse("( progn\n(new-geometry \"a\" { SPHERE 1 0 0 0 })\n");
    let Geometry::List(shown) = &document.root.geometry else { panic!() };
    assert_eq!((shown[0].geometry.kind(), document.warnings.len()), ("SPHERE", 1));
}
