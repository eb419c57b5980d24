//! What a level's frames cost, by the renderer's counters, and the order of their draws.

use glam::{Mat4, Vec3, vec3};
use hexcavate_render::{Counters, Gpu, Renderer, Snapshot, Target, View, snapshot};
use hexcavate_samples::j3d::{Material, Model};
use hexcavate_samples::tp::Palette;
use hexcavate_scene::{DrawList, Instance, Scene};
use hexcavate_tp::Presets;
use hexcavate_viewer::{Camera, Command, Viewer};

use crate::support::options;
use crate::tiny_stage::{panels, parts, stage};

const AHEAD: Vec3 = vec3(0., 0., -1000.);
const SIDE: u32 = 16;

/// A level with one room, which holds these models.
fn world(models: &[(&str, Model)]) -> Scene {
    let parts = parts(&stage(Palette::default(), models), Presets::default(), "");
    let whole = parts.into_iter().reduce(|mut whole, part| {
        whole.append(part);
        whole
    });
    whole.unwrap()
}

fn plain() -> Material {
    Material::new("plain")
}

/// Each count of stages needs a pipeline of its own.
fn with_stages(count: usize) -> Material {
    Material { stages: plain().stages.repeat(count), ..plain() }
}

pub struct Screen {
    pub viewer: Viewer,
    pub renderer: Renderer,
    target: wgpu::TextureView,
    gpu: Gpu,
}

impl Screen {
    pub fn showing(scene: Scene) -> Self {
        let mut viewer = Viewer::default();
        viewer.apply(Command::Resize { width: SIDE as f32, height: SIDE as f32, scale: 1. });
        viewer.show(scene, &Default::default(), None);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = pollster::block_on(Gpu::request(&instance, None)).unwrap();
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let mut renderer =
            Renderer::new(gpu.clone(), Target { format, samples: 4, keeps_alpha: false }).unwrap();
        renderer.load(viewer.scene()).unwrap();
        Self { viewer, renderer, target: target.create_view(&Default::default()), gpu }
    }

    /// Of the last frame.
    pub fn middle_pixel(&self) -> Vec<u8> {
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let origin = wgpu::Origin3d { x: SIDE / 2, y: SIDE / 2, z: 0 };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..self.target.texture().as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() },
            wgpu::Extent3d::default(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }

    /// From the origin.
    fn look_at(&mut self, target: Vec3) -> Counters {
        self.viewer.place_camera(Camera::looking(Vec3::ZERO, target).unwrap());
        self.draw()
    }

    pub fn draw(&mut self) -> Counters {
        let view = View::of(&self.viewer, SIDE).unwrap();
        self.renderer.draw(&self.viewer, &view, &self.target).unwrap();
        self.renderer.counters()
    }
}

#[test]
fn meshes_out_of_view_are_culled_and_turning_to_them_makes_nothing() {
    // The lens of 60 degrees reaches 577 to each side. The second square pokes in, and the third
    // and fourth just miss.
    let places = [AHEAD, AHEAD.with_x(670.), AHEAD.with_x(685.), AHEAD.with_y(-685.), -AHEAD];
    let squares = (1..).zip(places).map(|(count, at)| (with_stages(count), at, 100.));
    let mut screen = Screen::showing(world(&[("model", panels(squares))]));
    // What is out of view gets its pipelines in the second frame.
    screen.look_at(AHEAD);
    let first = screen.look_at(AHEAD);
    assert_eq!((first.draw_calls, first.triangles, first.copied_frame), (2, 4, false));
    for (seconds, target, calls) in [(1., -AHEAD, 1), (2., Vec3::Y, 0), (3., AHEAD, 2)] {
        screen.viewer.set_time(seconds);
        let next = screen.look_at(target);
        assert_eq!((next.draw_calls, next.objects_made), (calls, first.objects_made));
    }
}

#[test]
fn one_call_draws_every_instance_of_a_shape_that_is_in_view() {
    let shapes = [(plain(), Vec3::ZERO, 10.), (plain().translucent(), Vec3::Z, 10.)];
    let mut scene = world(&[("model", panels(shapes))]);
    scene.models[0].list = DrawList::Actors;
    let places = (0..30_u8).map(|n| AHEAD * f32::from(n + 1) * if n < 20 { 1. } else { -1. });
    scene.instances = places.map(|at| Instance::new(0, Mat4::from_translation(at))).collect();
    scene.instances[3].visible = false;
    let counters = Screen::showing(scene).look_at(AHEAD);
    assert_eq!((counters.draw_calls, counters.triangles), (2, 19 * 4));
}

#[test]
fn shapes_of_one_material_share_a_call_unless_a_hidden_one_parts_them() {
    let mut model = panels([(); 3].map(|()| (plain(), AHEAD, 100.)));
    model.shapes.iter_mut().for_each(|shape| shape.material = 0);
    let mut scene = world(&[("model", model)]);
    let whole = Screen::showing(scene.clone()).look_at(AHEAD);
    assert_eq!((whole.draw_calls, whole.triangles), (1, 6));
    scene.models[0].shapes[1].visible = false;
    let parted = Screen::showing(scene).look_at(AHEAD);
    assert_eq!((parted.draw_calls, parted.triangles), (2, 4));
}

#[test]
fn solid_draws_are_grouped_by_pipeline_but_do_not_pass_one_that_blends() {
    let changes = |second: Material| {
        let model = || panels([plain(), second.clone()].map(|it| (it, AHEAD, 100.)));
        let scene = world(&[("model", model()), ("model1", model()), ("model2", model())]);
        Screen::showing(scene).look_at(AHEAD).pipeline_changes
    };
    assert_eq!(changes(with_stages(2)), 2);
    assert_eq!(changes(Material { blend: [1, 4, 5, 3], ..plain() }), 6);
}

#[test]
fn pipelines_are_made_over_several_frames_and_first_for_what_is_in_view() {
    let places = [[-AHEAD; 8], [AHEAD; 8]].concat();
    let squares = (1..).zip(places).map(|(count, at)| (with_stages(count), at, 100.));
    let mut screen = Screen::showing(world(&[("model", panels(squares))]));
    screen.renderer.set_pipeline_budget(Some(5));
    // The 8 ahead take two frames. The 8 behind then get a quarter of the budget, rounded up.
    for (frame, made) in [5, 8, 10, 12, 14, 16].into_iter().enumerate() {
        let (calls, renderer) = (screen.look_at(AHEAD).draw_calls, &screen.renderer);
        assert_eq!((calls, renderer.gx_pipeline_count()), (made.min(8), made));
        assert_eq!(
            (renderer.is_incomplete(), renderer.has_pending_work()),
            (frame == 0, made < 16)
        );
    }
}

#[test]
fn warming_up_leaves_the_scene_as_it_was() {
    let mut screen = Screen::showing(world(&[("model", panels([(plain(), AHEAD, 100.)]))]));
    // A fault in its draws would panic here.
    screen.renderer.warm_up().unwrap();
    assert_eq!(screen.look_at(AHEAD).triangles, 2);
}

#[test]
fn appending_uploads_only_what_is_new() {
    let of = |count| world(&[("model", panels((0..count).map(|_| (plain(), AHEAD, 100.))))]);
    let [after_one, after_many] = [1, 20].map(|count| {
        let mut screen = Screen::showing(of(count));
        let before = screen.look_at(AHEAD).objects_made;
        screen.viewer.append(of(2));
        screen.renderer.append(screen.viewer.scene()).unwrap();
        let after = screen.look_at(AHEAD);
        assert_eq!(after.draw_calls, count + 2);
        after.objects_made - before
    });
    assert_eq!(after_one, after_many);
}

#[test]
fn lists_are_drawn_in_order_and_translucent_scenery_from_last_to_first() {
    use DrawList::{Actors, AfterCopy, Backdrop, LateScenery, Scenery};
    // Neither tests depth, so the one drawn later shows. The first is the nearer.
    let shown = |pair: [(DrawList, bool); 2]| {
        let [first, second] = [0, 1].map(|index| {
            let (colour, is_translucent) = ([255 * index as u8; 4], pair[index].1);
            let material = Material { colour, is_translucent, depth: [0, 3, 0], ..plain() };
            panels([(material, AHEAD, 1000.)])
        });
        let mut scene = world(&[("model", first), ("model1", second)]);
        scene.instances[1].world_from_model = Mat4::from_translation(AHEAD);
        [scene.models[0].list, scene.models[1].list] = pair.map(|it| it.0);
        let request =
            Snapshot { size: [1, 1], options: options("markers=0"), ..Snapshot::default() };
        snapshot(scene, &request).unwrap()[0]
    };
    let order = [
        (Backdrop, true),
        (Scenery, false),
        (LateScenery, false),
        (Actors, false),
        (Scenery, true),
        (LateScenery, true),
        (Actors, true),
        (AfterCopy, false),
        (AfterCopy, true),
    ];
    for pair in order.windows(2) {
        assert_eq!([shown([pair[0], pair[1]]), shown([pair[1], pair[0]])], [255, 0], "{pair:?}");
    }
    assert_eq!([Backdrop, Scenery, Actors].map(|list| shown([(list, true); 2])), [255, 0, 0]);
}
