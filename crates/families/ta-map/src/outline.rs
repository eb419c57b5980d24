//! A map in the inspector: its facts, its minimap, and what stands on it.

use hexcavate_scene::Model;
use hexcavate_scene::ta::map::LAYERS;

use super::{shrunk, thumbnail};
use crate::page::protocol::{Block, Fact, Item, Picture, Place, Section};
use crate::ta::game::Game;
use crate::ta::map::{Survey, namesake};

pub(in crate::page) const MINIMAP: &str = "Minimap";

pub(in crate::page) fn facts(survey: &Survey) -> Vec<Fact> {
    let fact = |label: &str, value: String| Fact { label: label.into(), value, ..Fact::default() };
    let mut facts = Vec::new();
    if let Some(ota) = &survey.ota {
        let given = |key| ota.header.get(key).filter(|it| !it.is_empty()).map(str::to_owned);
        let name = given("missionname").unwrap_or_else(|| ota.path.clone());
        facts.push(Fact { path: Some(ota.path.clone()), ..fact("Name", name) });
        let keys = [
            ("Description", "missiondescription"),
            ("Planet", "planet"),
            ("Kingdom", "kingdom"),
            ("Players", "numplayers"),
        ];
        facts.extend(keys.into_iter().filter_map(|(label, key)| Some(fact(label, given(key)?))));
    }
    facts.push(fact("Cells", format!("{}×{}", survey.size[0], survey.size[1])));
    facts.extend(survey.sea_level.map(|level| fact("Sea level", level.to_string())));
    facts
}

/// For an OTA, the way to its map.
pub(in crate::page) async fn fact_of_ota(game: &Game) -> Option<Fact> {
    if !game.here.entry.name().to_ascii_lowercase().ends_with(".ota") {
        return None;
    }
    let map = namesake(game, "tnt").await?;
    let (label, value) = ("Map".into(), map.entry.name().into());
    Some(Fact { label, value, path: Some(map.path), ..Fact::default() })
}

pub(super) fn sections(model: &Model, survey: &Survey) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some((frame, span)) = &survey.minimap {
        let item = Item {
            label: "Minimap and description".into(),
            detail: format!("{}×{}", frame.width, frame.height),
            span: Some((*span).into()),
            thumbnail: Some(thumbnail(frame)),
            ..Item::default()
        };
        sections.push(Section { has_details: true, ..Section::plain(MINIMAP, vec![item]) });
    }
    let layers = LAYERS.map(|label| Item { label: label.into(), ..Item::default() });
    let nodes = &model.nodes[LAYERS.len()..];
    let features = survey.features.iter().zip(nodes).map(|(feature, node)| Item {
        label: feature.name.clone(),
        detail: match feature.definition {
            Some(_) => format!("×{}", feature.count),
            None => format!("×{}, not defined", feature.count),
        },
        span: node.spans.first().filter(|span| span.len > 0).map(|&span| span.into()),
        elsewhere: feature.definition.as_ref().map(|it| Place::of_bytes(&it.0, it.1.into())),
        ..Item::default()
    });
    let items = layers.into_iter().chain(features).collect();
    sections.push(Section::hiding("Ground and features", "hide", items));
    if let Some(ota) = survey.ota.as_ref().filter(|ota| !ota.starts.is_empty()) {
        let starts = ota.starts.iter().map(|&(start, span)| Item {
            label: format!("Player {}", start.player),
            detail: format!("{}, {}", start.at[0], start.at[1]),
            elsewhere: Some(Place::of_bytes(&ota.path, span.into())),
            ..Item::default()
        });
        sections.push(Section::plain("Start positions", starts.collect()));
    }
    sections
}

pub(in crate::page) fn minimap(survey: &Survey) -> Option<Vec<Block>> {
    let (frame, span) = survey.minimap.as_ref()?;
    let (bitmap, span) = (shrunk(frame, 1024), Some((*span).into()));
    let pictures = vec![Picture { label: MINIMAP.into(), bitmap, span }];
    // The inspector cuts a long description short.
    let rows = facts(survey).into_iter().map(|fact| (fact.label, fact.value)).collect();
    Some(vec![Block { pictures, ..Block::default() }, Block { rows, ..Block::default() }])
}
