//! Shaders and pipelines, each made once for all the materials whose state calls for it.

use std::collections::HashMap;

use hexcavate_core::gx::Material;

use super::{fixed, vertices::Layout, wgsl::Shader};
use crate::pipeline::{Pipelines, Recipe, vertex_layout};

/// How much of a material is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Whole,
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
}

#[derive(Default)]
pub struct Cache {
    modules: HashMap<Option<Shader>, wgpu::ShaderModule>,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
}

impl Cache {
    pub fn len(&self) -> usize {
        self.pipelines.len()
    }

    pub fn pipeline(
        &mut self,
        pipelines: &Pipelines,
        groups: [&wgpu::BindGroupLayout; 2],
        (material, look): (&Material, Look),
        vertices: &Layout,
    ) -> wgpu::RenderPipeline {
        let (shader, depth, blend) = match look {
            Look::Whole => {
                let blend = fixed::blend(material.blend, pipelines.target.keeps_alpha).1;
                (Some(Shader::of(material, None)), material.depth, blend)
            }
            Look::Stages(count) => (Some(Shader::of(material, Some(count))), material.depth, None),
            Look::Plain => (None, Default::default(), None),
        };
        let (cull, depth) = (fixed::cull(material.cull), fixed::depth(depth));
        let key = Key { shader, vertices: vertices.clone(), cull, depth, blend };
        let pipeline = self.pipelines.entry(key).or_insert_with_key(|key| {
            let module = self.modules.entry(key.shader.clone());
            let module = module.or_insert_with(|| match &key.shader {
                Some(shader) => pipelines.compile("a GX material", shader.source()),
                None => pipelines.module(
                    "plain",
                    concat!(
                        include_str!("../shaders/lamp.wgsl"),
                        include_str!("../shaders/gx/plain.wgsl")
                    ),
                ),
            });
            pipelines.build(&Recipe {
                module,
                vertex: "vertex_main",
                fragment: "fragment_main",
                buffers: &[
                    Some(wgpu::VertexBufferLayout {
                        array_stride: vertices.stride,
                        step_mode: wgpu::VertexStepMode::Vertex,
                        attributes: &vertices.attributes,
                    }),
                    vertex_layout::<u32>(
                        wgpu::VertexStepMode::Instance,
                        &wgpu::vertex_attr_array![3 => Uint32],
                    ),
                ],
                groups: &groups,
                primitive: wgpu::PrimitiveState { cull_mode: cull, ..Default::default() },
                depth_compare: depth.0,
                depth_write: depth.1,
                blend,
            })
        });
        pipeline.clone()
    }
}
