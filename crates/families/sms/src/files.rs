//! An episode's tree and its rails, each opened by itself.

use hexcavate_core::sms::{Rails, Tree};
use hexcavate_core::{Result, Span};
use hexcavate_document::outline::counted;
use hexcavate_document::{Context, Document, Item, Purpose, View, Writer};
use hexcavate_vfs::File;

pub(crate) async fn tree(file: &File, cx: &Context) -> Result<Document> {
    let tree = file.parse(Tree::parse)?;
    let mut document = Document::warning_of(&tree.warnings);
    document.count("objects", "Objects", tree.nodes.len());
    if cx.purpose == Purpose::Page {
        let items = tree.nodes.into_iter().map(|node| {
            let detail = [node.name].into_iter().chain(node.keys).collect::<Vec<_>>().join(" · ");
            Item {
                parent: node.parent,
                span: Some(node.span.into()),
                ..Item::new(node.class, detail)
            }
        });
        document.view = View::Tree(items.collect());
    }
    Ok(document)
}

pub(crate) async fn rails(file: &File, _: &Context) -> Result<Document> {
    let (rails, mut items) = (file.parse(Rails::parse)?.rails, Vec::new());
    for rail in &rails {
        let (parent, detail) = (Some(items.len() as u32), counted(rail.nodes.len(), "node"));
        items.push(Item { span: Some(rail.span.into()), ..Item::new(&rail.name, detail) });
        items.extend(rail.nodes.iter().enumerate().map(|(number, node)| {
            let detail = format!("at {:?}, to {:?}", node.position, node.links);
            Item {
                parent,
                span: Some(node.span.into()),
                ..Item::new(format!("Node {number}"), detail)
            }
        }));
    }
    let mut document = Document::of(View::Tree(items));
    document.count("routes", "Rails", rails.len());
    Ok(document)
}

pub(crate) struct Strings;

impl Writer for Strings {
    fn rename(&self, file: &File, span: Span, text: &str) -> Option<Result<Vec<u8>>> {
        Some(file.parse(|bytes| Tree::with_text(bytes, span, text)))
    }
}
