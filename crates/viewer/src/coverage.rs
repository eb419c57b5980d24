//! How much of what is behind it a surface hides at one point.

use glam::{Vec2, Vec3, Vec4};
use hexcavate_core::gx;

use super::Element;
use hexcavate_gx::{Layer, Tev, average_texels, evaluate::blended, texture_of, unit};
use hexcavate_scene::Shading;

impl Element<'_> {
    /// From 0 to 1, at the point of a triangle that has these weights of its corners. `None` where
    /// nothing shows at all.
    pub fn coverage(&self, weights: Vec3) -> Option<f32> {
        let Some(material) = self.mesh.material else { return Some(1.0) };
        match &self.model.materials[material as usize].shading {
            Shading::Basic { texture: None, .. } | Shading::Outlined(_) => Some(1.0),
            &Shading::Basic { texture: Some(texture), .. } => {
                let warp = self.mesh.warps.get(self.vertices[0] as usize).copied();
                let uv = warp.unwrap_or_default().undo(self.uv(0, weights));
                let layer = Layer::plain(self.model, texture as usize);
                layer.is_none_or(|layer| layer.sample(uv).w >= 0.5).then_some(1.0)
            }
            Shading::Gx(state) => self.gx_coverage(state, weights),
        }
    }

    fn corners(&self, weights: Vec3) -> impl Iterator<Item = (usize, f32)> {
        self.vertices.iter().map(|&vertex| vertex as usize).zip(weights.to_array())
    }

    fn uv(&self, set: usize, weights: Vec3) -> Vec2 {
        let uv = |vertex| self.mesh.uvs[set].get(vertex).copied().unwrap_or_default();
        self.corners(weights).map(|(vertex, weight)| weight * uv(vertex)).sum()
    }

    /// In full light, and with any texture that the vertices do not place at its average.
    fn gx_coverage(&self, state: &gx::Material, weights: Vec3) -> Option<f32> {
        const UNSEEN: f32 = 0.03;
        let (model, stages) = (self.model, &state.program.stages);
        // It only redraws the frame.
        if stages.iter().any(|it| texture_of(model, state, it).is_some_and(|it| it.is_frame_copy)) {
            return None;
        }
        let mut texels = average_texels(model, state);
        for layer in stages.iter().filter_map(|stage| Layer::of(model, state, stage)) {
            texels[layer.map] = layer.sample(self.uv(layer.set, weights));
        }
        let colour = |vertex| self.mesh.colours[0].get(vertex).map_or(Vec4::ONE, |&it| unit(it));
        let painted: Vec4 = self.corners(weights).map(|(at, weight)| weight * colour(at)).sum();
        let [rgb, alpha] = state.program.channels.first().copied().unwrap_or_default().map(|it| {
            if it.material_from_vertex { painted } else { unit(state.material_colours[0]) }
        });
        let own = Tev::decode(&state.program).shade(state, &texels, rgb.with_w(alpha.w));
        let [dark, light] = [0.0, 1.0].map(|behind| blended(state.blend, own, behind));
        let is_seen = dark.max_element() > UNSEEN || light.min_element() < 1.0 - UNSEEN;
        // A glow whitens white no further, and hides nothing.
        let grey = blended(state.blend, own, 0.1);
        let coverage =
            1.0 - 10.0 * (grey - dark).max_element().max(0.1 * (light - dark).max_element());
        let is_drawn = state.program.alpha_test.passes((own.w * 255.0).round() as u8);
        (is_seen && is_drawn).then_some(coverage.clamp(0.0, 1.0))
    }
}
