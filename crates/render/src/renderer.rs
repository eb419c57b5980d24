use hexcavate_scene::{Layer, Model, Scene, Shading, Topology, viewer::Viewer};

use crate::{
    Gpu, Result, View,
    basic::Basic,
    grid::Grid,
    overlay::{GpuOverlay, OverlayPipelines},
    pipeline::{DEPTH_FORMAT, Pipelines},
    pose::Pose,
    texture,
    view::Uniforms,
};

/// Draws one scene at a time to targets of one format.
pub struct Renderer {
    pipelines: Pipelines,
    basic: Basic,
    grid: Grid,
    overlay: OverlayPipelines,
    uniforms: wgpu::Buffer,
    targets: Option<Targets>,
    scene: Option<GpuScene>,
}

struct Targets {
    size: [u32; 2],
    depth: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
}

struct GpuScene {
    pose: Pose,
    view_group: wgpu::BindGroup,
    draws: Vec<Draw>,
    overlays: [GpuOverlay; 3],
}

/// One mesh, for every instance of its model.
struct Draw {
    model: usize,
    material: u32,
    pipeline: wgpu::RenderPipeline,
    /// Group 1, for each frame of the material's texture.
    frames: Vec<wgpu::BindGroup>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each instance's first slot in the pose.
    instances: wgpu::Buffer,
}

impl Renderer {
    /// `format` must not be an sRGB one, and `samples` is 1 or 4.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, samples: u32) -> Result<Self> {
        let uniforms = gpu.empty_buffer(
            "the view",
            size_of::<Uniforms>() as u64,
            wgpu::BufferUsages::UNIFORM,
        )?;
        let pipelines = Pipelines::new(gpu, format, samples);
        Ok(Self {
            basic: Basic::new(&pipelines)?,
            grid: Grid::new(&pipelines),
            overlay: OverlayPipelines::new(&pipelines),
            pipelines,
            uniforms,
            targets: None,
            scene: None,
        })
    }

    /// Uploads a scene in place of the last. After an error, no scene is drawn.
    pub fn load(&mut self, scene: &Scene) -> Result<()> {
        self.scene = None;
        let gpu = &self.pipelines.gpu;
        let mut first_slots = vec![Vec::new(); scene.models.len()];
        let mut slot_count = 0;
        for placed in scene.placed() {
            first_slots[placed.model_index].push(placed.slots.start as u32);
            slot_count = placed.slots.end;
        }
        let pose = Pose::new(gpu, slot_count)?;
        let view_group = gpu.bind(
            &self.pipelines.view_layout,
            [self.uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&pose.view())],
        );
        let mut draws = Vec::new();
        for (index, (model, first_slots)) in scene.models.iter().zip(first_slots).enumerate() {
            if !first_slots.is_empty() {
                draws.extend(self.load_model(index, model, &first_slots)?);
            }
        }
        self.scene = Some(GpuScene { pose, view_group, draws, overlays: Default::default() });
        Ok(())
    }

    fn load_model(&self, index: usize, model: &Model, first_slots: &[u32]) -> Result<Vec<Draw>> {
        let gpu = &self.pipelines.gpu;
        let instances =
            gpu.buffer("a model's instances", first_slots, wgpu::BufferUsages::VERTEX)?;
        let textures = model
            .textures
            .iter()
            .map(|source| {
                source
                    .frames
                    .iter()
                    .map(|frame| texture::upload(gpu, &source.name, frame))
                    .collect()
            })
            .collect::<Result<Vec<Vec<_>>>>()?;
        // The viewer turns every other mesh into an overlay.
        let surfaces = model.meshes.iter().filter(|mesh| {
            mesh.layer == Layer::Surface
                && mesh.topology == Topology::Triangles
                && !mesh.indices.is_empty()
        });
        surfaces
            .filter_map(|mesh| Some((mesh, mesh.material?)))
            .map(|(mesh, material)| {
                let (pipeline, frames, vertices) = match model.materials[material as usize].shading
                {
                    Shading::Basic { color, texture } => {
                        let texture = texture
                            .map(|n| (&model.textures[n as usize], &textures[n as usize][..]));
                        (
                            self.basic.pipeline.clone(),
                            self.basic.material(gpu, color, texture)?,
                            Basic::vertices(gpu, mesh)?,
                        )
                    }
                };
                Ok(Draw {
                    model: index,
                    material,
                    pipeline,
                    frames,
                    vertices,
                    indices: gpu.buffer(
                        "a mesh's indices",
                        &mesh.indices,
                        wgpu::BufferUsages::INDEX,
                    )?,
                    instances: instances.clone(),
                })
            })
            .collect()
    }

    /// Draws `viewer`, whose scene must be the one last loaded, to a target of `view.size`.
    pub fn draw(&mut self, viewer: &Viewer, view: &View, target: &wgpu::TextureView) -> Result<()> {
        let targets = match self.targets.take() {
            Some(targets) if targets.size == view.size => targets,
            _ => Targets::new(&self.pipelines, view.size)?,
        };
        let targets = self.targets.insert(targets);
        let gpu = &self.pipelines.gpu;
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&view.uniforms(viewer)));
        if let Some(scene) = &mut self.scene {
            scene.pose.update(gpu, viewer);
            for (uploaded, overlay) in scene.overlays.iter_mut().zip(viewer.overlays()) {
                uploaded.update(gpu, overlay)?;
            }
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = targets.begin(&mut encoder, view, target);
        if let Some(scene) = &self.scene {
            pass.set_bind_group(0, &scene.view_group, &[]);
            for draw in &scene.draws {
                draw.issue(&mut pass, viewer);
            }
            if view.grid && !viewer.scene().instances.is_empty() {
                self.grid.draw(&mut pass);
            }
            for overlay in &scene.overlays {
                self.overlay.draw(&mut pass, overlay);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl Draw {
    fn issue(&self, pass: &mut wgpu::RenderPass<'_>, viewer: &Viewer) {
        if !viewer.settings().shows_material(self.model, Some(self.material)) {
            return;
        }
        let model = &viewer.scene().models[self.model];
        let texture = model.materials[self.material as usize].texture();
        let frame = texture.map_or(0, |texture| model.textures[texture].frame_at(viewer.tick()).0);
        let count = |buffer: &wgpu::Buffer| (buffer.size() / size_of::<u32>() as u64) as u32;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.frames[frame], &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..count(&self.indices), 0, 0..count(&self.instances));
    }
}

impl Targets {
    fn new(pipelines: &Pipelines, size: [u32; 2]) -> Result<Self> {
        let attachment = |format| -> Result<wgpu::TextureView> {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let texture =
                pipelines.gpu.texture("the picture", size, format, usage, |descriptor| {
                    descriptor.sample_count = pipelines.samples;
                })?;
            Ok(texture.create_view(&Default::default()))
        };
        Ok(Self {
            size,
            depth: attachment(DEPTH_FORMAT)?,
            multisampled: (pipelines.samples > 1)
                .then(|| attachment(pipelines.format))
                .transpose()?,
        })
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        view: &View,
        target: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b] = view.background().as_dvec3().to_array();
        let (attachment, resolve_target, store) = match &self.multisampled {
            Some(multisampled) => (multisampled, Some(target), wgpu::StoreOp::Discard),
            None => (target, None, wgpu::StoreOp::Store),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: attachment,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
