//! What holds for every OOGL file, whole or damaged.

use std::cell::Cell;
use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::oogl::{Document, Expected, Geometry, Mesh};
use hexcavate_core::{Error, Format, Result, Source, Span, Value};
use hexcavate_samples::oogl::{self, Keyword, benchmark_mesh};

use crate::properties::walk;
use crate::{children, dissect};

pub fn mesh(bytes: &[u8]) -> Mesh {
    let Geometry::Mesh(mesh) = Document::parse(bytes).unwrap().root.geometry else { panic!() };
    *mesh
}

/// Compares loading with dissection, and returns what stopped them.
pub fn examine(format: Format, bytes: &[u8], case: &str) -> Option<Error> {
    let expected = match format {
        Format::Off => Expected::Off,
        Format::Oogl => Expected::TList,
        _ => Expected::Object,
    };
    let (fault, dissection) = (Document::parse_as(bytes, expected).err(), dissect(format, bytes));
    let whole = Span::new(0, bytes.len() as u64);
    assert_eq!(dissection.fault(), fault.as_ref(), "{case}");
    assert_eq!(
        walk(&dissection, dissection.fields(), whole, case),
        usize::from(fault.is_some()),
        "{case}"
    );
    let mut covered = 0;
    dissection.visit(whole, &mut |path| {
        let span = path[path.len() - 1].1.span;
        assert!(span.start == covered || fault.is_some(), "{case}: {span:?} follows {covered}");
        covered = span.end();
    });
    match &fault {
        Some(fault) => assert!(fault.offset().unwrap() <= whole.len, "{case}: {fault}"),
        None => assert_eq!(covered, whole.len, "{case}"),
    }
    fault
}

#[test]
fn every_keyword_gives_the_same_values_as_text_and_binary() {
    // U absent, early or late; C, N, u and v; and one of nothing, Z, 4, n and 4n.
    assert_eq!(Keyword::all(5).count(), 3 * 16 * 5);
    for (seed, keyword) in (0..).zip(Keyword::all(2).chain(Keyword::all(5))) {
        let written = oogl::Mesh::random(keyword, seed);
        for bytes in [written.to_text(None), written.to_binary()] {
            let (mesh, case) = (mesh(&bytes), format!("{keyword}, seed {seed}"));
            let shape = (mesh.nu as usize, mesh.nv as usize, mesh.wraps_u, mesh.wraps_v);
            assert_eq!(shape, (written.nu, written.nv, keyword.wraps_u, keyword.wraps_v), "{case}");
            let vertices = &mesh.vertices;
            for (index, stored) in written.numbers.chunks(keyword.vertex_len()).enumerate() {
                let of = |array: &[f32], len| array.chunks(len).nth(index).unwrap_or(&[]).to_vec();
                let position = vertices.position(index).to_vec();
                let found = [
                    position,
                    of(&vertices.normals, 3),
                    of(&vertices.colours, 4),
                    of(&vertices.texture, 2),
                ];
                let grid = [index % written.nu, index / written.nu].map(|place| place as f32);
                let implied: &[f32] = if keyword.heights { &grid } else { &[] };
                let kept = &stored[..stored.len() - usize::from(keyword.texture)];
                assert_eq!(found.concat(), [implied, kept].concat(), "{case}");
            }
            if seed % 7 == 0 {
                assert_eq!(examine(Format::Mesh, &bytes, &case), None);
            }
        }
    }
}

#[test]
fn a_vertex_and_its_bytes_lead_to_each_other() {
    let written = benchmark_mesh(30, 20);
    for bytes in [written.to_text(None), written.to_binary()] {
        let (vertices, dissection) = (mesh(&bytes).vertices, dissect(Format::Mesh, &bytes));
        for index in [0, 1, 63, 64, 65, 347, 599] {
            let span = vertices.span(index);
            assert_eq!(
                [span.start, span.end() - 1].map(|at| vertices.index_at(at)),
                [Some(index); 2]
            );
            let (_, field) = dissection.locate(span).pop().unwrap();
            let title = format!("(u, v) = ({}, {})", index % 30, index / 30);
            assert_eq!((field.span, &field.value), (span, &Value::Text(title)));
            let parts = children(&dissection, &field);
            assert!(parts.iter().map(|it| it.name).eq(["x", "y", "z", "normal", "colour"]));
            assert_eq!(parts[1].value, Value::Float(written.numbers[10 * index + 1].into()));
        }
        assert_eq!([0, bytes.len() as u64].map(|at| vertices.index_at(at)), [None; 2]);
    }
}

const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
const UNIT: &str = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n";

fn texts() -> Vec<(Format, String)> {
    let list = format!(
        "# A list\nappearance {{ *+edge shading smooth material {{ diffuse 1 0 0 }}\n\
         lighting {{ light {{ position 0 0 1 0 }} }} texture {{ file \"a b.ppm\" clamp st\n\
         image {{ data RGB {{ < c.pam }} }} }} }}\nLIST {{ define q QUAD {SQUARE}}} {{ : q }} < a.off\n\
         SPHERE 1 0 0 0 BBOX 0 0 0 1 1 1 VECT 1 4 1 -4 1 {SQUARE} 1 0 0 1\n\
         SKEL 4 1 {SQUARE} 2 0 1 1 0 0\n{{ BEZ113 {SQUARE}}} COMMENT a B {{ c }}\n\
         {{ INST transform {UNIT} transforms {{ TLIST {UNIT} : t }} geom {{ = ZMESH 1 1 0 }} }}\n\
         {{ GROUP {UNIT} unit : q }} {{ DISCGRP (ngens 1) (gens a {UNIT}) (geom : q) }}\n"
    );
    let script = format!(
        "(progn (shell \"rm )\") (read geometry {{ define q QUAD {SQUARE}}})\n\
         (geometry a {{ : q }}) (xform a {UNIT}) (merge-ap a {{ +edge }}))\n(load b.gcl)\n"
    );
    vec![
        (Format::Mesh, "CuMESH # a\n2 1\n0 0 0 1 0 0 1\n1.5 2e1 -3 0 1 0 1 # b\n".to_owned()),
        (Format::Mesh, "UMESH\n3 1\n0 0 0 0 0\n1 0 0 1 0 0\n2 0 0 1 1\n".to_owned()),
        (Format::Off, format!("OFF\n4 2 0\n{SQUARE}3 0 1 2 1 0 0 # red\n3 0 2 3\n")),
        (Format::Off, "OFF\n3 1\n0 0 0 9 0 0\n1 0 0 0 9 0\n0 1 0 0 0 9\n3 0 1 2\n".to_owned()),
        (Format::Oogl, list),
        (Format::Gcl, script),
    ]
}

#[test]
fn the_way_that_text_is_saved_changes_nothing() {
    // Every field but white space and comments, without its place.
    let tokens = |format, text: &str| {
        assert_eq!(Format::detect("nameless", &text.as_bytes().to_vec()), Ok(format), "{text}");
        assert_eq!(examine(format, text.as_bytes(), text), None);
        let mut tokens = Vec::new();
        dissect(format, text.as_bytes()).visit(Span::new(0, u64::MAX), &mut |path| {
            let field = &path[path.len() - 1].1;
            if !["comment", "white space", "byte order mark"].contains(&field.name) {
                tokens.push((field.name, field.value.to_string()));
            }
        });
        tokens
    };
    for (format, text) in texts() {
        let variants = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " #1 {\n\n"),
            text.replace("0\n", "0#1 {\n"),
            text.replace(" 0", "\t 0"),
            text.replace(" 1 ", " +1 "),
            text.trim_end().to_owned(),
            format!("\u{feff}{text}"),
            format!("{}{text}", "# A long licence.\n".repeat(1000)),
        ];
        for variant in variants {
            assert_eq!(tokens(format, &variant), tokens(format, &text), "{variant}");
        }
    }
}

#[test]
fn cut_and_damaged_files_load_as_they_dissect() {
    let mut files: Vec<_> =
        texts().into_iter().map(|(format, text)| (format, text.into_bytes())).collect();
    files.push((Format::Mesh, benchmark_mesh(2, 2).to_binary()));
    let words = [3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 1, 2, 1, 0].map(u32::to_be_bytes);
    files.push((Format::Off, [b"OFF BINARY\n", words.as_flattened()].concat()));
    for (format, bytes) in files {
        let case = |bytes: &[u8]| bytes.escape_ascii().to_string();
        let cuts =
            (0..bytes.len()).filter_map(|len| examine(format, &bytes[..len], &case(&bytes[..len])));
        assert!(cuts.count() > bytes.len() / 2);
        let rng = &mut Rng::with_seed(bytes.len() as u64);
        for _ in 0..400 {
            let mut bytes = bytes.clone();
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..bytes.len());
                let byte = *rng.choice(b"{}()<:#;\"\\ \n\r-+.,e019\0\xff").unwrap();
                match rng.u8(..4) {
                    0 => bytes[at] = byte,
                    1 => bytes.insert(at, byte),
                    2 => drop(bytes.splice(at..at, *b"99999999999999999999")),
                    _ => drop(bytes.drain(at..(at + rng.usize(1..8)).min(bytes.len()))),
                }
            }
            Format::detect("nameless", &bytes).unwrap();
            examine(format, &bytes, &case(&bytes));
        }
    }
}

#[test]
fn a_long_list_is_recorded_lazily_round_its_large_members() {
    let (small, large) = ("{ SPHERE 1 0 0 0 }\n".repeat(400), benchmark_mesh(20, 20).to_text(None));
    let bytes = [b"LIST\n", small.as_bytes(), &large, small.as_bytes()].concat();
    assert_eq!(examine(Format::Oogl, &bytes, "list"), None);
    let dissection = dissect(Format::Oogl, &bytes);
    let members = children(&dissection, &dissection.fields()[0]);
    assert!(members[257..].iter().map(|it| it.name).eq(["objects", "object", "objects"]));
    assert!(examine(Format::Oogl, &bytes[..bytes.len() - 5], "cut list").is_some());
}

/// Bytes that cannot be lent, as a file's cannot.
struct File {
    bytes: Vec<u8>,
    largest_read: Cell<usize>,
}

impl Source for File {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.largest_read.update(|largest| largest.max(buffer.len()));
        self.bytes.read_at(offset, buffer)
    }
}

#[test]
fn a_large_mesh_reads_the_same_a_window_at_a_time() {
    let written = benchmark_mesh(140, 100);
    let (binary, text) =
        (written.to_binary(), String::from_utf8(written.to_text(Some(3))).unwrap());
    let mut files = vec![(binary.clone(), true), ([&binary[..], b"\n"].concat(), true)];
    // Padding moves the windows' ends through every part of a number and of a comment.
    let commented = text.replace("1.000\n", "1e+00 # 1\r\n");
    files.extend((0..12).map(|shift| {
        (
            commented.replacen("2.999", &format!("{}2.999", " ".repeat(7 * shift)), 1).into_bytes(),
            true,
        )
    }));
    files.extend(
        [format!("{text} 1"), text[..text.len() - 9].to_owned()].map(|it| (it.into_bytes(), false)),
    );
    for (place, (bytes, is_streamed)) in files.into_iter().enumerate() {
        let whole = Document::parse(&bytes);
        let file = Rc::new(File { bytes, largest_read: Cell::new(0) });
        assert!(Document::read(&*file, Expected::Object) == whole, "file {place}");
        assert_eq!(file.largest_read.get() < file.bytes.len() / 2, is_streamed, "file {place}");
        if place < 3 {
            let outline = |it: hexcavate_core::Dissection| {
                format!("{:?}", (it.fields(), children(&it, &it.fields()[0])))
            };
            let streamed = Format::Mesh.layers(file.clone())[0].dissect();
            assert_eq!(outline(streamed), outline(dissect(Format::Mesh, &file.bytes)));
        }
    }
}
