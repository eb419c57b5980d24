//! Pictures into sprites, textures and portraits, and names into models and scripts.

use hexcavate_core::ta::write::{self, LONGEST_SIDE, Usage};
use hexcavate_core::ta::{Gaf, Palette, Pcx};
use hexcavate_core::{Error, ErrorKind, Format, Picture, Result, Span};
use hexcavate_document::keys::SEQUENCE;
use hexcavate_document::write::{
    choose, is_of_kind, picture, shown_model, stem_of, summary, wanted,
};
use hexcavate_document::{
    Context, FileNames, Incoming, Listing, Located, Rewritten, Writer, out_of_line,
};
use hexcavate_scene::keys::FRAME;
use hexcavate_vfs::{File, Pending, file_name, parent};

use crate::around::Around;
use crate::keys::TEAM;
use crate::kingdoms::{Kingdoms, holds_textures};
use crate::roles::Role;
use crate::{bos, model, palette, returning};

const PORTRAIT: [u32; 2] = [96, 96];

pub(crate) struct Ta;

impl Writer for Ta {
    fn import<'a>(
        &self,
        file: &'a File,
        incoming: &'a Incoming,
        cx: &'a Context,
    ) -> Pending<'a, Rewritten> {
        if is_of_kind(incoming, &["glb", "gltf"], b"glTF") {
            Box::pin(out_of_line(returning::import(file, incoming, cx)))
        } else if file.format == Format::Cob || is_of_kind(incoming, &["bos"], b"") {
            Box::pin(out_of_line(bos::import(file, incoming, cx)))
        } else {
            Box::pin(import(file, incoming, cx))
        }
    }

    fn create<'a>(
        &self,
        format: Format,
        incoming: &'a Incoming,
        cx: &'a Context,
    ) -> Pending<'a, Rewritten> {
        match format {
            Format::ThreeDo => Box::pin(out_of_line(returning::create(incoming, cx))),
            Format::Cob => Box::pin(out_of_line(bos::create(incoming, cx))),
            _ => Box::pin(create(format, incoming, cx)),
        }
    }

    fn listing<'a>(&self, file: &'a File, cx: &'a Context) -> Pending<'a, Listing> {
        Box::pin(out_of_line(bos::listing(file, cx)))
    }

    fn rename(&self, file: &File, span: Span, name: &str) -> Option<Result<Vec<u8>>> {
        let rename = match file.format {
            Format::ThreeDo => write::rename_in_model,
            Format::Cob => write::rename_in_script,
            _ => return None,
        };
        let renamed = rename(&file.contents.read_all().ok()?, span, name)?;
        Some(renamed.map_err(|error| file.entry.blame(error)))
    }
}

pub(crate) fn refusal(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, cause.into())
}

/// How the game draws the file at hand.
struct Look {
    /// `None` if the viewer has only its greys, in which nothing may be written.
    palette: Option<Palette>,
    usage: Usage,
    /// Any doubts about the palette.
    warnings: Vec<String>,
}

impl Look {
    /// `name` is that of the file that is written.
    async fn of(game: &Around, name: &str, is_texture: bool) -> Self {
        let is_texture = is_texture || holds_textures(game);
        let (kingdoms, mut notices) = (Kingdoms::around(&game.entries()).await, Vec::new());
        let palette = match &kingdoms {
            Some(kingdoms) if is_texture => {
                kingdoms.texture_palette(None, &[name, &game.here.path], game, &mut notices).await
            }
            Some(kingdoms) => kingdoms.gaf_palette(game, &mut notices).await,
            None => palette::find(game, &mut notices).await,
        };
        let usage = match kingdoms {
            _ if !is_texture => Usage::Sprite,
            Some(_) => Usage::KingdomsTexture,
            None => Usage::Texture,
        };
        let palette = Some(palette).filter(|it| *it != palette::neutral());
        let warnings =
            notices.into_iter().filter(|_| palette.is_some()).map(|it| it.text).collect();
        Self { palette, usage, warnings }
    }
}

fn size_of(picture: &Picture) -> String {
    let [width, height] = picture.size();
    format!("{width}×{height}")
}

async fn import(file: &File, png: &Incoming, cx: &Context) -> Result<Rewritten> {
    let picture = picture(png, LONGEST_SIDE)?;
    match file.format {
        Format::Pcx => into_pcx(file, &picture, cx).await,
        Format::Gaf => {
            let gaf = Gaf::parse(&*file.contents)?;
            let (sequence, frame) = place_in(&gaf, png, cx)?;
            let look = Look::of(&Around::file(file, cx).await?, file.name(), false).await;
            replace(
                file,
                &gaf,
                (sequence, FRAME.list(&cx.options).next().or(frame)),
                &picture,
                look,
            )
        }
        Format::ThreeDo => into_model(file, png, &picture, cx).await,
        _ => Err(refusal("a script holds no pictures; import into its model")),
    }
}

/// The sequence, and the frame if the picture's name is one that an export gives.
fn place_in(gaf: &Gaf, png: &Incoming, cx: &Context) -> Result<(usize, Option<usize>)> {
    let (stem, mut names) = (stem_of(png), FileNames::default());
    let exported = gaf.sequences.iter().enumerate().find_map(|(index, it)| {
        let mut name = |frame: usize| match it.slots.len() {
            1 => names.take(&it.name),
            _ => names.take(&format!("{}_{frame:03}", it.name)),
        };
        let frame = (0..it.slots.len()).find(|&frame| name(frame).eq_ignore_ascii_case(stem))?;
        Some((index, frame))
    });
    let sequence = match (wanted(cx), SEQUENCE.list(&cx.options).next(), exported) {
        (None, Some(index), _) | (None, None, Some((index, _))) => index,
        _ => {
            let names: Vec<_> = gaf.sequences.iter().map(|it| it.name.as_str()).collect();
            choose("sequence", &names, &Vec::from_iter(0..names.len()), png, cx)?
        }
    };
    Ok((sequence, exported.filter(|it| it.0 == sequence).map(|it| it.1)))
}

fn replace(
    file: &File,
    gaf: &Gaf,
    (sequence, frame): (usize, Option<usize>),
    picture: &Picture,
    Look { palette, usage, mut warnings }: Look,
) -> Result<Rewritten> {
    let frame = frame.unwrap_or(0);
    file.parse(|old| {
        let mut new =
            write::replace_frame(old, [sequence, frame], picture, palette.as_ref(), usage)?;
        warnings.append(&mut new.warnings);
        let (sequence, file) = (&gaf.sequences[sequence], file.name());
        let part = match sequence.slots.len() {
            1 => format!("{} in {file}", sequence.name),
            count => format!("frame {frame} of the {count} of {} in {file}", sequence.name),
        };
        let summary =
            summary(new.bytes != old, &part, &format!("a picture of {}", size_of(picture)));
        Ok(Rewritten { summary, warnings, ..new.into() })
    })
}

/// A model only names its textures, so the picture goes into the GAF that it takes one from.
async fn into_model(
    file: &File,
    png: &Incoming,
    picture: &Picture,
    cx: &Context,
) -> Result<Rewritten> {
    let model = shown_model(&model::open, file, cx).await?;
    let name = wanted(cx).unwrap_or(stem_of(png));
    let missing =
        model.materials.iter().filter(|it| !it.spans.is_empty() && it.texture().is_none());
    let mut missing = missing.map(|material| &material.name);
    if let Some(name) =
        missing.find(|it| model.textures.is_empty() || it.eq_ignore_ascii_case(name))
    {
        let cause = format!("its texture {name} was not found; add the game's folder as a source");
        return Err(Error::new(ErrorKind::NotFound, cause));
    }
    let names: Vec<_> = model.textures.iter().map(|texture| texture.name.as_str()).collect();
    let texture =
        &model.textures[choose("texture", &names, &Vec::from_iter(0..names.len()), png, cx)?];
    let holder = cx.open(&texture.origin).await?;
    let gaf = Gaf::parse(&*holder.contents).map_err(|error| holder.entry.blame(error))?;
    let sequence =
        gaf.sequences.iter().position(|it| it.span.start == u64::from(texture.span.start));
    let sequence = sequence.ok_or_else(|| refusal(format!("import into {}", texture.origin)))?;
    // Of team colours, a model shows only its player's frame.
    let is_team = texture.frames.len() < gaf.sequences[sequence].slots.len();
    let team = is_team.then(|| TEAM.whole(&cx.options) as usize);
    // The palette is that of the model's game, which the GAF may only be laid over.
    let look = Look::of(&Around::file(file, cx).await?, holder.name(), true).await;
    let frame = FRAME.list(&cx.options).next().or(team);
    let done = replace(&holder, &gaf, (sequence, frame), picture, look)?;
    Ok(Rewritten { elsewhere: Some(holder), ..done })
}

/// A folder of small pictures passes for one of portraits, so the size must agree too.
async fn is_portrait(file: &File, game: &Around) -> bool {
    if !file.parse(Pcx::parse).is_ok_and(|it| [it.image.width, it.image.height] == PORTRAIT) {
        return false;
    }
    let own = game.above.first().map(|folder| folder.entry.name());
    let folders = game.folders(Role::Portraits).await;
    folders.iter().any(|it| own.is_some_and(|own| own.eq_ignore_ascii_case(it.entry.name())))
}

/// A portrait is drawn in the game's palette. Any other picture keeps its own, which may be the
/// only reason for the file.
async fn into_pcx(file: &File, picture: &Picture, cx: &Context) -> Result<Rewritten> {
    let (game, mut palette, mut warnings) = (Around::file(file, cx).await?, None, Vec::new());
    if is_portrait(file, &game).await {
        palette = palette::named("palette", &game.entries(), &mut Vec::new()).await;
        if picture.size() != PORTRAIT {
            warnings.push(format!(
                "the picture is {}, and the game's portraits are 96×96",
                size_of(picture)
            ));
        }
    }
    file.parse(|old| {
        let mut new = write::replace_pcx(old, picture, palette.as_ref())?;
        new.warnings.extend(warnings.into_iter().filter(|_| new.bytes != old));
        let summary =
            summary(new.bytes != old, file.name(), &format!("a picture of {}", size_of(picture)));
        Ok(Rewritten { summary, ..new.into() })
    })
}

/// The file is not there yet, so its folder stands for it.
pub(crate) async fn around_new(cx: &Context) -> Result<Around> {
    let mut game = Around::path(cx, parent(&cx.path)).await?;
    game.above.insert(0, Located::clone(&game.here));
    Ok(game)
}

async fn create(format: Format, png: &Incoming, cx: &Context) -> Result<Rewritten> {
    if !matches!(format, Format::Gaf | Format::Pcx) {
        return Err(refusal(
            "of this game's files, only a GAF or a PCX can be made from a picture",
        ));
    }
    let picture = picture(png, LONGEST_SIDE)?;
    let game = around_new(cx).await?;
    let Look { palette, usage, mut warnings } = Look::of(&game, file_name(&cx.path), false).await;
    let palette = palette.ok_or_else(|| {
        refusal("the game's palette was not found; add the game's folder as a source")
    })?;
    let mut made = match format {
        Format::Pcx => write::new_pcx(&picture, &palette)?,
        _ => write::new_gaf(wanted(cx).unwrap_or(stem_of(png)), &picture, &palette, usage)?,
    };
    warnings.append(&mut made.warnings);
    let summary = format!("Made {} of a picture of {}.", file_name(&cx.path), size_of(&picture));
    Ok(Rewritten { summary, warnings, ..made.into() })
}
