use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::ta::{Gaf, Model, Palette, Pcx, Script, Tdf};
use hexcavate_core::{Dissection, Error, Field, Format, Result, Role, Source, Span, Value};
use hexcavate_samples::ta::{self, Hpi, Hpi2, Method, Piece, damaged, small_files};

use crate::{child, children, dissect};

fn load(format: Format, bytes: &Vec<u8>) -> Result<()> {
    match format {
        Format::ThreeDo => Model::parse(bytes).map(drop),
        Format::Pcx => Pcx::parse(bytes).map(drop),
        Format::Cob => Script::parse(bytes).map(drop),
        Format::Tdf => Tdf::parse(bytes).map(drop),
        Format::Pal => Palette::parse(bytes).map(drop),
        Format::Hpi => format.open_archive(Rc::new(bytes.clone())).map(drop),
        Format::Gaf => {
            let gaf = Gaf::parse(bytes)?;
            gaf.sequences.iter().try_for_each(|sequence| gaf.frames(bytes, sequence).map(drop))
        }
        _ => Ok(()),
    }
}

/// Returns the number of faults.
pub fn walk(dissection: &Dissection, fields: &[Field], parent: Span, case: &str) -> usize {
    let faults = fields.iter().map(|field| {
        let is_inside = field.span.start >= parent.start && field.span.end() <= parent.end();
        assert!(is_inside, "{case}: {field:?} is not in {parent:?}");
        let inner = children(dissection, field);
        assert_eq!(inner.len() as u64, dissection.child_count(field), "{case}: {field:?}");
        usize::from(field.role == Role::Fault) + walk(dissection, &inner, field.span, case)
    });
    faults.sum()
}

/// Returns what stopped the dissection.
fn examine(format: Format, bytes: &Vec<u8>, case: &str) -> Option<Error> {
    let mut layers = format.layers(Rc::new(bytes.clone()));
    let is_inside = |error: &Error| error.offset().is_some_and(|at| at <= bytes.size());
    if let Ok(archive) = format.open_archive(Rc::new(bytes.clone())) {
        for member in &archive.members {
            layers.extend(archive.stored_layer(member));
            match archive.contents(member).and_then(|it| Ok(it.read_all()?.len())) {
                Ok(len) => assert_eq!(len as u64, member.size, "{case}"),
                Err(error) => assert!(is_inside(&error), "{case}: {error}"),
            }
        }
    }
    for layer in &layers {
        let dissection = layer.dissect();
        let whole = Span::new(0, layer.bytes.size());
        let faults = walk(&dissection, dissection.fields(), whole, case);
        if let Some(fault) = dissection.fault() {
            assert!(faults > 0 && fault.offset().unwrap() <= whole.len, "{case}: {fault}");
        }
        // The hex pane's colours and the count of unclaimed bytes come by different ways.
        let mut is_claimed = vec![false; whole.len as usize];
        dissection.visit(whole, &mut |path| {
            let span = path[path.len() - 1].1.span;
            is_claimed[span.start as usize..span.end() as usize].fill(true);
        });
        let unclaimed: u64 = dissection.unclaimed().iter().map(|gap| gap.len).sum();
        if faults == 0 {
            assert_eq!(is_claimed.iter().filter(|&&it| !it).count() as u64, unclaimed, "{case}");
        }
    }

    let (loaded, traced) = (load(format, bytes).err(), layers[0].dissect().fault().cloned());
    match format {
        // Opening reads the directory alone, and the dissection goes on to the contents.
        Format::Hpi if loaded.is_none() => {}
        // Loading reads the whole index before any frame, so it may meet another fault first.
        Format::Gaf if Gaf::parse(bytes).is_err() => assert!(traced.is_some(), "{case}"),
        _ => assert_eq!(loaded, traced, "{case}"),
    }
    traced
}

#[test]
fn whole_files_have_no_fault_and_no_unclaimed_byte() {
    for (name, bytes) in small_files() {
        let format = Format::detect(name, &bytes).unwrap();
        assert_eq!(
            (format, examine(format, &bytes, name)),
            (Format::from_name(name), None),
            "{name}"
        );
        for layer in format.layers(Rc::new(bytes)) {
            assert_eq!(layer.dissect().unclaimed(), [], "{name}, {}", layer.name);
        }
    }
}

#[test]
fn every_cut_is_found_and_keeps_the_fields_before_it() {
    for (name, bytes) in small_files() {
        let format = Format::from_name(name);
        for len in 0..bytes.len() {
            let (cut, case) = (bytes[..len].to_vec(), format!("{name} cut to {len}"));
            let fault = examine(format, &cut, &case);
            // Nothing gives the length of a text, or of an archive's closing line.
            let may_end_here =
                format.is_text() || (name.starts_with("v1") && len + 36 >= bytes.len());
            assert!(fault.is_some() || may_end_here, "{case}");
            assert!(len < 4 || !dissect(format, &cut).locate(Span::new(0, 1)).is_empty(), "{case}");
        }
    }
}

#[test]
fn traced_and_untraced_parses_agree_on_damaged_files() {
    for (name, bytes) in small_files() {
        let format = Format::from_name(name);
        let faults = (0..400).filter_map(|seed| {
            examine(format, &damaged(&bytes, seed), &format!("{name}, seed {seed}"))
        });
        assert!(faults.count() > 0 || format.is_text() || format == Format::Pal, "{name}");
    }
}

#[test]
fn replayed_items_equal_loaded_values() {
    let (_, bytes) = &small_files()[0];
    let mut compared = 0;
    for bytes in (0..300).map(|seed| damaged(bytes, seed)) {
        let Ok(model) = Model::parse(&bytes) else { continue };
        let dissection = dissect(Format::ThreeDo, &bytes);
        let items = |of: &Field, name| {
            child(&dissection, of, name).map_or(vec![], |it| children(&dissection, &it))
        };
        let values = |of: &Field| {
            children(&dissection, of).into_iter().map(|it| it.value).collect::<Vec<_>>()
        };
        for (piece, field) in model.pieces.iter().zip(dissection.fields()) {
            assert_eq!(field.value, Value::Text(piece.name.clone()));
            let loaded =
                piece.vertices.iter().map(|it| it.map(|n| Value::Float(f64::from(n) / 65536.0)));
            assert_eq!(
                items(field, "vertices").iter().map(values).collect::<Vec<_>>(),
                loaded.collect::<Vec<_>>()
            );
            let replayed =
                items(field, "primitives").into_iter().map(|it| (it.span, values(&it)[1].clone()));
            let loaded =
                piece.primitives.iter().map(|it| (it.span, Value::Signed(it.corners.len() as i64)));
            assert!(replayed.eq(loaded));
            compared += 1;
        }
    }
    assert!(compared > 100);
}

#[test]
fn any_stretch_of_a_long_list_replays_alone() {
    let rng = &mut Rng::with_seed(1);
    let lines: Vec<_> =
        (0..1000).map(|line| format!("{line}{}", "x".repeat(rng.usize(..30)))).collect();
    let text = dissect(Format::Text, lines.join("\r\n").as_bytes());
    let model = Piece::new("long").vertices((0..1000_u16).map(|n| [n.into(), 0., 0.])).to_bytes();
    let model = dissect(Format::ThreeDo, &model);
    let vertices = child(&model, &model.fields()[0], "vertices").unwrap();
    for _ in 0..100 {
        let start = rng.u64(..1000);
        let range = start..rng.u64(start..1100);
        let places = || start as usize..range.end.min(1000) as usize;
        let found = text.children(&text.fields()[0], range.clone());
        assert!(found.iter().map(|it| it.value.to_string()).eq(lines[places()].iter().cloned()));
        let found =
            model.children(&vertices, range.clone()).into_iter().map(|it| it.meaning.unwrap());
        assert!(found.eq(places().map(|n| format!("{n}, 0, 0"))));
    }
}

#[test]
fn the_size_of_reads_never_changes_the_bytes() {
    let rng = &mut Rng::with_seed(2);
    let data: Vec<u8> = (0..200_000).map(|_| rng.u8(..4)).collect();
    for method in [Method::Stored, Method::Lz77, Method::Zlib] {
        let v1 = Hpi::new().key(0x7d).file("a", &data, method).to_bytes();
        for bytes in [v1, Hpi2::new().scrambled(true).file("a", &data, method).to_bytes()] {
            let archive = Format::Hpi.open_archive(Rc::new(bytes)).unwrap();
            let contents = archive.contents(&archive.members[0]).unwrap();
            for _ in 0..50 {
                let start = rng.choice([0, 65535, 65536, rng.clone().usize(..data.len())]).unwrap();
                let len = rng.choice([1, 2, 65536, rng.clone().usize(..150_000)]).unwrap();
                let read = contents.read(Span::new(start as u64, len as u64)).unwrap();
                assert!(
                    *read == data[start..data.len().min(start + len)],
                    "{method:?} {start}+{len}"
                );
            }
        }
    }
}

#[test]
fn content_outranks_the_name() {
    // Nothing in a palette, or in a definition, says whose it is.
    let is_marked = |name: &str| !name.ends_with(".pal") && !name.ends_with(".fbi");
    for (name, bytes) in small_files().into_iter().filter(|(name, _)| is_marked(name)) {
        assert_eq!(Format::detect("file.dat", &bytes), Ok(Format::from_name(name)), "{name}");
    }
    assert_eq!(Format::detect("a.pal", &ta::pcx(1, 1, &[0], &[[0; 3]; 256])), Ok(Format::Pcx));
    assert_eq!(Format::detect("a.dat", &[&b"MAGIC"[..], &[0; 3000]].concat()), Ok(Format::Unknown));
}

#[test]
fn a_large_models_pieces_show_the_same_fields_when_read_on_demand() {
    let face = ta::Primitive::textured("hull", [0, 1, 2, 1, 0]);
    let part = |name| Piece::new(name).vertices([[1.0; 3]; 3]).primitive(face.clone());
    let small = part("base").child(part("turret")).to_bytes();
    let leaves = |bytes: &[u8]| {
        let (dissection, mut found) = (dissect(Format::ThreeDo, bytes), Vec::new());
        dissection.visit(Span::new(0, small.len() as u64), &mut |way| {
            found.push(format!("{:?} in {:?}", way[way.len() - 1].1, way[0].1));
        });
        (found, dissection.fault().cloned())
    };
    // The second file gives the turret -1 vertices.
    let turret = Model::parse(&small).unwrap().pieces[1].span.start as usize;
    let mut broken = small.clone();
    broken[turret + 4..][..4].copy_from_slice(&(-1_i32).to_le_bytes());
    for bytes in [&small, &broken] {
        let large = [&bytes[..], &[0; 1 << 20]].concat();
        assert!(leaves(bytes).0.len() > 30);
        assert!(leaves(&large) == leaves(bytes));
    }
}
