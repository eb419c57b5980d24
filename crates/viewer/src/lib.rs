//! Internal to Hexcavate: all of looking at a scene that needs no GPU.
//!
//! Selection has one currency, a span of the file's bytes. In a level the span needs a path.

mod bvh;
mod camera;
mod clock;
mod commands;
mod coverage;
mod drag;
mod element;
mod flight;
mod framing;
mod guides;
mod highlight;
mod level;
mod map;
mod markers;
mod mesh_index;
mod overlay;
mod pick;
mod player;
mod plot;
mod protocol;
mod settings;
mod target;

use std::ops::Range;

use glam::{Mat4, Vec2};

pub use camera::{CAM, Camera, FIELD_OF_VIEW};
use element::Element;
use flight::Flight;
use mesh_index::MeshIndex;
pub use overlay::{FillCorner, Ink, Overlay, Pinned, Stroke};
use player::Player;
pub use plot::{Look, PlotView};
pub use protocol::{Command, Event, Hit, HitMaterial, HitRecord, Label, Theme};
pub use settings::{Settings, Shade};
use target::Target;

use hexcavate_scene::{Binding, Bounds, Layer, Model, Options, Pose, Scene, keys};

#[derive(Default)]
pub struct Viewer {
    scene: Scene,
    pose: Pose,
    /// Whether the pose depends on the camera.
    has_billboards: bool,
    player: Player,
    plot: PlotView,
    mesh_index: MeshIndex,
    /// What the default view frames.
    subject: Option<Bounds>,
    settings: Settings,
    theme: Theme,
    camera: Camera,
    flight: Flight,
    /// Until the camera is placed or moved, it keeps to the default view as the size changes.
    camera_placed: bool,
    /// Where it was before the map was shown, if it had been placed.
    camera_before_map: Option<Camera>,
    /// In CSS pixels; zero while the view is not laid out.
    size: Vec2,
    scale: f32,
    tick: u64,
    guides: Overlay,
    /// Which shapes were visible when the guides were built.
    guided_shapes: Vec<bool>,
    /// And the nodes at which effects were marked.
    guided_effects: Vec<u32>,
    /// And the zones that were hidden.
    guided_zones: u64,
    /// The morph weights when all three overlays were last built.
    overlaid_weights: Vec<f32>,
    selection: Highlight,
    hover: Highlight,
    drag: Option<drag::Drag>,
    /// Whether markers and highlights are left out.
    is_bare: bool,
    revision: u64,
}

#[derive(Default)]
struct Highlight {
    target: Option<Target>,
    overlay: Overlay,
}

impl Viewer {
    /// Replaces the scene, dropping the selection. `camera` is a link's `cam`.
    pub fn show(&mut self, mut scene: Scene, options: &Options, camera: Option<&str>) {
        self.settings = settings_for(&scene, options);
        scene.configure(options);
        self.player = Player::new(&scene, &self.settings);
        self.player.apply(&mut scene);
        (self.flight, self.camera_before_map) = Default::default();
        self.subject = match scene.level() {
            Some(level) if level.start.is_none() => {
                framing::under_sky(&scene).or_else(|| level::ground(&scene))
            }
            Some(_) => level::ground(&scene),
            None => {
                let surfaces = || scene.bounds_of(|it| it == Layer::Surface);
                framing::under_sky(&scene).or_else(surfaces).or_else(|| scene.bounds_of(|_| true))
            }
        };
        self.mesh_index = MeshIndex::default();
        self.mesh_index.extend(&scene);
        self.plot.clear();
        if let Some(model) = scene.plotted() {
            self.plot.show(model, options, &self.settings.hidden_nodes);
            self.subject = self.subject.or_else(|| self.plot.subject(&model.plot, false));
        }
        // A model takes four seconds to cross.
        let size = self.subject.map_or(1.0, |it| it.radius() / 2000.0);
        self.flight.pace = scene.level().map_or(size, |level| level.pace);
        let mut bindings = scene.models.iter().flat_map(|model| &model.bindings);
        self.has_billboards = bindings.any(|it| matches!(it, Binding::Billboard { .. }));
        (self.scene, self.pose) = (scene, Pose::default());
        self.tick = 0;
        self.selection.target = None;
        self.hover.target = None;
        self.drag = None;
        self.set_camera(camera);
        self.restage();
        self.build_overlays();
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// `world_from_binding` for each slot.
    pub fn pose(&self) -> &[Mat4] {
        &self.pose.slots
    }

    /// As [`Pose::changes`].
    pub fn pose_changes(&self) -> &[(Range<usize>, u32)] {
        &self.pose.changes
    }

    /// The model that has a plot, and how that stands as of the last [`Viewer::set_time`].
    pub fn plot(&self) -> Option<(&Model, &PlotView)> {
        Some((self.scene.plotted()?, &self.plot))
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn theme(&self) -> Theme {
        if self.scene.glows { Theme::Dark } else { self.theme }
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The view's size in CSS pixels, and the number of device pixels in each.
    pub fn size(&self) -> (Vec2, f32) {
        (self.size, self.scale)
    }

    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What to draw over the surfaces, back to front: guides, selection and hover.
    pub fn overlays(&self) -> [&Overlay; 3] {
        [&self.guides, &self.selection.overlay, &self.hover.overlay]
    }

    /// Leaves out markers and highlights, for a picture of the scene alone, or puts them back.
    pub fn set_bare(&mut self, is_bare: bool) {
        self.is_bare = is_bare;
        self.build_overlays();
    }

    /// Differs whenever the picture may.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn refresh_plot(&mut self) {
        if let Some(model) = self.scene.plotted()
            && self.plot.refresh(&model.plot)
        {
            self.subject = self.plot.subject(&model.plot, false);
            self.build_selection();
            self.build_hover();
        }
    }

    fn morph_weights(&self) -> impl Iterator<Item = &f32> {
        self.scene.models.iter().flat_map(|model| &model.morph_weights)
    }

    fn build_overlays(&mut self) {
        self.overlaid_weights = self.morph_weights().copied().collect();
        self.build_guides();
        self.build_selection();
        self.build_hover();
    }
}

/// A plot stands on no ground, so its grid is off unless asked for.
fn settings_for(scene: &Scene, options: &Options) -> Settings {
    let mut settings = Settings::read(options);
    settings.grid = keys::GRID.given_toggle(options).unwrap_or(scene.plotted().is_none());
    if scene.level().is_some() { settings.for_level() } else { settings }
}
