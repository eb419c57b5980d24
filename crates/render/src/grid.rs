//! The ground plane's grid and axes.

use crate::pipeline::{Pipelines, Recipe, strip};

pub struct Grid(wgpu::RenderPipeline);

impl Grid {
    pub fn new(pipelines: &Pipelines) -> Self {
        Self(pipelines.build(&Recipe {
            module: &pipelines.module("grid", include_str!("shaders/grid.wgsl")),
            vertex: "grid_vertex",
            fragment: "grid_fragment",
            buffers: &[],
            groups: &[],
            primitive: strip(),
            depth_compare: wgpu::CompareFunction::Greater,
            depth_write: false,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        }))
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.0);
        pass.draw(0..4, 0..1);
    }
}
