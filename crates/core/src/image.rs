#[cfg(any(feature = "j3d", feature = "ta"))]
pub(crate) mod write;

/// The colours that palette indices stand for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Palette {
    /// Red, green and blue for each index.
    pub colours: [[u8; 3]; 256],
}

impl Palette {
    /// A palette of the given colours.
    pub fn new(colours: [[u8; 3]; 256]) -> Self {
        Self { colours }
    }
}

/// A decoded picture, top row first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// `width × height` pixels.
    pub pixels: Pixels,
}

/// How an [`Image`] holds its pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pixels {
    /// Places in a palette.
    #[non_exhaustive]
    Indexed {
        /// One palette index a pixel.
        indices: Vec<u8>,
        /// One flag a pixel: false where the picture is transparent.
        opaque: Vec<bool>,
    },
    /// Red, green, blue and straight alpha, four bytes a pixel.
    Rgba(Vec<u8>),
}

impl Image {
    /// Red, green, blue and straight alpha. `palette` is used only if the image is indexed.
    pub fn to_rgba(&self, palette: &Palette) -> Vec<u8> {
        match &self.pixels {
            Pixels::Rgba(rgba) => rgba.clone(),
            Pixels::Indexed { indices, opaque } => indices
                .iter()
                .zip(opaque)
                .flat_map(|(&index, &opaque)| {
                    let [red, green, blue] = palette.colours[usize::from(index)];
                    [red, green, blue, if opaque { 255 } else { 0 }]
                })
                .collect(),
        }
    }
}
