//! Pixels as PNG.

/// For a texture, of which there may be thousands. Neither side may be 0.
pub fn png(size: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    // Textures have few colours, whose repeats a filter would hide from a quick deflate.
    encode(size, rgba, 2, png::Filter::NoFilter)
}

/// For one drawn or filmed picture, whose smooth shades need a filter.
pub fn smooth_png(size: [u32; 2], rgba: &[u8]) -> Vec<u8> {
    encode(size, rgba, 6, png::Filter::Adaptive)
}

#[inline(never)]
fn encode([width, height]: [u32; 2], rgba: &[u8], level: u8, filter: png::Filter) -> Vec<u8> {
    let mut out = Vec::new();
    let mut encoder = png::Encoder::new(&mut out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(level));
    encoder.set_filter(filter);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
    written.expect("the pixels fill the picture, and memory takes any write");
    out
}
