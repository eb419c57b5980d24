//! Draws a plot: opaque faces, then lines and translucent faces, which go from back to front.

mod bake;
mod paint;

use std::collections::HashMap;

use glam::Vec3;
use hexcavate_core::SortOnKey;
use hexcavate_scene::{Frame, Model, Sampler};
use hexcavate_viewer::{Look, Shade, Theme, Viewer};

use crate::{
    Error, Gpu, Result, View,
    gpu::{SAMPLER, TEXTURE, UNIFORM},
    list::List,
    owned::Owned,
    pipeline::{Pipelines, Recipe, vertex_layout},
    texture,
};
use bake::{Baked, Finish, Line, Run, Triangles, Vertex};

pub struct PlotPipelines {
    layout: wgpu::BindGroupLayout,
    opaque: wgpu::RenderPipeline,
    translucent: wgpu::RenderPipeline,
    face_depth: wgpu::RenderPipeline,
    line_depth: wgpu::RenderPipeline,
    line_color: wgpu::RenderPipeline,
}

#[derive(Default)]
pub struct GpuPlot {
    /// For each of the model's frames, and last a white one.
    pictures: Vec<Owned<wgpu::TextureView>>,
    groups: HashMap<Finish, wgpu::BindGroup>,
    /// All that the arrays were made from.
    baked_from: Option<(u64, Look, Shade, Theme)>,
    finishes: Vec<wgpu::BindGroup>,
    vertices: List,
    lines: List,
    opaque: (List, Vec<Run>),
    translucent: (List, Vec<Run>),
    /// Each translucent triangle's corners, finish and the sum of its corners' positions.
    unsorted: Vec<([u32; 3], u32, Vec3)>,
    /// The direction towards the camera for which they were sorted.
    sorted_for: Option<Vec3>,
}

impl PlotPipelines {
    pub fn new(pipelines: &Pipelines) -> Self {
        let layout = pipelines.gpu.fragment_layout(&[UNIFORM, TEXTURE, SAMPLER]);

        let module = pipelines.module("plot", include_str!("../shaders/plot.wgsl"));
        let vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Float32x2];
        let surface = |blend, depth_write| {
            pipelines.build(&Recipe {
                buffers: &[vertex_layout::<Vertex>(wgpu::VertexStepMode::Vertex, &vertex)],
                groups: &[&layout],
                depth_write,
                // A face seen aslant is pushed back, or it would cut into the lines that lie on it.
                slope_scale: -1.0,
                blend,
                ..Recipe::new(&module, "surface_vertex", "surface_fragment")
            })
        };
        let unchanged = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Zero,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        let opaque = surface(None, true);
        let translucent = surface(Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), false);
        let face_depth =
            surface(Some(wgpu::BlendState { color: unchanged, alpha: unchanged }), true);

        let source = concat!(
            include_str!("../shaders/overlay.wgsl"),
            include_str!("../shaders/plot_lines.wgsl")
        );
        let module = pipelines.module("plot lines", source);
        let line = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Unorm8x4, 4 => Float32, 5 => Float32];
        let [line_depth, line_color] =
            [("core", true), ("direct", false)].map(|(fragment, depth_write)| {
                pipelines.build(&Recipe {
                    buffers: &[vertex_layout::<Line>(wgpu::VertexStepMode::Instance, &line)],
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    depth_write,
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..Recipe::new(&module, "line_vertex", fragment)
                })
            });
        Self { layout, opaque, translucent, face_depth, line_depth, line_color }
    }
}

impl GpuPlot {
    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let white = Frame::still(1, 1, vec![255; 4]);
        let frames = model.frames.iter().chain([&white]);
        let pictures = frames.map(|it| texture::upload(gpu, "of a plot", it).map(Owned));
        Ok(Self { pictures: pictures.collect::<Result<_>>()?, ..Self::default() })
    }

    pub fn update(
        &mut self,
        (gpu, pipelines): (&Gpu, &PlotPipelines),
        viewer: &Viewer,
        view: &View,
    ) -> Result<()> {
        let Some((model, state)) = viewer.plot() else { return Ok(()) };
        let settings = viewer.settings();
        let wanted =
            Some((state.revision(), settings.look.clone(), settings.shade, viewer.theme()));
        if self.baked_from != wanted {
            let (look, is_wire) = (&settings.look, settings.shade == Shade::Wire);
            let size = model.plot.check_size(
                |style| is_wire || look.edges.unwrap_or(style.edges),
                |style| look.normals.unwrap_or(style.normals),
            );
            size.map_err(Error::Scene)?;
            self.upload((gpu, pipelines), model, Baked::new(viewer, &model.plot, state))?;
            self.baked_from = wanted;
        }
        let towards = view.camera.view_from_world().row(2).truncate();
        if self.sorted_for != Some(towards) {
            let sorted = self.back_to_front(towards);
            self.translucent.0.set(gpu, "a plot", &sorted.corners, wgpu::BufferUsages::INDEX)?;
            (self.translucent.1, self.sorted_for) = (sorted.runs, Some(towards));
        }
        Ok(())
    }

    fn upload(
        &mut self,
        (gpu, pipelines): (&Gpu, &PlotPipelines),
        model: &Model,
        baked: Baked,
    ) -> Result<()> {
        let Baked { vertices, opaque, translucent, lines, finishes } = baked;
        self.vertices.set(gpu, "a plot", &vertices, wgpu::BufferUsages::VERTEX)?;
        self.lines.set(gpu, "a plot's lines", &lines, wgpu::BufferUsages::VERTEX)?;
        self.opaque.0.set(gpu, "a plot", &opaque.corners, wgpu::BufferUsages::INDEX)?;
        self.opaque.1 = opaque.runs;

        self.sorted_for = None;
        self.unsorted.clear();
        for (finish, run) in translucent.runs {
            let triangles = &translucent.corners[run.start as usize..run.end as usize];
            self.unsorted.extend(triangles.iter().map(|&corners| {
                let sum =
                    corners.iter().map(|&corner| vertices[corner as usize].position).sum::<Vec3>();
                (corners, finish as u32, sum)
            }));
        }

        let mut finishes: Vec<_> = finishes.into_iter().collect();
        finishes.sort_on_key(|it| it.1);
        self.finishes.clear();
        for (finish, _) in finishes {
            if !self.groups.contains_key(&finish) {
                let texture = finish.texture.map(|index| &model.textures[index as usize]);
                let picture = texture.map_or(model.frames.len(), |it| it.frames.start as usize);
                let sampler =
                    texture::sampler(gpu, texture.map_or(Sampler::default(), |it| it.sampler));
                let uniforms =
                    gpu.buffer("a material", &finish.uniforms, wgpu::BufferUsages::UNIFORM)?;
                let picture = &self.pictures[picture];
                let group = gpu.bind_material(&pipelines.layout, &uniforms, picture, &sampler);
                self.groups.insert(finish, group);
            }
            self.finishes.push(self.groups[&finish].clone());
        }
        Ok(())
    }

    fn back_to_front(&self, towards: Vec3) -> Triangles {
        let keys = (0..).zip(&self.unsorted).map(|(index, triangle): (u32, _)| {
            // These bits sort as the number does.
            let bits = triangle.2.dot(towards).to_bits();
            let depth = if bits >> 31 == 0 { bits | 1 << 31 } else { !bits };
            u64::from(depth) << 32 | u64::from(index)
        });
        let mut keys: Vec<_> = keys.collect();
        keys.sort_unstable();
        let mut sorted = Triangles::default();
        for (corners, finish, _) in keys.into_iter().map(|key| self.unsorted[key as u32 as usize]) {
            sorted.extend(finish as usize, [corners]);
        }
        sorted
    }

    pub fn draw_opaque(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &PlotPipelines) {
        self.draw_faces(pass, &pipelines.opaque, &self.opaque);
    }

    pub fn draw_blended(&self, pass: &mut wgpu::RenderPass<'_>, pipelines: &PlotPipelines) {
        // Every line goes under the translucent faces, and those in front of them all go on again.
        if !self.unsorted.is_empty() {
            self.draw_lines(pass, &pipelines.line_color);
            self.draw_faces(pass, &pipelines.translucent, &self.translucent);
            if self.lines.slice().is_some() {
                self.draw_faces(pass, &pipelines.face_depth, &self.translucent);
            }
        }
        self.draw_lines(pass, &pipelines.line_depth);
        self.draw_lines(pass, &pipelines.line_color);
    }

    fn draw_lines(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        if let Some(count) = self.lines.bind(pass) {
            pass.set_pipeline(pipeline);
            pass.draw(0..4, 0..count);
        }
    }

    fn draw_faces(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        (indices, runs): &(List, Vec<Run>),
    ) {
        let Some(indices) = indices.slice() else { return };
        self.vertices.bind(pass);
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(indices, wgpu::IndexFormat::Uint32);
        for (finish, run) in runs {
            pass.set_bind_group(1, &self.finishes[*finish], &[]);
            pass.draw_indexed(3 * run.start..3 * run.end, 0, 0..1);
        }
    }
}
