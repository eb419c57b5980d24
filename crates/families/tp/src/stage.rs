//! Finding Twilight Princess's stages, and reading what each part of one needs.

mod report;

use std::cell::Cell;

use hexcavate_core::tp::Chunks;
use hexcavate_core::{Error, ErrorKind, Result, limits};
use hexcavate_scene::tp::{Bundle, Layout, Objects, Part, Plan, Presets, Room};
use hexcavate_scene::{Options, Scene};
use hexcavate_vfs::{Entry, Listing, join};

pub use report::StageReport;

use crate::{Descend, Explorer, Walk};

const SHARED: &str = "STG_00.arc";
/// Where stages lie below a disc's root, its `files`, or its `res`.
const STAGE_FOLDERS: [&str; 3] = ["files/res/Stage", "res/Stage", "Stage"];

/// A stage whose layout has been read, and whose parts can be built one by one.
pub(crate) struct Stage {
    pub(crate) plan: Plan,
    /// What it lacks, or could not read.
    pub(crate) warnings: Vec<String>,
    /// Each room's number and archive.
    archives: Vec<(u8, String)>,
    objects_folder: String,
    vertices: Cell<u64>,
}

/// A stage in a listing.
pub(crate) struct Found {
    pub(crate) path: String,
    pub(crate) name: String,
    pub(crate) rooms: Vec<u8>,
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The 4 of `R04_00.arc`.
fn room_number(name: &str) -> Option<u8> {
    let name = name.to_ascii_lowercase();
    name.strip_prefix('r')?.strip_suffix("_00.arc").filter(|digits| digits.len() == 2)?.parse().ok()
}

fn rooms_in(listing: &Listing) -> Vec<(u8, &str)> {
    let names = listing.entries.iter().map(|listed| listed.entry.name());
    let mut rooms: Vec<_> = names.filter_map(|name| Some((room_number(name)?, name))).collect();
    rooms.sort_unstable();
    rooms.dedup_by_key(|room| room.0);
    rooms
}

/// Those files of an archive that have one of `suffixes`.
async fn read_bundle(
    archive: &Entry,
    path: &str,
    suffixes: &[&str],
    warnings: &mut Vec<String>,
) -> Bundle {
    let (mut walk, mut bundle, mut room) =
        (Walk::inside(archive, Descend::Folders), Bundle::default(), limits::FILE_BYTES);
    while let Some(found) = walk.next().await {
        let outcome = async {
            let found = found?;
            let suffix = found.path.rsplit('.').next().unwrap_or("");
            if !found.entry.is_folder() && suffixes.iter().any(|it| it.eq_ignore_ascii_case(suffix))
            {
                let file = found.entry.open().await?;
                let too_much = || {
                    archive.blame(Error::new(
                        ErrorKind::Limit,
                        "its files are over the limit of 1 GiB",
                    ))
                };
                room = room.checked_sub(file.contents.size()).ok_or_else(too_much)?;
                bundle.0.push((join(path, &found.path), file.parse(|bytes| Ok(bytes.to_vec()))?));
            }
            Ok::<_, Error>(())
        };
        if let Err(error) = outcome.await {
            warnings.push(error.to_string());
        }
    }
    bundle
}

fn read_layout(files: &Bundle, name: &str, archive: &str, warnings: &mut Vec<String>) -> Layout {
    let Some((path, bytes)) = files.find(name) else {
        warnings.push(format!("{archive} has no {name}"));
        return Layout::default();
    };
    let chunks =
        Chunks::parse(bytes).map_err(|error| warnings.push(error.in_file(path).to_string()));
    let chunks = chunks.unwrap_or_default();
    warnings.extend(chunks.warnings.iter().map(|warning| format!("{path} {warning}")));
    Layout { path: path.to_owned(), chunks }
}

impl Explorer {
    /// The stages below `root`, if it is a disc's or part of the way from there to them.
    pub(crate) async fn stages_below(&self, root: &str) -> Vec<Found> {
        let mut stages = Vec::new();
        for folder in STAGE_FOLDERS {
            let Ok(folder) = self.spelling(&join(root, folder)).await else { continue };
            let Ok(listing) = async { self.find(&folder).await?.list().await }.await else {
                continue;
            };
            for entry in
                listing.entries.iter().map(|listed| &listed.entry).filter(|it| it.is_folder())
            {
                let Ok(inside) = entry.list().await else { continue };
                let rooms: Vec<_> = rooms_in(&inside).into_iter().map(|room| room.0).collect();
                if !rooms.is_empty() {
                    stages.push(Found {
                        path: join(&folder, entry.name()),
                        name: entry.name().into(),
                        rooms,
                    });
                }
            }
            break;
        }
        stages
    }

    /// The textures that the stage above a room's model has for it.
    pub(crate) async fn shared_textures(&self, model: &str) -> Bundle {
        match self.find_near(model, SHARED).await {
            Ok((path, file)) => read_bundle(&file.entry, &path, &["bti"], &mut Vec::new()).await,
            Err(_) => Bundle::default(),
        }
    }

    /// The stage that `path` is the folder of, or the one room that it is the archive of.
    pub(crate) async fn open_stage(&self, path: &str, options: &Options) -> Result<Option<Stage>> {
        let (entry, path) = (self.find(path).await?, &self.spelling(path).await?);
        let only_room = room_number(split(path).1);
        if only_room.is_none() && !entry.is_folder() {
            return Ok(None);
        }
        let folder = if only_room.is_some() { split(path).0 } else { path };
        let home = self.find(folder).await?;
        let listing = home.list().await?;
        let archives =
            rooms_in(&listing).into_iter().filter(|room| only_room.is_none_or(|it| it == room.0));
        let archives: Vec<_> =
            archives.map(|(number, name)| (number, join(folder, name))).collect();
        if archives.is_empty() {
            return Ok(None);
        }
        if only_room.is_some() {
            entry.list().await?;
        }

        let mut warnings = Vec::new();
        let (shared, layout) = match listing.find(SHARED) {
            Some(listed) => {
                let path = join(folder, listed.entry.name());
                let shared =
                    read_bundle(&listed.entry, &path, &Bundle::SUFFIXES, &mut warnings).await;
                let layout = read_layout(&shared, "stage.dzs", &path, &mut warnings);
                (shared, layout)
            }
            None => {
                warnings.push(format!("Without the stage's {SHARED} there are no palettes, sky, doors or shared textures, and rooms are not put in place."));
                Default::default()
            }
        };
        let mut rooms = Vec::new();
        for (number, path) in &archives {
            let files = read_bundle(&self.find(path).await?, path, &["dzr"], &mut warnings).await;
            rooms.push(Room {
                number: *number,
                layout: read_layout(&files, "room.dzr", path, &mut warnings),
            });
        }
        // From res/Stage/F_SP103 to res, and on to the disc's root.
        let res = split(split(folder).0).0;
        let objects_folder = join(res, "Object");
        if self.find(&objects_folder).await.is_err() {
            warnings.push(
                "Without the game's res/Object, actors and loose scenery are only markers.".into(),
            );
        }
        let executable = self.open(&join(split(split(res).0).0, "sys/main.dol")).await;
        let presets = executable.and_then(|file| file.parse(|bytes| Ok(Presets::find(bytes))));
        let name = if folder.is_empty() { split(home.mount()).1 } else { home.name() }.to_owned();
        let presets = presets.ok().flatten().unwrap_or_default();
        let plan = Plan { name, shared, layout, rooms, presets, options: options.clone() };
        Ok(Some(Stage { plan, warnings, archives, objects_folder, vertices: Cell::new(0) }))
    }
}

impl Stage {
    /// What each part after the backdrop holds.
    pub(crate) fn later_parts(&self) -> Vec<String> {
        let rooms = self.plan.shown().into_iter().map(|room| format!("room {}", room.number));
        rooms.chain(["the actors".to_owned()]).collect()
    }

    pub(crate) fn backdrop(&self) -> Part {
        let part = self.plan.backdrop();
        self.vertices.set(part.vertices);
        part
    }

    /// One of [`later_parts`](Self::later_parts). Whatever goes wrong is among its warnings.
    pub(crate) async fn part(&self, explorer: &Explorer, index: usize) -> Part {
        let (room, mut warnings) = (self.plan.shown().get(index).copied(), Vec::new());
        let mut read = async |path: &str| {
            let (entry, path) =
                (explorer.find(path).await.ok()?, explorer.spelling(path).await.ok()?);
            Some(read_bundle(&entry, &path, &Bundle::SUFFIXES, &mut warnings).await)
        };
        let mut objects = Objects::new();
        for name in self.plan.wanted(room.map(|room| room.number)) {
            // A name comes from a file, and must not lead to another folder.
            let path = join(&self.objects_folder, &format!("{}.arc", name.replace('/', "_")));
            objects.extend(read(&path).await.map(|files| (name, files)));
        }
        let archive = room.and_then(|room| self.archives.iter().find(|it| it.0 == room.number));
        let mut part = match room.zip(archive) {
            Some((room, (_, path))) => self.plan.room(
                room,
                &read(path).await.unwrap_or_default(),
                &objects,
                self.vertices.get(),
            ),
            None => self.plan.cast(&objects, self.vertices.get()),
        };
        self.vertices.update(|vertices| vertices + part.vertices);
        part.warnings
            .extend(warnings.into_iter().filter(|warning| !self.warnings.contains(warning)));
        part
    }

    /// Every part together, and every warning.
    pub(crate) async fn whole(&self, explorer: &Explorer) -> (Scene, Vec<String>) {
        let Part { mut scene, warnings, .. } = self.backdrop();
        let mut warnings = [self.warnings.clone(), warnings].concat();
        for index in 0..self.later_parts().len() {
            let part = self.part(explorer, index).await;
            scene.append(part.scene);
            warnings.extend(part.warnings);
        }
        (scene, warnings)
    }
}
