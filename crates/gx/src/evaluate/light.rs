//! One colour channel of one vertex. Everything is in view space.

use glam::{IVec4, Vec3, Vec4};
use hexcavate_core::gx::{Attenuation, Channel, Diffuse, Material};
use hexcavate_scene::Light;

use super::{narrow, wide};

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// For the channel that is asked about.
    pub colour: [u8; 4],
}

pub fn light(state: &Material, channel: usize, vertex: &Vertex, lights: &[Light]) -> [u8; 4] {
    light_helped(state, channel, vertex, lights, [0.0, 1.0])
}

/// As the viewer helps a model that lacks its game's lights: with a least level, and a material's exposure.
pub fn light_helped(
    state: &Material,
    channel: usize,
    vertex: &Vertex,
    lights: &[Light],
    [least, exposure]: [f32; 2],
) -> [u8; 4] {
    let controls = state.program.channels.get(channel).copied().unwrap_or_default();
    let [colour, alpha] = controls.map(|control| {
        let source = |from_vertex, own| wide(if from_vertex { vertex.colour } else { own });
        let material = source(control.material_from_vertex, state.material_colours[channel]);
        if !control.lit {
            return material;
        }
        let ambient = source(control.ambient_from_vertex, state.ambient_colours[channel]);
        let reaching = control.light_indices().filter_map(|index| lights.get(index));
        let sum = reaching.fold(ambient.as_vec4(), |sum, light| {
            sum + wide(light.colour).as_vec4() * strength(&control, light, vertex)
        });
        let mut held = sum.clamp(Vec4::splat(least), Vec4::splat(255.0));
        if exposure < 1.0 && channel == 0 {
            held = (exposure * (140.0 + 0.6 * held).min(Vec4::splat(255.0))).round().with_w(held.w);
        }
        let level: IVec4 = held.as_ivec4();
        (material * (level + (level >> 7))) >> 8
    });
    narrow(colour.with_w(alpha.w))
}

fn strength(control: &Channel, light: &Light, vertex: &Vertex) -> f32 {
    let path = light.position - vertex.position;
    let towards = path.normalize_or_zero();
    let normal = vertex.normal.normalize_or_zero();
    let facing = normal.dot(towards);
    let attenuate = |cosine: f32, reach: f32| {
        let above = Vec3::from(light.angle).dot(Vec3::new(1.0, cosine, cosine * cosine)).max(0.0);
        let below = Vec3::from(light.falloff).dot(Vec3::new(1.0, reach, reach * reach));
        if below == 0.0 { f32::from(above > 0.0) } else { above / below }
    };
    let (attenuation, diffuse) = control.functions();
    let reaching = match attenuation {
        Attenuation::None => 1.0,
        Attenuation::Spot => attenuate(towards.dot(light.direction).max(0.0), path.length()),
        Attenuation::Specular => {
            let cosine = if facing >= 0.0 { normal.dot(light.direction).max(0.0) } else { 0.0 };
            attenuate(cosine, cosine)
        }
    };
    match diffuse {
        Diffuse::None => reaching,
        Diffuse::Signed => reaching * facing,
        Diffuse::Clamped => reaching * facing.max(0.0),
    }
}
