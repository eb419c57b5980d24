//! Finding what a map's features look like: a 3DO, or the first frame of a sprite.

use hexcavate_core::ta::{Gaf, Ground, Map, Palette, Section};
use hexcavate_core::{Result, Span, limits};
use hexcavate_document::{Context, Notice, Purpose};
use hexcavate_scene::{Frame, Options};
use hexcavate_ta::around::Around;
use hexcavate_ta::roles::Role;
use hexcavate_ta::{model, palette, unit};

use crate::import::{Kind, Look, Sprite};

/// A sprite whose `height` is less lies on the ground.
const LEAST_STANDING: i32 = 5;
/// What every WebGL2 device allows.
const LONGEST_SIDE: u32 = 2048;
/// For all of a map's kinds together. Any that come after are marked as not found.
const MOST_PIXELS: u64 = limits::PIXELS / 2;

/// One of the kinds that a map names.
pub struct Feature {
    pub name: String,
    /// How many stand on the map.
    pub count: usize,
    /// The file and the section that define it.
    pub definition: Option<(String, Span)>,
}

pub async fn find_features(
    map: &Map,
    game: &Around,
    palette: &Palette,
    notices: &mut Vec<Notice>,
) -> (Vec<Feature>, Vec<Kind>) {
    let (mut features, mut kinds, mut pixels) = (Vec::new(), Vec::new(), 0);
    if map.features.is_empty() {
        return (features, kinds);
    }
    let mut counts = vec![0; map.features.len()];
    map.placements.iter().for_each(|it| counts[usize::from(it.feature)] += 1);
    let definitions = game.definitions(Role::Features).await;
    for ((name, _), count) in map.features.iter().zip(counts) {
        let definition = definitions.get(name.trim());
        let mut kind = Kind { footprint: [1; 2], look: Look::Missing };
        if let Some(it) = definition.filter(|_| count > 0 && pixels < MOST_PIXELS) {
            let side = |key| it.section.integer(key).unwrap_or(1).clamp(1, 255) as u8;
            kind.footprint = ["footprintx", "footprintz"].map(side);
            let own = world_palette(map, &it.section, game).await;
            match look_of(&it.section, game, own.as_ref().unwrap_or(palette)).await {
                Ok(look) => kind.look = look.unwrap_or(Look::Missing),
                Err(error) => notices.push(Notice::skipped(error)),
            }
            pixels += pixels_of(&kind.look);
        }
        let definition = definition.map(|it| (it.path.clone(), it.section.span));
        features.push(Feature { name: name.clone(), count, definition });
        kinds.push(kind);
    }
    (features, kinds)
}

async fn look_of(feature: &Section, game: &Around, palette: &Palette) -> Result<Option<Look>> {
    if let Some(object) = feature.get("object")
        && let Some(found) = unit::find_model(game, object).await
    {
        let file = found.entry.open().await?;
        let cx = Context::new(&game.sources, &found.path, &Options::new(), Purpose::Draw);
        return Ok(model::open(&file, &cx).await?.scene().map(|scene| Look::Model(scene.into())));
    }
    let Some((stem, name)) = feature.get("filename").zip(feature.get("seqname")) else {
        return Ok(None);
    };
    for suffix in ["gaf", "taf"] {
        let Some(found) = game.find("anims", &format!("{stem}.{suffix}")).await else { continue };
        let contents = found.entry.open().await?.contents;
        let gaf = Gaf::parse(&*contents).map_err(|it| found.entry.blame(it))?;
        let sequence = gaf.sequences.iter().find(|it| it.name.eq_ignore_ascii_case(name));
        let Some(slot) = sequence.and_then(|it| it.slots.first()) else { continue };
        let frame = gaf.frame(&*contents, slot).map_err(|it| found.entry.blame(it))?;
        let (image, anchor) = (frame.image, frame.anchor);
        if [image.width, image.height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            let frame = Frame::still(image.width, image.height, image.to_rgba(palette));
            let is_flat = feature.integer("height").is_some_and(|it| it < LEAST_STANDING);
            return Ok(Some(Look::Sprite(Sprite { frame, anchor, is_flat })));
        }
    }
    Ok(None)
}

/// In Kingdoms, each world's sprites have a palette of their own.
async fn world_palette(map: &Map, feature: &Section, game: &Around) -> Option<Palette> {
    let world = feature.get("world").filter(|_| matches!(map.ground, Ground::Cuttings(_)))?;
    let name = format!("{}_features", world.to_lowercase());
    palette::named(&name, &game.entries(), &mut Vec::new()).await
}

fn pixels_of(look: &Look) -> u64 {
    let count = |frame: &Frame| u64::from(frame.width) * u64::from(frame.height);
    match look {
        Look::Model(scene) => scene.models.iter().flat_map(|it| &it.frames).map(count).sum(),
        Look::Sprite(sprite) => count(&sprite.frame),
        Look::Missing => 0,
    }
}
