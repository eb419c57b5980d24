//! Loading a map, with its ground's pictures and what its OTA says.

use std::collections::BTreeMap;

use hexcavate_core::ta::{Ground, Map, Palette, Section};
use hexcavate_core::{Format, Result, SortOnKey, Span};
use hexcavate_document::outline::node_names;
use hexcavate_document::{Context, Document, Located, Notice, Purpose, Value, View};
use hexcavate_media::picture;
use hexcavate_scene::keys::{GRID, SHADE};
use hexcavate_scene::{Frame, Origin};
use hexcavate_ta::around::Around;
use hexcavate_ta::definitions::read_tdf;
use hexcavate_ta::{palette, share};
use hexcavate_vfs::File;

use crate::features::{Feature, find_features};
use crate::import::{self, Additions, Look, Start, Tiles};
use crate::{SEA, outline};

const MOST_STARTS: usize = 64;
const MOST_OTA_FEATURES: usize = 5000;
const MOST_NAMED: usize = 6;

/// What the inspector shows of a map.
pub struct Summary {
    pub size: [u32; 2],
    pub sea_level: Option<u32>,
    pub minimap: Option<(Frame, Span)>,
    pub ota: Option<Ota>,
    /// One for each kind that the map names.
    pub features: Vec<Feature>,
}

pub struct Ota {
    pub path: String,
    pub header: Section,
    /// Each with its section.
    pub starts: Vec<(Start, Span)>,
}

pub async fn open(file: &File, cx: &Context) -> Result<Document> {
    // It would hold up all the thumbnails behind it.
    if cx.purpose == Purpose::Thumbnail {
        return Ok(Document::default());
    }
    let is_section = file.format == Format::Sct;
    let mut map = file.parse(if is_section { Map::parse_sct } else { Map::parse_tnt })?;
    let mut document = Document::warning_of(&map.warnings);
    if !cx.wants_view() {
        return Ok(document);
    }
    let (game, notices) = (Around::file(file, cx).await?, &mut document.notices);
    let is_kingdoms = matches!(map.ground, Ground::Cuttings(_));
    let ota = if is_section { None } else { read_ota(&game, is_kingdoms, notices).await };
    let additions = ota.as_ref().map(|ota| ota.add_to(&mut map, notices));
    let additions = additions.unwrap_or_default();

    let (mut tiles, is_shared) = (Tiles::new(&map), cx.purpose == Purpose::Share);
    if is_kingdoms && !is_shared {
        cut_tiles(&mut tiles, &game, notices).await;
    }
    let palette = if is_kingdoms {
        kingdom_palette(ota.as_ref(), &game, notices).await
    } else {
        palette::find(&game, notices).await
    };
    if is_shared {
        document.shared.0 = cx.read_whole(Vec::from_iter(ota.map(|ota| ota.path))).await?;
        document.shared.0.extend(share::palette_file(&game, is_kingdoms, &palette));
        return Ok(document);
    }
    tiles.paint(&map, &palette);
    let (features, kinds) = find_features(&map, &game, &palette, notices).await;
    let missing = (features.iter().zip(&kinds))
        .filter(|(feature, kind)| feature.count > 0 && matches!(kind.look, Look::Missing));
    let missing: Vec<_> = missing.map(|(feature, _)| feature.name.clone()).collect();
    notices.extend(lacking("These features were not found, and are marked by pins", &missing));

    let (scene, notes) = import::import(&map, &tiles, &kinds, &additions, &cx.options);
    notices.extend(notes.iter().map(Notice::note));
    let minimap = (map.minimap.as_ref())
        .map(|(it, span)| (Frame::still(it.width, it.height, it.to_rgba(&palette)), *span));
    let (size, sea_level) = ([map.width, map.height], map.sea_level.map(|level| level.0));
    let summary = Summary { size, sea_level, minimap, ota, features };

    let (model, cells) = (&scene.models[0], map.heights.len() as u64);
    let mut nodes = node_names(model);
    nodes.truncate(import::LAYERS.len() + summary.features.len());
    document.count_model([cells, cells, scene.triangle_count()], nodes.len());
    document.name_parts(model.materials.len(), nodes, Vec::new());
    document.bound(scene.bounds());
    (document.headline, document.facts) = (outline::facts(&summary), Vec::new());
    summarise(&mut document, &map, &summary);
    document.fact("Triangles", Value::from(scene.triangle_count()));
    document.offers(&[SHADE, GRID]);
    document.controls.extend(import::sea_level(&map).map(|_| SEA.control()));
    document.sections = outline::sections(model, &summary);
    if matches!(cx.purpose, Purpose::Details { .. }) {
        document.details = outline::minimap(&summary).unwrap_or_default();
    }
    Ok(Document { view: View::Scene(scene.into()), ..document })
}

fn summarise(document: &mut Document, map: &Map, Summary { ota, features, .. }: &Summary) {
    document.info.add("version", map.version);
    document.info.add_some("name", ota.as_ref().and_then(|ota| ota.header.get("missionname")));
    document.info.add_some("sea_level", map.sea_level.map(|level| level.0));
    if let Ground::Tiles { pixels, .. } = &map.ground {
        document.count("tiles", "Tiles", pixels.len() / Map::TILE.pow(2) as usize);
    }
    document.count("features", "Features", map.placements.len());
    let names = features.iter().map(|own| own.name.as_str());
    document.info.add("feature_names", Vec::from_iter(names));
    let starts = ota.iter().flat_map(|ota| &ota.starts).map(|(start, _)| start.at);
    document.info.add("starts", Vec::from_iter(starts));
    document.info.add("width", map.width);
    document.info.add("height", map.height);
}

/// A warning that names the first few of `names`, if there are any.
fn lacking(what: &str, names: &[String]) -> Option<Notice> {
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    let text = match names.len().saturating_sub(MOST_NAMED) {
        0 => format!("{what}: {first}."),
        more => format!("{what}: {first} and {more} more."),
    };
    (!names.is_empty()).then(|| Notice::warning(text))
}

async fn read_ota(game: &Around, is_kingdoms: bool, notices: &mut Vec<Notice>) -> Option<Ota> {
    let Some(Located { path, entry }) = game.namesake("maps", "ota").await else {
        let text =
            format!("There is no {}.ota, so no start positions are shown.", game.here.stem());
        notices.push(Notice::note(text));
        return None;
    };
    let header = match read_tdf(&entry).await {
        Ok(tdf) => {
            tdf.root.section("GlobalHeader").cloned().ok_or(format!("{path}: no [GlobalHeader]"))
        }
        Err(error) => Err(error.to_string()),
    };
    let warn = |cause| notices.push(Notice::skipped(cause));
    let header = header.map_err(warn).ok()?;
    // Kingdoms counts in cells.
    let scale = if is_kingdoms { Map::CELL as f32 } else { 1. };
    // Each schema is for another number of players, so the fullest one has every position.
    let schemas = header.sections.iter().rev().map(|schema| starts_in(schema, scale));
    let starts = schemas.max_by_key(Vec::len).unwrap_or_default();
    Some(Ota { path, header, starts })
}

fn starts_in(schema: &Section, scale: f32) -> Vec<(Start, Span)> {
    let specials = schema.section("specials").into_iter().flat_map(|it| &it.sections);
    let starts = specials.filter_map(|special| {
        let what = special.get("specialwhat")?.to_ascii_lowercase();
        let player = what.strip_prefix("startpos")?.trim().parse().ok()?;
        let at = [special.integer("XPos")?, special.integer("ZPos")?].map(|it| it as f32 * scale);
        Some((Start { player, at }, special.span))
    });
    let mut starts: Vec<_> = starts.take(MOST_STARTS).collect();
    starts.sort_on_key(|it| it.0.player);
    starts
}

impl Ota {
    fn add_to(&self, map: &mut Map, notices: &mut Vec<Notice>) -> Additions {
        let origin = |label: String, span: Span| Origin::new(label, &self.path, span);
        let starts = self.starts.iter();
        let starts = starts.map(|&(it, span)| (it, origin(format!("Player {}", it.player), span)));
        // Those of the first schema that has any. They count in cells.
        let mut lists = self.header.sections.iter().filter_map(|schema| schema.section("features"));
        let list = lists.find(|it| !it.sections.is_empty()).map_or(&[][..], |it| &it.sections);
        let (mut features, mut expected) = (BTreeMap::new(), map.placements.len());
        for feature in list.iter().take(MOST_OTA_FEATURES) {
            let cell = |key, end| u32::try_from(feature.integer(key)?).ok().filter(|&it| it < end);
            if let (Some(name), Some(x), Some(z)) =
                (feature.get("Featurename"), cell("XPos", map.width), cell("ZPos", map.height))
            {
                map.place(name, [x, z]);
                features.insert(z * map.width + x, origin(name.to_owned(), feature.span));
                expected += 1;
            }
        }
        if let replaced @ 1.. = expected - map.placements.len() {
            let text = format!(
                "A cell holds one feature, so those of {} take the place of {replaced} placed before.",
                self.path
            );
            notices.push(Notice::note(text));
        }
        Additions { starts: starts.collect(), features }
    }
}

/// The minimap's, which goes by the map's kingdom.
async fn kingdom_palette(ota: Option<&Ota>, game: &Around, notices: &mut Vec<Notice>) -> Palette {
    let kingdom = ota.and_then(|it| it.header.get("kingdom")).unwrap_or("palette").to_lowercase();
    palette::named(&kingdom, &game.entries(), notices).await.unwrap_or_else(|| {
        let text = format!("There is no palettes/{kingdom}.pcx, so the minimap is shown in greys.");
        notices.push(Notice::note(text));
        palette::neutral()
    })
}

/// Holds one picture at a time.
async fn cut_tiles(tiles: &mut Tiles, game: &Around, notices: &mut Vec<Notice>) {
    let (mut missing, mut unfit) = (Vec::new(), Vec::new());
    for number in tiles.wanted() {
        let name = format!("{number:08x}.jpg");
        let Some(found) = game.find("terrain", &name).await else {
            missing.push(name);
            continue;
        };
        match found.entry.open().await.and_then(|it| it.parse(picture::decode)) {
            Ok(it) => {
                if !tiles.cut(number, &Frame::still(it.width, it.height, it.rgba)) {
                    unfit.push(format!("{} (too small)", found.path));
                }
            }
            Err(error) => unfit.push(error.to_string()),
        }
    }
    let what = "The ground is coloured by height where its pictures";
    notices.extend(lacking(&format!("{what} are missing from terrain/"), &missing));
    notices.extend(lacking(&format!("{what} cannot be used"), &unfit));
}
