//! MESH under any keyword, as text or BINARY.

use std::f32::consts::TAU;
use std::fmt;
use std::io::Write;

use fastrand::Rng;

/// The letters before `MESH`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keyword {
    pub texture: bool,
    /// Whether `U` comes after `4`, as Geomview writes it, instead of first.
    pub late_texture: bool,
    pub colours: bool,
    pub normals: bool,
    pub heights: bool,
    pub four: bool,
    pub wraps_u: bool,
    pub wraps_v: bool,
    /// `n`, and the dimension that follows the keyword.
    pub dimension: Option<usize>,
}

impl Keyword {
    /// Every keyword that is legal, with `dimension` for those that have `n`.
    pub fn all(dimension: usize) -> impl Iterator<Item = Self> {
        let spelt = (0..1 << 9).map(move |bits: u32| {
            let bit = |place: u32| bits >> place & 1 == 1;
            Self {
                texture: bit(0),
                late_texture: bit(1),
                colours: bit(2),
                normals: bit(3),
                heights: bit(4),
                four: bit(5),
                wraps_u: bit(6),
                wraps_v: bit(7),
                dimension: bit(8).then_some(dimension),
            }
        });
        spelt.filter(|it| {
            (it.texture || !it.late_texture) && !(it.heights && (it.four || it.dimension.is_some()))
        })
    }

    /// The numbers stored for a position.
    fn position_len(self) -> usize {
        if self.heights { 1 } else { self.dimension.unwrap_or(3) + usize::from(self.four) }
    }

    /// The numbers stored for a vertex, with three for its texture.
    pub fn vertex_len(self) -> usize {
        let [normals, colours, texture] =
            [self.normals, self.colours, self.texture].map(usize::from);
        self.position_len() + 3 * normals + 4 * colours + 3 * texture
    }
}

impl fmt::Display for Keyword {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = [
            (self.texture && !self.late_texture, 'U'),
            (self.colours, 'C'),
            (self.normals, 'N'),
            (self.heights, 'Z'),
            (self.four, '4'),
            (self.texture && self.late_texture, 'U'),
            (self.wraps_u, 'u'),
            (self.wraps_v, 'v'),
            (self.dimension.is_some(), 'n'),
        ];
        letters.iter().filter(|it| it.0).try_for_each(|it| write!(f, "{}", it.1))?;
        f.write_str("MESH")
    }
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub keyword: Keyword,
    pub nu: usize,
    pub nv: usize,
    /// Each vertex's position, normal, colour and texture, u varying fastest.
    pub numbers: Vec<f32>,
}

impl Mesh {
    /// `vertex` gives all the numbers at (u, v).
    pub fn new<V: AsRef<[f32]>>(
        keyword: Keyword,
        [nu, nv]: [usize; 2],
        mut vertex: impl FnMut(usize, usize) -> V,
    ) -> Self {
        let mut numbers = Vec::new();
        (0..nu * nv).for_each(|index| numbers.extend(vertex(index % nu, index / nu).as_ref()));
        assert_eq!(numbers.len(), nu * nv * keyword.vertex_len());
        Self { keyword, nu, nv, numbers }
    }

    /// A small grid of any size, with positions of any magnitude and other numbers in 0…1.
    pub fn random(keyword: Keyword, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        Self::new(keyword, [rng.usize(1..7), rng.usize(1..7)], |_, _| {
            let number = |place| match place < keyword.position_len() {
                true => (rng.f32() - 0.5) * 10_f32.powi(rng.i32(-3..6)),
                false => rng.f32(),
            };
            (0..keyword.vertex_len()).map(number).collect::<Vec<_>>()
        })
    }

    fn heading(&self) -> String {
        let dimension = self.keyword.dimension.map(|dimension| format!(" {dimension}"));
        format!("{}{}", self.keyword, dimension.unwrap_or_default())
    }

    /// A vertex to a line, with so many `decimals`, or else as many as keep each number exact.
    pub fn to_text(&self, decimals: Option<usize>) -> Vec<u8> {
        let mut text = format!("{}\n{} {}\n", self.heading(), self.nu, self.nv).into_bytes();
        for vertex in self.numbers.chunks(self.keyword.vertex_len()) {
            for number in vertex {
                match decimals {
                    Some(decimals) => write!(text, "{number:.decimals$} ").unwrap(),
                    None => write!(text, "{number} ").unwrap(),
                }
            }
            text.pop();
            text.push(b'\n');
        }
        text
    }

    pub fn to_binary(&self) -> Vec<u8> {
        let mut bytes = format!("{} BINARY\n", self.heading()).into_bytes();
        bytes.extend([self.nu, self.nv].iter().flat_map(|&side| (side as u32).to_be_bytes()));
        bytes.extend(self.numbers.iter().flat_map(|number| number.to_be_bytes()));
        bytes
    }
}

/// A coloured torus as a `CNMESH`.
pub fn benchmark_mesh(nu: usize, nv: usize) -> Mesh {
    let keyword = Keyword { colours: true, normals: true, ..Keyword::default() };
    Mesh::new(keyword, [nu, nv], |u, v| {
        let (s, t) = (u as f32 / nu as f32, v as f32 / nv as f32);
        let ((sin_u, cos_u), (sin_v, cos_v)) = ((s * TAU).sin_cos(), (t * TAU).sin_cos());
        let [x, y, z] = [cos_u * cos_v, sin_u * cos_v, sin_v];
        [2.0 * cos_u + x, 2.0 * sin_u + y, z, x, y, z, s, t, 1.0 - s, 1.0]
    })
}
