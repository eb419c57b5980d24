//! Materials, in the numbers of the GX SDK.

/// The inputs of a colour combiner.
pub mod colour {
    pub const PREV: u8 = 0;
    pub const C0: u8 = 2;
    pub const C1: u8 = 4;
    pub const C2: u8 = 6;
    pub const TEX: u8 = 8;
    pub const RAS: u8 = 10;
    pub const RAS_A: u8 = 11;
    pub const ONE: u8 = 12;
    pub const HALF: u8 = 13;
    pub const KONST: u8 = 14;
    pub const ZERO: u8 = 15;
}

/// The inputs of an alpha combiner.
pub mod alpha {
    pub const PREV: u8 = 0;
    pub const C0: u8 = 1;
    pub const C1: u8 = 2;
    pub const TEX: u8 = 4;
    pub const RAS: u8 = 5;
    pub const KONST: u8 = 6;
    pub const ZERO: u8 = 7;
    /// The four that give the konst alpha.
    pub const OPAQUE: [u8; 4] = [ZERO, ZERO, ZERO, KONST];
}

/// a, b, c, d, op, bias, scale, clamp and destination.
pub type Combiner = [u8; 9];

#[derive(Clone, Copy)]
pub struct Stage {
    /// Coordinate, map and rasterised channel.
    pub order: [u8; 3],
    pub colour: Combiner,
    pub alpha: Combiner,
    /// The selectors for colour and alpha.
    pub konst: [u8; 2],
    /// Stage, format, bias, matrix, wrap s, wrap t, add previous, unmodified LOD, bump alpha.
    pub indirect: [u8; 9],
}

impl Stage {
    /// `PREV = d + lerp(a, b, c)`, with channel 0 and no texture. The konst alpha is 1.
    pub fn new(colour: [u8; 4], alpha: [u8; 4]) -> Self {
        let combiner = |[a, b, c, d]: [u8; 4]| [a, b, c, d, 0, 0, 0, 1, 0];
        let (colour, alpha) = (combiner(colour), combiner(alpha));
        Self { order: [0xff, 0xff, 4], colour, alpha, konst: [0x0c, 0], indirect: [0; 9] }
    }

    pub fn sampling(mut self, coordinate: u8, map: u8) -> Self {
        self.order[..2].copy_from_slice(&[coordinate, map]);
        self
    }

    /// Makes the konst colour this one of K0 to K3.
    pub fn konst(mut self, index: u8) -> Self {
        self.konst[0] = 0x0c + index;
        self
    }

    pub fn doubled(mut self) -> Self {
        self.colour[6] = 1;
        self
    }

    /// Displaces its coordinate by the first indirect stage and matrix, about mid-grey.
    pub fn displaced(self) -> Self {
        Self { indirect: [0, 0, 7, 1, 0, 0, 0, 0, 0], ..self }
    }
}

#[derive(Clone, Copy)]
pub struct TexMatrix {
    pub projects: bool,
    /// With 0x80 for Maya's formula.
    pub mode: u8,
    pub scale: [f32; 2],
    pub rotation: i16,
    pub translation: [f32; 2],
    /// By rows.
    pub effect: [[f32; 4]; 4],
}

impl TexMatrix {
    pub fn mode(mode: u8) -> Self {
        let effect = glam::Mat4::IDENTITY.to_cols_array_2d();
        let projects = matches!(mode, 7..=9 | 11);
        Self { projects, mode, scale: [1.; 2], rotation: 0, translation: [0.; 2], effect }
    }

    pub fn scaled(scale: [f32; 2]) -> Self {
        Self { scale, ..Self::mode(0) }
    }
}

/// One indirect stage, and the first matrix.
#[derive(Clone, Copy)]
pub struct Indirect {
    pub coordinate: u8,
    pub map: u8,
    pub matrix: [[f32; 3]; 2],
    pub exponent: i8,
}

#[derive(Clone, Default)]
pub struct Material {
    pub name: String,
    pub is_translucent: bool,
    pub cull: u8,
    /// For colour and alpha: lit, material source, light mask, diffuse, attenuation, ambient source.
    pub channels: Vec<[[u8; 6]; 2]>,
    pub colour: [u8; 4],
    pub ambient: [u8; 4],
    /// Each is a source, and a matrix unless it has none.
    pub tex_gens: Vec<(u8, Option<TexMatrix>)>,
    /// Indices into the model's textures.
    pub maps: Vec<usize>,
    pub konsts: [[u8; 4]; 4],
    /// C0 to C2.
    pub registers: [[i16; 4]; 3],
    pub stages: Vec<Stage>,
    pub indirect: Option<Indirect>,
    /// The type of fog, whose other values a game supplies.
    pub fog: u8,
    /// Function, reference, op, function, reference.
    pub alpha_test: [u8; 5],
    /// Mode, source factor, destination factor, logic op.
    pub blend: [u8; 4],
    /// Test, function, write.
    pub depth: [u8; 3],
    /// Whether depth is tested early although there is an alpha test, as no official file has it.
    pub is_early: bool,
}

impl Material {
    pub const FROM_POSITION: u8 = 0;
    pub const FROM_NORMAL: u8 = 1;
    pub const FROM_UV: u8 = 4;
    pub const FROM_CHANNEL: u8 = 19;

    /// Opaque and unlit, showing its material colour.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            cull: 2,
            channels: vec![[[0, 0, 0, 2, 1, 0]; 2]],
            colour: [255; 4],
            ambient: [50; 4],
            konsts: [[255; 4]; 4],
            stages: vec![Stage::new([15, 15, 15, colour::RAS], [7, 7, 7, alpha::RAS])],
            alpha_test: [7, 0, 0, 7, 0],
            blend: [0, 1, 0, 3],
            depth: [1, 3, 1],
            ..Self::default()
        }
    }

    /// The texture, by the first UV set, times the rasterised colour.
    pub fn textured(name: &str, texture: usize) -> Self {
        let stage = Stage::new([15, colour::TEX, colour::RAS, 15], [7, alpha::TEX, alpha::RAS, 7]);
        let (tex_gens, stages) = (vec![(Self::FROM_UV, None)], vec![stage.sampling(0, 0)]);
        Self { tex_gens, maps: vec![texture], stages, ..Self::new(name) }
    }

    /// Lights channel 0's colour with the lights in `mask`.
    pub fn lit(mut self, mask: u8) -> Self {
        (self.channels[0][0][0], self.channels[0][0][2]) = (1, mask);
        self
    }

    pub fn vertex_coloured(mut self) -> Self {
        (self.channels[0][0][1], self.channels[0][1][1]) = (1, 1);
        self
    }

    pub fn two_sided(self) -> Self {
        Self { cull: 0, ..self }
    }

    pub fn cut_out(self) -> Self {
        Self { alpha_test: [6, 128, 0, 3, 255], ..self }
    }

    pub fn translucent(self) -> Self {
        Self { is_translucent: true, blend: [1, 4, 5, 3], depth: [1, 3, 0], ..self }
    }

    pub fn additive(self) -> Self {
        Self { blend: [1, 4, 1, 3], ..self.translucent() }
    }
}
