//! Finding Twilight Princess's stages, and reading what each part of one needs.

use std::cell::Cell;
use std::rc::Rc;

use hexcavate_core::Result;
use hexcavate_document::{Context, Document, Located, Notice, Parts, Purpose, Sources, View};
use hexcavate_j3d::{Bundle, SHARED_ARCHIVE};
use hexcavate_levels::dzs::{self, Room, read_objects};
use hexcavate_levels::{Found, read_effects, shows_effects};
use hexcavate_scene::Scene;
use hexcavate_scene::keys::FRAME;
use hexcavate_vfs::{Pending, file_name, join, parent};

use crate::detect::room_number;
use crate::places::region;
use crate::{GAME, Plan, Presets, keys};

/// The ids of a torch's fire and its sparks.
const FLAME: [u16; 2] = [0x100, 0x101];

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
    /// The file that has the torches' flames, if those are wanted.
    particles: Option<String>,
    vertices: Cell<u64>,
}

pub(crate) async fn cards(stages: Vec<Located>) -> Result<Vec<Found>> {
    let mut cards = Vec::new();
    for stage in stages {
        cards.extend(dzs::stage_card(&GAME, &stage, region(stage.entry.name())).await);
    }
    Ok(cards)
}

/// The stage that the path is the folder of, or the one room that it is the archive of.
pub(crate) async fn open(cx: &Context, Located { path, entry }: Located) -> Result<Document> {
    let only_room = room_number(entry.name()).filter(|_| !entry.is_folder());
    let folder = if only_room.is_some() { parent(&path) } else { &path };
    entry.list().await?;
    let stage = read(cx, folder, only_room).await?;
    let (plan, backdrop) = (&stage.plan, stage.plan.backdrop());
    stage.vertices.set(backdrop.vertices);

    let mut document = Document::of(View::Scene(backdrop.scene.into()));
    if let Some(place) = GAME.place(&plan.name) {
        document.fact("Place", place.name);
    }
    document.fact("Stage", &plan.name);
    document.notices.extend(stage.warnings.iter().chain(&backdrop.warnings).map(Notice::warning));
    let (names, layouts) = ([parent(folder), &plan.name], Vec::from_iter(plan.layouts()));
    document.sections = dzs::sections(&GAME, names, &plan.rooms, &layouts, plan.cast().collect());
    document.controls = plan.controls();
    document.reads(&[keys::ROOMS, keys::START, FRAME]);
    Ok(Document { later: Some(Rc::new(stage)), ..document })
}

async fn read(cx: &Context, folder: &str, only_room: Option<u8>) -> Result<Stage> {
    let home = cx.find(folder).await?;
    let listing = home.list().await?;
    let archives =
        GAME.rooms_in(&listing).into_iter().filter(|room| only_room.is_none_or(|it| it == room.0));
    let archives: Vec<_> = archives.map(|(number, name)| (number, join(folder, name))).collect();
    let mut options = cx.options.clone();
    if matches!(cx.purpose, Purpose::Check | Purpose::Export | Purpose::Download) {
        let all = || dzs::list(archives.iter().map(|room| room.0));
        options.entry(keys::ROOMS.name.into()).or_insert_with(all);
    }

    let mut warnings = Vec::new();
    let (shared, layout) = match listing.find(SHARED_ARCHIVE) {
        Some(listed) => {
            let path = join(folder, listed.entry.name());
            let shared = Bundle::read(&listed.entry, &path, &Bundle::SUFFIXES, &mut warnings).await;
            let layout = GAME.read_layout(&shared, "stage.dzs", &path, &mut warnings);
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
        let layout = GAME.read_layout(&files, "room.dzr", path, &mut warnings);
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
    let particles = shows_effects(&cx.purpose).then(|| join(res, "Particle/common.jpc"));
    Ok(Stage { sources, plan, warnings, archives, objects_folder, particles, vertices })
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
    async fn read_room(&self, room: &Room, warnings: &mut Vec<String>) -> Bundle {
        let path = self.archives.iter().find(|it| it.0 == room.number).map_or("", |it| &it.1);
        let Ok(entry) = self.sources.find(path).await else { return Bundle::default() };
        Bundle::read(&entry, path, &Bundle::SUFFIXES, warnings).await
    }

    async fn build(&self, index: usize) -> (Scene, Vec<Notice>) {
        let (room, mut warnings) = (self.plan.shown().get(index).copied(), Vec::new());
        let (folder, used) = (self.objects_folder.as_deref(), self.vertices.get());
        let objects =
            read_objects(&self.sources, folder, self.plan.wanted(room), &mut warnings).await;
        let part = match room {
            Some(room) => {
                let files = self.read_room(room, &mut warnings).await;
                self.plan.room(room, &files, &objects, used)
            }
            None => {
                let has_torches = self.plan.cast().any(|it| !it.look.glow.is_empty());
                let flame = match self.particles.as_ref().filter(|_| has_torches) {
                    Some(path) => read_effects(&self.sources, path, &FLAME, &mut warnings).await,
                    None => Vec::new(),
                };
                self.plan.actors_part(&objects, flame, used)
            }
        };
        self.vertices.update(|vertices| vertices + part.vertices);
        warnings.retain(|warning| !self.warnings.contains(warning));
        (part.scene, part.warnings.iter().chain(&warnings).map(Notice::warning).collect())
    }
}
