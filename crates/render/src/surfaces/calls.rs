//! A frame's draw calls, and how they are issued.

use std::ops::Range;

use super::{Families, Surfaces, model::Family};

/// The runs of calls between which the renderer has other work.
#[derive(Clone, Copy)]
pub enum Phase {
    Backdrop,
    Opaque,
    Translucent,
    AfterCopy,
    Overlay,
}

pub struct Call {
    pub model: usize,
    pub draw: usize,
    pub indices: Range<u32>,
    /// A run of the frame's first slots.
    pub instances: Range<u32>,
    /// The frame of a basic material's texture.
    pub frame: usize,
    /// Where a GX material's values and lights lie.
    pub offsets: [u32; 2],
}

/// Stores `value`, and says whether that changed anything.
fn changes<T: PartialEq + Copy>(bound: &mut Option<T>, value: T) -> bool {
    bound.replace(value) != Some(value)
}

impl Surfaces {
    /// Gives the number of times that it set the pipeline.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        families: &Families,
        phase: Phase,
    ) -> usize {
        let wipes = families.gx.wipes.as_ref();
        wipes.inspect(|wipes| wipes.before(pass, phase as u32, self.alpha_use));
        let pipeline_changes = self.issue(pass, families, phase, false);
        wipes.inspect(|wipes| wipes.after(pass, phase as u32, self.alpha_use));
        pipeline_changes
    }

    /// Sets alpha to 0 wherever a refracting surface will be seen. Gives the same as `draw`.
    pub fn draw_mask(&self, pass: &mut wgpu::RenderPass<'_>, families: &Families) -> usize {
        self.issue(pass, families, Phase::AfterCopy, true)
    }

    fn issue(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        families: &Families,
        phase: Phase,
        is_mask: bool,
    ) -> usize {
        let (mut pipeline, mut maps, mut geometry, mut first_instance) = (None, None, None, None);
        let mut pipeline_changes = 0;
        for call in &self.calls[phase as usize] {
            let Some(model) = &self.members[call.model].model else { continue };
            let draw = &model.draws[call.draw];
            let wanted = match &draw.family {
                Family::Gx(surface) if is_mask => {
                    let Some(footprint) = families.gx.footprint(surface) else { continue };
                    footprint
                }
                _ if is_mask => continue,
                Family::Basic | Family::Outlined { .. } => {
                    let Some(material) = &model.basic[draw.material as usize] else { continue };
                    pass.set_bind_group(1, &material.groups[call.frame], &[]);
                    match (&draw.family, &families.basic.outlined) {
                        (&Family::Outlined { is_tint }, Some(both)) => &both[usize::from(is_tint)],
                        _ => &families.basic.pipeline,
                    }
                }
                Family::Gx(surface) => {
                    let Some((wanted, group)) = families.gx.state(surface) else { continue };
                    pass.set_bind_group(1, &self.uniforms.group, &call.offsets);
                    if changes(&mut maps, group) {
                        pass.set_bind_group(2, group, &[]);
                    }
                    wanted
                }
            };
            if changes(&mut pipeline, std::ptr::from_ref(wanted)) {
                pass.set_pipeline(wanted);
                pipeline_changes += 1;
            }
            if changes(&mut geometry, (call.model, call.draw)) {
                pass.set_vertex_buffer(0, draw.vertices.slice(..));
                pass.set_index_buffer(draw.indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            // WebGL2 has no first instance.
            if changes(&mut first_instance, call.instances.start) {
                let offset = u64::from(call.instances.start) * size_of::<u32>() as u64;
                pass.set_vertex_buffer(1, self.slot_buffer.slice(offset..));
            }
            pass.draw_indexed(call.indices.clone(), 0, 0..call.instances.len() as u32);
            if !is_mask && let Family::Gx(surface) = &draw.family {
                for later in families.gx.later_passes(surface) {
                    pass.set_pipeline(later);
                    pass.draw_indexed(call.indices.clone(), 0, 0..call.instances.len() as u32);
                    (pipeline, pipeline_changes) = (None, pipeline_changes + 1);
                }
            }
        }
        pipeline_changes
    }
}
