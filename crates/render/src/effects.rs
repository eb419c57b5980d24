//! What is done with a whole picture: its copy, the wash, bloom and the mirror.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use hexcavate_scene::{Bloom, Effects, Sampler};

use crate::{
    Result,
    gpu::{SAMPLER, TEXTURE, UNIFORM},
    owned::Owned,
    pipeline::{Pipelines, Recipe},
    texture,
};

/// The console's picture, which the blur's radius and the small buffers are measured against.
const CONSOLE: Vec2 = Vec2::new(608.0, 448.0);

/// Leaves the picture as it is.
const NO_BLOOM: Bloom =
    Bloom { is_soft: false, threshold: 255, radius: 0, gain: 0, tint: [0; 3], keep: 255 };

/// `Effects` in `effects.wgsl`.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    wash: Vec4,
    tint: Vec3,
    keep: f32,
    radius: Vec2,
    threshold: f32,
    gain: f32,
    half_size: Vec2,
    softness: f32,
    padding: f32,
}

pub struct EffectPipelines {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    module: wgpu::ShaderModule,
    // Each is made for the first frame that needs it.
    copy: Option<wgpu::RenderPipeline>,
    flip: Option<wgpu::RenderPipeline>,
    /// In the order of `Canvases::bloom`.
    bloom: Option<[wgpu::RenderPipeline; 6]>,
    /// Shares a pass with the overlays.
    combine: Option<wgpu::RenderPipeline>,
}

/// A picture at full size, and the group that reads it.
pub struct Canvas {
    pub view: Owned<wgpu::TextureView>,
    group: wgpu::BindGroup,
}

/// The textures for one size of picture.
pub struct Canvases {
    /// The finished scene, before its effects.
    pub scene: Canvas,
    /// The frame's copy. Once the scene is finished, it is free to hold the unmirrored picture.
    pub copy: Canvas,
    /// What each step of bloom reads, and which of `small` it writes.
    bloom: [(wgpu::BindGroup, usize); 6],
    small: [Owned<wgpu::TextureView>; 5],
    buffer: Owned<wgpu::Buffer>,
    /// What the buffer holds.
    uniforms: Uniforms,
}

/// Whether the picture's colours are changed.
pub fn grades(effects: &Effects) -> bool {
    effects.wash[3] > 0 || effects.bloom.is_some()
}

impl EffectPipelines {
    pub fn new(pipelines: &Pipelines) -> Self {
        let layout = pipelines.gpu.fragment_layout(&[UNIFORM, SAMPLER, TEXTURE, TEXTURE]);
        let module = pipelines.compile("effects", include_str!("shaders/effects.wgsl").into());
        let sampler = texture::sampler(&pipelines.gpu, Sampler::default());
        Self { layout, sampler, module, copy: None, flip: None, bloom: None, combine: None }
    }

    pub fn prepare(&mut self, pipelines: &Pipelines, effects: &Effects, needs_copy: bool) {
        let groups = [&self.layout];
        let recipe = |fragment| Recipe {
            groups: &groups,
            depth_compare: wgpu::CompareFunction::Always,
            ..Recipe::new(&self.module, "cover", fragment)
        };
        let flat = |fragment| pipelines.build_flat(&recipe(fragment));
        if needs_copy {
            // Materials may yet read the alpha.
            let recipe = Recipe { writes: Some(wgpu::ColorWrites::ALL), ..recipe("copy") };
            self.copy.get_or_insert_with(|| pipelines.build_flat(&recipe));
        }
        if effects.mirror {
            self.flip.get_or_insert_with(|| flat("flip"));
        }
        if grades(effects) {
            self.combine.get_or_insert_with(|| pipelines.build(&recipe("combine")));
        }
        if effects.bloom.is_some() {
            self.bloom.get_or_insert_with(|| {
                let [bright, halve, blur, merge] = ["bright", "halve", "blur", "merge"].map(flat);
                [bright, halve.clone(), blur.clone(), halve, blur, merge]
            });
        }
    }

    pub fn canvases(&self, pipelines: &Pipelines, size: [u32; 2]) -> Result<Canvases> {
        let gpu = &pipelines.gpu;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING;
        let canvas = |size| gpu.attachment(size, pipelines.target.format, usage, 1).map(Owned);
        // Any taller, and the blur's eight samples would show apart.
        let height = CONSOLE.y / 8.0;
        let width = (height * size[0] as f32 / size[1] as f32).round().clamp(1.0, 512.0);
        let eighths = |count: f32| canvas([width, height].map(|side| (side * count) as u32));
        let small = [eighths(4.0)?, eighths(2.0)?, eighths(2.0)?, eighths(1.0)?, eighths(1.0)?];
        let (scene, copy) = (canvas(size)?, canvas(size)?);
        let uniforms = Uniforms::zeroed();
        let buffer = Owned(gpu.buffer("the effects", &[uniforms], wgpu::BufferUsages::UNIFORM)?);
        let group = |source: &wgpu::TextureView, glow: &wgpu::TextureView| {
            let resources = [
                buffer.as_entire_binding(),
                wgpu::BindingResource::Sampler(&self.sampler),
                wgpu::BindingResource::TextureView(source),
                wgpu::BindingResource::TextureView(glow),
            ];
            gpu.bind(&self.layout, resources)
        };
        let [half, quarter, blurred, eighth, wide] = &small;
        let steps = [
            (&scene, &scene, 0),
            (half, half, 1),
            (quarter, quarter, 2),
            (blurred, blurred, 3),
            (eighth, eighth, 4),
            (blurred, wide, 1),
        ];
        Ok(Canvases {
            bloom: steps.map(|(source, glow, output)| (group(source, glow), output)),
            scene: Canvas { group: group(&scene, quarter), view: scene },
            copy: Canvas { group: group(&copy, quarter), view: copy },
            small,
            buffer,
            uniforms,
        })
    }

    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, from: &Canvas, to: &wgpu::TextureView) {
        cover_flat(encoder, to, self.copy.as_ref(), &from.group);
    }

    pub fn flip(&self, encoder: &mut wgpu::CommandEncoder, from: &Canvas, to: &wgpu::TextureView) {
        cover_flat(encoder, to, self.flip.as_ref(), &from.group);
    }

    /// Works out the glow of the finished scene.
    pub fn bloom(&self, encoder: &mut wgpu::CommandEncoder, canvases: &Canvases) {
        for (pipeline, (group, output)) in self.bloom.iter().flatten().zip(&canvases.bloom) {
            cover_flat(encoder, &canvases.small[*output], Some(pipeline), group);
        }
    }

    /// Draws the finished scene with its wash and glow.
    pub fn combine(&self, pass: &mut wgpu::RenderPass<'_>, canvases: &Canvases) {
        cover(pass, self.combine.as_ref(), &canvases.scene.group);
    }
}

impl Canvases {
    pub fn upload(&mut self, queue: &wgpu::Queue, effects: &Effects) {
        let size = |view: &wgpu::TextureView| {
            Vec2::new(view.texture().width() as f32, view.texture().height() as f32)
        };
        let (bloom, picture) = (effects.bloom.unwrap_or(NO_BLOOM), size(&self.scene.view));
        let unit = |byte: u8| f32::from(byte) / 255.0;
        let narrowing = (CONSOLE.x / CONSOLE.y * picture.y / picture.x).min(1.0);
        let uniforms = Uniforms {
            wash: effects.wash.map(unit).into(),
            tint: bloom.tint.map(unit).into(),
            keep: unit(bloom.keep),
            radius: Vec2::new(narrowing, 1.0) * f32::from(bloom.radius) / 6400.0,
            threshold: unit(bloom.threshold),
            gain: unit(bloom.gain),
            half_size: size(&self.small[0]),
            softness: bloom.is_soft.into(),
            padding: 0.0,
        };
        if self.uniforms != uniforms {
            self.uniforms = uniforms;
            queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&uniforms));
        }
    }
}

fn cover_flat(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    pipeline: Option<&wgpu::RenderPipeline>,
    group: &wgpu::BindGroup,
) {
    let load = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    });
    pass.set_bind_group(0, group, &[]);
    cover(&mut pass, pipeline, group);
}

fn cover(
    pass: &mut wgpu::RenderPass<'_>,
    pipeline: Option<&wgpu::RenderPipeline>,
    group: &wgpu::BindGroup,
) {
    let Some(pipeline) = pipeline else { return };
    pass.set_pipeline(pipeline);
    pass.set_bind_group(1, group, &[]);
    pass.draw(0..3, 0..1);
}
