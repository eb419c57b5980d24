//! The scene's matrices, in a float texture: WebGL2 has no storage buffers, and its uniforms hold
//! only 256 of them.

use std::ops::Range;

use glam::Vec4;
use hexcavate_viewer::Viewer;

use crate::{Gpu, Result, owned::Owned};

/// As in `common.wgsl`.
const SLOTS_PER_ROW: usize = 256;

/// The rows of `world_from_binding`.
type Slot = [Vec4; 3];

pub struct Pose {
    pub texture: Owned<wgpu::TextureView>,
    slots: Vec<Slot>,
    /// For each instance, the viewer's update that its slots are from, and whether that is new.
    known: Vec<(u32, bool)>,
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
            slots: vec![[Vec4::ZERO; 3]; rows * SLOTS_PER_ROW],
            known: Vec::new(),
            stale: None,
        })
    }

    pub fn update(&mut self, viewer: &Viewer) {
        self.known.resize(viewer.pose_changes().len(), (0, false));
        for (known, (slots, update)) in self.known.iter_mut().zip(viewer.pose_changes()) {
            *known = (*update, known.0 != *update);
            let held = self.slots.get_mut(slots.clone()).filter(|it| known.1 && !it.is_empty());
            let Some(held) = held else { continue };
            for (slot, matrix) in held.iter_mut().zip(&viewer.pose()[slots.clone()]) {
                let rows = matrix.transpose();
                *slot = [rows.x_axis, rows.y_axis, rows.z_axis];
            }
            let rows = slots.start / SLOTS_PER_ROW..slots.end.div_ceil(SLOTS_PER_ROW);
            let stale = self.stale.get_or_insert(rows.clone());
            *stale = stale.start.min(rows.start)..stale.end.max(rows.end);
        }
    }

    /// In the last update.
    pub fn has_moved(&self, instance: usize) -> bool {
        self.known[instance].1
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
