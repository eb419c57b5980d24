//! Finds a stage's rooms, and chooses its layer and where to start.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use hexcavate_core::tp::Actor;
use hexcavate_core::{Result, SortOnKey, set_of};
use hexcavate_document::{Context, Document, Located, Notice, Parts, Purpose, Sources, View};
use hexcavate_j3d::Bundle;
use hexcavate_levels::dzs::{self, Cast, Layout, Room, Setting, joined, read_objects, zone};
use hexcavate_levels::keys::{HOUR, ROOMS, START, STORY, WEATHER};
use hexcavate_levels::{Found, Site};
use hexcavate_scene::{Choice, Control, Options, Scene};
use hexcavate_vfs::{Pending, file_name, join, parent};

use crate::GAME;
use crate::detect::number_in;
use crate::rules::NOON;

const SHARED_ARCHIVE: &str = "Stage.arc";
/// The kinds of stage whose rooms all lie side by side.
const WHOLE: [u8; 4] = [1, 4, 5, 7];
/// The game begins there.
const OUTSET_ISLAND: u8 = 44;

pub(crate) struct Stage {
    sources: Sources,
    pub name: String,
    pub options: Options,
    /// `Stage.arc`; empty if there is none.
    pub shared: Bundle,
    pub layout: Layout,
    /// At least one, in order of number, each with its archive.
    rooms: Vec<Room>,
    archives: Vec<Located>,
    /// The places of those to load, the entry's first and then the nearest.
    shown: Vec<usize>,
    objects_folder: Option<String>,
    warnings: Vec<String>,
    vertices: Cell<u64>,
}

pub(crate) async fn cards(stages: Vec<Located>) -> Result<Vec<Found>> {
    let mut cards = Vec::new();
    for stage in stages {
        let shelf = match GAME.place(stage.entry.name()).map(|it| it.order) {
            Some(..10) => (0, "The sea and its islands"),
            Some(10..36) => (1, "Dungeons"),
            Some(_) => (2, "Interiors"),
            None => (3, "Others"),
        };
        cards.extend(dzs::stage_card(&GAME, &stage, shelf).await);
    }
    Ok(cards)
}

/// The stage that `level` is the folder of, or the one room that it is the archive of.
pub(crate) async fn open(cx: &Context, level: Located) -> Result<Document> {
    let stage = Stage::read(cx, &level).await?;
    let mut warnings = Vec::new();
    let always = stage.has_sea().then(|| ["Always".into()].into());
    let objects = read_objects(
        cx,
        stage.objects_folder.as_deref(),
        always.unwrap_or_default(),
        &mut warnings,
    )
    .await;
    let backdrop = stage.backdrop(objects.as_ref().and_then(|it| it.values().next()));
    stage.vertices.set(backdrop.vertices);

    let place = GAME.place(&stage.name).map(|it| it.name);
    let mut document = Site::page(View::Scene(backdrop.scene.into()), place, &stage.name);
    let warnings = stage.warnings.iter().chain(&warnings).chain(&backdrop.warnings);
    document.notices.extend(warnings.map(Notice::warning));
    let stages = parent(stage.archives.first().map_or("", |it| parent(&it.path)));
    let layouts = Vec::from_iter(stage.layouts());
    document.sections =
        dzs::sections(&GAME, [stages, &stage.name], &stage.rooms, &layouts, stage.cast());
    document.controls.splice(..0, stage.controls());
    document.reads(&[ROOMS, START]);
    Ok(Document { later: Some(Rc::new(stage)), ..document })
}

impl Stage {
    async fn read(cx: &Context, level: &Located) -> Result<Self> {
        let listing = level.entry.list().await.unwrap_or_default();
        let (mut found, mut warnings) = (Vec::new(), Vec::new());
        for (number, name) in GAME.rooms_in(&listing) {
            found.extend(level.child(name).await.map(|archive| (number, archive)));
        }
        let mut home = level.clone();
        if found.is_empty() {
            level.entry.list().await?;
            found.push((number_in(level.stem()).unwrap_or(0), level.clone()));
            home = cx.locate(parent(&level.path)).await?.0;
        }
        let (mut shared, mut layout) = Default::default();
        if let Some(Located { path, entry }) = home.child(SHARED_ARCHIVE).await {
            shared = Bundle::read(&entry, &path, &Bundle::SUFFIXES, &mut warnings).await;
            layout = GAME.read_layout(&shared, "stage.dzs", &path, &mut warnings);
        } else {
            warnings.push(format!("Without the stage's {SHARED_ARCHIVE} there are no palettes, sky or doors, and rooms are not put in place."));
        }
        let mut rooms = Vec::new();
        for (number, Located { path, entry }) in &found {
            let files = Bundle::read(entry, path, &["dzr"], &mut warnings).await;
            rooms.push(Room {
                number: *number,
                layout: GAME.read_layout(&files, "room.dzr", path, &mut warnings),
            });
        }
        let objects_folder = cx.spelling(&join(parent(parent(&home.path)), "Object")).await.ok();
        if objects_folder.is_none() {
            warnings.push("Without the game's res/Object, most actors are only markers.".into());
        }
        let name =
            if home.path.is_empty() { file_name(home.entry.mount()) } else { home.entry.name() };
        let mut stage = Self {
            sources: cx.sources.clone(),
            name: name.into(),
            options: cx.options.clone(),
            shared,
            layout,
            rooms,
            archives: found.into_iter().map(|it| it.1).collect(),
            shown: Vec::new(),
            objects_folder,
            warnings,
            vertices: Cell::new(0),
        };
        stage.choose_rooms(matches!(
            cx.purpose,
            Purpose::Check | Purpose::Export | Purpose::Download
        ));
        Ok(stage)
    }

    fn choose_rooms(&mut self, wants_all: bool) {
        let entry = self.entry().number;
        let lists = self.rooms.iter().filter_map(|it| self.layout.listed_with(it.number, false));
        let reached = match self.layout.chunks.stage {
            Some(stage) if !wants_all && !WHOLE.contains(&stage.kind) => {
                joined(zone(entry), &Vec::from_iter(lists))
            }
            _ => u64::MAX,
        };
        let is_shown = |number: u8| match ROOMS.text(&self.options) {
            Some(_) => ROOMS.list(&self.options).any(|it: u8| it == number),
            None => reached & zone(number) != 0,
        };
        // A link's camera looks at the point that it begins with.
        let linked = self.options.get("cam").map(|it| Vec3::from(dzs::numbers(it)));
        let middle = |number: u8| self.layout.world_from_room(number).w_axis.truncate();
        let distance = |number: u8| match linked {
            None if number == entry => 0,
            _ => 1 + middle(number).distance(linked.unwrap_or(middle(entry))) as u64,
        };
        let mut shown =
            Vec::from_iter((0..self.rooms.len()).filter(|&at| is_shown(self.rooms[at].number)));
        shown.sort_on_key(|&at| distance(self.rooms[at].number));
        self.shown = shown;
    }

    pub fn has_sea(&self) -> bool {
        self.layout.chunks.actors.iter().any(|it| it.name == "sea")
    }

    /// Those that put the player in a room, start 0 first.
    pub fn starts<'a>(&'a self, room: &'a Room) -> Vec<&'a Actor> {
        let in_stage = self.layout.starts().filter(|it| it.parameters as u8 & 63 == room.number);
        let mut all = Vec::from_iter(room.layout.starts().chain(in_stage));
        all.sort_on_key(|it| it.rotation[2] as u8 != 0);
        let id = START.list::<u8>(&self.options).nth(1);
        all.iter().find(|it| Some(it.rotation[2] as u8) == id).map_or(all.clone(), |&it| vec![it])
    }

    /// The room that the player enters: the one asked for, or else the first with a start.
    pub fn entry(&self) -> &Room {
        let asked = START.list(&self.options).chain(ROOMS.list(&self.options));
        let mut asked = asked.chain(self.has_sea().then_some(OUTSET_ISLAND));
        let asked = asked.find_map(|number: u8| self.rooms.iter().find(|it| it.number == number));
        let with_start = || self.rooms.iter().find(|it| !self.starts(it).is_empty());
        asked.or_else(with_start).unwrap_or(&self.rooms[0])
    }

    fn layouts(&self) -> impl Iterator<Item = (Option<u8>, &Layout)> {
        let rooms =
            self.shown.iter().map(|&at| (Some(self.rooms[at].number), &self.rooms[at].layout));
        rooms.chain([(None, &self.layout)])
    }

    fn cast(&self) -> Vec<Cast<'_>> {
        let layer = STORY.whole(&self.options) as u8;
        let setting = |room| Setting { stage: &self.name, room, layer, is_twilight: false };
        self.layouts().flat_map(|(room, layout)| GAME.cast(layout, setting(room))).collect()
    }

    fn controls(&self) -> [Control; 3] {
        let layouts = self.rooms.iter().map(|it| &it.layout).chain([&self.layout]);
        let layers = layouts.flat_map(|it| &it.chunks.actors).filter_map(|it| it.layer);
        let layers = set_of(layers.chain([0, STORY.whole(&self.options) as u8]));
        let note = |layer: u8| [": day", ": night"].get(usize::from(layer)).copied().unwrap_or("");
        let weathers = &self.layout.chunks.colours.weathers;
        let differs =
            |&at: &usize| at == 0 || weathers.iter().any(|it| ![it[0], 0xff].contains(&it[at]));
        let name = |at: usize| {
            ["Clear", "Rain"].get(at).map_or(format!("Pattern {at}"), |it| it.to_string())
        };
        [
            Control { default: NOON.to_string(), ..HOUR.control() },
            WEATHER.control_of((0..8).filter(differs).map(|at| Choice::new(at, name(at)))),
            STORY.control_of(
                layers.into_iter().map(|it| Choice::new(it, format!("{it}{}", note(it)))),
            ),
        ]
    }
}

impl Parts for Stage {
    fn names(&self) -> Vec<String> {
        let name = |(room, _)| Option::map_or(room, "the actors".into(), |it| format!("room {it}"));
        self.layouts().map(name).collect()
    }

    fn part(&self, index: usize) -> Pending<'_, (Scene, Vec<Notice>)> {
        Box::pin(async move {
            let (mut warnings, used) = (Vec::new(), self.vertices.get());
            let part = if let Some(&at) = self.shown.get(index) {
                let Located { path, entry } = &self.archives[at];
                let files = Bundle::read(entry, path, &Bundle::SUFFIXES, &mut warnings).await;
                self.room(&self.rooms[at], &files, used)
            } else {
                let (cast, folder) = (self.cast(), self.objects_folder.as_deref());
                let names = set_of(cast.iter().flat_map(|it| it.look.archives()).map(String::from));
                let objects = read_objects(&self.sources, folder, names, &mut warnings).await;
                self.actors(cast, &Vec::from_iter(self.layouts()), &objects, used)
            };
            self.vertices.update(|vertices| vertices + part.vertices);
            warnings.retain(|warning| !self.warnings.contains(warning));
            Ok((part.scene, part.warnings.iter().chain(&warnings).map(Notice::warning).collect()))
        })
    }
}
