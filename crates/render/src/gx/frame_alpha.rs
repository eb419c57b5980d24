//! The picture's alpha is 1, except while it is lent to materials that write it. They find it
//! cleared to 0, as the games leave it. Otherwise the frame's copy borrows it, as a mask.

use crate::pipeline::{Pipelines, Recipe};

/// What one frame does with its alpha. Phases are given by their numbers.
#[derive(Clone, Copy, Default)]
pub struct AlphaUse {
    /// A bit for each phase.
    written: u32,
    read: u32,
}

/// Each sets the alpha of the whole picture.
pub struct Wipes {
    clear: wgpu::RenderPipeline,
    opaque: wgpu::RenderPipeline,
}

impl AlphaUse {
    pub fn add(&mut self, phase: u32, blend: hexcavate_core::gx::Blend) {
        self.written |= u32::from(blend.alpha_update) << phase;
        self.read |= u32::from(blend.reads_frame_alpha()) << phase;
    }

    /// Whether it holds materials' values as this phase begins.
    pub fn is_lent_before(self, phase: u32) -> bool {
        self.written.trailing_zeros() < phase && (self.written | self.read) >> phase != 0
    }
}

impl Wipes {
    pub fn new(pipelines: &Pipelines) -> Self {
        let source = include_str!("../shaders/frame_alpha.wgsl");
        let module = pipelines.compile("the frame's alpha", source.into());
        let [clear, opaque] = ["clear", "opaque"].map(|fragment| {
            pipelines.build(&Recipe {
                depth_compare: wgpu::CompareFunction::Always,
                writes: Some(wgpu::ColorWrites::ALPHA),
                ..Recipe::new(&module, "cover", fragment)
            })
        });
        Self { clear, opaque }
    }

    pub fn before(&self, pass: &mut wgpu::RenderPass<'_>, phase: u32, used: AlphaUse) {
        if used.written.trailing_zeros() == phase {
            pass.set_pipeline(&self.clear);
            pass.draw(0..3, 0..1);
        }
    }

    pub fn after(&self, pass: &mut wgpu::RenderPass<'_>, phase: u32, used: AlphaUse) {
        if used.written != 0 && (used.written | used.read).ilog2() == phase {
            self.make_opaque(pass);
        }
    }

    pub fn make_opaque(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.opaque);
        pass.draw(0..3, 0..1);
    }
}
