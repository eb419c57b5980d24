//! Draws one picture off screen, or a run of them.

use std::sync::{Arc, mpsc};

use glam::{Vec3, camera::rh::proj::directx};
use hexcavate_scene::keys::{GRID, MARKERS};
use hexcavate_scene::{Options, Scene, Subject};
use hexcavate_viewer::{CAM, Camera, Command, Theme, Viewer};

use crate::trace::Trace;
use crate::{Error, Gpu, Renderer, Result, Target, View};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The picture to draw. Whatever is left out is as in the explorer's default view, less the grid
/// and the markers.
/// In a level, that is from its start and through its lens. `eye` and `target` win over a `cam`
/// among the options.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Width and height.
    pub size: [u32; 2],
    pub eye: Option<[f32; 3]>,
    pub target: Option<[f32; 3]>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// The distances of the near and far planes.
    pub clip: Option<[f32; 2]>,
    pub background: Option<[u8; 3]>,
    /// 1, or by default 4.
    pub samples: Option<u32>,
    /// Whether the picture holds the alpha that materials write, rather than being opaque.
    pub keeps_alpha: bool,
    /// The clock, in seconds. A `frame` option holds the clips still.
    pub time: f64,
    pub options: Options,
}

/// Draws `scene` and gives its RGBA pixels, top row first.
pub fn snapshot(scene: Scene, request: &Snapshot) -> Result<Vec<u8>> {
    snapshot_on(wgpu::InstanceDescriptor::new_without_display_handle_from_env(), scene, request)
}

/// As [`snapshot`], on a back end of the caller's choice.
pub fn snapshot_on(
    back_end: wgpu::InstanceDescriptor,
    scene: Scene,
    request: &Snapshot,
) -> Result<Vec<u8>> {
    let (mut picture, still) = (Vec::new(), Film { frames: 1, seconds: 0.0, turns: false });
    film_on(back_end, scene, request, &still, &mut |pixels| picture = pixels).map(|()| picture)
}

/// Pictures at even steps. The one after the last would be at the end.
pub struct Film {
    pub frames: u32,
    pub seconds: f64,
    /// Whether the camera goes once round.
    pub turns: bool,
}

/// As [`snapshot`], and gives `add` each picture in turn.
pub fn film(
    scene: Scene,
    request: &Snapshot,
    film: &Film,
    add: &mut dyn FnMut(Vec<u8>),
) -> Result<()> {
    film_on(
        wgpu::InstanceDescriptor::new_without_display_handle_from_env(),
        scene,
        request,
        film,
        add,
    )
}

/// How these pixels of that picture get their colours. It needs no GPU.
pub fn trace_pixels(scene: Scene, request: &Snapshot, pixels: &[[u32; 2]]) -> Result<Vec<Trace>> {
    let (viewer, view) = staged(scene, request, false)?;
    pixels.iter().map(|&pixel| Trace::of(&viewer, &view, pixel)).collect()
}

fn staged(mut scene: Scene, request: &Snapshot, turns: bool) -> Result<(Viewer, View)> {
    let [width, height] = request.size.map(|side| side as f32);
    require(width > 0.0 && height > 0.0, "the picture must be at least 1x1")?;
    if let Some(fov) = request.fov {
        require(fov > 0.0 && fov < 180.0, "the field of view must be between 0 and 180 degrees")?;
    }
    let mut viewer = Viewer::default();
    // A level's rules go by the lens.
    if let Subject::Level(level) = &mut scene.subject {
        level.fov = request.fov.unwrap_or(level.fov);
        viewer.apply(Command::Resize { width, height, scale: 1.0 });
    }
    if request.background.is_some_and(|colour| colour.map(u32::from).iter().sum::<u32>() > 3 * 127)
    {
        viewer.apply(Command::SetTheme { theme: Theme::Light });
    }
    let mut options = request.options.clone();
    MARKERS.set(&mut options, MARKERS.given(&request.options).unwrap_or("0"));
    viewer.show(scene, &options, CAM.text(&options));
    viewer.set_time(request.time);
    let view = request.view(&viewer, turns)?;
    // Billboards and backdrops follow the viewer's camera.
    viewer.place_camera(view.camera);
    Ok((viewer, view))
}

fn film_on(
    back_end: wgpu::InstanceDescriptor,
    scene: Scene,
    request: &Snapshot,
    film: &Film,
    add: &mut dyn FnMut(Vec<u8>),
) -> Result<()> {
    let (mut viewer, view) = staged(scene, request, film.turns)?;
    let samples = request.samples.unwrap_or(4);
    require(matches!(samples, 1 | 4), "the number of samples must be 1 or 4")?;

    let instance = wgpu::Instance::new(back_end);
    let gpu = pollster::block_on(Gpu::request(&instance, None)).map_err(|error| match error {
        Error::NoAdapter(_) => Error::NoAdapter(
            "install a Vulkan, Metal or DirectX 12 driver (Mesa's lavapipe needs no GPU)".into(),
        ),
        other => other,
    })?;
    // Left to itself, wgpu panics on an error such as running out of memory.
    let (report, failures) = mpsc::channel();
    gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        report.send(error.to_string()).ok();
    }));
    let target = Target { format: FORMAT, samples, keeps_alpha: request.keeps_alpha };
    let mut draw = || {
        let texture = gpu.attachment(view.size, FORMAT, wgpu::TextureUsages::COPY_SRC, 1)?;
        let mut renderer = Renderer::new(gpu.clone(), target)?;
        renderer.set_pipeline_budget(None);
        renderer.load(viewer.scene())?;
        for frame in 0..film.frames {
            let share = f64::from(frame) / f64::from(film.frames);
            let camera = view.camera.circled(if film.turns { share } else { 0.0 });
            if frame > 0 {
                viewer.set_time(request.time + share * film.seconds);
                viewer.place_camera(camera);
            }
            renderer.draw(&viewer, &View { camera, ..view }, &texture)?;
            add(read_back(&gpu, texture.texture())?);
        }
        Ok(())
    };
    let outcome = draw();
    failures.try_recv().map_or(outcome, |cause| Err(Error::Device(cause)))
}

impl Snapshot {
    fn view(&self, viewer: &Viewer, turns: bool) -> Result<View> {
        let [width, height] = self.size;
        let aspect = width as f32 / height as f32;
        let fov = self.fov.unwrap_or(viewer.fov());

        let usual = || {
            if turns {
                viewer.turntable_camera(fov, aspect)
            } else {
                viewer.default_camera(fov, aspect)
            }
        };
        let mut camera = viewer.placed_camera().unwrap_or_else(usual);
        camera.target = self.target.map_or(camera.target, Vec3::from);
        require(camera.target.is_finite(), "the target must be finite")?;
        if let Some(eye) = self.eye {
            camera = Camera::looking(eye.into(), camera.target)
                .ok_or(Error::BadRequest("the eye must be finite, and apart from the target"))?;
        }
        let clip_from_view = match self.clip {
            Some([near, far]) => {
                let are_usable = 0.0 < near && near < far && far.is_finite();
                require(are_usable, "the clip planes need 0 < near < far")?;
                // Swapping the planes reverses depth.
                directx::perspective(fov.to_radians(), aspect, far, near)
            }
            None => viewer.clip_from_view(camera, fov, aspect),
        };
        let background = self.background.unwrap_or(viewer.theme().background());
        Ok(View {
            size: self.size,
            scale: 1.0,
            camera,
            clip_from_view,
            background,
            grid: GRID.given_toggle(&self.options) == Some(true),
            is_graded: true,
        })
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadRequest(otherwise)) }
}

fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row = texture.width() * 4;
    let stride = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let size = u64::from(stride) * u64::from(texture.height());
    let buffer = gpu.empty_buffer("the picture", size, wgpu::BufferUsages::MAP_READ)?;
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };

    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    gpu.queue.submit([encoder.finish()]);
    // A failure to map shows below, as a range that cannot be had.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(Error::device)?;
    let mapped = buffer.get_mapped_range(..).map_err(Error::device)?;
    let rows: Vec<_> =
        mapped.chunks(stride as usize).map(|padded| &padded[..row as usize]).collect();
    Ok(rows.concat())
}
