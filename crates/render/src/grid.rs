//! The ground plane's grid and axes.

use crate::pipeline::{Pipelines, Recipe};

/// It draws a strip of four vertices.
pub fn pipeline(pipelines: &Pipelines) -> wgpu::RenderPipeline {
    let module = pipelines.module("grid", include_str!("shaders/grid.wgsl"));
    pipelines.build(&Recipe {
        topology: wgpu::PrimitiveTopology::TriangleStrip,
        depth_compare: wgpu::CompareFunction::Greater,
        blend: Some(wgpu::BlendState::ALPHA_BLENDING),
        ..Recipe::new(&module, "grid_vertex", "grid_fragment")
    })
}

pub fn draw(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
    pass.set_pipeline(pipeline);
    pass.draw(0..4, 0..1);
}
