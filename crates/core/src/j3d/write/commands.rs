//! A material as the commands of MDL3, in the order that Nintendo's converter gives them. Games
//! overwrite parts of a list in place, and so depend on that order and on each part's length.

use super::stored::Stored;
use crate::gx::{self, Channel, Combiner, Stage, TexGen, TexMatrix};

const BP: u8 = 0x61;
const XF: u8 = 0x10;
/// Only these bits of the next BP write take effect.
const MASK: u8 = 0xfe;
const NO_MATRIX: u8 = 60;

#[derive(Clone, PartialEq)]
pub(super) enum Command {
    Bp { register: u8, value: u32 },
    Xf { address: u16, words: Vec<u32> },
}

impl Command {
    /// `None` unless it is all commands, and then zeros.
    pub(super) fn read_all(mut list: &[u8]) -> Option<Vec<Self>> {
        let mut commands = Vec::new();
        while let Some((&[opcode @ (BP | XF), a, b, c, d], rest)) = list.split_first_chunk() {
            list = rest;
            commands.push(if opcode == BP {
                Self::Bp { register: a, value: u32::from_be_bytes([0, b, c, d]) }
            } else {
                let words = list.split_off(..4 + 4 * usize::from(u16::from_be_bytes([a, b])))?;
                Self::Xf { address: u16::from_be_bytes([c, d]), words: words_of(words) }
            });
        }
        list.iter().all(|&byte| byte == 0).then_some(commands)
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Bp { register, value } => {
                out.push(BP);
                out.extend((u32::from(*register) << 24 | value).to_be_bytes());
            }
            Self::Xf { address, words } => {
                out.push(XF);
                out.extend([words.len() as u16 - 1, *address].map(u16::to_be_bytes).concat());
                out.extend(words.iter().flat_map(|word| word.to_be_bytes()));
            }
        }
    }
}

fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)).collect()
}

/// What a run of commands is for. An edit may add or remove some, and leaves the others theirs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Texture(u8),
    Palette(u8),
    Order(usize),
    Scale(usize),
    Registers,
    Stage(usize),
    Selectors,
    IndirectMatrix(usize),
    IndirectScale(usize),
    IndirectOrder,
    Fog,
    FogFactors,
    FogCentre,
    AlphaTest,
    /// With its logic op, if it uses one: The Wind Waker's mask lets only a bit of that through.
    Blend(Option<u8>),
    Modes,
    TexMatrix(usize),
    TexGens,
    MaterialColours,
    Channels,
    Light(usize),
    Counts,
}

/// Each command, with its part and its place in that.
#[derive(Default, PartialEq)]
pub(super) struct List(pub(super) Vec<((Part, usize), Command)>);

/// Fields of so many bits each, the lowest first.
fn pack(fields: &[(u8, u32)]) -> u32 {
    fields.iter().rev().fold(0, |word, &(it, bits)| word << bits | u32::from(it) & !(!0 << bits))
}

impl List {
    fn push(&mut self, part: Part, command: Command) {
        let last = self.0.last().map(|it| it.0).filter(|last| last.0 == part);
        self.0.push(((part, last.map_or(0, |last| last.1 + 1)), command));
    }

    fn bp(&mut self, part: Part, writes: &[(u8, u32)]) {
        for &(register, value) in writes {
            self.push(part, Command::Bp { register, value: value & 0xff_ffff });
        }
    }

    fn xf(&mut self, part: Part, address: usize, words: Vec<u32>) {
        if !words.is_empty() {
            self.push(part, Command::Xf { address: address as u16, words });
        }
    }

    pub(super) fn of(material: &Stored<'_>) -> Self {
        let mut list = Self::default();
        (0..8).for_each(|map| list.texture(material, map));
        list.orders(material);
        list.stages(material);
        list.indirect(material);
        list.fog(material);
        list.pixels(material);
        list.transform(material);
        list
    }

    fn texture(&mut self, material: &Stored<'_>, map: u8) {
        let Some((index, header)) = material.texture(map) else { return };
        let register = |first: u8| first + map % 4 + 0x20 * (map / 4);
        let [width, height] = last_texel(&header);
        let size = width & 0x3ff | (height & 0x3ff) << 10 | u32::from(header[0] & 15) << 20;
        let bias = f32::from(i16::from_be_bytes([header[0x1a], header[0x1b]])) * 0.01;
        let sampler = pack(&[
            (header[6], 2),
            (header[7], 2),
            ((header[0x15] == 1).into(), 1),
            (header[0x14] >> 1, 2),
            (header[0x14], 1),
            ((header[0x11] == 0).into(), 1),
            ((32.0 * bias) as i32 as u8, 10),
            (header[0x13], 2),
            (header[0x12], 1),
        ]);
        let levels = pack(&[(header[0x16] << 1, 8), (header[0x17] << 1, 8)]);
        let writes = [(0x94, index.into()), (0x88, size), (0x80, sampler), (0x84, levels)];
        self.bp(Part::Texture(map), &writes.map(|(first, value)| (register(first), value)));
        // The game goes by this byte, and not by the format, as it overwrites these.
        if header[8] == 1 {
            let place = 0x380 + 16 * u32::from(map);
            let rows = if u16::from_be_bytes([header[0x0a], header[0x0b]]) > 16 { 16 } else { 1 };
            let (part, flush) = (Part::Palette(map), [(MASK, 0xff_ff00), (0x0f, 0)]);
            self.bp(part, &flush);
            self.bp(part, &[(0x64, 0), (0x65, place | rows << 10)]);
            self.bp(part, &flush);
            self.bp(part, &[(register(0x98), place | u32::from(header[9] & 3) << 10)]);
        }
    }

    /// A coordinate counts in the texels of the map that it samples.
    fn scale(&mut self, part: Part, material: &Stored<'_>, coordinate: u8, map: u8) {
        let [s, t] = material.texture(map).map_or([0; 2], |it| last_texel(&it.1));
        let register = coordinate.wrapping_mul(2).wrapping_add(0x30);
        self.bp(part, &[(MASK, 0x03_ffff), (register, s), (register + 1, t)]);
    }

    fn orders(&mut self, material: &Stored<'_>) {
        let order = |stage: &Stage| {
            let channel = match stage.channel {
                0..=5 => stage.channel & 1,
                7 | 8 => stage.channel - 2,
                _ => 7,
            };
            let coordinate = if stage.coordinate < 8 { stage.coordinate } else { 0 };
            pack(&[(stage.map, 3), (coordinate, 3), ((stage.map < 8).into(), 1), (channel, 3)])
        };
        let unused = Stage { channel: 4, ..Stage::default() };
        for (n, pair) in material.state().program.stages.chunks(2).enumerate() {
            let pair = [&pair[0], pair.get(1).unwrap_or(&unused)];
            self.bp(Part::Order(n), &[(0x28 + n as u8, order(pair[0]) | order(pair[1]) << 12)]);
            for (stage, number) in pair.into_iter().zip(2 * n..) {
                self.scale(Part::Scale(number), material, stage.coordinate & 7, stage.map);
            }
        }
    }

    fn stages(&mut self, material: &Stored<'_>) {
        let state = material.state();
        let halves = |[red, green, blue, alpha]: [i16; 4]| {
            let bits = |value: i16| value as u32 & 0x7ff;
            [bits(red) | bits(alpha) << 12, bits(blue) | bits(green) << 12]
        };
        for (register, &colour) in (0xe2..).step_by(2).zip(&state.registers[1..]) {
            let [first, second] = halves(colour);
            self.bp(Part::Registers, &[(register, first)]);
            self.bp(Part::Registers, &[(register + 1, second); 3]);
        }
        for (register, colour) in (0xe0..).step_by(2).zip(state.konsts) {
            let [first, second] = halves(colour.map(i16::from)).map(|half| half | 1 << 23);
            self.bp(Part::Registers, &[(register, first), (register + 1, second)]);
        }
        for (n, stage) in (0..).zip(&state.program.stages) {
            let inputs = |it: &Combiner, bits| {
                let [a, b, c, d] = it.inputs.map(|input| (input, bits));
                pack(&[d, c, b, a])
            };
            let swaps = pack(&[(stage.raster_swap, 2), (stage.texture_swap, 2)]);
            let colour = inputs(&stage.colour, 4) | operation(&stage.colour);
            let alpha = swaps | inputs(&stage.alpha, 3) << 4 | operation(&stage.alpha);
            let it = stage.indirect;
            let indirect = pack(&[
                (it.stage, 2),
                (it.format, 2),
                (it.bias, 3),
                (it.bump_alpha, 2),
                (it.matrix, 4),
                (it.wrap[0], 3),
                (it.wrap[1], 3),
                (it.unmodified_lod.into(), 1),
                (it.add_previous.into(), 1),
            ]);
            let writes = [(0xc0 + 2 * n, colour), (0xc1 + 2 * n, alpha), (0x10 + n, indirect)];
            self.bp(Part::Stage(n.into()), &writes);
        }
        let selector = |at: usize, default: u8| match material.byte(at) {
            gx::NONE => (default, 5),
            stored => (stored, 5),
        };
        for n in 0..8 {
            let swap = &state.program.swap_tables[n / 2][n % 2 * 2..];
            let [[a, b], [c, d]] = [2 * n, 2 * n + 1]
                .map(|stage| [selector(0x9c + stage, 0x0c), selector(0xac + stage, 0x1c)]);
            let value = pack(&[(swap[0], 2), (swap[1], 2), a, b, c, d]);
            self.bp(Part::Selectors, &[(0xf6 + n as u8, value)]);
        }
    }

    fn indirect(&mut self, material: &Stored<'_>) {
        let lookups = &material.state().program.indirect_stages;
        for (n, matrix) in material.state().indirect_matrices.iter().enumerate().take(lookups.len())
        {
            let exponent = (i32::from(matrix.exponent) + 17) as u32;
            for column in 0..3 {
                let [s, t] = matrix.rows.map(|row| (row[column] * 1024.0) as i32 as u32 & 0x7ff);
                let value = s | t << 11 | (exponent >> (2 * column) & 3) << 22;
                self.bp(Part::IndirectMatrix(n), &[((6 + 3 * n + column) as u8, value)]);
            }
        }
        for (n, pair) in lookups.chunks(2).enumerate() {
            let scales: Vec<_> = pair.iter().flat_map(|it| it.scale).map(|it| (it, 4)).collect();
            self.bp(Part::IndirectScale(n), &[(0x25 + n as u8, pack(&scales))]);
        }
        let (mut order, mut maps) = (0, 0);
        for n in 0..4 {
            let lookup = lookups.get(n);
            let (coordinate, map) =
                lookup.map_or((gx::NONE, gx::NONE), |it| (it.coordinate, it.map));
            // The converter does not mask an unused coordinate, which then lands on 0x2e and 0x2f.
            let scaled = if coordinate == gx::NONE { coordinate } else { coordinate & 7 };
            self.scale(Part::IndirectOrder, material, scaled, map);
            order |= pack(&[(map, 3), (coordinate, 3)]) << (6 * n);
            maps |= u32::from(lookup.is_some()) << (map & 7);
        }
        self.bp(Part::IndirectOrder, &[(0x27, order), (0x0f, maps)]);
    }

    fn fog(&mut self, material: &Stored<'_>) {
        let gx::Fog { kind, start, end, near, far, colour } = material.state().fog;
        let (depth, thickness) = (far - near, end - start);
        let (a, b, c) = match kind & 8 {
            _ if depth == 0.0 || thickness == 0.0 => (0.0, 0.5, 0.0),
            0 => (far * near / (depth * thickness), far / depth, start / thickness),
            _ => (depth / thickness, 0.0, (start - near) / thickness),
        };
        // B is stored as a fraction from a half to one, and a shift.
        let (mut fraction, mut shift) = (b, i32::from(kind & 8 == 0));
        while fraction > 1.0 && shift < 31 {
            (fraction, shift) = (fraction / 2.0, shift + 1);
        }
        while fraction > 0.0 && fraction < 0.5 && shift > 0 {
            (fraction, shift) = (fraction * 2.0, shift - 1);
        }
        let cut = |value: f32| value.to_bits() >> 12;
        self.bp(
            Part::Fog,
            &[
                (0xee, cut(a / (1_u32 << shift) as f32)),
                (0xef, (8_388_638.0 * fraction) as u32),
                (0xf0, shift as u32),
                (0xf1, cut(c) | pack(&[(kind >> 3, 1), (kind, 3)]) << 20),
                (0xf2, u32::from_be_bytes(colour) >> 8),
            ],
        );
        let stored = material.fog().unwrap_or([0; 0x2c]);
        let half = |at: usize| u32::from(u16::from_be_bytes([stored[at], stored[at + 1]]));
        let adjusts_range = stored[1] != 0;
        for n in (0..5).filter(|_| adjusts_range) {
            let factors = half(0x18 + 4 * n) & 0xfff | half(0x1a + 4 * n) << 12;
            self.bp(Part::FogFactors, &[(0xe9 + n as u8, factors)]);
        }
        let centre = (half(2) + 342) & 0x3ff | u32::from(adjusts_range) << 10;
        self.bp(Part::FogCentre, &[(0xe8, centre)]);
    }

    fn pixels(&mut self, material: &Stored<'_>) {
        let gx::Material { program, blend, depth, cull, .. } = material.state();
        let gx::AlphaTest { functions: [f, g], references: [a, b], op } = program.alpha_test;
        self.bp(Part::AlphaTest, &[(0xf3, pack(&[(a, 8), (b, 8), (f, 3), (g, 3), (op, 2)]))]);
        let logic = (blend.mode == 2).then_some(blend.logic_op);
        let value = pack(&[
            (matches!(blend.mode, 1 | 3).into(), 1),
            (logic.is_some().into(), 1),
            (material.dithers().into(), 3),
            (blend.destination, 3),
            (blend.source, 3),
            ((blend.mode == 3).into(), 1),
            (blend.logic_op, 4),
        ]);
        self.bp(Part::Blend(logic), &[(MASK, 0xffe7), (0x41, value)]);
        let general = pack(&[
            (program.tex_gens.len() as u8, 4),
            (program.channels.len() as u8, 6),
            (program.stages.len() as u8 - 1, 4),
            // The hardware has front and back the other way round.
            (cull >> 1 | cull << 1, 2),
            (program.indirect_stages.len() as u8, 3),
        ]);
        self.bp(
            Part::Modes,
            &[
                (
                    0x40,
                    pack(&[(depth.test.into(), 1), (depth.function, 3), (depth.write.into(), 1)]),
                ),
                (MASK, 0x40),
                (0x43, u32::from(depth.early) << 6),
                (MASK, 0x07_fc3f),
                (0x00, general),
            ],
        );
    }

    fn transform(&mut self, material: &Stored<'_>) {
        let state = material.state();
        let tex_gens = &state.program.tex_gens;
        for (n, (tex_gen, matrix)) in tex_gens.iter().zip(&state.tex_matrices).enumerate() {
            if let Some(matrix) = matrix.filter(|_| tex_gen.matrix != NO_MATRIX) {
                self.xf(Part::TexMatrix(n), 0x78 + 12 * n, tex_matrix(&matrix));
            }
        }
        self.xf(Part::TexGens, 0x1040, tex_gens.iter().map(tex_gen).collect());
        self.xf(Part::TexGens, 0x1050, vec![61; tex_gens.len()]);
        self.xf(Part::MaterialColours, 0x100c, words_of(state.material_colours.as_flattened()));
        self.xf(Part::MaterialColours, 0x100a, words_of(state.ambient_colours.as_flattened()));
        self.xf(Part::Channels, 0x100e, [0, 2, 1, 3].map(|n| channel(material.channel(n))).into());
        for n in 0..8 {
            let Some(light) = material.light(n) else { continue };
            // Position, attenuation, colour and direction.
            for (at, stored) in [(10, 0..12), (4, 28..52), (3, 24..28), (13, 12..24)] {
                self.xf(Part::Light(n), 0x600 + 16 * n + at, words_of(&light[stored]));
            }
        }
        self.xf(Part::Counts, 0x1009, vec![state.program.channels.len() as u32]);
        self.xf(Part::Counts, 0x103f, vec![tex_gens.len() as u32]);
    }
}

/// The two words that say which matrix the position and each texgen use.
pub(super) fn matrix_numbers(state: &gx::Material) -> [u8; 8] {
    let matrix = |n: usize| (state.program.tex_gens.get(n).map_or(NO_MATRIX, |it| it.matrix), 6);
    let [first, second] = [0, 4].map(|n| pack(&[n, n + 1, n + 2, n + 3].map(matrix)));
    (u64::from(first) << 38 | u64::from(second)).to_be_bytes()
}

/// A texture's width and height, each less one.
fn last_texel(header: &[u8; 0x20]) -> [u32; 2] {
    [2, 4].map(|at| u16::from_be_bytes([header[at], header[at + 1]]).wrapping_sub(1).into())
}

/// A comparison takes the place of the bias and the scale.
fn operation(it: &Combiner) -> u32 {
    let (bias, scale) = if it.op > 1 { (3, it.op >> 1) } else { (it.bias, it.scale) };
    pack(&[(bias, 2), (it.op, 1), (it.clamp.into(), 1), (scale, 2), (it.destination, 2)]) << 16
}

fn channel(it: Channel) -> u32 {
    let is_specular = it.attenuation == 0;
    pack(&[
        (it.material_from_vertex.into(), 1),
        (it.lit.into(), 1),
        (it.lights, 4),
        (it.ambient_from_vertex.into(), 1),
        (if is_specular { 0 } else { it.diffuse }, 2),
        ((it.attenuation != 2).into(), 1),
        ((!is_specular).into(), 1),
        (it.lights >> 4, 4),
    ])
}

fn tex_gen(&TexGen { kind, source, .. }: &TexGen) -> u32 {
    let row = match source {
        0 | 1 => source,
        2..=11 => source + 1,
        19 | 20 => 2,
        _ => 5,
    };
    let (method, light) = match kind {
        2..=9 => (1, kind - 2),
        10 => (if source == 19 { 2 } else { 3 }, 0),
        _ => (0, 0),
    };
    let embossed = if (12..=18).contains(&source) { source - 12 } else { 5 };
    let (projects, has_three) = ((kind == 0).into(), (source < 4).into());
    pack(&[(0, 1), (projects, 1), (has_three, 2), (method, 3), (row, 5), (embossed, 3), (light, 3)])
}

/// Where a mode needs the camera or a joint, the game makes the matrix again for each frame.
fn tex_matrix(it: &TexMatrix) -> Vec<u32> {
    let (sin, cos) = (f32::from(it.rotation) * (std::f32::consts::PI / 32768.0)).sin_cos();
    let ([sx, sy], [tx, ty], [cx, cy]) = (it.scale, it.translation, it.centre);
    let plane = if it.maya {
        let (x, y) = (tx - 0.5, ty - 0.5 + sy);
        [
            [sx * cos, sy * sin, x * cos - y * sin + 0.5],
            [-sx * sin, sy * cos, 0.5 - x * sin - y * cos],
        ]
    } else {
        let [a, b, c, d] = [sx * cos, -sx * sin, sy * sin, sy * cos];
        [[a, b, cx - (a * cx + b * cy) + tx], [c, d, cy - (c * cx + d * cy) + ty]]
    };
    let [s, t] = plane.map(|[a, b, e]| match it.mode {
        6 | 10 => [a / 2.0, -b / 2.0, 0.0, (a + b) / 2.0 + e],
        7..=9 | 11 => [a / 2.0, -b / 2.0, (a + b) / 2.0 + e, 0.0],
        _ => [a, b, 0.0, e],
    });
    let rows = [s, t, [0.0, 0.0, 1.0, 0.0]].map(|row| match it.mode {
        2..=5 | 8..=11 => [0, 1, 2, 3].map(|x| (0..4).map(|n| row[n] * it.effect[n][x]).sum()),
        _ => row,
    });
    rows[..if it.projects { 3 } else { 2 }].as_flattened().iter().map(|it| it.to_bits()).collect()
}
