//! The trials of the writers that change one file: imports, mending and renaming.

use std::rc::Rc;

use hexcavate_core::gx::write::TextureFormat;
use hexcavate_core::{Encoding, Format, Span, j3d};
use hexcavate_document::{Incoming, Purpose};
use hexcavate_engine::support;
use hexcavate_samples::{j3d as samples, ta};
use hexcavate_scene::{Options, png};
use hexcavate_vfs::File;
use pollster::block_on;

use crate::{Files, mount};

const PICTURE: &str = "ramp.png";
const FIELDS_SEEN: usize = 2000;

pub(crate) fn small(formats: &[Format]) -> Files {
    let bdl = j3d::write::regenerate_commands(&samples::small_model().to_blank_bdl());
    let others =
        [("model.bdl", bdl.unwrap().bytes), ("a.taf", ta::taf("a", [2, 1], &[vec![1, 2]]))];
    let all = ta::small_files().into_iter().chain(samples::small_files()).chain(others);
    let wanted = all.filter(|file| formats.contains(&Format::from_name(file.0)));
    wanted.map(|(name, bytes)| (name.into(), bytes)).collect()
}

pub(crate) fn pictures_and_holders() -> Files {
    use Format::{Bdl, Bmt, Bti, Gaf, Pcx, ThreeDo};
    let rgba: Vec<_> = (0..=255_u8).map(|it| it.wrapping_mul(37)).collect();
    [vec![(PICTURE.into(), png([16, 4], &rgba))], small(&[Bdl, Bmt, Bti, Gaf, Pcx, ThreeDo])]
        .concat()
}

pub(crate) fn palette() -> Files {
    small(&[Format::Pal]).into_iter().map(|it| (format!("palettes/{}", it.0), it.1)).collect()
}

pub(crate) fn named() -> Files {
    use Format::{Bdl, Bmd, Brk, Btk, Cob, ThreeDo};
    small(&[Bdl, Bmd, Brk, Btk, Cob, ThreeDo])
}

pub(crate) fn originals() -> Files {
    named().into_iter().map(|it| (format!("old/{}", it.0), it.1)).collect()
}

pub(crate) fn bytes_of<'a>(files: &'a Files, path: &str) -> &'a [u8] {
    &files.iter().find(|file| file.0 == path).expect("the trial has that file").1
}

/// The damaged file takes the picture, or the damaged picture goes into a file of each kind.
pub(crate) fn import(files: Files, path: &str) {
    let contents = Rc::new(bytes_of(&files, PICTURE).to_vec());
    // The input chooses the options too.
    let choice = bytes_of(&files, path).iter().map(|&byte| usize::from(byte)).sum::<usize>();
    let mut options = Options::from([("texture".into(), (choice % 5 / 4).to_string())]);
    if let Some(format) = TextureFormat::ALL.get(choice % 16) {
        options.insert("format".into(), format.name().into());
        options.insert("mipmaps".into(), (choice % 3).to_string());
    }
    options.insert("frame".into(), (choice % 7 / 6).to_string());
    let Ok(explorer) = mount(files) else { return };
    let incoming = Incoming::new(PICTURE, contents);
    let holders =
        if path == PICTURE { &["model.bdl", "textures.gaf", "rgb.pcx"][..] } else { &[path] };
    for holder in holders {
        let cx = explorer.context(holder, &options, Purpose::Export);
        match block_on(explorer.import(&incoming, &cx)) {
            Ok(done) if path == PICTURE => {
                let file = block_on(explorer.open(holder)).unwrap();
                File { contents: Rc::new(done.bytes), ..file }.check().unwrap();
            }
            Ok(done) => assert!(!done.summary.is_empty()),
            Err(error) => assert!(error.file().is_some(), "no file is named in: {error}"),
        }
    }
}

/// The damage is an edit of the good file, and then the good file is an edit of the damaged one.
pub(crate) fn mend(files: Files, path: &str) {
    let (good, damaged) = (bytes_of(&files, &format!("old/{path}")), bytes_of(&files, path));
    for (before, edited) in [(good, damaged), (damaged, good)] {
        let mended = j3d::write::mend(before, edited.to_vec()).bytes;
        assert!(edited.starts_with(b"J3D") || mended == edited, "another format was changed");
    }
}

pub(crate) fn rename(mut files: Files, path: &str) {
    files.retain(|file| file.0 == path);
    files.push(("other".into(), Vec::new()));
    let Ok(Ok(file)) = mount(files).map(|explorer| block_on(explorer.open(path))) else { return };
    let dissection = file.layers()[0].dissect();
    let (mut waiting, mut names) = (dissection.fields().to_vec(), vec![Span::new(0x30, 1)]);
    for _ in 0..FIELDS_SEEN {
        let Some(field) = waiting.pop() else { break };
        names.extend(matches!(field.encoding, Encoding::Terminated(_)).then_some(field.span));
        waiting.extend(dissection.children(&field, 0..dissection.child_count(&field).min(12)));
    }
    let writer = support(file.format).writer;
    for (span, length) in names.into_iter().take(12).zip([40, 0, 7].into_iter().cycle()) {
        if let Some(Ok(renamed)) = writer.rename(&file, span, &"n".repeat(length)) {
            // With its padding, and MDL3's copy, which may be repeated.
            assert!(renamed.len() as u64 <= file.contents.size() + (3 << 16));
            writer.mend(&file, renamed);
        }
    }
}
