//! Textures, material sets, blend shapes and animations, each by itself.

use std::collections::HashSet;

use hexcavate_core::gx::Texture;
use hexcavate_core::j3d::{Animation, BlendShapes, Material, MaterialSet};
use hexcavate_core::{Format, Pixels, Result};
use hexcavate_document::{
    Album, Context, Document, FileNames, Files, Gallery, Notice, Picture, Purpose, Sequence, View,
};
use hexcavate_scene::Scene;
use hexcavate_vfs::File;

use crate::import::looks_alone;
use crate::outline;

pub async fn animation(file: &File, cx: &Context) -> Result<Document> {
    let animation = file.parse(Animation::parse)?;
    let mut document = Document::warning_of(&animation.warnings);
    document.count("duration", "Frames", animation.duration);
    if crate::morphing::mixes_shapes(&animation) {
        document.count("shapes", "Blend shapes", animation.weights.len());
    }
    if cx.purpose == Purpose::Page {
        document.sections.push(outline::models_section(cx, &cx.path).await?);
    }
    Ok(document)
}

pub async fn blend_shapes(file: &File, cx: &Context) -> Result<Document> {
    let shapes = file.parse(BlendShapes::parse)?;
    let mut document = Document::warning_of(&shapes.warnings);
    document.count("clusters", "Clusters", shapes.clusters.len());
    document.count("shapes", "Shapes", shapes.shape_count());
    let all = shapes.clusters.iter().flat_map(|cluster| &cluster.shapes);
    document.info.add("shape_names", all.map(|shape| shape.name.clone()).collect::<Vec<_>>());
    if cx.purpose == Purpose::Page {
        document.sections.push(outline::models_section(cx, &cx.path).await?);
    }
    Ok(document)
}

pub async fn unplayed(file: &File, _: &Context) -> Result<Document> {
    file.check()?;
    let notices = vec![Notice::note("Animations of this kind are not played.")];
    Ok(Document { notices, ..Document::default() })
}

pub async fn texture(file: &File, cx: &Context) -> Result<Document> {
    let texture = file.parse(Texture::parse_bti)?;
    if cx.purpose == Purpose::Compare {
        return as_model(file, &[], &[texture]);
    }
    let mut document = Document::warning_of(&texture.warnings);
    document.count("width", "Width", texture.width);
    document.count("height", "Height", texture.height);
    document.count("texture_format", "Texels", texture.format_name());
    let levels = (0..texture.levels).map(|level| {
        let name = if level == 0 { file.entry.name().to_owned() } else { format!("level {level}") };
        (name, texture.clone(), level)
    });
    document.view = gallery(file, levels.collect())?;
    export_textures(&mut document, file, vec![texture]);
    Ok(document)
}

pub async fn material_set(file: &File, cx: &Context) -> Result<Document> {
    let MaterialSet { materials, textures, warnings, .. } = file.parse(MaterialSet::parse)?;
    if cx.purpose == Purpose::Compare {
        return as_model(file, &materials, &textures);
    }
    let mut document = Document::warning_of(&warnings);
    document.count("materials", "Materials", materials.len());
    document.count("textures", "Textures", textures.len());
    document.info.add("texture_names", names_of(&textures));
    if cx.purpose == Purpose::Info {
        file.parse(|bytes| {
            looks_alone(&materials, &textures, bytes).map(|it| document.list_looks(&it))
        })?;
    }
    let whole = textures.iter().filter(|texture| texture.levels > 0);
    document.view = gallery(file, whole.map(|own| (own.name.clone(), own.clone(), 0)).collect())?;
    export_textures(&mut document, file, textures);
    Ok(document)
}

fn as_model(file: &File, materials: &[Material], textures: &[Texture]) -> Result<Document> {
    let model = file.parse(|bytes| looks_alone(materials, textures, bytes))?;
    Ok(Document::of(View::Scene(Scene::of(model).into())))
}

pub fn names_of(textures: &[Texture]) -> Vec<String> {
    textures.iter().map(|texture| texture.name.clone()).collect()
}

fn decode(texture: &Texture, bytes: &[u8], level: u8) -> Result<Picture> {
    let image = texture.decode(bytes, level)?;
    let Pixels::Rgba(rgba) = image.pixels else { unreachable!("textures decode to RGBA") };
    Ok(Picture::still(image.width, image.height, rgba, texture.level_span(level)))
}

/// Each picture is one level of a texture, with a name.
fn gallery(file: &File, pictures: Vec<(String, Texture, u8)>) -> Result<View> {
    if pictures.is_empty() {
        return Ok(View::Bytes);
    }
    let bytes = file.contents.read_all()?.into_owned();
    let sequences = pictures.iter().map(|(name, texture, level)| Sequence {
        name: name.clone(),
        frames: 1,
        span: texture.level_span(*level).into(),
    });
    Ok(View::Pictures(Gallery::new(sequences.collect(), move |index| {
        let wanted = pictures.get(index).into_iter();
        wanted.map(|(_, texture, level)| decode(texture, &bytes, *level)).collect()
    })))
}

/// A bulk export gives every level of those that the file stores, whatever is laid over it.
pub fn export_textures(document: &mut Document, file: &File, textures: Vec<Texture>) {
    let file = file.clone();
    document.export_files = Some(Box::new(move |stem| every_level(&file, &textures, stem)));
}

fn every_level(file: &File, textures: &[Texture], stem: &str) -> Result<Files> {
    let bytes = file.contents.read_all()?;
    let (mut album, mut names, mut seen) = (Album::default(), FileNames::default(), HashSet::new());
    for texture in textures {
        // A model's headers that differ only in their samplers share an image.
        let image = (texture.format, texture.width, texture.height, texture.image, texture.palette);
        if texture.levels == 0 || file.format != Format::Bmt && !seen.insert(image) {
            continue;
        }
        let name = names.take(if file.format == Format::Bti { stem } else { &texture.name });
        for level in 0..texture.levels {
            let image = decode(texture, &bytes, level)?.bitmap;
            let path = match (level, file.format) {
                (1.., _) => format!("{stem}.mipmaps/{name}_{level}"),
                (_, Format::Bti) => stem.to_owned(),
                (_, Format::Bmt) => format!("{stem}.pictures/{name}"),
                _ => format!("{stem}.textures/{name}"),
            };
            album.add(path, [image.width, image.height], &image.rgba)?;
        }
    }
    Ok(album.files)
}
