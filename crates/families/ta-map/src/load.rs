//! Loading a map, with its ground's pictures and what its OTA says.

use std::collections::BTreeMap;

use hexcavate_core::ta::{Ground, Map, Palette, Section};
use hexcavate_core::{Format, Result, Span};
use hexcavate_scene::ta::map::{self, Additions, Look, Start, Tiles};
use hexcavate_scene::{Frame, Options, Origin};
use hexcavate_vfs::File;
use serde::Serialize;

use super::definitions::read_tdf;
use super::game::{Game, Located};
use super::map_features::Feature;
use super::palette;
use crate::asset::{Family, ModelContent};
use crate::info::ModelInfo;
use crate::{Asset, Content, Explorer, Level, Notice};

const MOST_STARTS: usize = 64;
const MOST_OTA_FEATURES: usize = 5000;
const MOST_NAMED: usize = 6;

/// What the inspector shows of a map.
pub(crate) struct Survey {
    pub size: [u32; 2],
    pub sea_level: Option<u32>,
    pub minimap: Option<(Frame, Span)>,
    pub ota: Option<Ota>,
    /// One for each kind that the map names.
    pub features: Vec<Feature>,
}

pub(crate) struct Ota {
    pub path: String,
    pub header: Section,
    /// Each with its section.
    pub starts: Vec<(Start, Span)>,
}

/// The keys that a map adds to `info --json`.
#[derive(Debug, Serialize)]
pub struct MapInfo {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sea_level: Option<u32>,
    /// How many the file holds. A Kingdoms map holds none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tiles: Option<usize>,
    pub features: usize,
    pub feature_names: Vec<String>,
    /// East and south, in pixels, by player.
    pub starts: Vec<[f32; 2]>,
}

/// The file that has the same name as the one at hand, but for `suffix`.
pub(crate) async fn namesake(game: &Game, suffix: &str) -> Option<Located> {
    let name = format!("{}.{suffix}", game.here.stem());
    match game.around.first()?.child(&name).await {
        None => game.find("maps", &name).await,
        found => found,
    }
}

impl Explorer {
    pub(crate) async fn load_map(
        &self,
        path: &str,
        file: &File,
        options: &Options,
    ) -> Result<Asset> {
        let is_section = file.format == Format::Sct;
        let mut map = file.parse(if is_section { Map::parse_sct } else { Map::parse_tnt })?;
        let game = self.game_around(path).await?;
        let mut notices: Vec<_> = map.warnings.iter().map(Notice::from).collect();
        let is_kingdoms = matches!(map.ground, Ground::Cuttings(_));
        let ota = if is_section { None } else { read_ota(&game, is_kingdoms, &mut notices).await };
        let additions = ota.as_ref().map(|ota| ota.add_to(&mut map, &mut notices));
        let additions = additions.unwrap_or_default();

        let mut tiles = Tiles::new(&map);
        let palette = if is_kingdoms {
            cut_tiles(&mut tiles, &game, &mut notices).await;
            kingdom_palette(ota.as_ref(), &game, &mut notices).await
        } else {
            palette::find(&game, &mut notices).await
        };
        tiles.paint(&map, &palette);
        let (features, kinds) = self.find_features(&map, &game, &palette, &mut notices).await;
        let missing = (features.iter().zip(&kinds))
            .filter(|(feature, kind)| feature.count > 0 && matches!(kind.look, Look::Missing));
        let missing: Vec<_> = missing.map(|(feature, _)| feature.name.clone()).collect();
        notices.extend(lacking("These features were not found, and are marked by pins", &missing));

        let (scene, notes) = map::import(&map, &tiles, &kinds, &additions, options);
        notices.extend(notes.into_iter().map(|text| Notice::new(Level::Note, text)));

        let cells = map.heights.len();
        let mut model = ModelInfo::new(&scene, cells, cells, Vec::new());
        model.nodes = map::LAYERS.len() + features.len();
        model.node_names.truncate(model.nodes);
        let sea_level = map.sea_level.map(|it| it.0);
        let info = MapInfo {
            version: map.version,
            name: ota.as_ref().and_then(|it| it.header.get("missionname")).map(str::to_owned),
            sea_level,
            tiles: match &map.ground {
                Ground::Tiles { pixels, .. } => Some(pixels.len() / Map::TILE.pow(2) as usize),
                _ => None,
            },
            features: map.placements.len(),
            feature_names: features.iter().map(|it| it.name.clone()).collect(),
            starts: additions.starts.iter().map(|it| it.0.at).collect(),
        };
        let minimap = (map.minimap.as_ref())
            .map(|(it, span)| (Frame::still(it.width, it.height, it.to_rgba(&palette)), *span));
        let survey = Survey { size: [map.width, map.height], sea_level, minimap, ota, features };
        let (controls, family) = (map::controls(&map), Family::Map(Box::new(survey)));
        let content = Content::Model(ModelContent { scene, controls, family });
        let mut asset = Asset { notices, ..Asset::new(file, content) };
        (asset.info.width, asset.info.height) = (Some(map.width), Some(map.height));
        (asset.info.model, asset.info.map) = (Some(model), Some(info));
        Ok(asset)
    }
}

/// A warning that names the first few of `names`, if there are any.
fn lacking(what: &str, names: &[String]) -> Option<Notice> {
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    let text = match names.len().saturating_sub(MOST_NAMED) {
        0 => format!("{what}: {first}."),
        more => format!("{what}: {first} and {more} more."),
    };
    (!names.is_empty()).then(|| Notice::new(Level::Warning, text))
}

async fn read_ota(game: &Game, is_kingdoms: bool, notices: &mut Vec<Notice>) -> Option<Ota> {
    let Some(Located { path, entry }) = namesake(game, "ota").await else {
        let text =
            format!("There is no {}.ota, so no start positions are shown.", game.here.stem());
        notices.push(Notice::new(Level::Note, text));
        return None;
    };
    let header = match read_tdf(&entry).await {
        Ok(tdf) => {
            tdf.root.section("GlobalHeader").cloned().ok_or(format!("{path}: no [GlobalHeader]"))
        }
        Err(error) => Err(error.to_string()),
    };
    let warn = |cause| notices.push(Notice::new(Level::Warning, format!("skipped {cause}")));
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
    starts.sort_by_key(|it| it.0.player);
    starts
}

impl Ota {
    fn add_to(&self, map: &mut Map, notices: &mut Vec<Notice>) -> Additions {
        let origin = |label: String, span: Span| Origin {
            label,
            path: self.path.clone(),
            span: span.into(),
        };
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
            notices.push(Notice::new(Level::Note, text));
        }
        Additions { starts: starts.collect(), features }
    }
}

/// The minimap's, which goes by the map's kingdom.
async fn kingdom_palette(ota: Option<&Ota>, game: &Game, notices: &mut Vec<Notice>) -> Palette {
    let kingdom = ota.and_then(|it| it.header.get("kingdom")).unwrap_or("palette").to_lowercase();
    palette::named(&kingdom, &game.entries(), notices).await.unwrap_or_else(|| {
        let text = format!("There is no palettes/{kingdom}.pcx, so the minimap is shown in greys.");
        notices.push(Notice::new(Level::Note, text));
        palette::neutral()
    })
}

/// Holds one picture at a time.
async fn cut_tiles(tiles: &mut Tiles, game: &Game, notices: &mut Vec<Notice>) {
    let (mut missing, mut unfit) = (Vec::new(), Vec::new());
    for number in tiles.wanted() {
        let name = format!("{number:08x}.jpg");
        let Some(found) = game.find("terrain", &name).await else {
            missing.push(name);
            continue;
        };
        match found.entry.open().await.and_then(|it| it.parse(crate::picture::decode)) {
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
