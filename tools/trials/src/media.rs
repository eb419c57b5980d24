//! Sounds, text, screens, particles, code and small tables, each among the files that it needs.

use std::rc::Rc;

use hexcavate_document::{Incoming, Purpose, Span, View};
use hexcavate_samples::disc::media::{self, FIRE, glow};
use hexcavate_samples::particles::jpc;
use hexcavate_samples::screen::{Pane, blo};
use hexcavate_samples::sound::{ast, thp};
use hexcavate_samples::{gc, small_tables};
use hexcavate_scene::{Options, png};
use hexcavate_vfs::{File, file_name, has_suffix};
use pollster::block_on;

use crate::{Files, checks, mount};

pub(crate) const TRIALS: [(&str, &[&str]); 5] = [
    ("sound", &["ast", "afc", "aw", "baa", "aaf", "thp", "bms", "bas", "wav"]),
    ("screen", &["bmg", "bfn", "blo", "bti", "tpl", "bnr"]),
    ("particles", &["jpa", "jpc"]),
    ("code", &["dol", "rel", "map"]),
    (
        "small_tables",
        &["prm", "ymp", "sb", "pad", "canm", "lbd", "amp", "bmp", "psd", "shd", "gui"],
    ),
];

pub(crate) fn seeds(suffixes: &[&str]) -> Files {
    let sound = media::tune(&[69], 8000.0, 2240);
    // The sample disc's are longer than a fuzzer likes.
    let own = [
        ("short.ast", ast(&[&sound, &sound], 8000, Some([16, 999]), true)),
        ("short.thp", thp([8, 8], &[vec![200; 192]], 2, Some([&sound, &sound]))),
        ("first.jpc", jpc(1, &[FIRE], &glow())),
        ("main.dol", gc::dol(&[(0x8040_0000, vec![0x80, 0, 0x31, 4])])),
    ];
    let panes = vec![
        (b"back", [0, 0, 32, 24], Pane::Picture("water.bti", [255; 4])),
        (b"name", [4, 9, 24, 6], Pane::Text("small.bfn", "Ab", [4, 6])),
    ];
    let small = ("small.blo", blo([32, 24], &[(b"ROOT", [0, 0, 32, 24], Pane::Group(panes))]));
    let screen = media::screen().into_iter().filter(|it| !has_suffix(it.0, &["blo"]));
    let own =
        own.into_iter().chain([small]).chain(screen).chain(small_tables::total_annihilation());
    let of_disc = media::files().into_iter().filter(|it| !has_suffix(&it.0, &["ast", "thp"]));
    let all = own.map(|(path, bytes)| (path.to_owned(), bytes)).chain(of_disc);
    all.filter(|it| has_suffix(&it.0, suffixes)).map(|it| (file_name(&it.0).into(), it.1)).collect()
}

/// Dissects the damaged file, and then uses every file, since each may need it.
pub(crate) fn use_all(files: Files, path: &str) {
    checks::parser(files.clone(), path);
    let users = ["aw", "blo", "dol", "rel"];
    let paths = Vec::from_iter(
        files.iter().map(|it| it.0.clone()).filter(|it| it == path || has_suffix(it, &users)),
    );
    let Ok(explorer) = mount(files) else { return };
    for path in &paths {
        let Ok(file) = block_on(explorer.open(path)) else { continue };
        let cx = explorer.context(path, &Options::new(), Purpose::Page);
        match block_on(explorer.load_file(&file, &cx)).map(|it| it.view) {
            Ok(View::Player(stream)) => {
                for (track, own) in stream.tracks().into_iter().enumerate().take(4) {
                    for index in [0, own.pieces / 2, own.pieces, stream.piece_at(track, 999)] {
                        let samples = stream.piece(track, index).map_or(0, |it| it.samples.len());
                        assert_eq!(samples % (2 * usize::from(own.channels.max(1))), 0);
                    }
                }
                _ = stream.frame(0);
            }
            Ok(View::Program(program)) => {
                program.lines(Span { start: program.find("swim").unwrap_or(0), len: 0x400 });
            }
            Ok(View::Pictures(gallery)) => {
                gallery.letter.inspect(|letter| _ = letter("Aあ\nz"));
                let (options, rgba) =
                    (Options::from([("seq".into(), "0".into())]), [90; 4 * 96 * 32]);
                let picture = Incoming::new("a.png", Rc::new(png([96, 32], &rgba)));
                _ = block_on(
                    explorer.import(&picture, &explorer.context(path, &options, Purpose::Export)),
                );
            }
            Ok(View::Messages(_)) => retype(&explorer, file),
            Ok(View::Scene(mut scene)) => scene.seek(&[7.0]),
            _ => {}
        }
    }
}

/// Whatever text a file has must come back from its CSV as it was, and stay so when another changes.
fn retype(explorer: &hexcavate_engine::Explorer, file: File) {
    let cx = explorer.context(file.entry.name(), &Options::new(), Purpose::Export);
    let import = |csv: String| {
        block_on(explorer.import(&Incoming::new("a.csv", Rc::new(csv.into_bytes())), &cx))
    };
    let Ok(listing) = block_on(explorer.listing(&cx)) else { return };
    let old = file.contents.read_all().unwrap();
    if let Ok(same) = import(listing.text) {
        assert!(same.bytes == *old, "{}", same.summary);
    }
    if let Ok(changed) = import("index,text\n0,Another text altogether".into()) {
        let [before, after] =
            [&*old, &changed.bytes].map(|it| hexcavate_core::screen::Messages::parse(it).messages);
        let texts = |all: Vec<hexcavate_core::screen::Message>| {
            Vec::from_iter(all.into_iter().skip(1).map(|it| it.text))
        };
        assert_eq!(texts(before), texts(after));
    }
}
