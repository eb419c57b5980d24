//! Pictures and names, written into files and read back.

mod cmpr;
mod commands;
mod names;
mod png_files;
mod sprites;
mod textures;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use fastrand::Rng;
use hexcavate_core::gc::Compression;
use hexcavate_core::gx::Texture;
use hexcavate_core::j3d::{MaterialSet, write};
use hexcavate_core::{Format, Picture, Pixels, Source};
use hexcavate_samples::j3d::{self, Material, Texels, small_model};
use hexcavate_samples::{corpus, games};

type Files = Vec<(String, Vec<u8>)>;

fn noise(rng: &mut Rng, [width, height]: [u32; 2]) -> Picture {
    let rgba: Vec<_> = (0..4 * width * height).map(|_| rng.u8(..)).collect();
    Picture::new(width, height, &rgba).unwrap()
}

fn painted([width, height]: [u32; 2], paint: impl Fn(u32, u32) -> [u8; 4]) -> Picture {
    let rgba: Vec<_> = (0..width * height).flat_map(|n| paint(n % width, n / width)).collect();
    Picture::new(width, height, &rgba).unwrap()
}

fn shown(texture: &Texture, file: &[u8], level: u8) -> Picture {
    let image = texture.decode(file, level).unwrap();
    let Pixels::Rgba(rgba) = image.pixels else { panic!("a texture has indices") };
    Picture::new(image.width, image.height, &rgba).unwrap()
}

fn shown_by_bti(bti: &[u8]) -> Picture {
    shown(&Texture::parse_bti(bti).unwrap(), bti, 0)
}

fn textures_of(file: &[u8]) -> Vec<Texture> {
    match file.starts_with(b"J3D2") {
        true => MaterialSet::parse(file).unwrap().textures,
        false => vec![Texture::parse_bti(file).unwrap()],
    }
}

fn word(file: &[u8], at: usize) -> usize {
    u32::from_be_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

fn block(file: &[u8], tag: &str) -> usize {
    let mut starts = std::iter::successors(Some(0x20), |&at| Some(at + word(file, at + 4)));
    starts.find(|&at| file[at..].starts_with(tag.as_bytes())).unwrap()
}

/// Where the offset at `field` of a block's header leads.
fn table(file: &[u8], tag: &str, field: usize) -> usize {
    let start = block(file, tag);
    start + word(file, start + field)
}

/// A BDL with the textures `ramp`, `spots` and `ramp` again, the last sharing the first's image.
fn small_bdl() -> Vec<u8> {
    let mut model = small_model();
    let spots =
        j3d::Texture::painted("spots", Texels::Rgba8, [4, 8], |at| at.extend(1.).extend(1.));
    model.textures.extend([spots.clamped(), model.textures[0].clone().clamped()]);
    model.materials.push(Material::textured("spotted", 1));
    let mut file = model.to_blank_bdl();
    let headers = table(&file, "TEX1", 0x0c);
    let shared = word(&file, headers + 0x1c) as u32 - 0x40;
    file[headers + 0x5c..][..4].copy_from_slice(&shared.to_be_bytes());
    write::regenerate_commands(&file).unwrap().bytes
}

fn paths_below(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() { paths_below(&path, found) } else { found.push(path) }
    }
}

/// The files of these formats in every `step`th of the files and archives in a folder.
fn files_in(folder: &Path, formats: &[Format], step: usize) -> Files {
    let unpacked = |file: Rc<dyn Source>| match Format::detect("", &*file).unwrap() {
        Format::Yaz0 => Compression::Yaz0.open(file).unwrap(),
        _ => file,
    };
    let is_wanted = |name: &str| formats.contains(&Format::from_name(name));
    let (mut paths, mut found) = (Vec::new(), Files::new());
    paths_below(folder, &mut paths);
    paths.sort();
    let names = paths.iter().map(|path| path.to_str().unwrap());
    let names = names.filter(|it| is_wanted(it) || it.ends_with(".arc") || it.ends_with(".szs"));
    for path in names.step_by(step) {
        let file = unpacked(Rc::new(std::fs::read(path).unwrap()));
        if is_wanted(path) {
            found.push((path.into(), file.read_all().unwrap().into()));
        } else if let Ok(archive) = Format::Rarc.open_archive(file) {
            for member in archive.members.iter().filter(|it| !it.is_folder() && is_wanted(&it.name))
            {
                let file = unpacked(archive.contents(member).unwrap());
                found.push((format!("{path}/{}", member.name), file.read_all().unwrap().into()));
            }
        }
    }
    found
}

const NINTENDO: [&str; 5] =
    ["wind-waker", "twilight-princess", "sunshine", "double-dash", "galaxy"];

/// Those of real games, if there are any. `HEXCAVATE_EVERY_FILE` asks for all of them.
fn real_files(names: &[&str], formats: &[Format], step: usize) -> Files {
    let step = if every_file() { 1 } else { step };
    let folders = names.iter().filter_map(|name| games(name)).filter(|folder| folder.is_dir());
    let mut files: Files = folders.flat_map(|it| files_in(&it, formats, step)).collect();
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.1.clone()));
    files
}

fn every_file() -> bool {
    std::env::var_os("HEXCAVATE_EVERY_FILE").is_some()
}

fn corpus_files(folder: &str, formats: &[Format]) -> Files {
    corpus(folder).map_or(Vec::new(), |folder| files_in(&folder, formats, 1))
}
