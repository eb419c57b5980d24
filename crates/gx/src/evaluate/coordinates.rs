//! The texture coordinates of one vertex.

use glam::{Mat3, Mat4, Vec3, Vec4};
use hexcavate_core::gx::Material;
use hexcavate_scene::{Light, Mesh};

use crate::tex_matrix::{Space, rows};

/// One vertex, and where it is seen from.
pub struct Placed<'a> {
    pub mesh: &'a Mesh,
    pub vertex: usize,
    pub world_from_local: Mat4,
    /// `view_from_world` and `clip_from_view`.
    pub camera: [Mat4; 2],
}

impl Placed<'_> {
    /// To the world's axes, by cofactors so that a scale of zero does no harm.
    pub fn turned(&self, normal: Vec3) -> Vec3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(self.world_from_local);
        let turned = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * normal;
        if x.dot(y.cross(z)) < 0.0 { -turned } else { turned }.normalize_or_zero()
    }

    pub fn in_view(&self) -> Vec3 {
        self.camera[0].transform_point3(
            self.world_from_local.transform_point3(self.mesh.positions[self.vertex]),
        )
    }

    pub fn vector(&self, all: &[Vec3]) -> Vec3 {
        all.get(self.vertex).copied().unwrap_or_default()
    }

    /// Each as s, t and q. `lights` are in view space.
    pub fn coordinates(
        &self,
        state: &Material,
        channels: &[[u8; 4]],
        lights: &[Light],
    ) -> Vec<Vec3> {
        let (mesh, mut made) = (self.mesh, Vec::<Vec3>::new());
        for generator in state.program.tex_gens.iter().take(8) {
            let earlier = usize::from(generator.source)
                .checked_sub(12)
                .and_then(|it| made.get(it).copied())
                .unwrap_or(Vec3::Z);
            let channel = channels.get(usize::from(generator.source == 20));
            let from_channel =
                channel.map_or(Vec3::Z, |it| (crate::unit(*it).truncate()).with_z(1.0));
            let stored = match (generator.kind, generator.source) {
                (kind @ 2..=9, _) => {
                    let light =
                        lights.get(usize::from(kind - 2)).map_or(Vec3::ZERO, |it| it.position);
                    let towards = (light - self.in_view()).normalize_or_zero();
                    let along = |all| {
                        towards.dot(
                            (self.camera[0] * self.world_from_local)
                                .transform_vector3(self.vector(all)),
                        )
                    };
                    made.push(
                        earlier + Vec3::new(along(&mesh.binormals), along(&mesh.tangents), 0.0),
                    );
                    continue;
                }
                (10, _) => {
                    made.push(from_channel);
                    continue;
                }
                (_, source @ 0..4) => self.vector(
                    [&mesh.positions, &mesh.normals, &mesh.binormals, &mesh.tangents]
                        [usize::from(source)],
                ),
                (_, source @ 4..12) => mesh.uvs[usize::from(source - 4)]
                    .get(self.vertex)
                    .copied()
                    .unwrap_or_default()
                    .extend(1.0),
                (_, 19 | 20) => from_channel,
                _ => earlier,
            };
            let in_space = |space| match (space, generator.source) {
                (Space::Stored, _) => stored,
                (Space::Turned, 1..=3) => self.turned(stored),
                (Space::Turned, _) => self.world_from_local.transform_vector3(stored),
                (Space::Placed, _) => self.world_from_local.transform_point3(stored),
            };
            let result = match generator.matrix_slot().and_then(|slot| state.tex_matrices[slot]) {
                _ if generator.matrix < 30 => {
                    self.camera[0].transform_point3(in_space(Space::Placed))
                }
                Some(matrix) => {
                    let given: Vec4 = in_space(Space::of(&matrix)).extend(1.0);
                    rows(&matrix, self.camera[0], self.camera[1]).map(|row| row.dot(given)).into()
                }
                None => stored,
            };
            made.push(if generator.kind == 0 { result } else { result.with_z(1.0) });
        }
        made
    }
}
