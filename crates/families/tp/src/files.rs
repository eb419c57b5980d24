//! A stage's tables, events and cutscenes, each opened by itself.

use hexcavate_core::cutscene::{Cutscene, EventList};
use hexcavate_core::tp::Chunks;
use hexcavate_core::{Format, Result, Span, Value};
use hexcavate_document::outline::counted;
use hexcavate_document::{Context, Document, Item, Purpose, View};
use hexcavate_vfs::File;

/// They have only their dissection to show.
pub(crate) const TABLES: &[Format] =
    &[Format::PreloadNames, Format::PreloadBanks, Format::SurfaceTable, Format::SurfaceColours];

/// A DZS or a DZR.
pub(crate) async fn chunks(file: &File, _: &Context) -> Result<Document> {
    let chunks = file.parse(|bytes| Chunks::parse_as(bytes, file.format, file.entry.game()))?;
    let mut document = Document::warning_of(&chunks.warnings);
    if chunks.is_understood {
        document.info.add("exits", Vec::from_iter(chunks.exits.into_iter().map(|exit| exit.stage)));
    }
    Ok(document)
}

#[derive(Default)]
struct Tree(Vec<Item>);

impl Tree {
    /// Gives the new item's place, for others to hang from.
    fn add(&mut self, parent: Option<u32>, label: &str, detail: String, span: Span) -> Option<u32> {
        self.0.push(Item { parent, span: Some(span.into()), ..Item::new(label, detail) });
        Some(self.0.len() as u32 - 1)
    }
}

fn listed(values: &[Value]) -> String {
    Vec::from_iter(values.iter().map(Value::to_string)).join(", ")
}

pub(crate) async fn event_list(file: &File, cx: &Context) -> Result<Document> {
    let list = file.parse(EventList::parse)?;
    let mut document = Document::warning_of(&list.warnings);
    document.count("events", "Events", list.events.len());
    document.info.add("event_names", Vec::from_iter(list.events.iter().map(|it| &*it.name)));
    if cx.purpose == Purpose::Page {
        document.view = View::Tree(event_tree(&list));
    }
    Ok(document)
}

#[inline(never)]
fn event_tree(list: &EventList) -> Vec<Item> {
    let mut tree = Tree::default();
    for event in &list.events {
        let detail = counted(event.performers.len(), "performer");
        let parent = tree.add(None, &event.name, detail, event.span);
        for performer in &event.performers {
            let detail = counted(performer.actions.len(), "action");
            let parent = tree.add(parent, &performer.name, detail, performer.span);
            for action in &performer.actions {
                let parent = tree.add(parent, &action.name, String::new(), action.span);
                for argument in &action.arguments {
                    tree.add(parent, &argument.name, listed(&argument.values), argument.span);
                }
            }
        }
    }
    tree.0
}

pub(crate) async fn cutscene(file: &File, cx: &Context) -> Result<Document> {
    let (cutscene, mut document) = (file.parse(Cutscene::parse)?, Document::default());
    let frames = cutscene.tracks.iter().map(|track| track.frames).max();
    document.count("blocks", "Blocks", cutscene.blocks);
    document.count("curves", "Curves", cutscene.curves.len());
    document.count("duration", "Frames", frames.unwrap_or(0));
    if cx.purpose == Purpose::Page {
        document.view = View::Tree(cutscene_tree(&cutscene));
    }
    Ok(document)
}

#[inline(never)]
fn cutscene_tree(cutscene: &Cutscene) -> Vec<Item> {
    let mut tree = Tree::default();
    for track in &cutscene.tracks {
        let label = if track.name.is_empty() { track.kind } else { &track.name };
        let detail = format!("{}, {}", track.kind, counted(track.frames as usize, "frame"));
        let parent = tree.add(None, label, detail, track.span);
        for cues in track.cues.chunk_by(|a, b| a.frame == b.frame) {
            let span = Span::between(cues[0].span.start, cues[cues.len() - 1].span.end());
            let parent = tree.add(parent, &format!("Frame {}", cues[0].frame), String::new(), span);
            for cue in cues {
                tree.add(parent, &cue.title, listed(&cue.values), cue.span);
            }
        }
    }
    if let (Some(first), Some(last)) = (cutscene.curves.first(), cutscene.curves.last()) {
        let span = Span::between(first.span.start, last.span.end());
        let parent = tree.add(None, "Curves", counted(cutscene.curves.len(), "curve"), span);
        for (number, curve) in cutscene.curves.iter().enumerate() {
            let detail = format!("{}, {}", curve.kind, counted(curve.keys as usize, "key"));
            tree.add(parent, &format!("Curve {number}"), detail, curve.span);
        }
    }
    tree.0
}
