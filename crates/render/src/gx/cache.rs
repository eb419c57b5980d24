//! Shaders and pipelines, each made once for all the materials whose state calls for it.

use std::{collections::HashMap, sync::Arc};

use hexcavate_core::gx::Material;

use super::{fixed, vertices::Layout};
use crate::pipeline::{Pipelines, Recipe, first_slots};
use hexcavate_gx::{Pass, Shader};

/// How much of a material is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Whole,
    /// Whole, with these stages kept from showing what is in front of it.
    Refracting(u16),
    /// Alpha 0 wherever it can be seen, and nothing else.
    Footprint,
    /// With its colour, although it is a mask.
    Unmasked,
    /// What the last of this many stages wrote.
    Stages(usize),
    /// Its shape alone.
    Plain,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// `None` for the plain shader.
    shader: Option<Shader>,
    vertices: Layout,
    cull: Option<wgpu::Face>,
    depth: (wgpu::CompareFunction, bool),
    blend: Option<wgpu::BlendState>,
    writes: Option<wgpu::ColorWrites>,
    /// The number of the pipeline that draws the same triangles next.
    then: Option<usize>,
}

#[derive(Default)]
pub struct Cache {
    keeps_alpha: bool,
    modules: HashMap<Option<Shader>, wgpu::ShaderModule>,
    numbers: HashMap<Arc<Key>, usize>,
    /// A state is numbered when it is first met, and gets its pipeline later.
    pipelines: Vec<(Arc<Key>, Option<wgpu::RenderPipeline>)>,
}

impl Cache {
    pub fn new(keeps_alpha: bool) -> Self {
        Self { keeps_alpha, ..Self::default() }
    }

    /// Forgets every pipeline, if there are more than `most`.
    pub fn trim(&mut self, most: usize) {
        if self.pipelines.len() > most {
            *self = Self::new(self.keeps_alpha);
        }
    }

    pub fn made(&self) -> usize {
        self.pipelines.iter().filter(|it| it.1.is_some()).count()
    }

    pub fn number(&mut self, material: &Material, look: Look, vertices: &Layout) -> usize {
        let key = |shader, depth| Key {
            shader,
            vertices: vertices.clone(),
            cull: fixed::cull(material.cull),
            depth: fixed::depth(depth),
            blend: None,
            writes: None,
            then: None,
        };
        let mut passes = match look {
            Look::Whole => hexcavate_gx::passes(material, self.keeps_alpha, 0),
            Look::Refracting(stages) => hexcavate_gx::passes(material, self.keeps_alpha, stages),
            Look::Footprint => {
                let mut depth = material.depth;
                depth.write = false;
                let (blend, writes) = (Some(fixed::ZERO), Some(wgpu::ColorWrites::ALPHA));
                return self.enter(Key { blend, writes, ..key(None, depth) });
            }
            Look::Unmasked => {
                let mut material = material.clone();
                material.blend.colour_update = true;
                hexcavate_gx::passes(&material, self.keeps_alpha, 0)
            }
            Look::Stages(count) => {
                return self.enter(key(Some(Shader::of(material, Some(count))), material.depth));
            }
            Look::Plain => return self.enter(key(None, Default::default())),
        };
        let mut then = None;
        while let Some(Pass { shader, blend, depth }) = passes.pop() {
            let (blend, writes) = (fixed::blend(blend), Some(fixed::writes(blend)));
            then = Some(self.enter(Key { blend, writes, then, ..key(Some(shader), depth) }));
        }
        then.unwrap_or_default()
    }

    fn enter(&mut self, key: Key) -> usize {
        *self.numbers.entry(Arc::new(key)).or_insert_with_key(|key| {
            self.pipelines.push((key.clone(), None));
            self.pipelines.len() - 1
        })
    }

    pub fn get(&self, number: usize) -> Option<&wgpu::RenderPipeline> {
        self.pipelines[number].1.as_ref()
    }

    /// Those that draw the same triangles again after this one, in turn.
    pub fn after(&self, number: usize) -> impl Iterator<Item = &wgpu::RenderPipeline> {
        let next = |&number: &usize| self.pipelines[number].0.then;
        std::iter::successors(next(&number), next).filter_map(|number| self.get(number))
    }

    pub fn make(
        &mut self,
        pipelines: &Pipelines,
        groups: &[&wgpu::BindGroupLayout],
        number: usize,
    ) {
        const PLAIN: &str =
            concat!(include_str!("../shaders/lamp.wgsl"), include_str!("../shaders/plain.wgsl"));
        if let Some(next) = self.pipelines[number].0.then.filter(|&it| self.get(it).is_none()) {
            self.make(pipelines, groups, next);
        }
        let (key, pipeline) = &mut self.pipelines[number];
        let Key { ref vertices, cull, depth, blend, writes, .. } = **key;
        let module = self.modules.entry(key.shader.clone());
        let module = module.or_insert_with(|| match &key.shader {
            Some(shader) => pipelines.module("a GX material", &shader.source()),
            None => pipelines.module("plain", PLAIN),
        });
        *pipeline = Some(pipelines.build(&Recipe {
            buffers: &[
                Some(wgpu::VertexBufferLayout {
                    array_stride: vertices.stride,
                    step_mode: wgpu::VertexStepMode::Vertex,
                    attributes: &vertices.attributes,
                }),
                first_slots(&wgpu::vertex_attr_array![3 => Uint32]),
            ],
            groups,
            cull_mode: cull,
            depth_compare: depth.0,
            depth_write: depth.1,
            blend,
            writes,
            ..Recipe::new(module, "vertex_main", "fragment_main")
        }));
    }
}
