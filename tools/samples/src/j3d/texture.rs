//! Textures, alone as BTI or together as TEX1.

use super::out::Out;

/// The formats that can be written, by their numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Texels {
    I8 = 1,
    Ia8 = 3,
    Rgb565 = 4,
    Rgba8 = 6,
}

#[derive(Clone)]
pub struct Texture {
    pub name: String,
    pub format: Texels,
    pub size: [usize; 2],
    /// Top row first. An intensity is taken from red.
    pub pixels: Vec<[u8; 4]>,
    /// 0 clamp, 1 repeat, 2 mirror.
    pub wrap: [u8; 2],
    pub levels: usize,
    pub is_smooth: bool,
    /// Whether a model holds only its header, with an image offset of 0, as a room does.
    pub is_shared: bool,
}

impl Texture {
    /// `paint` is given each texel's centre, from 0 to 1, and gives components from 0 to 1.
    pub fn painted(
        name: &str,
        format: Texels,
        size: [usize; 2],
        paint: impl Fn(glam::Vec2) -> glam::Vec4,
    ) -> Self {
        let pixels = (0..size[0] * size[1]).map(|n| {
            let centre = |place: usize, side: usize| (place as f32 + 0.5) / side as f32;
            let colour =
                paint(glam::vec2(centre(n % size[0], size[0]), centre(n / size[0], size[1])));
            colour.to_array().map(|part| (part * 255.).round() as u8)
        });
        Self {
            name: name.into(),
            format,
            size,
            pixels: pixels.collect(),
            wrap: [1; 2],
            levels: 1,
            is_smooth: true,
            is_shared: false,
        }
    }

    pub fn clamped(self) -> Self {
        Self { wrap: [0; 2], ..self }
    }

    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// With levels down to a side of four texels.
    pub fn mipmapped(self) -> Self {
        Self { levels: self.size[0].min(self.size[1]).ilog2() as usize - 1, ..self }
    }

    pub fn to_bti(&self) -> Vec<u8> {
        let mut out = Out::default();
        self.put_header(&mut out, 0x20);
        [out.0, self.image()].concat()
    }

    fn put_header(&self, out: &mut Out, image_offset: usize) {
        let (smooth, has_mips) = (u8::from(self.is_smooth), u8::from(self.levels > 1));
        // Official files leave junk in the alpha hint and in the byte after the level count.
        out.bytes(&[self.format as u8, 0xcc]).u16(self.size[0]).u16(self.size[1]).bytes(&self.wrap);
        out.u32(0).u32(0).bytes(&[has_mips, 0, 0, 0, smooth + 4 * has_mips, smooth]);
        out.bytes(&[0, 8 * (self.levels as u8 - 1), self.levels as u8, 0xcc])
            .u16(0)
            .u32(image_offset);
    }

    fn image(&self) -> Vec<u8> {
        let (mut size, mut pixels, mut image) = (self.size, self.pixels.clone(), Vec::new());
        for _ in 0..self.levels {
            self.put_level(size, &pixels, &mut image);
            let half = size.map(|side| (side / 2).max(1));
            let mean = |n: usize| {
                let at = |dx, dy| pixel(&pixels, size, n % half[0] * 2 + dx, n / half[0] * 2 + dy);
                let four = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
                std::array::from_fn(|c| {
                    ((four.iter().map(|it| u32::from(it[c])).sum::<u32>() + 2) / 4) as u8
                })
            };
            (size, pixels) = (half, (0..half[0] * half[1]).map(mean).collect());
        }
        image
    }

    fn put_level(&self, size: [usize; 2], pixels: &[[u8; 4]], out: &mut Vec<u8>) {
        let across = if self.format == Texels::I8 { 8 } else { 4 };
        let top = |part: u8, bits: u32| u16::from(part) >> (8 - bits);
        for y in (0..size[1]).step_by(4) {
            for x in (0..size[0]).step_by(across) {
                let tile =
                    || (0..across * 4).map(|k| pixel(pixels, size, x + k % across, y + k / across));
                for [r, g, b, a] in tile() {
                    match self.format {
                        Texels::I8 => out.push(r),
                        Texels::Ia8 | Texels::Rgba8 => out.extend([a, r]),
                        Texels::Rgb565 => {
                            out.extend((top(r, 5) << 11 | top(g, 6) << 5 | top(b, 5)).to_be_bytes())
                        }
                    }
                }
                if self.format == Texels::Rgba8 {
                    out.extend(tile().flat_map(|[_, g, b, _]| [g, b]));
                }
            }
        }
    }
}

fn pixel(pixels: &[[u8; 4]], [width, height]: [usize; 2], x: usize, y: usize) -> [u8; 4] {
    pixels[y.min(height - 1) * width + x.min(width - 1)]
}

pub(super) fn block(textures: &[Texture]) -> Vec<u8> {
    let mut out = Out::block("TEX1");
    let offsets = out.u16(textures.len()).pad(2).offsets(2);
    out.table(offsets, 32);
    let mut images = Vec::new();
    for (index, texture) in textures.iter().enumerate() {
        if texture.is_shared {
            texture.put_header(&mut out, 0);
        } else {
            texture.put_header(&mut out, 0x20 * (textures.len() - index) + images.len());
            images.extend(texture.image());
        }
    }
    out.bytes(&images).table(offsets + 4, 4).names(textures.iter().map(|it| it.name.as_str()));
    out.finish()
}
