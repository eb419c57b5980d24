//! A model's textures, and the bind groups that put them in the eight maps.

use std::collections::HashMap;

use hexcavate_scene::{Frame, Model, Sampler};

use crate::{Gpu, Result, gpu::texture_binding, texture};

/// The index of the texture in each map.
pub type Choice = [Option<u16>; 8];

type Map = (wgpu::TextureView, wgpu::Sampler);

/// What every model's maps share.
pub struct MapLayout {
    /// Group 2.
    pub layout: wgpu::BindGroupLayout,
    /// Stands in for a map that has no texture.
    white: Map,
}

pub struct Maps {
    textures: Vec<Map>,
    /// An animation that swaps textures adds to these the first time round.
    groups: HashMap<Choice, wgpu::BindGroup>,
}

impl MapLayout {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let map = [texture_binding(true), sampler].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty));
        let white = texture::upload_stored(gpu, "white", &Frame::still(1, 1, vec![255; 4]))?;
        Ok(Self {
            layout: gpu.layout([map; 8].as_flattened()),
            white: (white, texture::sampler(gpu, Sampler::default())),
        })
    }
}

impl Maps {
    /// `samplers` holds those made so far, of which a device allows only a few thousand.
    pub fn new(
        gpu: &Gpu,
        model: &Model,
        samplers: &mut Vec<(Sampler, wgpu::Sampler)>,
    ) -> Result<Self> {
        let mut frames: Vec<Option<wgpu::TextureView>> = vec![None; model.frames.len()];
        let mut textures = Vec::new();
        for index in (0..model.textures.len()).filter_map(|index| model.drawn_texture(index)) {
            let source = &model.textures[index];
            let frame = source.frames.start as usize;
            let view = match frames[frame].take() {
                Some(view) => view,
                None => texture::upload_stored(gpu, &source.name, &model.frames[frame])?,
            };
            // The shader applies the bias.
            let wanted = Sampler { lod_bias: 0.0, ..source.sampler };
            let known = samplers.iter().position(|it| it.0 == wanted).unwrap_or_else(|| {
                samplers.push((wanted, texture::sampler(gpu, wanted)));
                samplers.len() - 1
            });
            textures.push((frames[frame].insert(view).clone(), samplers[known].1.clone()));
        }
        Ok(Self { textures, groups: HashMap::new() })
    }

    pub fn group(&mut self, gpu: &Gpu, shared: &MapLayout, choice: Choice) -> &wgpu::BindGroup {
        self.groups.entry(choice).or_insert_with(|| {
            let resources: [_; 16] = std::array::from_fn(|binding| {
                let map = choice[binding / 2].and_then(|it| self.textures.get(usize::from(it)));
                let (view, sampler) = map.unwrap_or(&shared.white);
                match binding % 2 {
                    0 => wgpu::BindingResource::TextureView(view),
                    _ => wgpu::BindingResource::Sampler(sampler),
                }
            });
            gpu.bind(&shared.layout, resources)
        })
    }
}
