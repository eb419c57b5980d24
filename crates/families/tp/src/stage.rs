//! Finding Twilight Princess's stages, and reading what each part of one needs.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use hexcavate_core::tp::Chunks;
use hexcavate_core::{Result, SortOnKey};
use hexcavate_document::{
    Context, Document, LevelEntry, Located, Notice, Parts, Purpose, Sources, View,
};
use hexcavate_j3d::{Bundle, SHARED_ARCHIVE};
use hexcavate_scene::Scene;
use hexcavate_scene::keys::FRAME;
use hexcavate_vfs::{File, Pending, file_name, join, parent};

use crate::detect::{room_number, rooms_in};
use crate::places::Place;
use crate::{Layout, Objects, Plan, Presets, Room, keys, outline};

/// A stage whose layout has been read, and whose parts can be built one by one.
struct Stage {
    sources: Sources,
    plan: Plan,
    /// What it lacks, or could not read.
    warnings: Vec<String>,
    /// Each room's number and archive.
    archives: Vec<(u8, String)>,
    /// `None` if there is none.
    objects_folder: Option<String>,
    vertices: Cell<u64>,
}

/// A stage in a listing.
pub(crate) struct Found {
    pub(crate) path: String,
    pub(crate) name: String,
    pub(crate) rooms: Vec<u8>,
}

/// A DZS or a DZR by itself.
pub(crate) async fn chunks(file: &File, _: &Context) -> Result<Document> {
    let chunks = file.parse(|bytes| Chunks::parse_in_game(bytes, file.entry.game()))?;
    Ok(Document::warning_of(&chunks.warnings))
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

/// The stages in `folder`, in order of name.
pub(crate) async fn find_all(sources: &Sources, folder: &str) -> Vec<Found> {
    let Ok((folder, _)) = sources.locate(folder).await else { return Vec::new() };
    let mut stages = Vec::new();
    for Located { path, entry } in folder.children().await {
        let inside = if entry.is_folder() { entry.list().await.ok() } else { None };
        let rooms =
            inside.iter().flat_map(|listing| rooms_in(listing)).map(|room| room.0).collect();
        stages.push(Found { path, name: entry.name().into(), rooms });
    }
    stages.retain(|stage| !stage.rooms.is_empty());
    stages.sort_on_key(|stage| stage.name.clone());
    stages
}

pub(crate) async fn entries(sources: &Sources, folder: &str) -> Vec<LevelEntry> {
    let entry = |Found { path, name, rooms }| LevelEntry {
        path,
        title: Place::of(&name).map(|place| place.name),
        rooms: Vec::len(&rooms),
    };
    find_all(sources, folder).await.into_iter().map(entry).collect()
}

/// The stage that the path is the folder of, or the one room that it is the archive of.
pub(crate) async fn open(cx: &Context) -> Result<Document> {
    let (Located { path, entry }, _) = cx.locate(&cx.path).await?;
    let only_room = room_number(entry.name()).filter(|_| !entry.is_folder());
    let folder = if only_room.is_some() { parent(&path) } else { &path };
    entry.list().await?;
    let stage = read(cx, folder, only_room).await?;
    let plan = &stage.plan;
    let backdrop = plan
        .backdrop(&stage.read_room(plan.entry(), &["kcl", "plc", "dzb"], &mut Vec::new()).await);
    stage.vertices.set(backdrop.vertices);

    let mut document = Document::of(View::Scene(backdrop.scene.into()));
    if let Some(place) = Place::of(&plan.name) {
        document.fact("Place", place.name);
    }
    document.fact("Stage", &plan.name);
    document.notices.extend(stage.warnings.iter().chain(&backdrop.warnings).map(Notice::warning));
    document.sections = outline::sections(plan, parent(folder));
    document.controls = plan.controls();
    document.reads(&[keys::ROOMS, keys::START, FRAME]);
    Ok(Document { later: Some(Rc::new(stage)), ..document })
}

async fn read(cx: &Context, folder: &str, only_room: Option<u8>) -> Result<Stage> {
    let home = cx.find(folder).await?;
    let listing = home.list().await?;
    let archives =
        rooms_in(&listing).into_iter().filter(|room| only_room.is_none_or(|it| it == room.0));
    let archives: Vec<_> = archives.map(|(number, name)| (number, join(folder, name))).collect();
    let mut options = cx.options.clone();
    if matches!(cx.purpose, Purpose::Check | Purpose::Export | Purpose::Download) {
        let all = || outline::list(archives.iter().map(|room| room.0));
        options.entry(keys::ROOMS.name.into()).or_insert_with(all);
    }

    let mut warnings = Vec::new();
    let (shared, layout) = match listing.find(SHARED_ARCHIVE) {
        Some(listed) => {
            let path = join(folder, listed.entry.name());
            let shared = Bundle::read(&listed.entry, &path, &Bundle::SUFFIXES, &mut warnings).await;
            let layout = read_layout(&shared, "stage.dzs", &path, &mut warnings);
            (shared, layout)
        }
        None => {
            warnings.push(format!("Without the stage's {SHARED_ARCHIVE} there are no palettes, sky, doors or shared textures, and rooms are not put in place."));
            Default::default()
        }
    };
    let mut rooms = Vec::new();
    for (number, path) in &archives {
        let files = Bundle::read(&cx.find(path).await?, path, &["dzr"], &mut warnings).await;
        let layout = read_layout(&files, "room.dzr", path, &mut warnings);
        rooms.push(Room { number: *number, layout });
    }
    // From res/Stage/F_SP103 to res, and on to the disc's root.
    let res = parent(parent(folder));
    let objects_folder = cx.spelling(&join(res, "Object")).await.ok();
    if objects_folder.is_none() {
        warnings.push(
            "Without the game's res/Object, actors and loose scenery are only markers.".into(),
        );
    }
    let executable = cx.open(&join(parent(parent(res)), "sys/main.dol")).await;
    let presets = executable.and_then(|file| file.parse(|bytes| Ok(Presets::find(bytes))));
    let name = if folder.is_empty() { file_name(home.mount()) } else { home.name() }.to_owned();
    let presets = presets.ok().flatten().unwrap_or_default();
    let plan = Plan { name, shared, layout, rooms, presets, options };
    let (sources, vertices) = (cx.sources.clone(), Cell::new(0));
    Ok(Stage { sources, plan, warnings, archives, objects_folder, vertices })
}

impl Parts for Stage {
    fn names(&self) -> Vec<String> {
        let rooms = self.plan.shown().into_iter().map(|room| format!("room {}", room.number));
        rooms.chain(["the actors".to_owned()]).collect()
    }

    fn part(&self, index: usize) -> Pending<'_, (Scene, Vec<Notice>)> {
        Box::pin(async move { Ok(self.build(index).await) })
    }
}

impl Stage {
    async fn read_archive(
        &self,
        path: &str,
        suffixes: &[&str],
        warnings: &mut Vec<String>,
    ) -> Option<Bundle> {
        let (Located { path, entry }, _) = self.sources.locate(path).await.ok()?;
        Some(Bundle::read(&entry, &path, suffixes, warnings).await)
    }

    async fn read_room(
        &self,
        room: &Room,
        suffixes: &[&str],
        warnings: &mut Vec<String>,
    ) -> Bundle {
        let Some((_, path)) = self.archives.iter().find(|it| it.0 == room.number) else {
            return Bundle::default();
        };
        self.read_archive(path, suffixes, warnings).await.unwrap_or_default()
    }

    async fn read_objects(&self, room: Option<&Room>, warnings: &mut Vec<String>) -> Objects {
        let (folder, mut objects) = (self.objects_folder.as_ref()?, BTreeMap::new());
        for name in self.plan.wanted(room) {
            let path = join(folder, &format!("{name}.arc"));
            objects.extend(
                self.read_archive(&path, &Bundle::SUFFIXES, warnings)
                    .await
                    .map(|files| (name, files)),
            );
        }
        Some(objects)
    }

    async fn build(&self, index: usize) -> (Scene, Vec<Notice>) {
        let (room, mut warnings) = (self.plan.shown().get(index).copied(), Vec::new());
        let (objects, used) = (self.read_objects(room, &mut warnings).await, self.vertices.get());
        let part = match room {
            Some(room) => {
                let files = self.read_room(room, &Bundle::SUFFIXES, &mut warnings).await;
                self.plan.room(room, &files, &objects, used)
            }
            None => self.plan.actors_part(&objects, used),
        };
        self.vertices.update(|vertices| vertices + part.vertices);
        warnings.retain(|warning| !self.warnings.contains(warning));
        (part.scene, part.warnings.iter().chain(&warnings).map(Notice::warning).collect())
    }
}
