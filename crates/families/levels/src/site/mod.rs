//! A level of plain scenery, a sky and objects, for a game that needs few rules of its own.

mod rules;
mod view;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use glam::Mat4;
use hexcavate_collision::Collision;
use hexcavate_core::SortOnKey;
use hexcavate_document::{Document, Item, Notice, Section, View};
use hexcavate_scene::keys::{COLLISION, FRAME};
use hexcavate_scene::{Bounds, DrawList, Driver, Instance, Lighting, Marker, MarkerKind, Options};

pub use rules::{Role, Rules};
pub use view::{behind, from_degrees};

use crate::keys::{ACTORS, FOG, SKY};
use crate::{Builder, File, Loaded, Play, controls, mark_frame_copies, record_item};

pub struct Site {
    pub builder: Builder,
    pub rules: Rules,
    /// What every model is given, unless the stand-ins will do.
    pub lighting: Option<Lighting>,
    /// By the paths of their files.
    known: BTreeMap<String, Option<u32>>,
    lists: Vec<Section>,
    /// The objects, and those of them that have a model.
    counts: [usize; 2],
}

impl Deref for Site {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Site {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl Site {
    /// `used` is the vertices of the parts before it.
    pub fn new(options: &Options, used: u64) -> Self {
        let (lighting, known, lists, counts) = Default::default();
        let rules = Rules { options: options.clone(), ..Rules::default() };
        Self { builder: Builder::new(used), rules, lighting, known, lists, counts }
    }

    /// Each is imported once, however often it is asked for.
    pub fn model(
        &mut self,
        file: File<'_>,
        with: &[(File<'_>, Play)],
        role: Role,
        owner: &str,
    ) -> Option<u32> {
        let key = with.iter().fold(file.0.to_owned(), |key, it| key + it.0.0);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let model = self.load(file, with, owner).map(|loaded| self.add_model(loaded, role));
        *self.known.entry(key).or_insert(model)
    }

    pub fn add_model(&mut self, mut loaded: Loaded, role: Role) -> u32 {
        let model = &mut loaded.model;
        model.list = match role {
            Role::Sky { .. } => DrawList::Backdrop,
            _ if !mark_frame_copies(model).is_empty() => DrawList::AfterCopy,
            Role::Actor => DrawList::Actors,
            Role::Scenery => model.list,
        };
        self.lighting.iter().for_each(|lighting| model.lighting.clone_from(lighting));
        self.rules.roles.push(role);
        self.add(loaded)
    }

    /// Adds a model that stands once, at the origin.
    pub fn stand(
        &mut self,
        file: File<'_>,
        with: &[(File<'_>, Play)],
        role: Role,
        owner: &str,
    ) -> Option<u32> {
        let model = self.model(file, with, role, owner)?;
        self.place(Instance::new(model, Mat4::IDENTITY)).then_some(model)
    }

    pub fn shows_collision(&self) -> bool {
        COLLISION.is_on(&self.rules.options)
    }

    /// Its model, if the options ask for that.
    pub fn overlay(&mut self, collision: &Collision, owner: &str) -> Option<u32> {
        let overlay = self.shows_collision().then(|| Loaded::overlay(collision, owner))??;
        self.rules.roles.push(Role::Scenery);
        Some(self.add(overlay))
    }

    /// What is solid in the world's own space.
    pub fn add_ground(&mut self, collision: &Collision, owner: &str) {
        let known = self.floors.into_iter().flatten();
        let own = collision.floors().into_iter().flat_map(|it| [it.min, it.max]);
        self.floors = Bounds::around(known.chain(own)).map(|it| [it.min, it.max]);
        if let Some(model) = self.overlay(collision, owner) {
            self.place(Instance::new(model, Mat4::IDENTITY));
        }
    }

    /// Puts a marker in the list of this title, but not in the level.
    pub fn list(&mut self, title: &str, marker: &Marker, [kind, detail]: [&str; 2]) {
        let place = self.lists.iter().position(|it| it.title == title).unwrap_or_else(|| {
            let groupings = ["Name", "Kind"].map(String::from).into();
            self.lists.push(Section { groupings, ..Section::plain(title, Vec::new()) });
            self.lists.len() - 1
        });
        let (name, origin) = (&marker.name, &marker.origin);
        let item = record_item(name.clone(), detail.into(), &origin.path, origin.span.into());
        self.lists[place].items.push(Item { groups: vec![name.clone(), kind.into()], ..item });
    }

    /// Puts it in both.
    pub fn mark(&mut self, title: &str, marker: Marker, detail: &str) {
        self.list(title, &marker, [marker.kind.name(), detail]);
        self.markers.push(marker);
    }

    /// It is its marker if it has no models.
    pub fn add_object(
        &mut self,
        marker: Marker,
        detail: &str,
        world_from_model: Mat4,
        models: &[u32],
    ) {
        self.list(
            "Objects",
            &marker,
            [if models.is_empty() { "No model" } else { "Object" }, detail],
        );
        self.counts = [self.counts[0] + 1, self.counts[1] + usize::from(!models.is_empty())];
        for &model in models {
            let origin = Some(marker.origin.clone());
            self.place(Instance { origin, ..Instance::new(model, world_from_model) });
        }
        if models.is_empty() {
            self.markers.push(Marker { kind: MarkerKind::Object, ..marker });
        }
    }

    /// The whole level.
    pub fn document(mut self, place: Option<&str>, name: &str) -> Document {
        for list in &mut self.lists {
            list.items.sort_on_key(|it| it.label.trim_end_matches(char::is_numeric).to_lowercase());
        }
        let part = self.builder.finish(Driver::new(self.rules), false);
        let mut document = Self::page(View::Scene(part.scene.into()), place, name);
        document.fact(
            "Objects",
            format!("{}, of which {} have models", self.counts[0], self.counts[1]),
        );
        document.notices.extend(part.warnings.iter().map(Notice::warning));
        Document { sections: self.lists, ..document }
    }

    /// With the facts and the controls that every level has.
    pub fn page(view: View, place: Option<&str>, name: &str) -> Document {
        let mut document = Document::of(view);
        place.inspect(|place| document.fact("Place", place));
        document.fact("Stage", name);
        document.controls = controls(&[SKY, FOG, ACTORS]);
        document.reads(&[FRAME]);
        document
    }
}
