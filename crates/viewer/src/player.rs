//! The clocks of a scene's clips.

use super::{Event, Settings};
use hexcavate_scene::{Clip, FrameInput, Looping, Scene, Subject, TICKS_PER_SECOND};

#[derive(Default)]
pub(super) struct Player {
    /// For each clip, how many frames it has run.
    clocks: Vec<f64>,
    /// How many frames a script has run, or a level and each of its clips with it.
    pub own_clock: Option<f64>,
    /// The frame that each clip was last set to.
    shown: Vec<f32>,
    /// For each model, whether it [shows](Scene::find_shown), and then whether its clips are due.
    wanted: Vec<bool>,
    due: Vec<bool>,
    /// The time of the last step, unless playing has only just begun.
    stepped_at: Option<f64>,
    paused: bool,
    speed: f64,
    repeat: Option<bool>,
}

impl Player {
    pub fn new(scene: &Scene, settings: &Settings) -> Self {
        let clips = &scene.clips;
        let mut player = Self {
            own_clock: (scene.level().map(|_| 0.0))
                .or(scene.script().map(|script| *script.timeline().start())),
            clocks: vec![0.0; clips.len()],
            shown: vec![f32::NAN; clips.len()],
            ..Self::default()
        };
        player.configure(clips, settings);
        Self { stepped_at: Some(0.0), ..player }
    }

    /// Takes on clips that were added, as if they had run from the start.
    pub fn extend(&mut self, clips: &[Clip]) {
        self.clocks.resize(clips.len(), self.own_clock.unwrap_or(0.0));
        self.shown.resize(clips.len(), f32::NAN);
    }

    pub fn configure(&mut self, clips: &[Clip], settings: &Settings) {
        // Nothing steps a player at rest, so the time of its last step is stale.
        if !self.is_playing(clips) {
            self.stepped_at = None;
        }
        if self.repeat != settings.repeat {
            self.clocks = self.frames(clips).map(f64::from).collect();
        }
        let was_paused = self.paused;
        (self.speed, self.repeat) = (settings.speed, settings.repeat);
        self.paused = !settings.frames.is_empty();
        if let Some(&last) = settings.frames.last() {
            let frames = settings.frames.iter().copied().chain(std::iter::repeat(last));
            self.clocks.iter_mut().zip(frames).for_each(|(clock, frame)| *clock = frame.into());
            self.own_clock = self.own_clock.map(|_| last.into());
        } else if was_paused && !self.is_playing(clips) {
            self.clocks.fill(0.0);
        }
    }

    pub fn step(&mut self, seconds: f64) {
        let elapsed = self.stepped_at.replace(seconds).map_or(0.0, |last| seconds - last);
        if !self.paused {
            let frames = elapsed.max(0.0) * TICKS_PER_SECOND * self.speed;
            self.clocks.iter_mut().chain(&mut self.own_clock).for_each(|clock| *clock += frames);
        }
    }

    /// Brings the scene to the clocks, and says whether that changed it. What does not show waits.
    pub fn apply(&mut self, scene: &mut Scene) -> bool {
        if let (Subject::Scripted(script), Some(clock)) = (&mut scene.subject, self.own_clock) {
            return script.animate(FrameInput::at(clock), &mut scene.models, &mut []);
        }
        scene.find_shown(&mut self.wanted);
        self.due.clear();
        self.due.resize(scene.models.len(), false);
        for (index, clip) in scene.clips.iter().enumerate() {
            if self.wanted[clip.model as usize] {
                let frame = self.frame(clip, self.clocks[index]);
                self.due[clip.model as usize] |=
                    std::mem::replace(&mut self.shown[index], frame) != frame;
            }
        }
        // All of a model's clips, since the later of two wins.
        for (clip, &frame) in scene.clips.iter_mut().zip(&self.shown) {
            if self.due[clip.model as usize] {
                clip.apply(frame, &mut scene.models[clip.model as usize]);
            }
        }
        self.due.contains(&true)
    }

    pub fn is_playing(&self, clips: &[Clip]) -> bool {
        let runs = |(clip, &clock): (&Clip, &f64)| self.looping(clip).runs(clock, clip.duration);
        !self.paused && (self.own_clock.is_some() || clips.iter().zip(&self.clocks).any(runs))
    }

    /// The timeline is that of the longest clip. A level's has no end.
    pub fn playhead(&self, scene: &Scene) -> Option<Event> {
        let clips = &scene.clips;
        if let Some(clock) = self.own_clock {
            return Some(Event::Frame {
                frame: clock as f32,
                duration: scene.script().map_or(0.0, |script| *script.timeline().end() as f32),
                playing: !self.paused,
            });
        }
        let all = clips.iter().zip(self.frames(clips));
        let (clip, frame) = all.reduce(|a, b| if b.0.duration > a.0.duration { b } else { a })?;
        Some(Event::Frame { frame, duration: clip.duration, playing: self.is_playing(clips) })
    }

    fn looping(&self, clip: &Clip) -> Looping {
        match (self.repeat, clip.looping) {
            (None, own) | (Some(true), own @ Looping::Bounce) => own,
            (Some(true), _) => Looping::Repeat,
            (Some(false), _) => Looping::Once,
        }
    }

    fn frames(&self, clips: &[Clip]) -> impl Iterator<Item = f32> {
        clips.iter().zip(&self.clocks).map(|(clip, &clock)| self.frame(clip, clock))
    }

    fn frame(&self, clip: &Clip, clock: f64) -> f32 {
        // A frame that is asked for by number is shown, even the one at which a loop restarts.
        match self.paused && clock <= clip.duration.into() {
            true => clock as f32,
            false => self.looping(clip).frame(clock, clip.duration),
        }
    }
}
