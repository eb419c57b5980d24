//! The textures that a picture passes through, and the passes that draw to them.

use crate::{
    Result,
    owned::Owned,
    pipeline::{DEPTH_FORMAT, Pipelines},
};

pub struct Targets {
    pub size: [u32; 2],
    depth: Owned<wgpu::TextureView>,
    multisampled: Option<Owned<wgpu::TextureView>>,
}

/// What a pass takes from the one before it, or leaves to the one after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kept {
    Nothing,
    Depth,
    Everything,
}

impl Targets {
    pub fn new(pipelines: &Pipelines, size: [u32; 2]) -> Result<Self> {
        let Pipelines { gpu, target, .. } = pipelines;
        let usage = wgpu::TextureUsages::empty();
        let attachment = |format| gpu.attachment(size, format, usage, target.samples).map(Owned);
        let depth = attachment(DEPTH_FORMAT)?;
        let multisampled = (target.samples > 1).then(|| attachment(target.format)).transpose()?;
        Ok(Self { size, depth, multisampled })
    }

    /// Without samples of its own, a pass finds its colours in `output`.
    pub fn is_multisampled(&self) -> bool {
        self.multisampled.is_some()
    }

    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        background: [u8; 3],
        output: &wgpu::TextureView,
        [takes, leaves]: [Kept; 2],
    ) -> wgpu::RenderPass<'a> {
        let store = |keeps| if keeps { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
        let [r, g, b] = background.map(|channel| f64::from(channel) / 255.0);
        let (attachment, resolve_target) = match &self.multisampled {
            Some(multisampled) => (&multisampled.0, Some(output)),
            None => (output, None),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: attachment,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations {
                    load: match takes {
                        Kept::Everything => wgpu::LoadOp::Load,
                        _ => wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    },
                    store: store(leaves == Kept::Everything || resolve_target.is_none()),
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: match takes {
                        Kept::Nothing => wgpu::LoadOp::Clear(0.0),
                        _ => wgpu::LoadOp::Load,
                    },
                    store: store(leaves != Kept::Nothing),
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
