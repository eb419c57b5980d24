//! Materials, textures and lights. A model holds no lights, and some of its textures are only
//! placeholders, so this supplies what a game would.

use std::collections::HashMap;

use glam::Vec3;
use hexcavate_core::{Pixels, gx, j3d};

use super::Source;
use hexcavate_scene::{
    ByteRange, Filter, Frame, Light, Material, Model, Result, Sampler, Shading, Texture, Wrap,
};

const BARE_COLOUR: [u8; 4] = [150, 150, 150, 255];

pub(super) fn add(
    model: &mut Model,
    source: &Source<'_>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    add_materials(model, source, warnings);
    match source.replacement.filter(|it| !it.set.textures.is_empty()) {
        Some(other) => add_textures(model, &other.set.textures, other.bytes, other.path)?,
        None => add_textures(model, &source.model.textures, source.bytes, "")?,
    }
    add_toon_ramps(model);
    model.lighting.lights = vec![
        Light::headlamp([255; 4], Vec3::new(-4e7, 6e7, 7e7)),
        Light::headlamp([0; 4], Vec3::ZERO),
        // Super Mario Galaxy's characters make a rim glow of the alpha that this one leaves unlit.
        Light::headlamp([0, 0, 0, 255], Vec3::ZERO),
    ];
    Ok(())
}

fn add_materials(model: &mut Model, source: &Source<'_>, warnings: &mut Vec<String>) {
    // Of two with one name the first counts, so it is entered last.
    let others = source.replacement.iter().flat_map(|it| it.set.materials.iter().rev());
    let others: HashMap<&str, &j3d::Material> = others.map(|it| (it.name.as_str(), it)).collect();
    for own in &source.model.materials {
        let (used, spans) = match others.get(own.name.as_str()) {
            Some(&other) => (other, vec![own.span.into()]),
            None => (own, spans_of(own)),
        };
        let gx::Blend { mode, logic_op, .. } = used.state.blend;
        if mode == 2 && matches!(logic_op, 11 | 14) {
            let name = &own.name;
            warnings.push(format!(
                "Material \"{name}\" is unblended: WebGPU lacks logic op {logic_op}"
            ));
        }
        model.materials.push(material(used, spans));
    }
    if source.model.shapes.iter().any(|shape| shape.material.is_none()) {
        model.materials.push(Material::new("no material".into(), Shading::Gx(Box::new(bare()))));
    }
}

fn spans_of(own: &j3d::Material) -> Vec<ByteRange> {
    let all =
        [own.span].into_iter().chain(own.stage_spans.iter().copied()).chain(own.setting_spans);
    all.map(Into::into).collect()
}

fn material(own: &j3d::Material, spans: Vec<ByteRange>) -> Material {
    Material {
        name: own.name.clone(),
        shading: Shading::Gx(Box::new(own.state.clone())),
        translucent: own.is_translucent,
        mask: super::eyes::is_mask(&own.name),
        exposure: 1.0,
        spans,
    }
}

/// A model with no geometry, for a file that has none.
pub fn looks_alone(
    materials: &[j3d::Material],
    textures: &[gx::Texture],
    bytes: &[u8],
) -> Result<Model> {
    let materials = materials.iter().map(|own| material(own, spans_of(own))).collect();
    let mut model = Model { materials, ..Model::default() };
    add_textures(&mut model, textures, bytes, "").map(|()| model)
}

/// With no stages, a pixel is whatever PREV starts as.
fn bare() -> gx::Material {
    let mut state = gx::Material::default();
    state.registers[0] = BARE_COLOUR.map(i16::from);
    state
}

fn add_textures(
    model: &mut Model,
    textures: &[gx::Texture],
    bytes: &[u8],
    path: &str,
) -> Result<()> {
    // Headers that differ only in their samplers share an image.
    let (mut frames, mut pixels) = (HashMap::new(), 0);
    for texture in textures {
        let gx::Texture { format, width, height, image, palette, palette_format, .. } = *texture;
        let key = (format, width, height, image, palette, palette_format);
        if texture.levels > 0 && !frames.contains_key(&key) {
            pixels += u64::from(width) * u64::from(height);
            hexcavate_scene::limits::check_pixels(pixels)?;
        }
        let frame = *frames.entry(key).or_insert_with(|| {
            model.frames.push(decode(texture, bytes));
            model.frames.len() as u32 - 1
        });
        let spans = [texture.header, image, palette].into_iter().filter(|_| path.is_empty());
        model.textures.push(Texture {
            name: texture.name.clone(),
            frames: frame..frame + 1,
            sampler: sampler(texture),
            format: texture.format_name().into(),
            origin: path.into(),
            span: texture.header.into(),
            spans: spans.map(Into::into).collect(),
            ..Texture::default()
        });
    }
    Ok(())
}

/// Replaces each placeholder with the BTI of its name, for which `find` gives a path and bytes.
/// Says which could not be, if any.
pub fn borrow_textures<'a>(
    model: &mut Model,
    stored: &j3d::Model,
    find: impl Fn(&str) -> Option<(&'a str, &'a [u8])>,
) -> Option<String> {
    let (mut frames, mut missing) = (HashMap::new(), Vec::new());
    let pairs = model.textures.iter_mut().zip(&stored.textures);
    for (texture, _) in pairs.filter(|(own, stored)| stored.is_placeholder && own.origin.is_empty())
    {
        let found = find(&format!("{}.bti", texture.name));
        let Some((path, bytes, shared)) = found
            .and_then(|(path, bytes)| Some((path, bytes, gx::Texture::parse_bti(bytes).ok()?)))
        else {
            let is_supplied_by_code = ["fbtex_dummy", "dummy", "Zbuffer"].contains(&&*texture.name);
            missing.extend((!is_supplied_by_code).then(|| texture.name.clone()));
            continue;
        };
        let frame = *frames.entry(path).or_insert_with(|| {
            model.frames.push(decode(&shared, bytes));
            model.frames.len() as u32 - 1
        });
        (texture.frames, texture.sampler) = (frame..frame + 1, sampler(&shared));
        (texture.origin, texture.span) = (path.into(), shared.header.into());
    }
    let what = "these textures belong to the stage's archive, and were not found";
    (!missing.is_empty()).then(|| format!("{what}: {}", missing.join(", ")))
}

/// Adds the texture that a BTI file holds, and gives its index.
pub fn add_bti(model: &mut Model, (path, bytes): (&str, &[u8])) -> Result<u32> {
    let texture = gx::Texture::parse_bti(bytes).map_err(|error| error.in_file(path))?;
    add_texture(model, &texture, (bytes, path))
}

/// Adds one that lies in these bytes, and gives its index. The opened file's path is empty.
pub fn add_texture(
    model: &mut Model,
    texture: &gx::Texture,
    (bytes, path): (&[u8], &str),
) -> Result<u32> {
    add_textures(model, std::slice::from_ref(texture), bytes, path)?;
    Ok(model.textures.len() as u32 - 1)
}

/// A damaged texture, which the parser has warned of, is white.
fn decode(texture: &gx::Texture, bytes: &[u8]) -> Frame {
    let mut levels =
        (0..texture.levels).map_while(|level| match texture.decode(bytes, level).ok()?.pixels {
            Pixels::Rgba(rgba) => Some(rgba),
            _ => None,
        });
    let Some(rgba) = levels.next() else { return Frame::still(1, 1, vec![255; 4]) };
    let mips = levels.collect::<Vec<_>>().concat();
    Frame { mips, ..Frame::still(texture.width, texture.height, rgba) }
}

fn sampler(texture: &gx::Texture) -> Sampler {
    let filter = |number: u8| if number & 1 == 0 { Filter::Nearest } else { Filter::Linear };
    Sampler {
        wrap: texture.wrap.map(|wrap| match wrap & 3 {
            1 => Wrap::Repeat,
            2 => Wrap::Mirror,
            _ => Wrap::Clamp,
        }),
        magnify: filter(texture.mag_filter),
        minify: filter(texture.min_filter),
        between_levels: (texture.min_filter >= 2).then(|| filter(texture.min_filter / 4)),
        lod_range: texture
            .lod_range
            .map(|lod| lod.clamp(0.0, texture.levels.saturating_sub(1).into())),
        lod_bias: texture.lod_bias,
        crisp: false,
    }
}

/// The Wind Waker swaps these textures for its own steps from shade to light.
fn add_toon_ramps(model: &mut Model) {
    const WIDTH: usize = 256;
    let mut made = [None; 2];
    for index in 0..model.textures.len() {
        let name = &model.textures[index].name;
        let (kind, shade, light) = if name.starts_with("ZA") {
            (0, [0; 4], [255; 4])
        } else if name.starts_with("ZB") || name == "toonEX" {
            // Green would bring in a second light's colour.
            (1, [0, 0, 0, 255], [255, 0, 0, 255])
        } else {
            continue;
        };
        let ramp = *made[kind].get_or_insert_with(|| {
            let rgba = [shade.repeat(WIDTH / 2), light.repeat(WIDTH / 2)].concat();
            let frames = vec![Frame::still(WIDTH as u32, 1, rgba)];
            model.add_texture("toon ramp", frames, Sampler::default())
        });
        model.textures[index].stand_in = Some(ramp);
    }
}
