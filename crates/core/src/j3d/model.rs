//! BMD, BDL and BMT files, put together from their blocks.

use super::blocks::File;
use super::{DrawMatrix, Envelope, Joint, Material, Shape};
use super::{hierarchy, joints, material_commands, materials, shapes, skin, textures, vertices};
use crate::gx::Texture;
use crate::read::Reader;
use crate::{Error, Result, Span, Warning};

const FAMILY: &[u8; 4] = b"J3D2";

/// A BMD or BDL model. Every index in it is in range, except a material's texture maps.
///
/// ```
/// use hexcavate_core::j3d::Model;
///
/// # let bytes = hexcavate_samples::j3d::small_model().to_bytes();
/// let model = Model::parse(&bytes)?;
/// for shape in &model.shapes {
///     let material = shape.material.map(|index| &model.materials[usize::from(index)].name);
///     println!("{} triangles of {material:?}", shape.triangle_count());
/// }
/// let picture = model.textures[0].decode(&bytes, 0)?;
/// assert_eq!(picture.width, 8);
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// How a joint inherits scale: 0 the basic rule, 1 Softimage's, 2 Maya's.
    pub scaling: u8,
    /// At least one.
    pub joints: Vec<Joint>,
    /// The index of every joint, parents before their children.
    pub joint_order: Vec<u16>,
    /// The blends of joints.
    pub envelopes: Vec<Envelope>,
    /// From the bind pose to each joint's space, by rows. There is one for each joint if there
    /// are envelopes.
    pub inverse_binds: Vec<[[f32; 4]; 3]>,
    /// What vertices are bound to. There is at least one.
    pub draw_matrices: Vec<DrawMatrix>,
    /// The geometry.
    pub shapes: Vec<Shape>,
    /// The shapes that are drawn, in the order of the hierarchy.
    pub shape_order: Vec<u16>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The textures.
    pub textures: Vec<Texture>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
    /// The arrays of positions and of normals, each with its stride.
    arrays: [(Span, u64); 2],
}

/// A BMT file. Its materials replace a model's of the same names, and if it has textures, they
/// replace all of the model's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialSet {
    /// The materials.
    pub materials: Vec<Material>,
    /// The textures.
    pub textures: Vec<Texture>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

impl Model {
    /// Reads a whole BMD or BDL file, which must not be compressed.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read_model(&mut Reader::new(bytes))
    }

    /// Where the position of this index is stored, as in [`Shape::position_offsets`].
    pub fn position_offset(&self, index: u16) -> Option<u32> {
        element(self.arrays[0], index)
    }

    /// Where the normal of this index is stored, as in [`Shape::normal_offsets`].
    pub fn normal_offset(&self, index: u16) -> Option<u32> {
        element(self.arrays[1], index)
    }
}

impl MaterialSet {
    /// Reads a whole BMT file, which must not be compressed.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read_set(&mut Reader::new(bytes))
    }
}

fn element((array, stride): (Span, u64), index: u16) -> Option<u32> {
    let offset = array.start + u64::from(index) * stride;
    array.contains(offset).then_some(offset as u32)
}

/// Other programs use the same suffix.
fn check_family(r: &Reader<'_>) -> Result<()> {
    let what = match r.rest() {
        [b'J', b'3', b'D', b'2', ..] | [] | [_] | [_, _] | [_, _, _] => return Ok(()),
        [b'B', b'M', b'D', b'0', ..] => "a Nintendo DS model (NSBMD)",
        [b'B', b'M', b'D', ..] => "an MU Online model",
        [b'L', b'Z', b'7', b'7', ..] => "a compressed Nintendo DS file",
        [_, _, _, _, _, _, _, _, b'M', b'S', b'G', b'1', ..] => "an Atlus message script",
        [b'2', b'D', b'3', b'J', ..] => "a little-endian J3D model from a port",
        _ => "another program's file",
    };
    let cause =
        format!("this is not a GameCube model, which starts with J3D2: it seems to be {what}");
    Err(Error::unsupported(0, cause))
}

fn read_materials(file: &mut File<'_>) -> Result<Option<Vec<Material>>> {
    match file.block("MAT3", |file, r, block| materials::read(file, r, block, false))? {
        None => file.block("MAT2", |file, r, block| materials::read(file, r, block, true)),
        found => Ok(found),
    }
}

pub(crate) fn read_model(r: &mut Reader<'_>) -> Result<Model> {
    check_family(r)?;
    let mut file = File::open(r, FAMILY)?;
    let hierarchy = file.required("INF1", hierarchy::read)?;
    let arrays = file.required("VTX1", vertices::read)?;
    let skin = file.block("EVP1", skin::read_envelopes)?.unwrap_or_default();
    let (draw_matrices, indices_at) = file.required("DRW1", skin::read_draw_matrices)?;
    let joints = file.required("JNT1", |file, r, block| match joints::read(file, r, block)? {
        joints if joints.is_empty() => {
            Err(Error::malformed(block.start + 8, "there are no joints"))
        }
        joints => Ok(joints),
    })?;
    let matrix_count = draw_matrices.len().max(1);
    let shapes = file
        .required("SHP1", |file, r, block| shapes::read(file, r, block, &arrays, matrix_count))?;
    let materials = read_materials(&mut file)?.unwrap_or_default();
    file.block("MDL3", material_commands::explain)?;
    let textures = file.block("TEX1", textures::read)?;
    if materials.is_empty() || textures.is_none() {
        file.check_whole()?;
    }
    let mut model = Model {
        scaling: hierarchy.scaling,
        joints,
        joint_order: Vec::new(),
        envelopes: skin.envelopes,
        inverse_binds: skin.inverse_binds,
        draw_matrices,
        shapes,
        shape_order: Vec::new(),
        materials,
        textures: textures.unwrap_or_default(),
        warnings: Vec::new(),
        arrays: [vertices::POSITION, vertices::NORMAL].map(|attribute| {
            let array = arrays[attribute as usize];
            array.map(|it| (it.span, it.format.stride() as u64)).unwrap_or_default()
        }),
    };
    skin::mend(&mut file, &mut model, skin.at, indices_at);
    hierarchy.apply(&mut file, &mut model)?;
    model.warnings = file.close()?;
    Ok(model)
}

pub(crate) fn read_set(r: &mut Reader<'_>) -> Result<MaterialSet> {
    check_family(r)?;
    let mut file = File::open(r, FAMILY)?;
    let materials = read_materials(&mut file)?.unwrap_or_default();
    let textures = file.block("TEX1", textures::read)?.unwrap_or_default();
    file.check_whole()?;
    Ok(MaterialSet { materials, textures, warnings: file.close()? })
}
