//! A map in the inspector: its facts, its minimap, and what stands on it.

use hexcavate_document::outline::{shrunk, thumbnail};
use hexcavate_document::{Block, Fact, Figure, Item, Place, Section};
use hexcavate_scene::Model;
use hexcavate_scene::keys::HIDE;

use crate::import::{LAYERS, Start};
use crate::load::Summary;

pub const MINIMAP: &str = "Minimap";

pub fn facts(summary: &Summary) -> Vec<Fact> {
    let mut facts = Vec::new();
    if let Some(ota) = &summary.ota {
        let given = |key| ota.header.get(key).filter(|it| !it.is_empty()).map(str::to_owned);
        let name = given("missionname").unwrap_or_else(|| ota.path.clone());
        facts.push(Fact { path: Some(ota.path.clone()), ..Fact::new("Name", name) });
        let keys = [
            ("Description", "missiondescription"),
            ("Planet", "planet"),
            ("Kingdom", "kingdom"),
            ("Players", "numplayers"),
        ];
        facts.extend(
            keys.into_iter().filter_map(|(label, key)| Some(Fact::new(label, given(key)?))),
        );
    }
    facts.push(Fact::new("Cells", format!("{}×{}", summary.size[0], summary.size[1])));
    facts.extend(summary.sea_level.map(|level| Fact::new("Sea level", level)));
    facts
}

pub fn sections(model: &Model, summary: &Summary) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some((frame, span)) = &summary.minimap {
        let item = Item {
            span: Some((*span).into()),
            thumbnail: Some(thumbnail(frame)),
            ..Item::new("Minimap and description", format!("{}×{}", frame.width, frame.height))
        };
        sections.push(Section { has_details: true, ..Section::plain(MINIMAP, vec![item]) });
    }
    let layers = LAYERS.map(|label| Item::new(label, ""));
    let nodes = &model.nodes[LAYERS.len()..];
    let features = summary.features.iter().zip(nodes).map(|(feature, node)| Item {
        label: feature.name.clone(),
        detail: match feature.definition {
            Some(_) => format!("×{}", feature.count),
            None => format!("×{}, not defined", feature.count),
        },
        span: node.spans.first().filter(|span| span.len > 0).map(|&span| span.into()),
        elsewhere: feature.definition.as_ref().map(|it| Place::of_bytes(&it.0, it.1)),
        ..Item::default()
    });
    let items = layers.into_iter().chain(features).collect();
    sections.push(Section::hiding("Ground and features", HIDE, items));
    if let Some(ota) = summary.ota.as_ref().filter(|ota| !ota.starts.is_empty()) {
        let starts = ota.starts.iter().map(|&(Start { player, at: [x, z] }, span)| Item {
            elsewhere: Some(Place::of_bytes(&ota.path, span)),
            ..Item::new(format!("Player {player}"), format!("{x}, {z}"))
        });
        sections.push(Section::plain("Start positions", starts.collect()));
    }
    sections
}

pub fn minimap(summary: &Summary) -> Option<Vec<Block>> {
    let (frame, span) = summary.minimap.as_ref()?;
    let (bitmap, span) = (shrunk(frame, 1024), Some((*span).into()));
    let pictures = vec![Figure { label: MINIMAP.into(), bitmap, span }];
    // The inspector cuts a long description short.
    let rows = facts(summary).into_iter().map(|fact| (fact.label, fact.value)).collect();
    Some(vec![Block { pictures, ..Block::default() }, Block { rows, ..Block::default() }])
}
