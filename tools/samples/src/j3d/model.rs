//! A model as its author thinks of it, and the blocks that need no more than that.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

use super::out::{Out, file};
use super::{Material, Texture, geometry, material_block, texture};

#[derive(Clone, Default)]
pub struct Model {
    /// 0 basic, 1 Softimage, 2 Maya. Vertices are bound as if it were basic.
    pub scaling: u8,
    /// The first is the root.
    pub joints: Vec<Joint>,
    pub shapes: Vec<Shape>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub style: Style,
}

/// How the file stores what it holds.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// Positions are 16-bit with this many fraction bits, rather than floats.
    pub position_bits: Option<u8>,
    /// Normals are 16-bit with this many fraction bits, rather than floats.
    pub normal_bits: Option<u8>,
    /// Skinned vertices have a texture matrix index too.
    pub has_tex_matrix_indices: bool,
    /// `bmd2`, with MAT2.
    pub is_version_2: bool,
}

#[derive(Clone, Default)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub scale: Vec3,
    pub rotation: [i16; 3],
    pub translation: Vec3,
    pub compensates_scale: bool,
}

#[derive(Clone, Default)]
pub struct Shape {
    pub joint: usize,
    pub material: usize,
    /// 1 or 2 for a billboard.
    pub billboard: Option<u8>,
    /// All their vertices have the same attributes.
    pub primitives: Vec<Primitive>,
}

#[derive(Clone)]
pub struct Primitive {
    pub opcode: u8,
    /// Front faces are clockwise. Together they have at most ten different sets of weights.
    pub vertices: Vec<Vertex>,
}

#[derive(Clone, Default)]
pub struct Vertex {
    /// In model space, as are the normal, binormal and tangent.
    pub position: Vec3,
    /// None, one, or three with the binormal and tangent.
    pub normals: Vec<Vec3>,
    pub colour: Option<[u8; 4]>,
    pub uvs: Vec<Vec2>,
    /// With none, it follows its shape's joint.
    pub weights: Vec<(usize, f32)>,
}

impl Joint {
    pub fn new(name: &str, parent: Option<usize>, translation: Vec3) -> Self {
        Self { name: name.into(), parent, scale: Vec3::ONE, translation, ..Self::default() }
    }
}

impl Primitive {
    pub const QUADS: u8 = 0x80;
    pub const TRIANGLES: u8 = 0x90;
    pub const STRIP: u8 = 0x98;
    pub const FAN: u8 = 0xa0;
}

impl Vertex {
    pub fn at(position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    pub fn normal(self, normal: Vec3) -> Self {
        Self { normals: vec![normal], ..self }
    }

    pub fn colour(self, colour: [u8; 4]) -> Self {
        Self { colour: Some(colour), ..self }
    }

    pub fn uv(mut self, uv: impl Into<Vec2>) -> Self {
        self.uvs.push(uv.into());
        self
    }

    pub fn weights(self, weights: &[(usize, f32)]) -> Self {
        Self { weights: weights.to_vec(), ..self }
    }
}

impl Model {
    /// One joint at the origin, and nothing else yet.
    pub fn rigid(name: &str) -> Self {
        Self { joints: vec![Joint::new(name, None, Vec3::ZERO)], ..Self::default() }
    }

    /// Adds a shape on `joint` with a material of its own.
    pub fn add(
        &mut self,
        joint: usize,
        material: Material,
        primitives: Vec<Primitive>,
    ) -> &mut Shape {
        self.materials.push(material);
        self.shapes.push_mut(Shape {
            joint,
            material: self.materials.len() - 1,
            billboard: None,
            primitives,
        })
    }

    pub fn model_from_joint(&self, index: usize) -> Mat4 {
        let joint = &self.joints[index];
        let [x, y, z] =
            joint.rotation.map(|angle| f32::from(angle) / 32768. * std::f32::consts::PI);
        let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
        joint.parent.map_or(Mat4::IDENTITY, |parent| self.model_from_joint(parent))
            * Mat4::from_scale_rotation_translation(joint.scale, rotation, joint.translation)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let geometry::Blocks { vtx1, evp1, drw1, shp1, counts } = geometry::blocks(self);
        let materials = material_block::block(&self.materials, self.style.is_version_2);
        let (inf1, jnt1, tex1) =
            (self.hierarchy(counts), self.joint_block(), texture::block(&self.textures));
        let magic = if self.style.is_version_2 { "J3D2bmd2" } else { "J3D2bmd3" };
        file(magic, &[inf1, vtx1, evp1, drw1, jnt1, shp1, materials, tex1])
    }

    fn hierarchy(&self, [groups, positions]: [usize; 2]) -> Vec<u8> {
        let mut out = Out::block("INF1");
        out.u16(self.scaling.into()).pad(2).u32(groups).u32(positions).u32(0x18);
        self.put_nodes(&mut out, 0);
        out.u32(0).finish()
    }

    /// Each material, shape and run of child joints opens a level inside the one before.
    fn put_nodes(&self, out: &mut Out, joint: usize) {
        const OPEN: usize = 0x1_0000;
        const CLOSE: usize = 0x2_0000;
        out.u16(0x10).u16(joint);
        let mut levels = 0;
        for (index, shape) in self.shapes.iter().enumerate().filter(|(_, it)| it.joint == joint) {
            out.u32(OPEN).u16(0x11).u16(shape.material).u32(OPEN).u16(0x12).u16(index);
            levels += 2;
        }
        let children = (0..self.joints.len()).filter(|&it| self.joints[it].parent == Some(joint));
        for (place, child) in children.enumerate() {
            if place == 0 {
                out.u32(OPEN);
                levels += 1;
            }
            self.put_nodes(out, child);
        }
        (0..levels).fold(out, |out, _| out.u32(CLOSE));
    }

    fn joint_block(&self) -> Vec<u8> {
        let mut out = Out::block("JNT1");
        let offsets = out.u16(self.joints.len()).pad(2).offsets(3);
        out.table(offsets, 4);
        for joint in &self.joints {
            out.u16(0).bytes(&[joint.compensates_scale.into(), 0xff]).f32s(joint.scale.as_ref());
            out.i16s(&joint.rotation).pad(2).f32s(joint.translation.as_ref()).f32s(&[0.; 7]);
        }
        out.table(offsets + 4, 4).counting(self.joints.len());
        out.table(offsets + 8, 4)
            .names(self.joints.iter().map(|joint| joint.name.as_str()))
            .finish()
    }
}

/// A material set. An empty list leaves its block out.
pub fn bmt(materials: &[Material], textures: &[Texture]) -> Vec<u8> {
    let materials = (!materials.is_empty()).then(|| material_block::block(materials, false));
    let textures = (!textures.is_empty()).then(|| texture::block(textures));
    file("J3D2bmt3", &materials.into_iter().chain(textures).collect::<Vec<_>>())
}
