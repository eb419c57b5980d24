//! Pictures into textures, and what must follow an edit.

use std::collections::HashSet;

use hexcavate_core::gx::Texture;
use hexcavate_core::gx::write::{LONGEST_SIDE, Settings, TextureFormat, new_bti, replace_bti};
use hexcavate_core::j3d::{MaterialSet, write};
use hexcavate_core::{Error, ErrorKind, Format, Picture, Result, Span};
use hexcavate_document::keys::SEQUENCE;
use hexcavate_document::write::{choose, is_of_kind, picture, shown_model, summary, wanted};
use hexcavate_document::{Context, Incoming, Rewritten, Writer, out_of_line};
use hexcavate_scene::{Choice, Control, Options};
use hexcavate_vfs::{File, Pending, file_name};

use crate::{FORMAT, MIPMAPS, load, returning};

pub(crate) struct J3d;

impl Writer for J3d {
    fn import<'a>(
        &self,
        file: &'a File,
        incoming: &'a Incoming,
        cx: &'a Context,
    ) -> Pending<'a, Rewritten> {
        match is_glb(incoming) {
            true => Box::pin(out_of_line(returning::import(file, incoming, cx))),
            false => Box::pin(import(file, incoming, cx)),
        }
    }

    fn create<'a>(
        &self,
        format: Format,
        incoming: &'a Incoming,
        cx: &'a Context,
    ) -> Pending<'a, Rewritten> {
        match is_glb(incoming) {
            true => Box::pin(out_of_line(returning::create(format, incoming, cx))),
            false => Box::pin(create(format, incoming, cx)),
        }
    }

    fn mend(&self, file: &File, edited: Vec<u8>) -> Rewritten {
        write::mend(&file.contents.read_all().unwrap_or_default(), edited).into()
    }

    fn rename(&self, file: &File, span: Span, name: &str) -> Option<Result<Vec<u8>>> {
        let renamed = write::rename(&file.contents.read_all().ok()?, span, name)?;
        Some(renamed.map_err(|error| file.entry.blame(error)))
    }
}

fn is_glb(incoming: &Incoming) -> bool {
    is_of_kind(incoming, &["glb", "gltf"], b"glTF")
}

pub(crate) fn is_format(name: &str) -> bool {
    TextureFormat::named(name).is_some()
}

pub(crate) fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

pub fn settings(options: &Options) -> Settings {
    let mut settings = Settings::default();
    settings.format = FORMAT.given(options).and_then(TextureFormat::named);
    settings.levels = MIPMAPS.given(options).map(|_| MIPMAPS.whole(options) as u8 + 1);
    settings
}

pub fn describe(texture: &Texture) -> String {
    let Texture { width, height, levels, .. } = texture;
    let levels = if *levels > 1 { format!(", {levels} levels") } else { String::new() };
    format!("{width}×{height} {}{levels}", texture.format_name())
}

pub fn controls(texture: &Texture, is_in_model: bool) -> Vec<Control> {
    let formats = TextureFormat::ALL.into_iter();
    let formats = formats.filter(|&format| !is_in_model || format != TextureFormat::C14x2);
    let format = FORMAT.labelled("Format", "How the texels are stored");
    let format = format.control_of(formats.map(|it| Choice::new(it.name(), it.name())));
    let has_room = texture.width.is_power_of_two() && texture.height.is_power_of_two();
    let most = if has_room { texture.width.max(texture.height).ilog2() } else { 0 };
    let counts = (1..=most).map(|count| Choice::new(count, count));
    let mipmaps = MIPMAPS.labelled("Mipmaps", "How many smaller copies are stored, for distance");
    let mipmaps = mipmaps.control_of([Choice::new(0, "None")].into_iter().chain(counts));
    vec![
        Control { default: texture.format_name().into(), ..format },
        Control { default: texture.levels.saturating_sub(1).to_string(), ..mipmaps },
    ]
}

async fn create(format: Format, png: &Incoming, cx: &Context) -> Result<Rewritten> {
    if format != Format::Bti {
        return Err(refusal("of J3D's files, only a BTI can be made from a picture"));
    }
    let made = new_bti(&picture(png, LONGEST_SIDE)?, settings(&cx.options))?;
    let texture = Texture::parse_bti(&made.bytes)?;
    let summary = format!("Made {} of {}.", file_name(&cx.path), describe(&texture));
    Ok(Rewritten { summary, controls: controls(&texture, false), ..made.into() })
}

async fn import(file: &File, png: &Incoming, cx: &Context) -> Result<Rewritten> {
    let picture = picture(png, LONGEST_SIDE)?;
    match file.format {
        Format::Bti => replace(file, 0, &picture, cx),
        Format::Bmt => replace(file, in_material_set(file, png, cx)?, &picture, cx),
        Format::Bmd | Format::Bdl => into_model(file, png, &picture, cx).await,
        _ => Err(refusal("an animation holds no pictures; import into its model")),
    }
}

/// Where its header starts. Its page numbers only the textures that it can show.
fn in_material_set(file: &File, png: &Incoming, cx: &Context) -> Result<u64> {
    let textures = file.parse(MaterialSet::parse)?.textures;
    let names: Vec<_> = textures.iter().map(|texture| texture.name.as_str()).collect();
    let shown: Vec<_> = (0..textures.len()).filter(|&at| textures[at].levels > 0).collect();
    let index = match SEQUENCE.list::<usize>(&cx.options).next().filter(|_| wanted(cx).is_none()) {
        Some(at) => *shown.get(at).ok_or_else(|| refusal(format!("there is no picture {at}")))?,
        None => choose("texture", &names, &shown, png, cx)?,
    };
    Ok(textures[index].header.start)
}

/// The picture goes wherever the model takes that texture from: itself, a BMT, or its stage.
async fn into_model(
    file: &File,
    png: &Incoming,
    picture: &Picture,
    cx: &Context,
) -> Result<Rewritten> {
    let model = shown_model(&load::model, file, cx).await?;
    // The viewer's own stand-ins come last, and have no bytes.
    let stored = model.textures.iter().take_while(|texture| texture.span.len > 0);
    let (names, mut seen) = (Vec::from_iter(stored.map(|it| it.name.as_str())), HashSet::new());
    let distinct = (0..names.len()).filter(|&at| seen.insert(model.textures[at].frames.start));
    let texture = &model.textures[choose("texture", &names, &Vec::from_iter(distinct), png, cx)?];
    let elsewhere = match cx.companions.iter().find(|it| it.entry.full_path() == texture.origin) {
        _ if texture.origin.is_empty() => None,
        Some(companion) => Some(companion.clone()),
        None => Some(cx.open(&texture.origin).await?),
    };
    let mut done =
        replace(elsewhere.as_ref().unwrap_or(file), texture.span.start.into(), picture, cx)?;
    if texture.stand_in.is_some() || texture.is_frame_copy {
        done.warnings.push(format!("the game draws its own picture in place of {}", texture.name));
    }
    Ok(Rewritten { elsewhere, ..done })
}

/// Replaces the texture whose header starts at `header`.
fn replace(file: &File, header: u64, picture: &Picture, cx: &Context) -> Result<Rewritten> {
    let (settings, is_bti) = (settings(&cx.options), file.format == Format::Bti);
    file.parse(|old| {
        let (new, texture) = if is_bti {
            let new = replace_bti(old, picture, settings)?;
            let texture = Texture::parse_bti(&new.bytes)?;
            (new, texture)
        } else {
            let textures = MaterialSet::parse(old)?.textures;
            let index = textures.iter().position(|texture| texture.header.start == header);
            let index = index.ok_or_else(|| refusal("that texture is not stored in this file"))?;
            let new = write::replace_texture(old, index, picture, settings)?;
            let texture = MaterialSet::parse(&new.bytes)?.textures.into_iter().nth(index);
            (new, texture.ok_or_else(|| refusal("its textures overlap its other parts"))?)
        };
        let name = match file.format {
            Format::Bti => file.name().to_owned(),
            Format::Bmt => format!("{} in {}", texture.name, file.name()),
            _ => texture.name.clone(),
        };
        let summary = summary(new.bytes != old, &name, &describe(&texture));
        Ok(Rewritten { summary, controls: controls(&texture, !is_bti), ..new.into() })
    })
}
