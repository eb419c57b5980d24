use hexcavate_scene::{Effects, Scene};
use hexcavate_viewer::Viewer;

use crate::{
    Gpu, Result, Target, View,
    basic::Basic,
    effects::{Canvases, EffectPipelines, grades},
    grid,
    gx::{self, Gx},
    overlay::{GpuOverlay, OverlayPipelines},
    pipeline::Pipelines,
    plot::{GpuPlot, PlotPipelines},
    pose::Pose,
    surfaces::{Context, Families, Phase, Surfaces},
    targets::{Kept, Targets},
    view::Uniforms,
};

/// The backdrop's depths are scaled by this. All else is then nearer, as if depth had been
/// cleared, and a float loses no precision by it.
const BACKDROP_DEPTH: f32 = 1.0 / (1u64 << 40) as f32;

/// Draws one scene at a time to targets of one format.
pub struct Renderer {
    pipelines: Pipelines,
    families: Families,
    grid: wgpu::RenderPipeline,
    overlay: OverlayPipelines,
    /// Made when a scene first needs them, as are `effects`.
    plot: Option<PlotPipelines>,
    effects: Option<EffectPipelines>,
    uniforms: wgpu::Buffer,
    targets: Option<Targets>,
    scene: Option<GpuScene>,
    /// The frame that was last prepared.
    frame: Option<Frame>,
    pipeline_budget: Option<usize>,
    pipeline_changes: usize,
}

struct GpuScene {
    pose: Pose,
    view_group: wgpu::BindGroup,
    surfaces: Surfaces,
    plot: Option<GpuPlot>,
    overlays: Vec<GpuOverlay>,
    /// Whether it may have effects or copy the frame, and so needs `canvases`.
    has_effects: bool,
    canvases: Option<Canvases>,
}

struct Frame {
    view: View,
    uniforms: Uniforms,
    effects: Effects,
}

/// What a renderer has done. Only surfaces count as draws: not plots, overlays or effects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    /// In the last frame, as are the next three.
    pub draw_calls: usize,
    pub triangles: u64,
    pub pipeline_changes: usize,
    pub copied_frame: bool,
    /// The buffers, textures, samplers, bind groups and pipelines ever made on its device.
    pub objects_made: usize,
}

impl Renderer {
    /// How many of a level's pipelines a frame makes, unless told otherwise.
    pub const PIPELINES_PER_FRAME: usize = 32;

    pub fn new(gpu: Gpu, target: Target) -> Result<Self> {
        let size = size_of::<Uniforms>() as u64;
        let uniforms = gpu.empty_buffer("the view", size, wgpu::BufferUsages::UNIFORM)?;
        let pipelines = Pipelines::new(gpu, target);
        Ok(Self {
            families: Families { basic: Basic::new(&pipelines)?, gx: Gx::new(&pipelines)? },
            grid: grid::pipeline(&pipelines),
            overlay: OverlayPipelines::new(&pipelines),
            plot: None,
            effects: None,
            pipelines,
            uniforms,
            targets: None,
            scene: None,
            frame: None,
            pipeline_budget: Some(Self::PIPELINES_PER_FRAME),
            pipeline_changes: 0,
        })
    }

    /// Uploads a scene in place of the last, whose memory is freed. After an error, no scene is
    /// drawn.
    ///
    /// Its matrices, colours, lights, fog, visibility and choice of textures may then change from
    /// frame to frame. Its geometry, pixels, lists and the structure of its materials may not.
    pub fn load(&mut self, scene: &Scene) -> Result<()> {
        self.scene = None;
        self.families.gx.trim();
        self.append(scene)
    }

    /// Uploads what [`Scene::append`] has added to the scene last loaded.
    pub fn append(&mut self, scene: &Scene) -> Result<()> {
        let gpu = &self.pipelines.gpu;
        self.frame = None;
        let (mut surfaces, canvases) = match self.scene.take() {
            Some(old) => (old.surfaces, old.canvases),
            None => (Surfaces::new(gpu, &self.families)?, None),
        };
        let pose = Pose::new(gpu, scene.placed().last().map_or(0, |placed| placed.slots.end))?;
        let view_group = self.view_group(&pose);
        surfaces.append(gpu, &mut self.families, scene)?;
        let plot = scene.plotted().map(|model| GpuPlot::new(gpu, model)).transpose()?;
        if plot.is_some() {
            self.plot.get_or_insert_with(|| PlotPipelines::new(&self.pipelines));
        }
        if scene.models.iter().any(|model| !model.attributes.is_empty()) {
            self.families.basic.prepare_outlined(&self.pipelines);
        }
        let mut textures = scene.models.iter().flat_map(|model| &model.textures);
        let has_effects = scene.level().is_some() || textures.any(|it| it.is_frame_copy);
        let overlays = Vec::new();
        self.scene =
            Some(GpuScene { pose, view_group, surfaces, plot, overlays, has_effects, canvases });
        Ok(())
    }

    fn view_group(&self, pose: &Pose) -> wgpu::BindGroup {
        let pose = wgpu::BindingResource::TextureView(&pose.texture);
        let Pipelines { gpu, view_layout, .. } = &self.pipelines;
        gpu.bind(view_layout, [self.uniforms.as_entire_binding(), pose])
    }

    /// Uses the grid's and the basic pipeline once, off screen. WebGL2 and software drivers finish
    /// compiling a pipeline only at its first draw, which would otherwise hold up the first view.
    pub fn warm_up(&self) -> Result<()> {
        let (Pipelines { gpu, target, .. }, basic) = (&self.pipelines, &self.families.basic);
        let output = gpu.attachment([1, 1], target.format, wgpu::TextureUsages::empty(), 1)?;
        let (targets, pose) = (Targets::new(&self.pipelines, [1, 1])?, Pose::new(gpu, 1)?);
        let material = basic.material(gpu, [0; 3], None)?;
        let zeroes = gpu.empty_buffer("a mesh", 256, wgpu::BufferUsages::VERTEX)?;

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = targets.begin(&mut encoder, [0; 3], &output, [Kept::Nothing; 2]);
        pass.set_bind_group(0, &self.view_group(&pose), &[]);
        grid::draw(&mut pass, &self.grid);
        pass.set_pipeline(&basic.pipeline);
        pass.set_bind_group(1, &material.groups[0], &[]);
        (0..2).for_each(|slot| pass.set_vertex_buffer(slot, zeroes.slice(..)));
        pass.draw(0..3, 0..1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Limits how many of a level's pipelines a frame makes. What still lacks its own is
    /// left out. With `None`, and for any other scene, a frame makes all that it needs.
    pub fn set_pipeline_budget(&mut self, per_frame: Option<usize>) {
        self.pipeline_budget = per_frame;
    }

    /// Whether another frame has work to do even if the viewer stays as it is.
    pub fn has_pending_work(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| scene.surfaces.is_pending)
    }

    /// Whether the last frame left out something in view.
    pub fn is_incomplete(&self) -> bool {
        self.scene.as_ref().is_some_and(|scene| scene.surfaces.is_incomplete)
    }

    /// Whether the last frame had a wash or bloom to apply.
    pub fn has_grading(&self) -> bool {
        self.frame.as_ref().is_some_and(|frame| grades(&frame.effects))
    }

    /// How many pipelines are held for GX materials.
    pub fn gx_pipeline_count(&self) -> usize {
        self.families.gx.pipeline_count()
    }

    pub fn counters(&self) -> Counters {
        let surfaces = self.scene.as_ref().map(|scene| &scene.surfaces);
        let (draw_calls, triangles) = surfaces.map_or((0, 0), Surfaces::count);
        Counters {
            draw_calls,
            triangles,
            pipeline_changes: self.pipeline_changes,
            copied_frame: surfaces.is_some_and(|it| it.needs_copy),
            objects_made: self.pipelines.gpu.objects_made(),
        }
    }

    /// Draws `viewer`, whose scene must be the one last loaded, to a target of `view.size`.
    pub fn draw(&mut self, viewer: &Viewer, view: &View, target: &wgpu::TextureView) -> Result<()> {
        self.prepare(viewer, view)?;
        self.upload();
        self.submit(target);
        Ok(())
    }

    /// The first step of [`Renderer::draw`]: decides what to draw, and makes whatever that lacks.
    pub fn prepare(&mut self, viewer: &Viewer, view: &View) -> Result<()> {
        self.frame = None;
        if self.targets.as_ref().is_none_or(|targets| targets.size != view.size) {
            self.targets = None;
            if let Some(scene) = &mut self.scene {
                scene.canvases = None;
                scene.surfaces.forget_copy();
            }
            self.targets = Some(Targets::new(&self.pipelines, view.size)?);
        }
        let (gpu, world) = (&self.pipelines.gpu, viewer.scene().level());
        let effects = world.map(|level| level.effects).unwrap_or_default();
        if let Some(scene) = &mut self.scene {
            if scene.has_effects && scene.canvases.is_none() {
                let tools =
                    self.effects.get_or_insert_with(|| EffectPipelines::new(&self.pipelines));
                scene.canvases = Some(tools.canvases(&self.pipelines, view.size)?);
            }
            scene.pose.update(viewer);
            let gx = gx::Frame {
                gx: &mut self.families.gx,
                pipelines: &self.pipelines,
                camera: [view.camera.view_from_world(), view.clip_from_view],
                copy: scene.canvases.as_ref().map(|canvases| &canvases.copy.view.0),
                budget: world.and(self.pipeline_budget),
                has_run_out: false,
            };
            scene.surfaces.plan(Context { viewer, pose: &scene.pose, gx });
            if let Some(tools) = &mut self.effects {
                tools.prepare(&self.pipelines, &effects, scene.surfaces.needs_copy);
            }
            if let Some((plot, pipelines)) = scene.plot.as_mut().zip(self.plot.as_ref()) {
                plot.update((gpu, pipelines), viewer, view)?;
            }
            let overlays = viewer.overlays();
            scene.overlays.resize_with(overlays.len(), GpuOverlay::default);
            for (uploaded, overlay) in scene.overlays.iter_mut().zip(overlays) {
                uploaded.update(gpu, overlay)?;
            }
        }
        let mut uniforms = view.uniforms(viewer);
        uniforms.has_mask = self.scene.as_ref().is_some_and(|it| it.surfaces.needs_mask).into();
        self.frame = Some(Frame { view: *view, uniforms, effects });
        Ok(())
    }

    /// The second step: sends the prepared frame's values to the GPU.
    pub fn upload(&mut self) {
        let (Some(frame), gpu) = (&self.frame, &self.pipelines.gpu) else { return };
        gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&frame.uniforms));
        if let Some(scene) = &mut self.scene {
            scene.pose.upload(gpu);
            scene.surfaces.upload(gpu);
            if let Some(canvases) = &mut scene.canvases {
                canvases.upload(&gpu.queue, &frame.effects);
            }
        }
    }

    /// The last step: issues the prepared frame's draws, and nothing else. It may be repeated.
    pub fn submit(&mut self, target: &wgpu::TextureView) {
        let (Some(frame), Some(targets)) = (&self.frame, &self.targets) else { return };
        let gpu = &self.pipelines.gpu;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if let Some(scene) = &self.scene {
            self.pipeline_changes = self.encode(&mut encoder, (scene, frame), targets, target);
        } else {
            targets.begin(&mut encoder, frame.view.background, target, [Kept::Nothing; 2]);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Gives the number of times that surfaces set the pipeline.
    fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        (scene, Frame { view, effects, .. }): (&GpuScene, &Frame),
        targets: &Targets,
        target: &wgpu::TextureView,
    ) -> usize {
        let tools = self.effects.as_ref().zip(scene.canvases.as_ref());
        let copying = tools.filter(|_| scene.surfaces.needs_copy);
        let grading = tools.filter(|_| view.is_graded && grades(effects));
        let flipping = tools.filter(|_| effects.mirror).map(|(pipelines, canvases)| {
            (pipelines, if grading.is_some() { &canvases.copy } else { &canvases.scene })
        });
        let unflipped = flipping.map_or(target, |it| &it.1.view);
        let ungraded = grading.map_or(unflipped, |it| &it.1.scene.view);
        let for_overlays = if grading.is_some() { Kept::Depth } else { Kept::Nothing };

        let mut changes = 0;
        let mut surfaces = |pass: &mut wgpu::RenderPass<'_>, phase| {
            changes += scene.surfaces.draw(pass, &self.families, phase);
        };
        let (output, leaves) = match copying {
            Some((_, canvases)) => (&canvases.copy.view.0, Kept::Everything),
            None => (ungraded, for_overlays),
        };
        let mut pass = targets.begin(encoder, view.background, output, [Kept::Nothing, leaves]);
        pass.set_bind_group(0, &scene.view_group, &[]);
        if scene.surfaces.has_calls(Phase::Backdrop) {
            let [width, height] = view.size.map(|side| side as f32);
            pass.set_viewport(0.0, 0.0, width, height, 0.0, BACKDROP_DEPTH);
            surfaces(&mut pass, Phase::Backdrop);
            pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        }
        surfaces(&mut pass, Phase::Opaque);
        let plot = scene.plot.as_ref().zip(self.plot.as_ref());
        plot.inspect(|(plot, pipelines)| plot.draw_opaque(&mut pass, pipelines));
        if view.grid && scene.surfaces.has_instances() {
            grid::draw(&mut pass, &self.grid);
        }
        surfaces(&mut pass, Phase::Translucent);
        plot.inspect(|(plot, pipelines)| plot.draw_blended(&mut pass, pipelines));

        let mut mask_changes = 0;
        if let Some((pipelines, canvases)) = copying {
            let wipes = self.families.gx.wipes.as_ref().filter(|_| scene.surfaces.needs_mask);
            if wipes.is_some() {
                mask_changes = scene.surfaces.draw_mask(&mut pass, &self.families);
            }
            drop(pass);
            if !targets.is_multisampled() {
                pipelines.copy(encoder, &canvases.copy, ungraded);
            }
            pass =
                targets.begin(encoder, view.background, ungraded, [Kept::Everything, for_overlays]);
            pass.set_bind_group(0, &scene.view_group, &[]);
            wipes.inspect(|it| it.make_opaque(&mut pass));
        }
        surfaces(&mut pass, Phase::AfterCopy);

        if let Some((pipelines, canvases)) = grading {
            drop(pass);
            if effects.bloom.is_some() {
                pipelines.bloom(encoder, canvases);
            }
            pass = targets.begin(encoder, view.background, unflipped, [Kept::Depth, Kept::Nothing]);
            pass.set_bind_group(0, &scene.view_group, &[]);
            pipelines.combine(&mut pass, canvases);
        }
        surfaces(&mut pass, Phase::Overlay);
        for overlay in &scene.overlays {
            self.overlay.draw(&mut pass, overlay);
        }
        drop(pass);
        if let Some((pipelines, canvas)) = flipping {
            pipelines.flip(encoder, canvas, target);
        }
        changes + mask_changes
    }
}
