//! What the numbers of the state mean. Each accessor takes any number, as the hardware would.

#![expect(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "the hardware is fixed")]

use super::{AlphaTest, Blend, Channel, Combiner, Fog, Material, Stage, TexGen};

/// What a combiner can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// PREV, C0, C1 or C2.
    Register(usize),
    /// The stage's texel.
    Texture,
    /// The stage's rasterised colour.
    Raster,
    /// K0 to K3.
    Konst(usize),
}

/// One of a combiner's a, b, c and d.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// 255 stands for 1.
    Constant(u8),
    /// Its red, green and blue.
    Colour(Operand),
    /// One of its components, from 0 for red to 3 for alpha.
    Component(Operand, usize),
}

/// What a combiner does with its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// `(d ± mix(a, b, c) + bias) × 2^shift`.
    Sum {
        /// Whether the mix is taken from d.
        subtracts: bool,
        /// 0, 128 or −128.
        bias: i32,
        /// From −1 to 2.
        shift: i32,
    },
    /// `d + c` where a is greater than b, or equal to it, and otherwise d.
    Compare {
        /// Whether it tests for equality.
        equals: bool,
        /// How many of the colour combiner's components, from red up, are compared as one number.
        /// With `None`, each component is compared by itself.
        packed: Option<usize>,
    },
}

/// A combiner, decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Formula {
    /// a, b, c and d.
    pub inputs: [Input; 4],
    /// What is done with them.
    pub operation: Operation,
    /// Whether the result is held to 0…255 rather than −1024…1023.
    pub clamps: bool,
    /// The [register](Operand::Register) that takes it.
    pub destination: usize,
}

/// Where a stage's rasterised colour comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Raster {
    /// Nowhere.
    Zero,
    /// Lit channel 0 or 1.
    Channel(usize),
    /// The indirect sample's bump alpha, and whether that is stretched to reach 255.
    Bump(bool),
}

/// How the angle between a normal and a light counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Diffuse {
    /// Not at all.
    None,
    /// By its cosine, which darkens from behind.
    Signed,
    /// By its cosine, where that is above 0.
    Clamped,
}

/// How a light falls off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attenuation {
    /// Not at all.
    None,
    /// By distance, and by the angle from its beam.
    Spot,
    /// By the angle between the normal and its half-angle vector.
    Specular,
}

/// How fog thickens between its start and its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FogCurve {
    /// Evenly.
    Linear,
    /// As `1 − 2^(−8x)`, or reversed as `2^(−8(1 − x))`.
    Exponential {
        /// Whether x, or 1 − x, is squared.
        squared: bool,
        /// Whether it is the reversed form.
        reversed: bool,
    },
}

/// What a blend multiplies one side by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Factor {
    /// Nothing of it is kept.
    Zero,
    /// The colour of the other side.
    OtherColour,
    /// The pixel's alpha.
    SourceAlpha,
    /// The frame's alpha.
    FrameAlpha,
}

/// How a pixel meets the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlendMode {
    /// It takes its place.
    Replace,
    /// The pixel's factor and the frame's, each with whether it is taken from 1.
    Mix([(Factor, bool); 2]),
    /// Bit by bit. From its lowest bit up, the number is the result where the pixel and the frame
    /// have 1 and 1, 1 and 0, 0 and 1, and 0 and 0.
    Logic(u8),
    /// It is taken from the frame.
    Subtract,
}

fn konst(selector: u8, is_colour: bool) -> Input {
    const EIGHTHS: [u8; 8] = [255, 223, 191, 159, 128, 96, 64, 32];
    match usize::from(selector & 31) {
        eighth @ ..8 => Input::Constant(EIGHTHS[eighth]),
        whole @ 12..16 if is_colour => Input::Colour(Operand::Konst(whole & 3)),
        part @ 16.. => Input::Component(Operand::Konst(part & 3), part / 4 - 4),
        _ => Input::Constant(0),
    }
}

fn operand(number: u8) -> Operand {
    match number {
        4 => Operand::Texture,
        5 => Operand::Raster,
        register => Operand::Register(register.into()),
    }
}

impl Combiner {
    /// What it does with its inputs.
    pub fn operation(&self) -> Operation {
        match self.op {
            ..8 => Operation::Sum {
                subtracts: self.op & 1 == 1,
                bias: [0, 128, -128, 0][usize::from(self.bias & 3)],
                shift: [0, 1, 2, -1][usize::from(self.scale & 3)],
            },
            op => Operation::Compare {
                equals: op & 1 == 1,
                packed: Some(usize::from(op >> 1 & 3) + 1).filter(|&count| count < 4),
            },
        }
    }

    fn formula(&self, input: impl Fn(u8) -> Input) -> Formula {
        let (inputs, destination) = (self.inputs.map(input), (self.destination & 3).into());
        Formula { inputs, operation: self.operation(), clamps: self.clamp, destination }
    }
}

impl Stage {
    /// What makes red, green and blue, and what makes alpha.
    pub fn formulas(&self) -> [Formula; 2] {
        let colour = self.colour.formula(|selector| match selector & 15 {
            12 => Input::Constant(255),
            13 => Input::Constant(128),
            14 => konst(self.konst_colour, true),
            15 => Input::Constant(0),
            even if even & 1 == 0 => Input::Colour(operand(even / 2)),
            odd => Input::Component(operand(odd / 2), 3),
        });
        let alpha = self.alpha.formula(|selector| match selector & 7 {
            6 => konst(self.konst_alpha, false),
            7 => Input::Constant(0),
            other => Input::Component(operand(other), 3),
        });
        [colour, alpha]
    }

    /// What [`Operand::Raster`] is in this stage.
    pub fn raster(&self) -> Raster {
        match self.channel {
            channel @ ..=5 => Raster::Channel((channel & 1).into()),
            bump @ (7 | 8) => Raster::Bump(bump == 8),
            _ => Raster::Zero,
        }
    }
}

impl Channel {
    /// How each light counts. Choosing specular turns the diffuse function off.
    pub fn functions(&self) -> (Attenuation, Diffuse) {
        let diffuse =
            [Diffuse::None, Diffuse::Signed, Diffuse::Clamped][self.diffuse.min(2) as usize];
        match self.attenuation {
            0 => (Attenuation::Specular, Diffuse::None),
            2 => (Attenuation::None, diffuse),
            _ => (Attenuation::Spot, diffuse),
        }
    }

    /// The indices of the lights that reach it.
    pub fn light_indices(&self) -> impl Iterator<Item = usize> {
        (0..8).filter(|light| self.lights >> light & 1 == 1)
    }
}

impl TexGen {
    /// The index of the texture matrix that it applies.
    pub fn matrix_slot(&self) -> Option<usize> {
        (30..54).contains(&self.matrix).then(|| usize::from(self.matrix - 30) / 3)
    }

    /// The set of the vertices' coordinates that it starts from.
    pub fn uv_set(&self) -> Option<usize> {
        usize::from(self.source).checked_sub(4).filter(|&set| set < 8)
    }
}

impl AlphaTest {
    /// Whether there is an alpha that is not kept.
    pub fn can_fail(&self) -> bool {
        !(0..=255).all(|alpha| self.passes(alpha))
    }

    /// Whether a pixel of this alpha is kept.
    pub fn passes(&self, alpha: u8) -> bool {
        // A function has a bit each for less, equal and greater.
        let holds =
            |n: usize| self.functions[n] >> (alpha.cmp(&self.references[n]) as i8 + 1) & 1 == 1;
        let (a, b) = (holds(0), holds(1));
        [a && b, a || b, a != b, a == b][usize::from(self.op & 3)]
    }
}

impl Material {
    /// Whether some pixels fail the alpha test after they have written their depth.
    pub fn hides_behind_holes(&self) -> bool {
        self.depth.test
            && self.depth.write
            && self.depth.early
            && self.program.alpha_test.can_fail()
    }
}

impl Fog {
    /// `None` if there is no fog.
    pub fn curve(&self) -> Option<FogCurve> {
        match self.kind & 7 {
            2 => Some(FogCurve::Linear),
            kind @ 4.. => {
                Some(FogCurve::Exponential { squared: kind & 1 == 1, reversed: kind > 5 })
            }
            _ => None,
        }
    }
}

impl Blend {
    /// Whether one of its factors is the frame's alpha.
    pub fn reads_frame_alpha(&self) -> bool {
        self.mode & 3 == 1 && (self.source & 6 == 6 || self.destination & 6 == 6)
    }

    /// Its mode, with whatever that mode reads.
    pub fn decoded(&self) -> BlendMode {
        let factors = [Factor::Zero, Factor::OtherColour, Factor::SourceAlpha, Factor::FrameAlpha];
        let factor = |number: u8| (factors[usize::from(number >> 1 & 3)], number & 1 == 1);
        match self.mode & 3 {
            0 => BlendMode::Replace,
            1 => BlendMode::Mix([self.source, self.destination].map(factor)),
            2 => BlendMode::Logic(self.logic_op & 15),
            _ => BlendMode::Subtract,
        }
    }
}
