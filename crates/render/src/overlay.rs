//! Draws the viewer's lines, dots and tints: faintly where a surface hides them, then in full.

use hexcavate_viewer::{FillCorner, Overlay, Stroke};

use crate::{
    Gpu, Result,
    list::List,
    pipeline::{Pipelines, Recipe, vertex_layout},
};

pub struct OverlayPipelines {
    fills: [wgpu::RenderPipeline; 2],
    strokes: [wgpu::RenderPipeline; 2],
}

#[derive(Default)]
pub struct GpuOverlay {
    revision: Option<u64>,
    fills: List,
    strokes: List,
}

impl OverlayPipelines {
    pub fn new(pipelines: &Pipelines) -> Self {
        let module = pipelines.module("overlay", include_str!("shaders/overlay.wgsl"));
        let pair = |vertex, buffer, topology| {
            let buffers = [buffer];
            let passes = [
                ("through", wgpu::CompareFunction::Less),
                ("direct", wgpu::CompareFunction::GreaterEqual),
            ];
            passes.map(|(fragment, depth_compare)| {
                pipelines.build(&Recipe {
                    buffers: &buffers,
                    topology,
                    depth_compare,
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..Recipe::new(&module, vertex, fragment)
                })
            })
        };
        let fill =
            wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm8x4, 3 => Float32];
        let stroke = wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Uint32, 2 => Float32x3, 3 => Uint32, 4 => Unorm8x4, 5 => Float32, 6 => Float32
        ];
        let fill = vertex_layout::<FillCorner>(wgpu::VertexStepMode::Vertex, &fill);
        let stroke = vertex_layout::<Stroke>(wgpu::VertexStepMode::Instance, &stroke);
        Self {
            fills: pair("fill_vertex", fill, wgpu::PrimitiveTopology::TriangleList),
            strokes: pair("stroke_vertex", stroke, wgpu::PrimitiveTopology::TriangleStrip),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, overlay: &GpuOverlay) {
        if let Some(count) = overlay.fills.bind(pass) {
            for pipeline in &self.fills {
                pass.set_pipeline(pipeline);
                pass.draw(0..count, 0..1);
            }
        }
        if let Some(count) = overlay.strokes.bind(pass) {
            for pipeline in &self.strokes {
                pass.set_pipeline(pipeline);
                pass.draw(0..4, 0..count);
            }
        }
    }
}

impl GpuOverlay {
    pub fn update(&mut self, gpu: &Gpu, overlay: &Overlay) -> Result<()> {
        if self.revision != Some(overlay.revision) {
            self.fills.set(gpu, "an outline", &overlay.fills, wgpu::BufferUsages::VERTEX)?;
            self.strokes.set(gpu, "an outline", &overlay.strokes, wgpu::BufferUsages::VERTEX)?;
            self.revision = Some(overlay.revision);
        }
        Ok(())
    }
}
