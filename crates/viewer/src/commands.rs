//! What each of the page's commands does.

use glam::Vec2;

use super::{Command, Event, Flight, Target, Viewer, camera::DEGREES_PER_PIXEL, settings_for};

impl Viewer {
    /// Carries out a message from the page, and gives the answer if it has one.
    pub fn apply(&mut self, command: Command) -> Option<Event> {
        if !matches!(command, Command::Orbit { .. }) {
            self.refresh_plot();
        }
        let (camera, size) = (self.camera, self.size.max(Vec2::ONE));
        let (fov, is_flying) = (self.fov(), self.is_flying());
        let mirror = Vec2::new(self.hand(), 1.0);
        match command {
            Command::Resize { width, height, scale } => self.resize([width, height].into(), scale),
            Command::SetTheme { theme } => {
                self.theme = theme;
                self.build_overlays();
            }
            Command::SetOptions { options } => {
                let (was_map, projection) = (self.is_map(), self.plot.projection());
                self.settings = settings_for(&self.scene, &options);
                self.scene.configure(&options);
                if let Some(model) = self.scene.plotted() {
                    self.plot.configure(model, &options, &self.settings.hidden_nodes);
                    self.refresh_plot();
                }
                if was_map != self.is_map() {
                    self.enter_or_leave_map();
                } else if !self.camera_placed {
                    self.reset_camera(None);
                } else if projection != self.plot.projection() {
                    self.fit();
                }
                self.player.configure(&self.scene.clips, &self.settings);
                self.play(self.scene.level().is_some());
                self.build_overlays();
            }
            Command::SetCamera { camera } => self.set_camera(camera.as_deref()),
            Command::GetCamera => {
                if camera.rounded() != camera {
                    self.place_camera(camera.rounded());
                }
                let turn = self.scene.plotted().and_then(|it| self.plot.settle_turn(&it.plot));
                let camera = match turn {
                    Some(turn) => format!("{},{turn}", self.camera),
                    None => self.camera.to_string(),
                };
                self.refresh_plot();
                return Some(Event::Camera { camera });
            }
            Command::GetActivity => {
                return Some(Event::Activity { activity: self.scene.script()?.activity() });
            }
            Command::Fly { course, turn, fast } => {
                self.flight.steer(course.into(), turn.into(), fast);
            }
            Command::Throttle { factor } => {
                return Some(Event::Speed { speed: self.flight.throttle(factor) });
            }
            Command::Grab { x, y } => _ = self.grab(Vec2::new(x, y)),
            Command::Release { cancelled } => return self.release(cancelled),
            Command::Orbit { dx, dy } | Command::Pan { dx, dy } if self.drag.is_some() => {
                self.drag_by(Vec2::new(dx, dy) * mirror, matches!(command, Command::Pan { .. }));
            }
            Command::Orbit { dx, dy } if is_flying => {
                self.place_camera(Flight::looked(camera, Vec2::new(dx, dy) * mirror));
            }
            Command::Pan { dx, dy } if is_flying => {
                self.place_camera(self.flight.slid(camera, Vec2::new(dx, dy) * mirror));
            }
            Command::Zoom { factor, .. } if is_flying => {
                self.place_camera(self.flight.pinched(camera, factor));
            }
            Command::Orbit { dx, dy } if self.is_map() => {
                return self.apply(Command::Pan { dx, dy });
            }
            Command::Orbit { dx, dy } => {
                let degrees = (dx - dy) * DEGREES_PER_PIXEL;
                let is_taken =
                    self.scene.plotted().is_some_and(|it| self.plot.drag(&it.plot, degrees));
                let turned = camera.orbited(Vec2::new(dx, dy) * mirror);
                self.place_camera(if is_taken { camera } else { turned });
            }
            Command::Pan { dx, dy } => {
                self.place_camera(camera.panned(Vec2::new(dx, dy) * mirror, size, fov))
            }
            Command::Zoom { factor, x, y } => {
                let point = self.unmirrored(Vec2::new(x, y));
                self.place_camera(camera.zoomed(factor, point, size, fov));
            }
            Command::Fit => self.fit(),
            Command::FrameSelection => self.frame_selection(),
            Command::Select { span } => return Some(Event::Selected { node: self.select(span) }),
            Command::Hover { span } => self.set_hover(span.map(Target::Span)),
            Command::SelectIn { path, span } => {
                let hit = self.owner_of(&path, span);
                let bytes = Target::Bytes { path, span };
                // Other instances share a picked face's bytes, but were not picked.
                if !self.is_picked(&bytes) {
                    self.set_selection(Some(bytes));
                }
                return Some(Event::Hit { hit: hit.map(Box::new) });
            }
            Command::SelectAt { x, y } => {
                let (hit, target) = self.aim(Vec2::new(x, y)).unzip();
                self.set_selection(target);
                return Some(Event::Hit { hit: hit.map(Box::new) });
            }
            Command::HoverAt { x, y } => {
                let (hit, target) = self.aim(Vec2::new(x, y)).unzip();
                let actor = hit.as_ref().and_then(|hit| hit.record.clone());
                let actor = actor.map(|it| Target::Bytes { path: it.path, span: it.span });
                self.set_hover(actor.or(target));
                return Some(Event::Hit { hit: hit.map(Box::new) });
            }
        }
        None
    }
}
