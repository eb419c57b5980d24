use hexcavate_scene::{Scene, viewer::Viewer};

use crate::{
    Gpu, Result, Target, View,
    basic::Basic,
    grid::Grid,
    gx::Gx,
    overlay::{GpuOverlay, OverlayPipelines},
    pipeline::{DEPTH_FORMAT, Pipelines},
    plot::{GpuPlot, PlotPipelines},
    pose::Pose,
    surfaces::{Families, Surfaces},
    view::Uniforms,
};

/// Draws one scene at a time to targets of one format.
pub struct Renderer {
    pipelines: Pipelines,
    families: Families,
    grid: Grid,
    overlay: OverlayPipelines,
    /// Made when a scene first needs them.
    plot: Option<PlotPipelines>,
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
    surfaces: Surfaces,
    plot: Option<GpuPlot>,
    overlays: [GpuOverlay; 3],
}

impl Renderer {
    pub fn new(gpu: Gpu, target: Target) -> Result<Self> {
        let uniforms = gpu.empty_buffer(
            "the view",
            size_of::<Uniforms>() as u64,
            wgpu::BufferUsages::UNIFORM,
        )?;
        let pipelines = Pipelines::new(gpu, target);
        Ok(Self {
            families: Families { basic: Basic::new(&pipelines)?, gx: Gx::new(&pipelines.gpu)? },
            grid: Grid::new(&pipelines),
            overlay: OverlayPipelines::new(&pipelines),
            plot: None,
            pipelines,
            uniforms,
            targets: None,
            scene: None,
        })
    }

    /// Uploads a scene in place of the last. After an error, no scene is drawn.
    ///
    /// Its matrices, colours, lights, fog and choice of textures may then change from frame to
    /// frame. Its geometry, pixels and the structure of its materials may not.
    pub fn load(&mut self, scene: &Scene) -> Result<()> {
        self.scene = None;
        let gpu = &self.pipelines.gpu;
        let pose = Pose::new(gpu, scene.placed().last().map_or(0, |placed| placed.slots.end))?;
        let view_group = gpu.bind(
            &self.pipelines.view_layout,
            [self.uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&pose.view())],
        );
        let surfaces = Surfaces::new(gpu, &mut self.families, scene)?;
        let plotted = scene.models.first().filter(|model| !model.plot.placements.is_empty());
        let plot = plotted.map(|model| GpuPlot::new(gpu, model)).transpose()?;
        if plot.is_some() {
            self.plot.get_or_insert_with(|| PlotPipelines::new(&self.pipelines));
        }
        let overlays = Default::default();
        self.scene = Some(GpuScene { pose, view_group, surfaces, plot, overlays });
        Ok(())
    }

    /// How many pipelines are held for GX materials.
    pub fn gx_pipeline_count(&self) -> usize {
        self.families.gx.pipeline_count()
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
            scene.surfaces.update(gpu, viewer, view);
            if let Some((plot, pipelines)) = scene.plot.as_mut().zip(self.plot.as_ref()) {
                plot.update((gpu, pipelines), viewer, view)?;
            }
            for (uploaded, overlay) in scene.overlays.iter_mut().zip(viewer.overlays()) {
                uploaded.update(gpu, overlay)?;
            }
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = targets.begin(&mut encoder, view, target);
        if let Some(scene) = &mut self.scene {
            pass.set_bind_group(0, &scene.view_group, &[]);
            scene.surfaces.draw(&mut pass, (&self.pipelines, &mut self.families), viewer, false);
            let plot = scene.plot.as_ref().zip(self.plot.as_ref());
            plot.inspect(|(plot, pipelines)| plot.draw_opaque(&mut pass, pipelines));
            if view.grid && !viewer.scene().instances.is_empty() {
                self.grid.draw(&mut pass);
            }
            scene.surfaces.draw(&mut pass, (&self.pipelines, &mut self.families), viewer, true);
            plot.inspect(|(plot, pipelines)| plot.draw_blended(&mut pass, pipelines));
            for overlay in &scene.overlays {
                self.overlay.draw(&mut pass, overlay);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl Targets {
    fn new(pipelines: &Pipelines, size: [u32; 2]) -> Result<Self> {
        let attachment = |format| -> Result<wgpu::TextureView> {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let texture =
                pipelines.gpu.texture("the picture", size, format, usage, |descriptor| {
                    descriptor.sample_count = pipelines.target.samples;
                })?;
            Ok(texture.create_view(&Default::default()))
        };
        Ok(Self {
            size,
            depth: attachment(DEPTH_FORMAT)?,
            multisampled: (pipelines.target.samples > 1)
                .then(|| attachment(pipelines.target.format))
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
