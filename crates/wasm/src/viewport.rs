//! The drawing worker's half of the engine: a viewer, and a screen for it when there is a GPU.
//!
//! `hexcavate-webgl` compiles this file too, so it holds nothing that is for one back end only.

use hexcavate_render::{Gpu, Renderer, Target, View};
use hexcavate_scene::{Options, Scene, movie};
use hexcavate_viewer::{Camera, Event, Viewer};
use js_sys::{Function, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

const SAMPLES: u32 = 4;

/// A device, and the canvas that it draws on.
#[wasm_bindgen]
pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    /// The viewer's revision when it was last drawn.
    drawn: Option<u64>,
}

#[wasm_bindgen]
impl Screen {
    /// `on_lost` is called if the device goes away, after which the screen is of no use.
    pub async fn connect(canvas: OffscreenCanvas, on_lost: Function) -> Result<Screen, JsError> {
        console_error_panic_hook::set_once();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas))?;
        let gpu = Gpu::request(&instance, Some(&surface)).await?;
        gpu.device.set_device_lost_callback(move |_, _| call(&on_lost));

        // The size stays 0 until the first frame configures the surface.
        let mut config = surface
            .get_default_config(&gpu.adapter, 0, 0)
            .ok_or_else(|| JsError::new("the graphics adapter cannot draw on a canvas"))?;
        config.format = config.format.remove_srgb_suffix();
        let target = Target { format: config.format, samples: SAMPLES, keeps_alpha: false };
        let renderer = Renderer::new(gpu.clone(), target)?;
        Ok(Self { gpu, surface, config, renderer, drawn: None })
    }
}

impl Screen {
    fn view(&self, viewer: &Viewer) -> Option<View> {
        View::of(viewer, self.gpu.device.limits().max_texture_dimension_2d)
    }

    fn draw(&mut self, viewer: &Viewer, view: &View) -> Result<(), JsError> {
        if [self.config.width, self.config.height] != view.size {
            [self.config.width, self.config.height] = view.size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(frame)
        | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) = self.surface.get_current_texture()
        else {
            return Err(JsError::new("the canvas cannot be drawn on"));
        };
        self.renderer.draw(viewer, view, &frame.texture.create_view(&Default::default()))?;
        self.gpu.queue.present(frame);
        Ok(())
    }
}

/// Answers the page's commands with or without a screen.
#[wasm_bindgen]
pub struct ViewportEngine {
    viewer: Viewer,
    screen: Option<Screen>,
    /// The labels last given out, and the camera that they hold for unless they are stale.
    labels: Option<Event>,
    labelled: Option<Camera>,
}

#[wasm_bindgen]
impl ViewportEngine {
    pub fn create() -> Self {
        console_error_panic_hook::set_once();
        Self { viewer: Viewer::default(), screen: None, labels: None, labelled: None }
    }

    /// Takes a screen, and uploads the scene to it.
    pub fn attach(&mut self, screen: Screen) -> Result<(), JsError> {
        Ok(self.screen.insert(screen).renderer.load(self.viewer.scene())?)
    }

    pub fn detach(&mut self) {
        self.screen = None;
    }

    /// Shows the scene in `bytes`, or none. `options` is a `Record<string, string>`.
    pub fn show(
        &mut self,
        bytes: Option<Vec<u8>>,
        options: JsValue,
        camera: Option<String>,
    ) -> Result<(), JsError> {
        let options: Options = serde_wasm_bindgen::from_value(options)?;
        let scene = bytes
            .map(|bytes| Scene::from_bytes(&bytes, &hexcavate_engine::ANIMATORS))
            .transpose()?;
        self.viewer.show(scene.unwrap_or_default(), &options, camera.as_deref());
        self.labelled = None;
        if let Some(screen) = &mut self.screen {
            screen.renderer.load(self.viewer.scene())?;
        }
        Ok(())
    }

    /// Does now what the first pick would have to.
    #[wasm_bindgen(js_name = preparePicking)]
    pub fn prepare_picking(&mut self) {
        self.viewer.prepare_picking();
    }

    /// Adds a later part of the level that is shown.
    pub fn append(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        self.viewer.append(Scene::from_bytes(bytes, &hexcavate_engine::ANIMATORS)?);
        self.labelled = None;
        if let Some(screen) = &mut self.screen {
            screen.renderer.append(self.viewer.scene())?;
        }
        Ok(())
    }

    /// Whether the level that is shown has more parts to come.
    #[wasm_bindgen(js_name = awaitsPart)]
    pub fn awaits_part(&self) -> bool {
        self.viewer.scene().level().is_some_and(|level| level.awaits_part)
    }

    /// Does now some of what the first view would have to.
    #[wasm_bindgen(js_name = warmUp)]
    pub fn warm_up(&self) -> Result<(), JsError> {
        Ok(self.screen.as_ref().map_or(Ok(()), |screen| screen.renderer.warm_up())?)
    }

    /// Whether the last frame left something out, which the next will get to.
    #[wasm_bindgen(js_name = isIncomplete)]
    pub fn is_incomplete(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.renderer.is_incomplete())
    }

    /// Whether another frame would make pipelines, if only for what is out of view.
    #[wasm_bindgen(js_name = hasPendingWork)]
    pub fn has_pending_work(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.renderer.has_pending_work())
    }

    /// Sets the clock without drawing, so that a key counts from the moment that it changed.
    pub fn advance(&mut self, seconds: f64) {
        self.viewer.set_time(seconds);
    }

    #[wasm_bindgen(js_name = isFlying)]
    pub fn is_flying(&self) -> bool {
        self.viewer.is_flying()
    }

    /// A `labels` event, or null if they are as they were.
    pub fn labels(&mut self) -> Result<JsValue, JsError> {
        let camera = self.viewer.camera();
        let is_still = self.viewer.scene().script().is_none();
        if self.screen.is_none() || (is_still && self.labelled.replace(camera) == Some(camera)) {
            return Ok(JsValue::NULL);
        }
        let event = Event::Labels { labels: self.viewer.labels(), legend: self.viewer.legend() };
        if self.labels.replace(event.clone()).as_ref() == Some(&event) {
            return Ok(JsValue::NULL);
        }
        to_page(Some(event))
    }

    /// Whether a level is running, and so has a playhead that is never still.
    #[wasm_bindgen(js_name = isRunning)]
    pub fn is_running(&self) -> bool {
        self.viewer.scene().level().is_some()
            && matches!(self.viewer.playhead(), Some(Event::Frame { playing: true, .. }))
    }

    /// Takes a `Command`, and gives an `Event` or null.
    pub fn apply(&mut self, command: JsValue) -> Result<JsValue, JsError> {
        self.labelled = None;
        to_page(self.viewer.apply(crate::tagged::read(&command, "type")?))
    }

    /// Draws the scene as it is `seconds` after it was shown, unless nothing has changed or there
    /// is nowhere to draw. The promise settles when the device has finished.
    pub fn draw(&mut self, seconds: f64) -> Result<Option<Promise>, JsError> {
        self.viewer.set_time(seconds);
        let revision = Some(self.viewer.revision());
        let has_work = self.has_pending_work();
        let Some(screen) = self.screen.as_mut().filter(|it| has_work || it.drawn != revision)
        else {
            return Ok(None);
        };
        let Some(view) = screen.view(&self.viewer) else {
            return Ok(None);
        };
        screen.drawn = revision;
        screen.draw(&self.viewer, &view)?;
        Ok(Some(Promise::new(&mut |resolve, _| {
            screen.gpu.queue.on_submitted_work_done(move || call(&resolve));
        })))
    }

    /// Lets WebGL2 notice that a frame is finished. WebGPU needs no asking.
    pub fn poll(&self) {
        if let Some(screen) = &self.screen {
            // A lost device is reported by other means.
            screen.gpu.device.poll(wgpu::PollType::Poll).ok();
        }
    }

    /// Draws the scene alone over a grey, for the caller to read from the canvas. Says whether it
    /// has a wash or bloom, which `is_graded` switches.
    #[wasm_bindgen(js_name = drawBare)]
    pub fn draw_bare(&mut self, grey: u8, is_graded: bool) -> Result<bool, JsError> {
        let screen = self.screen.as_mut().ok_or_else(|| JsError::new("nothing can be drawn"))?;
        let view = screen.view(&self.viewer).ok_or_else(|| JsError::new("the view is hidden"))?;
        self.viewer.set_bare(true);
        screen.renderer.set_pipeline_budget(None);
        let view = View { background: [grey; 3], grid: false, is_graded, ..view };
        let drawn = screen.draw(&self.viewer, &view);
        screen.renderer.set_pipeline_budget(Some(Renderer::PIPELINES_PER_FRAME));
        self.viewer.set_bare(false);
        drawn.map(|()| screen.renderer.has_grading())
    }

    /// The `Trace` of the pixel at a point of the view.
    pub fn trace(&self, x: f32, y: f32) -> Result<JsValue, JsError> {
        trace::at(&self.viewer, self.screen.as_ref().and_then(|it| it.view(&self.viewer)), [x, y])
    }

    /// Where the scene's clips stand: a `frame` event, or null if it has none.
    pub fn playhead(&self) -> Result<JsValue, JsError> {
        to_page(self.viewer.playhead())
    }

    /// The time at which a picture that can be seen next changes by itself.
    #[wasm_bindgen(js_name = nextChange)]
    pub fn next_change(&self) -> Option<f64> {
        self.screen.as_ref()?.view(&self.viewer)?;
        self.viewer.next_change()
    }
}

mod trace {
    use hexcavate_render::trace::Trace;

    use super::{JsError, JsValue, Serialize, View, Viewer};

    #[inline(never)]
    pub(super) fn at(
        viewer: &Viewer,
        view: Option<View>,
        point: [f32; 2],
    ) -> Result<JsValue, JsError> {
        let view = view.ok_or_else(|| JsError::new("nothing is being drawn"))?;
        let trace = Trace::of(viewer, &view, point.map(|it| (it * view.scale) as u32))?;
        Ok(trace.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
    }
}

fn to_page(event: Option<Event>) -> Result<JsValue, JsError> {
    Ok(event.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn call(callback: &Function) {
    callback.call0(&JsValue::NULL).unwrap_throw();
}

/// A GIF or an APNG that is being made.
#[wasm_bindgen]
pub struct Movie(movie::Movie);

#[wasm_bindgen]
impl Movie {
    pub fn start(
        suffix: &str,
        width: u32,
        height: u32,
        seconds: f64,
        rate: u16,
    ) -> Result<Self, JsError> {
        let kind =
            movie::Kind::of_suffix(suffix).ok_or_else(|| JsError::new("there is no such kind"))?;
        Ok(Self(movie::Movie::new(kind, [width, height], seconds, rate)?))
    }

    pub fn add(&mut self, rgba: Vec<u8>) {
        self.0.add(rgba);
    }

    pub fn finish(self) -> Result<Vec<u8>, JsError> {
        Ok(self.0.finish()?)
    }
}
