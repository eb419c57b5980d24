//! The scene's matrices, in a float texture: WebGL2 has no storage buffers, and its uniforms hold
//! only 256 of them.

use std::ops::Range;

use glam::{Mat4, Vec4};

use crate::{Gpu, Result, owned::Owned};

/// As in `common.wgsl`.
const SLOTS_PER_ROW: usize = 256;

/// The rows of `world_from_binding`.
type Slot = [Vec4; 3];

pub struct Pose {
    pub texture: Owned<wgpu::TextureView>,
    /// Not numbers at first, so that every matrix differs from them.
    slots: Vec<Slot>,
    /// Which slots the last update changed.
    moved: Vec<bool>,
    /// The rows that the texture lacks.
    stale: Option<Range<usize>>,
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
        Ok(Self {
            texture: Owned(texture.create_view(&Default::default())),
            slots: vec![[Vec4::NAN; 3]; rows * SLOTS_PER_ROW],
            moved: vec![false; slot_count],
            stale: None,
        })
    }

    pub fn update(&mut self, matrices: &[Mat4]) {
        let slots = self.slots.iter_mut().zip(&mut self.moved);
        for (index, ((slot, moved), matrix)) in slots.zip(matrices).enumerate() {
            let rows = matrix.transpose();
            let fresh = [rows.x_axis, rows.y_axis, rows.z_axis];
            *moved = *slot != fresh;
            if *moved {
                *slot = fresh;
                let row = index / SLOTS_PER_ROW;
                let stale = self.stale.get_or_insert(row..row);
                *stale = stale.start.min(row)..stale.end.max(row + 1);
            }
        }
    }

    pub fn has_moved(&self, slots: Range<usize>) -> bool {
        self.moved[slots].contains(&true)
    }

    pub fn upload(&mut self, gpu: &Gpu) {
        let Some(rows) = self.stale.take() else { return };
        let texture = self.texture.texture();
        let origin = wgpu::Origin3d { y: rows.start as u32, ..wgpu::Origin3d::ZERO };
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            bytemuck::cast_slice(&self.slots[rows.start * SLOTS_PER_ROW..rows.end * SLOTS_PER_ROW]),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some((SLOTS_PER_ROW * size_of::<Slot>()) as u32),
                ..Default::default()
            },
            wgpu::Extent3d { height: rows.len() as u32, ..texture.size() },
        );
    }
}
