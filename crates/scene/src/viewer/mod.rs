//! Everything about looking at a scene that needs no GPU: options, camera, clock and selection.
//!
//! Selection has one currency, a span of the file's bytes. In a world the span needs a path.

mod bvh;
mod camera;
mod element;
mod flight;
mod highlight;
mod markers;
mod mesh_index;
mod overlay;
mod pick;
mod player;
mod plot;
mod protocol;
mod roam;
mod settings;
mod target;

use glam::{Mat4, Vec2, Vec3};

pub use camera::{Camera, FIELD_OF_VIEW};
use element::Element;
use flight::Flight;
use mesh_index::MeshIndex;
pub use overlay::{FillCorner, Ink, Overlay, Pinned, Stroke};
use player::Player;
pub use plot::{Look, PlotView, controls as plot_controls};
pub use protocol::{Command, Event, Hit, HitRecord, Label, Theme};
pub use settings::{Settings, Shade, controls};
use target::Target;

use crate::{
    Binding, Bounds, ByteRange, Layer, Mesh, Model, Options, Scene, TICKS_PER_SECOND, Topology,
    control::read_toggle, pose::Pose,
};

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
    /// In CSS pixels; zero while the view is not laid out.
    size: Vec2,
    scale: f32,
    tick: u64,
    guides: Overlay,
    /// Which shapes were visible when the guides were built.
    guided_shapes: Vec<bool>,
    /// And the nodes at which effects were marked.
    guided_effects: Vec<u32>,
    selection: Highlight,
    hover: Highlight,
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
        self.flight = Flight::default();
        self.subject = match scene.world {
            Some(_) => roam::ground(&scene),
            None => {
                scene.bounds_of(|it| it == Layer::Surface).or_else(|| scene.bounds_of(|_| true))
            }
        };
        self.mesh_index = MeshIndex::default();
        self.mesh_index.extend(&scene);
        let nothing = Model::default();
        let model = plotted(&scene).unwrap_or(&nothing);
        self.plot.show(model, options, self.settings.hidden_nodes());
        self.subject = self.subject.or_else(|| self.plot.subject(&model.plot, false));
        let mut bindings = scene.models.iter().flat_map(|model| &model.bindings);
        self.has_billboards = bindings.any(|it| matches!(it, Binding::Billboard { .. }));
        self.scene = scene;
        self.tick = 0;
        self.selection.target = None;
        self.hover.target = None;
        self.set_camera(camera);
        self.restage();
        self.build_overlays();
    }

    /// Carries out a message from the page, and gives the answer if it has one.
    pub fn apply(&mut self, command: Command) -> Option<Event> {
        if !matches!(command, Command::Orbit { .. }) {
            self.refresh_plot();
        }
        let (camera, size) = (self.camera, self.size.max(Vec2::ONE));
        let (fov, hand, is_flying) = (self.fov(), self.hand(), self.is_flying());
        match command {
            Command::Resize { width, height, scale } => {
                self.resize(Vec2::new(width, height), scale)
            }
            Command::SetTheme { theme } => {
                self.theme = theme;
                self.build_overlays();
            }
            Command::SetOptions { options } => {
                self.settings = settings_for(&self.scene, &options);
                self.scene.configure(&options);
                if let Some(model) = plotted(&self.scene) {
                    self.plot.configure(model, &options, self.settings.hidden_nodes());
                    self.refresh_plot();
                }
                if !self.camera_placed {
                    self.reset_camera(None);
                }
                self.player.configure(&self.scene.clips, &self.settings);
                self.play(self.scene.world.is_some());
                self.build_overlays();
            }
            Command::SetCamera { camera } => self.set_camera(camera.as_deref()),
            Command::GetCamera => {
                if camera.rounded() != camera {
                    self.place_camera(camera.rounded());
                }
                let turn = plotted(&self.scene).and_then(|it| self.plot.settle_turn(&it.plot));
                let camera = match turn {
                    Some(turn) => format!("{},{turn}", self.camera),
                    None => self.camera.to_string(),
                };
                self.refresh_plot();
                return Some(Event::Camera { camera });
            }
            Command::GetActivity => {
                return Some(Event::Activity {
                    activity: self.scene.performer.as_ref()?.activity(),
                });
            }
            Command::Fly { course, turn, fast } => {
                self.flight.steer(course.into(), turn.into(), fast);
            }
            Command::Throttle { factor } => {
                return Some(Event::Speed { speed: self.flight.throttle(factor) });
            }
            Command::Orbit { dx, dy } if is_flying => {
                self.place_camera(Flight::looked(camera, Vec2::new(dx * hand, dy)));
            }
            Command::Pan { dx, dy } if is_flying => {
                self.place_camera(self.flight.slid(camera, Vec2::new(dx * hand, dy)));
            }
            Command::Zoom { factor, .. } if is_flying => {
                self.place_camera(self.flight.pinched(camera, factor));
            }
            Command::Orbit { dx, dy } => {
                let degrees = (dx - dy) * camera::DEGREES_PER_PIXEL;
                let is_taken =
                    plotted(&self.scene).is_some_and(|it| self.plot.drag(&it.plot, degrees));
                self.place_camera(if is_taken {
                    camera
                } else {
                    camera.orbited(Vec2::new(dx * hand, dy))
                });
            }
            Command::Pan { dx, dy } => {
                self.place_camera(camera.panned(Vec2::new(dx * hand, dy), size, fov))
            }
            Command::Zoom { factor, x, y } => self.place_camera(camera.zoomed(
                factor,
                self.unmirrored(Vec2::new(x, y)),
                size,
                fov,
            )),
            Command::Fit => self.fit(),
            Command::FrameSelection => self.frame_selection(),
            Command::Select { span } => {
                return Some(Event::Selected { node: self.select(span) });
            }
            Command::Hover { span } => self.hover(span),
            Command::SelectIn { path, span } => {
                let bytes = Target::Bytes { path, span };
                // Other instances share a picked face's bytes, but were not picked.
                if !self.is_picked(&bytes) {
                    self.set_selection(Some(bytes));
                }
            }
            Command::SelectAt { x, y } => {
                let (hit, target) = self.aim(Vec2::new(x, y)).unzip();
                self.set_selection(target);
                return Some(Event::Hit { hit });
            }
            Command::HoverAt { x, y } => {
                let (hit, target) = self.aim(Vec2::new(x, y)).unzip();
                let actor = hit.as_ref().and_then(|hit| hit.record.clone());
                self.set_hover(
                    actor.map(|it| Target::Bytes { path: it.path, span: it.span }).or(target),
                );
                return Some(Event::Hit { hit });
            }
        }
        None
    }

    /// Lights up whatever owns bytes in `span`, and gives the node that they belong to.
    pub fn select(&mut self, span: Option<ByteRange>) -> Option<u32> {
        let span = span.filter(|_| self.scene.world.is_none());
        self.set_selection(span.map(Target::Span));
        match plotted(&self.scene) {
            Some(model) => plot::owner(model, span?),
            None => highlight::owner(self.scene.models.first()?, span?),
        }
    }

    pub fn hover(&mut self, span: Option<ByteRange>) {
        self.set_hover(span.map(Target::Span));
    }

    /// Sets the clock, in seconds since the scene was shown.
    pub fn set_time(&mut self, seconds: f64) {
        self.refresh_plot();
        let clock = self.player.world_clock();
        self.player.step(seconds);
        // A unit's textures keep its script's time, so that a link gives the whole picture.
        let scripted = self.scene.performer.as_ref().and(self.player.world_clock());
        let tick = scripted.unwrap_or(seconds * TICKS_PER_SECOND) as u64;
        if self.next_change_tick().is_some_and(|next| tick >= next || tick < self.tick) {
            self.revision += 1;
        }
        self.tick = tick;
        let flown =
            self.flight.step(seconds, self.camera, self.hand()).filter(|_| self.is_flying());
        if let Some(camera) = flown {
            (self.camera, self.camera_placed) = (camera, true);
        }
        let has_run = self.scene.world.is_some() && clock != self.player.world_clock();
        self.play(flown.is_some() || has_run);
    }

    /// The time at which the picture next changes by itself, if it ever does. While clips play
    /// or the camera flies, that is no later than now.
    pub fn next_change(&self) -> Option<f64> {
        let is_moving = self.is_flying() && self.flight.is_moving();
        let playing = (is_moving || self.player.is_playing(&self.scene.clips)).then_some(self.tick);
        if self.scene.performer.is_some() {
            return playing.map(|_| 0.0);
        }
        playing.or_else(|| self.next_change_tick()).map(|tick| tick as f64 / TICKS_PER_SECOND)
    }

    /// An [`Event::Frame`], if the scene has clips or is a world.
    pub fn playhead(&self) -> Option<Event> {
        self.player.playhead(&self.scene)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// `world_from_binding` for each slot.
    pub fn pose(&self) -> &[Mat4] {
        &self.pose.slots
    }

    /// The model that has a plot, and how that stands as of the last [`Viewer::set_time`].
    pub fn plot(&self) -> Option<(&Model, &PlotView)> {
        Some((plotted(&self.scene)?, &self.plot))
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn theme(&self) -> Theme {
        self.theme
    }

    pub fn camera(&self) -> Camera {
        self.camera
    }

    pub fn place_camera(&mut self, camera: Camera) {
        self.camera = camera;
        self.camera_placed = true;
        self.revision += 1;
        if self.has_billboards || self.scene.world.is_some() {
            self.restage();
        }
    }

    /// The camera of the default view, for a given lens.
    pub fn default_camera(&self, fov: f32, aspect: f32) -> Camera {
        let mut camera = Camera::default();
        [camera.yaw, camera.pitch] = self.scene.seen_from.unwrap_or([camera.yaw, camera.pitch]);
        let fitted = || Some(camera.fitted(self.subject?, fov, aspect));
        self.start().or_else(fitted).unwrap_or(camera).rounded()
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

    fn set_selection(&mut self, target: Option<Target>) {
        if self.selection.target != target {
            self.selection.target = target;
            self.build_selection();
            self.build_hover();
        }
    }

    fn set_hover(&mut self, target: Option<Target>) {
        if self.hover.target != target {
            self.hover.target = target;
            self.build_hover();
        }
    }

    fn aspect(&self) -> f32 {
        if self.size.min_element() > 0.0 { self.size.x / self.size.y } else { 1.0 }
    }

    fn resize(&mut self, size: Vec2, scale: f32) {
        (self.size, self.scale) = (size, scale);
        self.revision += 1;
        if !self.camera_placed {
            self.reset_camera(None);
        } else if self.scene.world.is_some() {
            self.restage();
        }
    }

    fn set_camera(&mut self, link: Option<&str>) {
        if let Some(model) = plotted(&self.scene) {
            self.plot.set_turn(&model.plot, link.unwrap_or("").split(',').skip(Camera::ITEMS));
            self.refresh_plot();
        }
        self.reset_camera(link.and_then(Camera::parse));
    }

    fn refresh_plot(&mut self) {
        if let Some(model) = plotted(&self.scene)
            && self.plot.refresh(&model.plot)
        {
            self.subject = self.plot.subject(&model.plot, false);
            self.build_selection();
            self.build_hover();
        }
    }

    fn reset_camera(&mut self, linked: Option<Camera>) {
        self.place_camera(linked.unwrap_or_else(|| self.default_camera(self.fov(), self.aspect())));
        self.camera_placed = linked.is_some();
    }

    /// `is_stale` says that a world has changed, whatever its clips do.
    fn play(&mut self, is_stale: bool) {
        if self.player.apply(&mut self.scene) || is_stale {
            self.restage();
            // The wireframe must lose the shapes that a clip hides.
            let has_wires = self.scene.world.is_none() || self.settings.shade == Shade::Wire;
            if has_wires && self.guided_shapes.iter().copied().ne(shape_visibility(&self.scene)) {
                self.build_guides();
            }
        }
        if self.guided_effects.iter().copied().ne(self.effects().map(|it| it.0)) {
            self.build_guides();
            self.revision += 1;
        }
    }

    fn fit(&mut self) {
        if let Some(ground) = self.scene.world.as_ref().and_then(|_| roam::heartland(&self.scene)) {
            // From above, since from the player's height a stage is a sliver.
            self.camera.pitch = self.camera.pitch.max(Camera::default().pitch);
            return self.frame(ground);
        }
        let surfaces =
            Element::shown(&self.scene, &self.settings, |mesh| mesh.layer == Layer::Surface);
        let points =
            surfaces.flat_map(|element| element.vertices.iter().map(move |&v| element.pinned(v)));
        let shown = Bounds::around(points.map(|point| point.in_world(self.pose())))
            .or_else(|| self.plot.subject(&plotted(&self.scene)?.plot, true));
        if let Some(bounds) = shown.or(self.subject) {
            self.frame(bounds);
        }
    }

    fn frame_selection(&mut self) {
        let Overlay { strokes, fills, .. } = &self.selection.overlay;
        let points = strokes.iter().flat_map(|it| it.ends).chain(fills.iter().map(|it| it.point));
        let Some(bounds) = Bounds::around(points.map(|point| point.in_world(self.pose()))) else {
            return self.fit();
        };
        // Leave enough around a lone vertex or a sliver to tell where it is.
        let margin = Vec3::splat(match self.scene.world {
            Some(_) => roam::MARGIN,
            None => self.subject.map_or(1.0, |subject| subject.radius() * 0.08),
        });
        self.frame(Bounds { min: bounds.min - margin, max: bounds.max + margin });
    }

    fn frame(&mut self, bounds: Bounds) {
        self.place_camera(self.camera.fitted(bounds, self.fov(), self.aspect()).rounded());
    }

    fn next_change_tick(&self) -> Option<u64> {
        // A world has one clock, which its textures do not outrun.
        if self.settings.shade != Shade::Textured || self.scene.world.is_some() {
            return None;
        }
        let changes = self.scene.models.iter().enumerate().flat_map(|(index, model)| {
            let meshes = model.meshes.iter().filter(move |mesh| {
                mesh.layer == Layer::Surface && self.settings.shows_mesh(index, model, mesh)
            });
            meshes
                .filter_map(|mesh| model.materials[mesh.material? as usize].texture())
                .filter_map(|texture| model.frame_at(texture, self.tick).1)
        });
        changes.min()
    }

    fn build_overlays(&mut self) {
        self.build_guides();
        self.build_selection();
        self.build_hover();
    }

    fn build_guides(&mut self) {
        self.guided_shapes.clear();
        self.guided_shapes.extend(shape_visibility(&self.scene));
        let pens = self.theme.pens();
        let wire = self.settings.shade == Shade::Wire;
        let is_bare = self.is_bare;
        let marked = |mesh: &Mesh| match mesh.layer {
            Layer::Surface => wire || mesh.topology != Topology::Triangles,
            Layer::Undrawn => true,
            Layer::Anchor => !is_bare,
        };
        self.guides.restart();
        for element in Element::shown(&self.scene, &self.settings, marked) {
            let pen = match element.mesh.layer {
                Layer::Surface => pens.wire,
                Layer::Undrawn => pens.undrawn,
                Layer::Anchor => pens.anchor,
            };
            self.guides.mark(&element, pen);
        }
        self.guided_effects = self.effects().map(|(node, _)| node).collect();
        if is_bare {
            return;
        }
        let dots = self.pins(self.shown_markers());
        dots.into_iter().for_each(|dot| self.guides.speck(dot, pens.marker));
        for &slot in &self.guided_effects {
            self.guides.speck(Pinned { position: Vec3::ZERO, slot }, pens.marker);
        }
    }

    fn build_selection(&mut self) {
        let mut overlay = std::mem::take(&mut self.selection.overlay);
        overlay.restart();
        if let Some(target) = self.selection.target.as_ref().filter(|_| !self.is_bare) {
            self.mark(target, self.theme.pens().selection, &mut overlay);
        }
        self.selection.overlay = overlay;
        self.revision += 1;
    }

    fn build_hover(&mut self) {
        let mut overlay = std::mem::take(&mut self.hover.overlay);
        overlay.restart();
        // After a click the pointer is still on the face, which must look selected.
        let is_new =
            |it: &&Target| self.selection.target.as_ref() != Some(it) && !self.is_picked(it);
        if let Some(target) = self.hover.target.as_ref().filter(|it| !self.is_bare && is_new(it)) {
            self.mark(target, self.theme.pens().hover, &mut overlay);
        }
        self.hover.overlay = overlay;
        self.revision += 1;
    }
}

/// The first model, if it has a plot.
fn plotted(scene: &Scene) -> Option<&Model> {
    scene.models.first().filter(|model| !model.plot.placements.is_empty())
}

/// A plot stands on no ground, so its grid is off unless asked for.
fn settings_for(scene: &Scene, options: &Options) -> Settings {
    let mut settings = Settings::read(options);
    settings.grid = read_toggle(options, "grid", plotted(scene).is_none());
    if scene.world.is_some() { settings.for_world() } else { settings }
}

fn shape_visibility(scene: &Scene) -> impl Iterator<Item = bool> {
    scene.models.iter().flat_map(|model| &model.shapes).map(|shape| shape.visible)
}
