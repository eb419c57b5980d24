//! A large generated stage, and any real ones, from the disc to the screen. A frame's time is the
//! CPU time of the thread that draws it, so it leaves out a software GPU's threads and other
//! programs. An argument keeps to the stages whose names start with it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use hexcavate_document::View as Content;
use hexcavate_engine::Explorer;
use hexcavate_render::{Gpu, Renderer, Target, View};
use hexcavate_samples::tp::large;
use hexcavate_scene::{Options, Scene};
use hexcavate_vfs::{HostEntry, Mount, disk};
use hexcavate_viewer::{Camera, Command, Viewer};
use pollster::block_on;

const SIZE: [u32; 2] = [1280, 720];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
const FRAMES: u32 = 40;
const VISITS: usize = 20;
const MB: f64 = 1e6;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
static HEAP_BYTES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HEAP_BYTES.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        HEAP_BYTES.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        unsafe { System.realloc(pointer, layout, size) }
    }
}

#[derive(Clone, Copy)]
struct Cost {
    milliseconds: f64,
    allocations: usize,
}

fn thread_milliseconds() -> f64 {
    1e3 * hexcavate_benches::thread_seconds()
}

fn cost(work: impl FnOnce()) -> Cost {
    let (start, before) = (thread_milliseconds(), ALLOCATIONS.get());
    work();
    Cost { milliseconds: thread_milliseconds() - start, allocations: ALLOCATIONS.get() - before }
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

struct Screen {
    gpu: Gpu,
    renderer: Renderer,
    target: wgpu::TextureView,
    viewer: Viewer,
    seconds: f64,
}

impl Screen {
    fn new() -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = block_on(Gpu::request(&instance, None)).unwrap();
        let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE[0], height: SIZE[1], depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let kind = Target { format: FORMAT, samples: 4, keeps_alpha: false };
        let mut viewer = Viewer::default();
        viewer.apply(Command::Resize { width: SIZE[0] as f32, height: SIZE[1] as f32, scale: 1. });
        Self {
            renderer: Renderer::new(gpu.clone(), kind).unwrap(),
            target: target.create_view(&Default::default()),
            gpu,
            viewer,
            seconds: 0.,
        }
    }

    fn view(&self) -> View {
        View::of(&self.viewer, SIZE[0]).unwrap()
    }

    fn wait(&self) {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    fn draw(&mut self) {
        self.renderer.draw(&self.viewer, &self.view(), &self.target).unwrap();
        self.wait();
    }

    fn show(&mut self, scene: Scene, options: &Options) {
        self.seconds = 0.;
        self.viewer.show(scene, options, None);
        self.renderer.load(self.viewer.scene()).unwrap();
        self.draw();
    }

    /// Moves the clock and the camera on, and decides what to draw. Once steady, this never calls wgpu.
    fn advance(&mut self) {
        self.seconds += 1. / 60.;
        self.viewer.set_time(self.seconds);
        let camera = self.viewer.camera();
        let sway = 0.1 * (3. * self.seconds as f32).cos();
        self.viewer.place_camera(Camera { yaw: camera.yaw + sway, ..camera });
        self.renderer.prepare(&self.viewer, &self.view()).unwrap();
    }

    /// Megabytes on Rust's heap, in GPU allocations, and resident.
    fn memory(&self) -> [f64; 3] {
        let gpu = self.gpu.device.generate_allocator_report();
        let pages = std::fs::read_to_string("/proc/self/statm").ok();
        let pages = pages.and_then(|text| text.split(' ').nth(1)?.parse::<f64>().ok());
        let gpu = gpu.map_or(f64::NAN, |it| it.total_allocated_bytes as f64);
        [HEAP_BYTES.load(Relaxed) as f64, gpu, pages.unwrap_or(f64::NAN) * 4096.].map(|it| it / MB)
    }

    /// Whether steady frames from here meet their targets.
    fn fly(&mut self, name: &str) -> bool {
        while self.renderer.has_pending_work() {
            self.draw();
        }
        // Looping animations must each have come round once.
        for _ in 0..600 {
            self.advance();
        }
        let made = self.renderer.counters().objects_made;
        let frames = (0..FRAMES).map(|_| {
            let ours = cost(|| self.advance());
            let upload = cost(|| self.renderer.upload());
            let submit = cost(|| self.renderer.submit(&self.target));
            self.wait();
            let bare = cost(|| self.renderer.submit(&self.target));
            self.wait();
            [ours, upload, submit, bare]
        });
        let frames: Vec<_> = frames.collect();
        let time = |steps: std::ops::Range<usize>| {
            median(frames.iter().map(|it| it[steps.clone()].iter().map(|it| it.milliseconds).sum()))
        };
        let allocations = |step: usize| median(frames.iter().map(|it| it[step].allocations as f64));
        let ours: usize = frames.iter().map(|it| it[0].allocations).sum();
        let (counters, whole, bare) = (self.renderer.counters(), time(0..3), time(3..4));
        let made = counters.objects_made - made;
        println!("\n{name}: {counters:?}");
        println!(
            "  {whole:.2} ms a frame: {:.2} to animate and plan, {:.2} to upload, {:.2} to submit",
            time(0..1),
            time(1..2),
            time(2..3)
        );
        println!("  {bare:.2} ms for the bare draws; ratio {:.2}", whole / bare);
        println!("  in {FRAMES} frames: {made} GPU objects made, {ours} allocations of ours");
        println!(
            "  wgpu's allocations a frame: {} to upload, {} to submit, {} for the bare draws",
            allocations(1),
            allocations(2),
            allocations(3)
        );
        whole <= 1.3 * bare && ours == 0 && made == 0
    }
}

fn open(image: &Rc<Vec<u8>>, options: &Options) -> Scene {
    let folder = Rc::new(vec![HostEntry::file("large.iso", image.clone())]);
    let explorer = block_on(Explorer::mount(vec![Mount { name: "bench".into(), folder }])).unwrap();
    load(&explorer, &format!("large.iso/{}", large::PATH), options)
}

fn load(explorer: &Explorer, path: &str, options: &Options) -> Scene {
    match block_on(explorer.load(path, options)).unwrap().view {
        Content::Scene(scene) => *scene,
        _ => panic!("the stage did not open as a scene"),
    }
}

fn overlays() -> Options {
    ["collision", "routes", "volumes"].map(|key| (key.into(), "1".into())).into()
}

/// Whether each of the game's stages, with all its rooms, meets the targets.
fn real_stages(screen: &mut Screen, prefix: &str) -> bool {
    let Some(game) = hexcavate_samples::games("twilight-princess") else { return true };
    let mut passes = true;
    let folders = std::fs::read_dir(game.join("files/res/Stage")).unwrap();
    let names: BTreeSet<_> =
        folders.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    for name in names.iter().filter(|name| name.starts_with(prefix)) {
        for (options, with) in [(Options::new(), ""), (overlays(), ", with the overlays")] {
            let mut scene = Scene::default();
            let rounds = (0..3).map(|_| {
                let explorer =
                    block_on(Explorer::mount(vec![disk::mount(&game).unwrap()])).unwrap();
                let path = format!("files/res/Stage/{name}");
                scene = Scene::default();
                cost(|| scene = load(&explorer, &path, &options)).milliseconds
            });
            let assembly = rounds.fold(f64::INFINITY, f64::min);
            screen.show(scene, &options);
            passes &= screen.fly(&format!("{name}{with}, assembled in {assembly:.0} ms"))
                && assembly < 500.;
        }
    }
    passes
}

fn generated_stage(screen: &mut Screen) -> bool {
    let image = Rc::new(large::disc().iso());
    let (empty, plain) = (screen.memory(), Options::new());

    let start = Instant::now();
    let scene = open(&image, &plain);
    let opened = start.elapsed();
    let materials: usize = scene.models.iter().map(|model| model.materials.len()).sum();
    let (triangles, instances) = (scene.triangle_count(), scene.instances.len());
    screen.show(scene, &plain);
    let first = start.elapsed();
    let mut frames = 1;
    while screen.renderer.has_pending_work() {
        screen.draw();
        frames += 1;
    }
    let pipelines = screen.renderer.gx_pipeline_count();
    println!("{triangles} triangles, {materials} materials, {instances} instances");
    println!("read in {opened:.2?}; first picture at {first:.2?}");
    println!("all {pipelines} pipelines after {frames} frames, at {:.2?}", start.elapsed());
    println!("MB [heap, GPU, resident]: {empty:.1?} empty, {:.1?} open", screen.memory());

    let mut passes = screen.fly("From a corner");
    let middle = Camera { yaw: 20., pitch: 10., distance: 4000., ..Camera::default() };
    screen.viewer.place_camera(middle);
    passes &= screen.fly("From the middle");

    screen.show(open(&image, &overlays()), &overlays());
    screen.viewer.place_camera(middle);
    passes &= screen.fly("From the middle, with collision, routes and volumes");

    let visits = (0..VISITS).map(|_| {
        screen.show(open(&image, &plain), &plain);
        screen.show(Scene::default(), &plain);
        screen.memory()
    });
    let left: Vec<_> = visits.collect();
    println!("\nMB [heap, GPU, resident] after leaving");
    for visit in [1, 2, VISITS / 2, VISITS] {
        println!("  visit {visit}: {:.2?}", left[visit - 1]);
    }
    // What is resident also depends on what the C allocator keeps.
    passes && !(0..2).any(|kind| left[VISITS - 1][kind] > left[0][kind] + 0.5)
}

fn main() -> ExitCode {
    let (mut screen, prefix) = (Screen::new(), std::env::args().nth(1).unwrap_or_default());
    println!("{}, {SIZE:?} with 4 samples", screen.gpu.adapter.get_info().name);
    let mut passes = !"F_HX900".starts_with(&prefix) || generated_stage(&mut screen);
    passes &= real_stages(&mut screen, &prefix);
    if !passes {
        eprintln!("a target was missed");
    }
    ExitCode::from(u8::from(!passes))
}
