//! The scene's matrices, in a float texture: WebGL2 has no storage buffers, and its uniforms hold
//! only 256 of them.

use glam::Vec4;
use hexcavate_scene::viewer::Viewer;

use crate::{Gpu, Result};

/// As in `common.wgsl`.
const SLOTS_PER_ROW: usize = 256;

/// The rows of `world_from_binding`.
type Slot = [Vec4; 3];

pub struct Pose {
    texture: wgpu::Texture,
    /// What the texture holds.
    slots: Vec<Slot>,
}

impl Pose {
    pub fn new(gpu: &Gpu, slot_count: usize) -> Result<Self> {
        let rows = slot_count.div_ceil(SLOTS_PER_ROW).max(1);
        let texture = gpu.texture(
            "the scene's table of matrices",
            [SLOTS_PER_ROW as u32 * 3, rows as u32],
            wgpu::TextureFormat::Rgba32Float,
            wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            |_| {},
        )?;
        Ok(Self { texture, slots: vec![Slot::default(); rows * SLOTS_PER_ROW] })
    }

    pub fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&Default::default())
    }

    pub fn update(&mut self, gpu: &Gpu, viewer: &Viewer) {
        let mut changed = false;
        for (slot, matrix) in self.slots.iter_mut().zip(viewer.pose()) {
            let fresh = [matrix.row(0), matrix.row(1), matrix.row(2)];
            changed |= *slot != fresh;
            *slot = fresh;
        }
        if changed {
            gpu.write_level(&self.texture, 0, bytemuck::cast_slice(&self.slots));
        }
    }
}
