use hexcavate_core::j3d::{Animation, Model};
use hexcavate_core::ta::write::{rename_in_model, rename_in_script};
use hexcavate_core::{Encoding, Field, Result, Span, Value, ta};

use super::*;

type Rename = fn(&[u8], Span, &str) -> Option<Result<Vec<u8>>>;

const LONG: &str = "a name that is longer by far than the one that it replaces";

/// Every field of a file that is no list of others.
fn leaves(format: Format, file: &[u8]) -> Vec<Field> {
    let dissection = format.layers(Rc::new(file.to_vec()))[0].dissect();
    assert_eq!(dissection.fault(), None);
    let (mut waiting, mut found) = (dissection.fields().to_vec(), Vec::new());
    while let Some(field) = waiting.pop() {
        match dissection.child_count(&field) {
            0 => found.push(field),
            count => waiting.extend(dissection.children(&field, 0..count.min(40))),
        }
    }
    found
}

fn names(format: Format, file: &[u8]) -> Vec<(Span, String)> {
    let name = |field: Field| match (field.encoding, field.value) {
        (Encoding::Terminated(_), Value::Text(text)) => Some((field.span, text)),
        _ => None,
    };
    let mut names: Vec<_> = leaves(format, file).into_iter().filter_map(name).collect();
    names.sort();
    names.dedup();
    names
}

/// What a file means, but for its names and where its parts lie.
fn contents(format: Format, file: &[u8]) -> String {
    match format {
        Format::ThreeDo => {
            let pieces = ta::Model::parse(file).unwrap().pieces.into_iter().map(|piece| {
                let faces =
                    piece.primitives.into_iter().map(|it| (it.corners, it.texture.is_some()));
                (piece.parent, piece.vertices, faces.collect::<Vec<_>>())
            });
            format!("{:?}", pieces.collect::<Vec<_>>())
        }
        Format::Cob => format!("{:?}", ta::Script::parse(file).unwrap().code),
        Format::Bmd | Format::Bdl | Format::Bmt => {
            let set = MaterialSet::parse(file).unwrap();
            let shapes = Model::parse(file)
                .map(|it| it.shapes.iter().map(|it| it.triangle_count()).sum::<usize>());
            let images = set.textures.iter().map(|it| {
                (
                    it.image.start % 32,
                    file[it.image.start as usize..][..it.image.len.min(32) as usize].to_vec(),
                )
            });
            let states: Vec<_> = set.materials.iter().map(|it| &it.state).collect();
            format!("{:?}", (states, shapes.ok(), images.collect::<Vec<_>>()))
        }
        _ => {
            let it = Animation::parse(file).unwrap();
            let colours = it.colours.iter().flat_map(|it| &it.tracks);
            let matrices = it.tex_matrices.iter().flat_map(|it| &it.parts.tracks);
            let tracks = colours.chain(matrices).chain(it.textures.iter().map(|it| &it.track));
            format!("{:?}", tracks.collect::<Vec<_>>())
        }
    }
}

/// Renames every `step`th name, and back again. Says how many came back to the very bytes.
fn rename_each(path: &str, file: &[u8], step: usize) -> [usize; 2] {
    let format = Format::from_name(path);
    let rename: Rename = match format {
        Format::ThreeDo => rename_in_model,
        Format::Cob => rename_in_script,
        _ => write::rename,
    };
    let (before, meaning, mut counts) = (names(format, file), contents(format, file), [0, 0]);
    for (span, old) in before.iter().step_by(step) {
        let renamed = rename(file, *span, LONG).unwrap().unwrap();
        assert!(contents(format, &renamed) == meaning, "{path}: {old}");
        let after = names(format, &renamed);
        assert_eq!(after.len(), before.len(), "{path}: {old}");
        let changed: Vec<_> = after.iter().zip(&before).filter(|(a, b)| a.1 != b.1).collect();
        assert!(changed[0].1.0 == *span && changed.iter().all(|(a, b)| a.1 == LONG && b.1 == *old));
        let is_material = format == Format::Bdl
            && (block(file, "MAT3")..block(file, "MDL3")).contains(&(span.start as usize));
        assert_eq!(changed.len(), 1 + usize::from(is_material), "{path}: {old}");
        let back = rename(&renamed, changed[0].0.0, old).unwrap().unwrap();
        counts = [counts[0] + 1, counts[1] + usize::from(back == file)];
    }
    counts
}

const NAMED: [Format; 9] = {
    use Format::*;
    [Bmd, Bdl, Bmt, Btk, Brk, Bpk, Btp, ThreeDo, Cob]
};

#[test]
fn every_name_can_grow_and_shrink_again() {
    let files =
        [j3d::small_files(), hexcavate_samples::ta::small_files(), vec![("a.bdl", small_bdl())]];
    for (path, file) in files.concat().iter().filter(|it| NAMED.contains(&Format::from_name(it.0)))
    {
        let [renamed, restored] = rename_each(path, file, 1);
        assert!(renamed > 0 && restored == renamed, "{path}: {restored} of {renamed}");
    }
}

#[test]
fn real_names_can_grow_and_shrink_again() {
    let games = [&NINTENDO[..], &["total-annihilation"]].concat();
    let files = [corpus_files("j3d/donut", &NAMED), real_files(&games, &NAMED, 50)].concat();
    let small = files.iter().filter(|it| it.1.len() < 1 << 15).step_by(3);
    let counts: Vec<_> = small.map(|(path, file)| rename_each(path, file, 7)).collect();
    let [renamed, restored] = [0, 1].map(|n| counts.iter().map(|it| it[n]).sum::<usize>());
    println!("{renamed} names in {} files, {restored} restored byte for byte", counts.len());
    assert!(files.is_empty() || renamed > 0);
}

#[test]
fn a_hash_follows_its_name() {
    let file = small_bdl();
    let hash = |file: &[u8], tag, field| word(file, table(file, tag, field) + 4) >> 16;
    let span = names(Format::Bdl, &file).into_iter().find(|it| it.1 == "skin").unwrap().0;
    // Both hashes are from real files.
    let renamed = write::rename(&file, span, "temp_white_mat").unwrap().unwrap();
    assert_eq!([hash(&renamed, "MAT3", 0x14), hash(&renamed, "MDL3", 0x20)], [0x408f; 2]);

    let mut edited = renamed.clone();
    edited[span.start as usize..][..8].copy_from_slice(b"Donut_v\0");
    let mended = write::mend(&renamed, edited).bytes;
    assert_eq!([hash(&mended, "MAT3", 0x14), hash(&mended, "MDL3", 0x20)], [0x5fcd; 2]);
}

#[test]
fn a_name_that_cannot_be_stored_is_refused() {
    let file = small_bdl();
    let span = names(Format::Bdl, &file)[0].0;
    let refusal = |name: &str| write::rename(&file, span, name).unwrap().unwrap_err().to_string();
    assert!(refusal("größe").contains("Shift_JIS"));
    assert!(refusal("a\0b").contains("NUL"));
    assert!(refusal(&"a".repeat(70_000)).contains("64 KiB"));
    let renamed = write::rename(&file, span, "根").unwrap().unwrap();
    assert_eq!(Model::parse(&renamed).unwrap().joints[0].name, "根");
    assert!(write::rename(&file, Span::new(4, 4), "a").is_none());

    let model = hexcavate_samples::ta::small_files().remove(0).1;
    let span = names(Format::ThreeDo, &model)[0].0;
    assert!(rename_in_model(&model, span, "根").unwrap().unwrap_err().cause().contains("1252"));
    assert!(rename_in_model(&model, Span::new(4, 4), "a").is_none());
}
