//! Answers the page's requests, with data that it can show without knowing any format.

mod bytes;
mod details;
mod document;
mod edit;
mod export;
mod lines;
mod listing;
mod outline;
mod pack;
mod preview;
pub mod protocol;
mod search;
mod table;
mod units;

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::future::join_all;
use hexcavate_core::{Error, ErrorKind, Layer, Result, Source, Span};
use hexcavate_scene::Options;
use hexcavate_vfs::File;

use crate::asset::Gallery;
use crate::tp::Stage;
use crate::{Content, Explorer, apart};
use protocol::{Bitmap, Frame, Order, Reply, Request, Target};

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

/// An edit may change what was learnt from any file, so it starts all that afresh.
pub struct Session(RefCell<Rc<Memory>>);

impl Session {
    pub fn new(explorer: Explorer) -> Self {
        Self(RefCell::new(Rc::new(Memory::new(explorer, Rc::default()))))
    }

    pub async fn answer(&self, request: Request) -> Result<Reply> {
        let memory = self.0.borrow().clone();
        let is_edit = matches!(request, Request::Edit { .. });
        let reply = memory.answer(request).await;
        if is_edit {
            self.0.replace(Rc::new(Memory::new(memory.explorer.afresh(), memory.edited.clone())));
        }
        reply
    }
}

struct Memory {
    explorer: Explorer,
    edited: Rc<edit::Edited>,
    index: RefCell<Option<search::Index>>,
    sorted: Latest<(String, Order), listing::Sorted>,
    gallery: Latest<String, Gallery>,
    dissected: Latest<Target, bytes::Dissected>,
    stage: Latest<(String, Options), Stage>,
    lines: Latest<(Target, usize), lines::Index>,
}

impl Memory {
    fn new(explorer: Explorer, edited: Rc<edit::Edited>) -> Self {
        Self {
            explorer,
            edited,
            index: RefCell::default(),
            sorted: Latest::new(),
            gallery: Latest::new(),
            dissected: Latest::new(),
            stage: Latest::new(),
            lines: Latest::new(),
        }
    }

    async fn answer(&self, request: Request) -> Result<Reply> {
        let explorer = &self.explorer;
        Ok(match request {
            Request::Identify => Reply::Identify(listing::source_id(explorer.tree.root()).await?),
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
                self.stage.0.take();
                let (document, stage) = document::open(explorer, &path, &options).await?;
                self.stage
                    .0
                    .replace(stage.map(|it| ((document.path.clone(), options), Rc::new(it))));
                Reply::Open(Box::new(document))
            }
            Request::Part { path, options, index } => {
                let none =
                    || Error::new(ErrorKind::Unsupported, "this has no parts").in_file(&path);
                let open = async { explorer.open_stage(&path, &options).await?.ok_or_else(none) };
                let stage = self.stage.get((path.clone(), options.clone()), open).await?;
                Reply::Part(document::encode(apart(stage.part(explorer, index)).await)?)
            }
            Request::Layers { path } => {
                Reply::Layers(document::layers(&explorer.open(&path).await?))
            }
            Request::Details { path, options, section, item } => {
                Reply::Details(match explorer.load(&path, &options).await?.content {
                    Content::Model(model) => details::of(&model, &section, item, &options),
                    _ => Vec::new(),
                })
            }
            Request::Frames { path, sequence } => Reply::Frames(self.frames(path, sequence).await?),
            Request::Dissect { file } => Reply::Dissect(self.dissected(file).await?.overview()),
            Request::Bytes { file, span } => {
                Reply::Bytes(self.dissected(file).await?.window(span.into())?)
            }
            Request::Lines { file, width, first, count } => {
                let (text, index) = self.lines(file, width).await?;
                Reply::Lines(index.rows(&*text, first, count)?)
            }
            Request::LineOf { file, width, offset } => {
                let (text, index) = self.lines(file, width).await?;
                Reply::LineOf(index.row_of(&*text, offset)?)
            }
            Request::Fields { file, parent, start, count } => {
                let range = start..start.saturating_add(count);
                Reply::Fields(self.dissected(file).await?.rows(&parent, range))
            }
            Request::Table { file, query } => {
                Reply::Table(table::page(&*self.dissected(file).await?, query)?)
            }
            Request::Locate { file, span } => {
                Reply::Locate(self.dissected(file).await?.locate(span.into()))
            }
            Request::Find { file, pattern, fold, from, backwards } => {
                Reply::Find(self.dissected(file).await?.find(&pattern, fold, from, backwards)?)
            }
            Request::Preview { path } => Reply::Preview(apart(preview::of(explorer, &path)).await?),
            Request::Stamp { path, is_overlaid } => {
                Reply::Stamp(apart(preview::stamp(explorer, &path, is_overlaid)).await?)
            }
            Request::Edit { source, path, compression, original, splices } => {
                let entry = explorer.tree.find_stored(source, &path).await?;
                let edit = self.edited.edit(entry, original, compression.as_deref(), &splices);
                Reply::Edit(apart(edit).await?)
            }
            Request::Spell { path, span } => {
                let (file, field) = self.field(path, span.into()).await?;
                Reply::Spell(edit::spell(&file, &field)?)
            }
            Request::Encode { path, span, text } => {
                let (file, field) = self.field(path, span.into()).await?;
                Reply::Encode(edit::encode(&file, &field, &text)?)
            }
            Request::Read { path, decoded, span } => {
                let entry = explorer.find(&path).await?;
                Reply::Read(apart(export::read(&entry, &self.edited, decoded, span.into())).await?)
            }
            Request::Export { path, options } => {
                Reply::Export(apart(export::converted(explorer, &path, options)).await?)
            }
            Request::Parcel { path, options } => {
                Reply::Parcel(apart(export::parcel(explorer, &path, options)).await?)
            }
            Request::Holder { path } => {
                Reply::Holder(apart(export::holder(explorer, &path)).await?)
            }
            Request::Pack { top, path, converts, after } => Reply::Pack(
                apart(pack::pack(explorer, &self.edited, &top, &path, converts, after)).await?,
            ),
            Request::FrameZip { members } => Reply::FrameZip(pack::frame(&members)?),
            Request::Index => {
                Reply::Index(self.with_index(async |it| apart(it.step(explorer)).await).await)
            }
            Request::Query { text, sorts } => {
                Reply::Query(self.with_index(async |it| it.query(&text, &sorts)).await)
            }
            Request::Users { texture } => {
                Reply::Users(self.with_index(async |it| it.users_of(&texture)).await)
            }
            Request::Grep { pattern, fold, from } => Reply::Grep(
                self.with_index(async |it| apart(it.grep(&pattern, fold, from)).await).await,
            ),
        })
    }

    async fn with_index<T>(&self, work: impl AsyncFnOnce(&mut search::Index) -> T) -> T {
        let new = || search::Index::new(self.explorer.tree.root());
        let mut index = self.index.take().unwrap_or_else(new);
        let result = work(&mut index).await;
        self.index.replace(Some(index));
        result
    }

    async fn dissected(&self, file: Target) -> Result<Rc<bytes::Dissected>> {
        let dissect = async {
            let layer = self.explorer.layer(&file.path, &file.layer).await?;
            let is_text = file.layer == Layer::DECODED
                && self.explorer.open(&file.path).await.is_ok_and(|it| document::is_text(&it));
            Ok(bytes::Dissected::new(layer, is_text))
        };
        self.dissected.get(file.clone(), dissect).await
    }

    async fn field(&self, path: String, span: Span) -> Result<(File, edit::Slot)> {
        let file = self.explorer.open(&path).await?;
        let dissected = self.dissected(Target { path, layer: Layer::DECODED.into() }).await?;
        let none = || Error::new(ErrorKind::NotFound, "no field has these bytes");
        Ok((file, dissected.field_at(span).ok_or_else(none)?))
    }

    async fn lines(
        &self,
        file: Target,
        width: usize,
    ) -> Result<(Rc<dyn Source>, Rc<lines::Index>)> {
        let text = self.dissected(file.clone()).await?.layer.bytes.clone();
        let index =
            self.lines.get((file, width), async { lines::Index::new(&*text, width) }).await?;
        Ok((text, index))
    }

    async fn frames(&self, path: String, sequence: usize) -> Result<Vec<Frame>> {
        let load = async {
            match self.explorer.load(&path, &Options::new()).await?.content {
                Content::Pictures(gallery) => Ok(gallery),
                _ => {
                    Err(Error::new(ErrorKind::Unsupported, "this holds no pictures").in_file(&path))
                }
            }
        };
        let pictures = (self.gallery.get(path.clone(), load).await?.decode)(sequence)?;
        let frames = pictures.into_iter().map(|picture| Frame {
            bitmap: Bitmap { width: picture.width, height: picture.height, rgba: picture.rgba },
            anchor: picture.anchor,
            seconds: picture.seconds,
            span: picture.span.into(),
        });
        Ok(frames.collect())
    }
}
