//! The tree and the verbs, over sources held in memory.

mod actor_table;
mod cds;
mod checking;
mod collision;
mod diffs;
mod discs;
mod editing;
mod holdings;
mod importing;
mod j3d;
mod kingdoms;
mod levels;
mod maps;
mod media;
mod mods;
mod mounting;
mod oogl;
mod packing;
mod particles;
mod programs;
mod reading;
mod returning;
mod round_trips;
mod screens;
mod searching;
mod session;
mod sounds;
mod stage_files;
mod stages;
mod studying;
mod text;
mod textures;
mod tracing;
mod units;

use std::collections::BTreeMap;
use std::rc::Rc;

use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{Document, Reply, Request, Target};
use hexcavate_samples::ta::{Hpi, Method};
use hexcavate_vfs::{HostEntry, Mount};
use pollster::block_on;

type Files<'a> = Vec<(&'a str, Vec<u8>)>;

/// Asks the session, and unwraps the reply of the same verb.
macro_rules! ask {
    ($session:expr, $verb:ident $($fields:tt)?) => {{
        use hexcavate_protocol::messages::{Reply, Request};
        match pollster::block_on($session.answer(Request::$verb $($fields)?)).unwrap() {
            Reply::$verb(value) => value,
            other => panic!("{other:?}"),
        }
    }};
}
use ask;

fn entries(files: Files<'_>) -> Vec<HostEntry> {
    let (mut found, mut folders) = (Vec::new(), BTreeMap::<_, Files<'_>>::new());
    for (path, bytes) in files {
        match path.split_once('/') {
            Some((folder, rest)) => folders.entry(folder).or_default().push((rest, bytes)),
            None => found.push(HostEntry::file(path, Rc::new(bytes))),
        }
    }
    found.extend(folders.into_iter().map(|(name, files)| HostEntry::folder(name, entries(files))));
    found
}

/// The sources are named `m0`, `m1` and so on.
fn mount_all(sources: Vec<Vec<HostEntry>>) -> Explorer {
    let mount = |(index, entries)| Mount { name: format!("m{index}"), folder: Rc::new(entries) };
    block_on(Explorer::mount(sources.into_iter().enumerate().map(mount).collect())).unwrap()
}

fn mount(files: Files<'_>) -> Explorer {
    mount_all(vec![entries(files)])
}

fn archive(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let add = |hpi: Hpi, (path, data): &(&str, _)| hpi.file(path, data, Method::Lz77);
    files.iter().fold(Hpi::new().key(0x7d), add).to_bytes()
}

fn open(session: &Session, path: &str) -> Document {
    match block_on(session.answer(Request::Open { path: path.into(), options: BTreeMap::new() })) {
        Ok(Reply::Open(document)) => *document,
        other => panic!("{other:?}"),
    }
}

fn target(path: &str, layer: &str) -> Target {
    Target { path: path.into(), layer: layer.into(), template: BTreeMap::new() }
}

/// As `info --json` gives it.
fn info_of(explorer: &Explorer, path: &str) -> hexcavate_core::Result<serde_json::Value> {
    Ok(serde_json::to_value(block_on(explorer.info(path, &BTreeMap::new()))?).unwrap())
}

fn warnings(info: &serde_json::Value) -> Vec<String> {
    serde_json::from_value(info["warnings"].clone()).unwrap()
}

/// From a query such as `seq=1&frame=2`.
fn options(query: &str) -> hexcavate_scene::Options {
    let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
    pairs.map(|(key, value)| (key.into(), value.into())).collect()
}

fn exported(explorer: &Explorer, path: &str, query: &str) -> Vec<u8> {
    let cx = explorer.context(path, &options(query), hexcavate_document::Purpose::Export);
    block_on(explorer.export(cx)).unwrap().bytes
}

/// The sample disc's files of every other kind, as an extracted disc has them.
fn media_folder() -> Vec<(String, Vec<u8>)> {
    let files = hexcavate_samples::disc::media::files().into_iter();
    let program = ("sys/main.dol".into(), hexcavate_samples::gc::dol(&[]));
    files.map(|(path, bytes)| (format!("files/{path}"), bytes)).chain([program]).collect()
}

fn mount_owned(files: Vec<(String, Vec<u8>)>) -> Explorer {
    mount(files.iter().map(|it| (&*it.0, it.1.clone())).collect())
}
