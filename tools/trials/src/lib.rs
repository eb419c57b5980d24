//! Internal to Hexcavate: what the fuzzers and the property tests do with a damaged file.
//!
//! A trial has a few small files of our own. The first byte of an input picks one of them, and the
//! rest takes its place among the others. Any error is a pass; a panic, a broken invariant, a hang or
//! a runaway allocation is not.

mod checks;
mod importing;
mod media;
mod returning;
mod seeds;
mod studying;
mod writers;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use cap::Cap;
use hexcavate_engine::Explorer;
use hexcavate_vfs::{HostEntry, Mount};

pub type Files = Vec<(String, Vec<u8>)>;

/// The name of each trial, and of its fuzz target.
pub const NAMES: [&str; 40] = [
    "hpi",
    "gaf",
    "import",
    "glb",
    "bos",
    "kaitai",
    "diff",
    "mend",
    "rename",
    "media",
    "threedo",
    "cob",
    "tdf",
    "map",
    "j3d_model",
    "j3d_animation",
    "disc",
    "rvz",
    "archive",
    "cd",
    "stage_tables",
    "level_tables",
    "collision",
    "cutscene",
    "sound",
    "screen",
    "particles",
    "code",
    "small_tables",
    "oogl",
    "mount",
    "scene",
    "stage",
    "level",
    "machine",
    "link",
    "export",
    "draw",
    "rebuild",
    "patch",
];

pub struct Trial {
    /// Those that an input may replace come first.
    files: Files,
    replaceable: usize,
    check: fn(Files, &str),
}

impl Trial {
    /// Panics unless the name is one of [`NAMES`].
    pub fn named(name: &str) -> Self {
        let everything = || [seeds::models(), seeds::stage()].concat();
        let (files, others, check): (_, _, fn(Files, &str)) = match name {
            "mount" => (seeds::nested(), Vec::new(), checks::mount),
            "scene" => (seeds::models(), Vec::new(), checks::scene),
            "export" => (everything(), Vec::new(), checks::export),
            "draw" => (everything(), Vec::new(), checks::draw),
            "import" => {
                (importing::pictures_and_holders(), importing::palette(), importing::import)
            }
            "glb" => (returning::models(), importing::palette(), returning::import),
            "bos" => (returning::scripts(), Vec::new(), returning::compile),
            "kaitai" => (studying::templates(), Vec::new(), studying::dissect),
            "diff" => (everything(), studying::originals(&everything()), studying::diff),
            "mend" => (importing::named(), importing::originals(), importing::mend),
            "rename" => (importing::named(), Vec::new(), importing::rename),
            "stage" => (seeds::stage(), Vec::new(), checks::stage),
            "level" => (seeds::level_files(true), seeds::level_files(false), checks::level),
            "machine" => (seeds::scripts(), seeds::unit(), checks::machine),
            "link" => (seeds::links(), everything(), checks::link),
            "rebuild" => (writers::originals(), Vec::new(), writers::rebuild),
            "patch" => (writers::patches(), Vec::new(), writers::patch),
            parser => match media::TRIALS.iter().find(|it| it.0 == parser) {
                Some((_, suffixes)) => (media::seeds(suffixes), Vec::new(), media::use_all),
                None => (seeds::of_parser(parser), Vec::new(), checks::parser),
            },
        };
        Self { replaceable: files.len(), files: [files, others].concat(), check }
    }

    /// The inputs that change nothing, and the names of their files.
    pub fn seeds(&self) -> impl Iterator<Item = (&str, Vec<u8>)> {
        let files = self.files[..self.replaceable].iter().zip(0..);
        files.map(|((name, bytes), index)| (name.as_str(), [&[index], &bytes[..]].concat()))
    }

    pub fn run(&self, input: &[u8]) {
        let Some((&choice, bytes)) = input.split_first() else { return };
        let index = usize::from(choice) % self.replaceable;
        let mut files = self.files.clone();
        files[index].1 = bytes.to_vec();
        (self.check)(files, &self.files[index].0);
    }
}

fn entries(files: Files) -> Vec<HostEntry> {
    let (mut found, mut folders) = (Vec::new(), BTreeMap::<String, Files>::new());
    for (path, bytes) in files {
        match path.split_once('/') {
            Some((top, rest)) => folders.entry(top.into()).or_default().push((rest.into(), bytes)),
            None => found.push(HostEntry::file(&path, Rc::new(bytes))),
        }
    }
    found.extend(folders.into_iter().map(|(name, files)| HostEntry::folder(&name, entries(files))));
    found
}

/// A folder of these files, as a user would open it.
pub fn mount(files: Files) -> hexcavate_core::Result<Explorer> {
    let mount = Mount { name: "top".into(), folder: Rc::new(entries(files)) };
    pollster::block_on(Explorer::mount(vec![mount]))
}

/// Makes a fuzz target of the trial with this name, with the heap capped at 1.5 GiB.
#[macro_export]
macro_rules! fuzz {
    ($name:literal) => {
        #[global_allocator]
        static HEAP: $crate::Cap<std::alloc::System> =
            $crate::Cap::new(std::alloc::System, 3 << 29);
        static TRIAL: std::sync::LazyLock<$crate::Trial> =
            std::sync::LazyLock::new(|| $crate::Trial::named($name));
        libfuzzer_sys::fuzz_target!(|input: &[u8]| TRIAL.run(input));
    };
}
