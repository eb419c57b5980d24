//! J3D animations of every kind, as tracks that can be sampled.

use super::blocks::{File, at};
use super::{Track, Transform, track_tables};
use crate::gx::TexMatrix;
use crate::read::Reader;
use crate::{Result, Warning};

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        $item
    )*};
}

data! {
    /// What an [`Animation`] changes.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum AnimationKind {
        /// Joints, by keys.
        Bck,
        /// Joints, frame by frame.
        Bca,
        /// Texture matrices.
        Btk,
        /// TEV registers and konst colours.
        Brk,
        /// Material colours.
        Bpk,
        /// Which texture is in a map.
        Btp,
        /// Which shapes are shown.
        Bva,
        /// The weights of blend shapes, by keys.
        Blk,
        /// The weights of blend shapes, frame by frame.
        Bla,
    }

    /// A BCK, BCA, BTK, BRK, BPK, BTP, BVA, BLK or BLA file. Only its own kind's list has items.
    pub struct Animation {
        /// What it changes.
        pub kind: AnimationKind,
        /// 0 play once and hold, 1 once and back to the start, 2 repeat, 3 there and back, 4 there
        /// and back for ever.
        pub loop_mode: u8,
        /// In frames. The file holds no rate.
        pub duration: u16,
        /// For each joint, by index.
        pub joints: Vec<JointTracks>,
        /// For texture matrices, by material name.
        pub tex_matrices: Vec<TexMatrixTracks>,
        /// For colours, by material name.
        pub colours: Vec<ColourTracks>,
        /// For texture maps, by material name.
        pub textures: Vec<TextureTrack>,
        /// For each shape, by index. 0 hides it.
        pub visibility: Vec<Track>,
        /// For each shape of the model's [`BlendShapes`](super::BlendShapes), in turn.
        pub weights: Vec<Track>,
        /// What is odd about the file.
        #[cfg_attr(feature = "serde", serde(skip))]
        pub warnings: Vec<Warning>,
    }

    /// What replaces one joint's transform.
    pub struct JointTracks {
        /// Scale, rotation and translation along X, then the same along Y, then Z.
        pub tracks: [Track; 9],
        /// Rotations are shifted left by this, which allows several turns.
        pub rotation_shift: u8,
    }

    /// What replaces the scale, rotation and translation of one texture matrix.
    pub struct TexMatrixTracks {
        /// The material's name.
        pub material: String,
        /// Which of its matrices, and so which texgen. 0xff is none.
        pub slot: u8,
        /// The point that scale and rotation leave in place.
        pub centre: [f32; 2],
        /// Whether the parts combine by Maya's formula.
        pub maya: bool,
        /// As for a joint, with S, T and Q for axes.
        pub parts: JointTracks,
    }

    /// The colour that [`ColourTracks`] replace.
    #[derive(Copy, Eq)]
    pub enum ColourTarget {
        /// 0 to 2 are C0 to C2.
        Register(u8),
        /// 0 to 3 are K0 to K3.
        Konst(u8),
        /// The first channel's material colour.
        Material,
    }

    /// What replaces one colour.
    pub struct ColourTracks {
        /// The material's name.
        pub material: String,
        /// Which of its colours.
        pub target: ColourTarget,
        /// Red, green, blue and alpha.
        pub tracks: [Track; 4],
    }

    /// What replaces the texture in one map.
    pub struct TextureTrack {
        /// The material's name.
        pub material: String,
        /// Which of its maps.
        pub map: u8,
        /// Indices into the model's textures.
        pub track: Track,
    }
}

impl Animation {
    /// Reads a whole animation file, which must not be compressed.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }

    /// The material that each entry names. Joints and shapes go by index, and have none.
    pub fn material_names(&self) -> impl Iterator<Item = &str> {
        let matrices = self.tex_matrices.iter().map(|entry| entry.material.as_str());
        let colours = self.colours.iter().map(|entry| entry.material.as_str());
        matrices.chain(colours).chain(self.textures.iter().map(|entry| entry.material.as_str()))
    }
}

impl JointTracks {
    /// The transform at `frame`.
    pub fn sample(&self, frame: f32) -> Transform {
        let part = |first: usize| [0, 3, 6].map(|axis| self.tracks[first + axis].sample(frame));
        // Angles are plain numbers, cut to integers and only then shifted and wrapped.
        let angle = |value: f32| (value as i32).wrapping_shl(self.rotation_shift.into()) as i16;
        Transform { scale: part(0), rotation: part(1).map(angle), translation: part(2) }
    }
}

impl TexMatrixTracks {
    /// Sets the parts of `matrix` that are animated. Its mode and effect matrix stay.
    pub fn apply(&self, frame: f32, matrix: &mut TexMatrix) {
        let Transform { scale, rotation, translation } = self.parts.sample(frame);
        (matrix.scale, matrix.rotation) = ([scale[0], scale[1]], rotation[2]);
        matrix.translation = [translation[0], translation[1]];
        (matrix.centre, matrix.maya) = (self.centre, self.maya);
    }
}

impl ColourTracks {
    /// The colour at `frame`, held to the range of its target.
    pub fn sample(&self, frame: f32) -> [i16; 4] {
        let (least, most) = match self.target {
            ColourTarget::Register(_) => (-1024, 1023),
            _ => (0, 255),
        };
        self.tracks.each_ref().map(|track| (track.sample(frame) as i16).clamp(least, most))
    }
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Animation> {
    let mut file = File::open(r, b"J3D1")?;
    let (kind, tag) = match &file.kind {
        b"bck1" => (AnimationKind::Bck, "ANK1"),
        b"bca1" => (AnimationKind::Bca, "ANF1"),
        b"btk1" => (AnimationKind::Btk, "TTK1"),
        b"brk1" => (AnimationKind::Brk, "TRK1"),
        b"bpk1" => (AnimationKind::Bpk, "PAK1"),
        b"btp1" => (AnimationKind::Btp, "TPT1"),
        b"bva1" => (AnimationKind::Bva, "VAF1"),
        b"blk1" => (AnimationKind::Blk, "CLK1"),
        b"bla1" => (AnimationKind::Bla, "CLF1"),
        b"bls1" => {
            bail!(unsupported, 4, "a BLS holds blend shapes, and a BLK or BLA animates them");
        }
        other => {
            let what = match other {
                b"bxk1" | b"bxa1" => "vertex colours",
                b"bpa1" => "material colours frame by frame",
                _ => "an unknown kind",
            };
            file.close()?;
            bail!(unsupported, 4, "animations of {what} are not played");
        }
    };
    let mut animation = Animation {
        kind,
        loop_mode: 0,
        duration: 0,
        joints: Vec::new(),
        tex_matrices: Vec::new(),
        colours: Vec::new(),
        textures: Vec::new(),
        visibility: Vec::new(),
        weights: Vec::new(),
        warnings: Vec::new(),
    };
    file.required(tag, |file, r, block| track_tables::read(file, r, block.start, &mut animation))?;
    if kind == AnimationKind::Bck {
        explain_sounds(&file.whole);
    }
    animation.warnings = file.close()?;
    Ok(animation)
}

/// One of a rarer kind is sound as far as can be told, if its header and blocks are.
pub(crate) fn read_unplayed(r: &mut Reader<'_>) -> Result<()> {
    let file = File::open(r, b"J3D1")?;
    if file.is_cut() {
        return Err(file.cut());
    }
    file.close().map(drop)
}

/// Some converters write text over the offset, so a list that does not fit is no fault.
fn explain_sounds(file: &Reader<'_>) {
    const CUE_SIZE: usize = 0x20;
    let Ok(offset) = at(file, 0x1c).quiet().u32("") else { return };
    let r = &mut at(file, offset.into());
    let Ok(count) = r.quiet().u16("") else { return };
    if offset >= 0x20 && r.rest().len() >= 8 + usize::from(count) * CUE_SIZE {
        let _ = r.record("sounds", |r| {
            r.u16("count")?;
            r.unused(6)?;
            r.list("cues", count.into(), CUE_SIZE, |r| {
                r.u32("sound")?;
                r.f32("start_frame")?;
                r.f32("end_frame")?;
                r.f32("pitch")?;
                r.u32("flags")?;
                r.bytes("settings", 12).map(drop)
            })
        });
    }
}
