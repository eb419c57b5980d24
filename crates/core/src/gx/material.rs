//! The state of the fixed-function pipeline. Enumerations keep the numbers of the GX SDK, and a
//! file may hold any number in them.

/// A coordinate, map or channel that is not used.
pub const NONE: u8 = 0xff;

macro_rules! state {
    ($(
        $(#[$attribute:meta])*
        $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr,)* }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub struct $name { $($(#[$doc])* pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    )*};
}

state! {
    /// Everything that decides how a surface is drawn.
    Material {
        /// What shapes the shader. The other fields are values that it reads, or fixed functions.
        program: Program = Program::default(),
        /// 0 none, 1 front, 2 back, 3 all. Front faces are clockwise.
        cull: u8 = 2,
        /// How the result meets the frame.
        blend: Blend = Blend::default(),
        /// The depth test.
        depth: Depth = Depth::default(),
        /// Each channel's material colour register.
        material_colours: [[u8; 4]; 2] = [[255; 4]; 2],
        /// Each channel's ambient colour register.
        ambient_colours: [[u8; 4]; 2] = [[50; 4]; 2],
        /// PREV, C0, C1 and C2 before the first stage.
        registers: [[i16; 4]; 4] = [[0; 4]; 4],
        /// K0 to K3.
        konsts: [[u8; 4]; 4] = [[255; 4]; 4],
        /// The texture in each map, as an index into the model's textures.
        maps: [Option<u16>; 8] = [None; 8],
        /// The texture matrices.
        tex_matrices: [Option<TexMatrix>; 8] = [None; 8],
        /// The matrices that turn indirect samples into offsets.
        indirect_matrices: [IndirectMatrix; 3] = [IndirectMatrix::default(); 3],
        /// The fog as stored. Games usually replace it.
        fog: Fog = Fog::default(),
    }

    /// The structure of the pipeline, apart from the values that flow through it.
    #[derive(Eq, Hash)]
    Program {
        /// Up to two channels, each a colour control and an alpha control.
        channels: Vec<[Channel; 2]> = Vec::new(),
        /// Up to eight generators. Each makes the texture coordinate of its index.
        tex_gens: Vec<TexGen> = Vec::new(),
        /// Up to four indirect lookups.
        indirect_stages: Vec<IndirectStage> = Vec::new(),
        /// Up to sixteen TEV stages.
        stages: Vec<Stage> = Vec::new(),
        /// For each table, the input component that output red, green, blue and alpha take.
        swap_tables: [[u8; 4]; 4] = [[0, 1, 2, 3]; 4],
        /// Which pixels are kept.
        alpha_test: AlphaTest = AlphaTest::default(),
    }

    /// How the colour, or the alpha, of one channel is lit.
    #[derive(Copy, Eq, Hash)]
    Channel {
        /// Without lighting, the result is the material colour.
        lit: bool = false,
        /// Whether the material colour is the vertex's rather than the register's.
        material_from_vertex: bool = false,
        /// Whether the ambient colour is the vertex's rather than the register's.
        ambient_from_vertex: bool = false,
        /// A bit for each light.
        lights: u8 = 0,
        /// 0 none, 1 signed, 2 clamped.
        diffuse: u8 = 2,
        /// 0 specular, 1 spot, 2 none.
        attenuation: u8 = 2,
    }

    /// How one texture coordinate is made.
    #[derive(Copy, Eq, Hash)]
    TexGen {
        /// 0 a 3×4 matrix, 1 a 2×4 matrix, 2 to 9 emboss with light 0 to 7, 10 from a colour.
        kind: u8 = 1,
        /// 0 position, 1 normal, 2 binormal, 3 tangent, 4 to 11 UV, 12 to 18 an earlier
        /// coordinate, 19 and 20 a channel.
        source: u8 = 4,
        /// 30 + 3n for texture matrix n, 60 for none.
        matrix: u8 = 60,
    }

    /// The parts from which J3D builds a texture matrix.
    #[derive(Copy)]
    TexMatrix {
        /// Whether it has three rows rather than two.
        projects: bool = false,
        /// 0 for plain coordinates; 1 to 11 for environment maps and projections.
        mode: u8 = 0,
        /// Whether the parts combine by Maya's formula.
        maya: bool = false,
        /// The point that scale and rotation leave in place.
        centre: [f32; 2] = [0.5; 2],
        /// Along s and t.
        scale: [f32; 2] = [1.0; 2],
        /// 32768 is half a turn.
        rotation: i16 = 0,
        /// Along s and t.
        translation: [f32; 2] = [0.0; 2],
        /// The effect matrix, by rows.
        effect: [[f32; 4]; 4] = [
            [1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 0.0, 1.0],
        ],
    }

    /// One step of the texture environment, TEV.
    #[derive(Copy, Eq, Hash)]
    Stage {
        /// The texture coordinate, or [`NONE`].
        coordinate: u8 = NONE,
        /// The texture map, or [`NONE`].
        map: u8 = NONE,
        /// The rasterised colour: 0, 2 and 4 are channel 0; 1, 3 and 5 channel 1; 7 and 8 bump
        /// alpha; any other is zero.
        channel: u8 = NONE,
        /// What makes red, green and blue.
        colour: Combiner = Combiner { inputs: [15; 4], ..Combiner::default() },
        /// What makes alpha.
        alpha: Combiner = Combiner { inputs: [7; 4], ..Combiner::default() },
        /// The selector of the konst colour.
        konst_colour: u8 = 0x0c,
        /// The selector of the konst alpha.
        konst_alpha: u8 = 0x1c,
        /// The swap table for the rasterised colour.
        raster_swap: u8 = 0,
        /// The swap table for the texture.
        texture_swap: u8 = 0,
        /// How the coordinate is displaced. All zeros is not at all.
        indirect: Indirect = Indirect::default(),
    }

    /// `(d ± lerp(a, b, c) + bias) × scale`, or `d + c` where `a` and `b` pass a comparison.
    #[derive(Copy, Eq, Hash)]
    Combiner {
        /// The selectors of a, b, c and d.
        inputs: [u8; 4] = [0; 4],
        /// 0 add, 1 subtract, 8 to 15 compare.
        op: u8 = 0,
        /// 0 none, 1 plus a half, 2 minus a half.
        bias: u8 = 0,
        /// 0 ×1, 1 ×2, 2 ×4, 3 ÷2.
        scale: u8 = 0,
        /// Whether the result is held to 0…255 rather than −1024…1023.
        clamp: bool = true,
        /// 0 PREV, 1 to 3 C0 to C2.
        destination: u8 = 0,
    }

    /// A texture lookup whose result displaces other lookups.
    #[derive(Copy, Eq, Hash)]
    IndirectStage {
        /// The texture coordinate.
        coordinate: u8 = 0,
        /// The texture map.
        map: u8 = 0,
        /// s and t are divided by two to these powers.
        scale: [u8; 2] = [0; 2],
    }

    /// How a TEV stage uses an indirect lookup.
    #[derive(Copy, Eq, Hash)]
    Indirect {
        /// Which lookup.
        stage: u8 = 0,
        /// 0 to 3: 8, 5, 4 or 3 bits of each sample.
        format: u8 = 0,
        /// A bit each for S, T and U.
        bias: u8 = 0,
        /// 0 off, 1 to 3 a matrix, 5 to 7 dynamic S, 9 to 11 dynamic T.
        matrix: u8 = 0,
        /// For s and t: 0 off, 1 to 5 every 256 to 16 texels, 6 zero.
        wrap: [u8; 2] = [0; 2],
        /// Whether the last stage's coordinate is added.
        add_previous: bool = false,
        /// Whether the mip level is chosen before the displacement.
        unmodified_lod: bool = false,
        /// 0 off, 1 to 3 S, T or U.
        bump_alpha: u8 = 0,
    }

    /// Turns an indirect sample into an offset in texels.
    #[derive(Copy)]
    IndirectMatrix {
        /// The rows for s and t.
        rows: [[f32; 3]; 2] = [[0.5, 0.0, 0.0], [0.0, 0.5, 0.0]],
        /// The result is multiplied by two to this power.
        exponent: i8 = 1,
    }

    /// Two comparisons of a pixel's alpha, and how they are joined.
    #[derive(Copy, Eq, Hash)]
    AlphaTest {
        /// 0 never, 1 <, 2 =, 3 ≤, 4 >, 5 ≠, 6 ≥, 7 always.
        functions: [u8; 2] = [7; 2],
        /// What alpha is compared with.
        references: [u8; 2] = [0; 2],
        /// 0 and, 1 or, 2 xor, 3 xnor.
        op: u8 = 0,
    }

    /// How a pixel is combined with the frame.
    #[derive(Copy, Eq, Hash)]
    Blend {
        /// 0 none, 1 blend, 2 logic op, 3 subtract.
        mode: u8 = 1,
        /// The source factor.
        source: u8 = 4,
        /// The destination factor.
        destination: u8 = 5,
        /// The logic op, for mode 2.
        logic_op: u8 = 3,
        /// Whether the frame takes the colour. Games set this and the next two; files cannot.
        colour_update: bool = true,
        /// Whether the frame takes the alpha, which it then keeps in 6 bits.
        alpha_update: bool = false,
        /// What the frame takes in place of that alpha. Blending still reads the pixel's own.
        constant_alpha: Option<u8> = None,
    }

    /// The depth test.
    #[derive(Copy, Eq, Hash)]
    Depth {
        /// Without the test, nothing is written either.
        test: bool = true,
        /// As in [`AlphaTest::functions`].
        function: u8 = 3,
        /// Whether a pixel that passes stores its depth.
        write: bool = true,
        /// Whether the test comes before the alpha test.
        early: bool = true,
    }

    /// Fog by distance from the eye.
    #[derive(Copy)]
    Fog {
        /// 0 none, 2 linear, 4 exp, 5 exp², 6 and 7 those reversed; 8 more if orthographic.
        kind: u8 = 0,
        /// Where it begins.
        start: f32 = 0.0,
        /// Where it is thickest.
        end: f32 = 0.0,
        /// The projection's near plane.
        near: f32 = 0.0,
        /// The projection's far plane.
        far: f32 = 0.0,
        /// Its colour.
        colour: [u8; 4] = [0; 4],
    }
}
