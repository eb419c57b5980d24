//! Internal to Hexcavate: answers the page's requests, with data that needs no knowledge of formats.

mod bytes;
mod document;
mod export;
mod filter;
mod lines;
mod listing;
pub mod messages;
mod pack;
mod preview;
mod save;
mod search;
mod streams;
mod study;
mod survey;
mod table;
mod template;
mod write;

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::{Error, ErrorKind, Result, Source};
use hexcavate_document::{Parts, Purpose, View, out_of_line};
use hexcavate_engine::Explorer;
use hexcavate_engine::search::Index;
use hexcavate_scene::Options;

use messages::{Order, Part, Reply, Request, Target};

/// The one value that was asked for last. The page looks at one thing at a time.
struct Latest<K, V>(RefCell<Option<(K, Rc<V>)>>);

impl<K: PartialEq, V> Latest<K, V> {
    fn new() -> Self {
        Self(RefCell::new(None))
    }

    async fn get(&self, key: K, make: impl Future<Output = Result<V>>) -> Result<Rc<V>> {
        if let Some((_, value)) = self.0.borrow().as_ref().filter(|(kept, _)| *kept == key) {
            return Ok(value.clone());
        }
        let value = Rc::new(make.await?);
        self.0.replace(Some((key, value.clone())));
        Ok(value)
    }
}

pub struct Session(RefCell<Rc<Memory>>);

impl Session {
    pub fn new(explorer: Explorer) -> Self {
        Self(RefCell::new(Rc::new(Memory::new(explorer))))
    }

    pub async fn answer(&self, request: Request) -> Result<Reply> {
        let memory = self.0.borrow().clone();
        memory.answer(request).await
    }
}

struct Memory {
    explorer: Explorer,
    /// The file that is being saved.
    saved: RefCell<Option<Rc<dyn Source>>>,
    index: RefCell<Option<Index>>,
    /// The one that is under way. Its type is hidden, so that the first download holds none of jq.
    filter: RefCell<Option<Box<dyn std::any::Any>>>,
    sorted: Latest<(String, Order), listing::Sorted>,
    view: Latest<String, View>,
    dissected: Latest<Target, bytes::Dissected>,
    later: Latest<(String, Options), Rc<dyn Parts>>,
    lines: Latest<(Target, usize), lines::Index>,
}

impl Memory {
    fn new(explorer: Explorer) -> Self {
        Self {
            explorer,
            saved: RefCell::default(),
            index: RefCell::default(),
            filter: RefCell::default(),
            sorted: Latest::new(),
            view: Latest::new(),
            dissected: Latest::new(),
            later: Latest::new(),
            lines: Latest::new(),
        }
    }

    async fn answer(&self, request: Request) -> Result<Reply> {
        let explorer = &self.explorer;
        Ok(match request {
            Request::Identify => Reply::Identify(explorer.source_id().await?),
            Request::List { path, order, start, count } => {
                let sort =
                    async { listing::Sorted::new(explorer.find(&path).await?, &path, order).await };
                Reply::List(self.sorted.get((path.clone(), order), sort).await?.page(start, count))
            }
            Request::Sizes { paths } => {
                let size = async |path| explorer.find(path).await.ok()?.size().await.ok();
                Reply::Sizes(join_all(paths.iter().map(String::as_str).map(size)).await)
            }
            Request::Open { path, options } => {
                self.later.0.take();
                let (document, later) = document::open(explorer, &path, &options).await?;
                let key = (document.path.clone(), options);
                self.later.0.replace(later.map(|later| (key, Rc::new(later))));
                Reply::Open(Box::new(document))
            }
            Request::Part { path, options, index } => {
                let cx = explorer.context(&path, &options, Purpose::Page);
                let none =
                    || Error::new(ErrorKind::Unsupported, "this has no parts").in_file(&path);
                let open = async {
                    explorer.open_level(&cx).await?.and_then(|level| level.later).ok_or_else(none)
                };
                let later = self.later.get((path.clone(), options), open).await?;
                let (scene, notices) = later.part(index).await?;
                Reply::Part(Part { scene: scene.to_bytes()?, notices })
            }
            Request::Layers { path } => {
                Reply::Layers(document::layers(&explorer.open(&path).await?))
            }
            Request::Details { path, options, section, item } => {
                let cx = explorer.context(&path, &options, Purpose::Details { section, item });
                Reply::Details(explorer.load_file(&explorer.open(&path).await?, &cx).await?.details)
            }
            Request::Frames { .. }
            | Request::Letter { .. }
            | Request::Stretch { .. }
            | Request::StretchAt { .. }
            | Request::Code { .. } => out_of_line(streams::answer(self, request)).await?,
            Request::Dissect { .. }
            | Request::Bytes { .. }
            | Request::Lines { .. }
            | Request::LineOf { .. }
            | Request::Fields { .. }
            | Request::Table { .. }
            | Request::Locate { .. }
            | Request::Find { .. } => out_of_line(bytes::answer(self, request)).await?,
            Request::Preview { path } => {
                Reply::Preview(out_of_line(preview::of(explorer, &path)).await?)
            }
            Request::Stamp { path, is_overlaid } => {
                Reply::Stamp(out_of_line(preview::stamp(explorer, &path, is_overlaid)).await?)
            }
            Request::Read { .. }
            | Request::Export { .. }
            | Request::Parcel { .. }
            | Request::Holder { .. }
            | Request::Pack { .. }
            | Request::FrameZip { .. } => out_of_line(export::answer(explorer, request)).await?,
            Request::Index
            | Request::Query { .. }
            | Request::Users { .. }
            | Request::Grep { .. } => out_of_line(search::answer(self, request)).await,
        })
    }
}
