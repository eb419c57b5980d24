//! A model's textures, and the bind groups that put them in the eight maps.

use std::collections::HashMap;

use hexcavate_scene::{Frame, Model, Sampler};

use crate::gpu::{SAMPLER, TEXTURE};
use crate::{Gpu, Result, owned::Owned, texture};

/// The index of the texture in each map.
pub type Choice = [Option<u16>; 8];

type Map = (wgpu::TextureView, wgpu::Sampler);

/// What every model's maps share.
pub struct MapLayout {
    /// Group 2.
    pub layout: wgpu::BindGroupLayout,
    /// Stands in for a map that has no texture. Its sampler, bilinear and clamped, also serves
    /// for the frame's copy.
    white: Map,
}

#[derive(Default)]
pub struct Maps {
    /// `None` for the frame's copy.
    textures: Vec<Option<Map>>,
    lod_biases: Vec<f32>,
    _frames: Vec<Option<Owned<wgpu::TextureView>>>,
    /// An animation that swaps textures adds to these the first time round.
    groups: HashMap<Choice, Chosen>,
}

#[derive(Clone)]
pub struct Chosen {
    pub choice: Choice,
    pub group: wgpu::BindGroup,
    /// A bit for each map that holds the frame's copy.
    pub copies: u32,
    pub lod_biases: [f32; 8],
}

impl MapLayout {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let white = texture::upload_stored(gpu, "white", &Frame::still(1, 1, vec![255; 4]))?;
        Ok(Self {
            layout: gpu.fragment_layout([[TEXTURE, SAMPLER]; 8].as_flattened()),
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
        let mut frames: Vec<_> = model.frames.iter().map(|_| None).collect();
        let (mut textures, mut lod_biases) = (Vec::new(), Vec::new());
        for index in (0..model.textures.len()).filter_map(|index| model.drawn_texture(index)) {
            let source = &model.textures[index];
            lod_biases.push(source.sampler.lod_bias.clamp(-15.0, 15.0));
            if source.is_frame_copy || model.textures[textures.len()].is_frame_copy {
                textures.push(None);
                continue;
            }
            let frame = source.frames.start as usize;
            let view = match frames[frame].take() {
                Some(view) => view,
                None => Owned(texture::upload_stored(gpu, &source.name, &model.frames[frame])?),
            };
            // The shader applies the bias.
            let wanted = Sampler { lod_bias: 0.0, ..source.sampler };
            let known = samplers.iter().position(|it| it.0 == wanted).unwrap_or_else(|| {
                samplers.push((wanted, texture::sampler(gpu, wanted)));
                samplers.len() - 1
            });
            textures.push(Some((frames[frame].insert(view).0.clone(), samplers[known].1.clone())));
        }
        Ok(Self { textures, lod_biases, _frames: frames, groups: HashMap::new() })
    }

    pub fn choose(
        &mut self,
        gpu: &Gpu,
        shared: &MapLayout,
        copy: Option<&wgpu::TextureView>,
        choice: Choice,
    ) -> Chosen {
        let chosen = self.groups.entry(choice).or_insert_with(|| {
            let (white, bilinear) = &shared.white;
            let mut copies = 0;
            let resources: [_; 16] = std::array::from_fn(|binding| {
                let map = choice[binding / 2].and_then(|it| self.textures.get(usize::from(it)));
                let (view, sampler) = match map {
                    Some(Some((view, sampler))) => (view, sampler),
                    Some(None) => {
                        copies |= 1 << (binding / 2);
                        (copy.unwrap_or(white), bilinear)
                    }
                    None => (white, bilinear),
                };
                match binding % 2 {
                    0 => wgpu::BindingResource::TextureView(view),
                    _ => wgpu::BindingResource::Sampler(sampler),
                }
            });
            let bias = |index: u16| self.lod_biases.get(usize::from(index)).copied();
            let lod_biases = choice.map(|map| map.and_then(bias).unwrap_or(0.0));
            Chosen { choice, group: gpu.bind(&shared.layout, resources), copies, lod_biases }
        });
        chosen.clone()
    }

    pub fn forget_copy(&mut self) {
        self.groups.retain(|_, chosen| chosen.copies == 0);
    }
}
