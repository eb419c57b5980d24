//! What changes with time: clips, scripts, flight and textures that cycle.

use super::{Event, Shade, Viewer};
use hexcavate_scene::{Layer, TICKS_PER_SECOND};

impl Viewer {
    /// Sets the clock, in seconds since the scene was shown.
    pub fn set_time(&mut self, seconds: f64) {
        self.refresh_plot();
        let clock = self.player.own_clock;
        self.player.step(seconds);
        // A unit's textures keep its script's time, so that a link gives the whole picture.
        let scripted = self.scene.script().and(self.player.own_clock);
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
        let has_run = self.scene.level().is_some() && clock != self.player.own_clock;
        self.play(flown.is_some() || has_run);
    }

    /// The time at which the picture next changes by itself, if it ever does. While clips play
    /// or the camera flies, that is no later than now.
    pub fn next_change(&self) -> Option<f64> {
        let is_moving = self.is_flying() && self.flight.is_moving();
        let playing = (is_moving || self.player.is_playing(&self.scene.clips)).then_some(self.tick);
        if self.scene.script().is_some() {
            return playing.map(|_| 0.0);
        }
        playing.or_else(|| self.next_change_tick()).map(|tick| tick as f64 / TICKS_PER_SECOND)
    }

    /// An [`Event::Frame`], if the scene has clips or is a level.
    pub fn playhead(&self) -> Option<Event> {
        self.player.playhead(&self.scene)
    }

    /// `is_stale` says that a level has changed, whatever its clips do.
    pub(super) fn play(&mut self, is_stale: bool) {
        if self.player.apply(&mut self.scene) || is_stale {
            self.restage();
            if self.morph_weights().ne(&self.overlaid_weights) {
                self.build_overlays();
            } else if self.has_stale_wires() {
                self.build_guides();
            }
        }
        if self.guided_effects.iter().copied().ne(self.effects().map(|it| it.0)) {
            self.build_guides();
            self.revision += 1;
        }
    }

    fn next_change_tick(&self) -> Option<u64> {
        // A level has one clock, which its textures do not outrun.
        if self.settings.shade != Shade::Textured || self.scene.level().is_some() {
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
}
