//! The hex pane's and field tree's questions about one layer of a file.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use hexcavate_core::{
    self as core, Dissection, Encoding, Field, Layer, Names, Result, Source, Span, TextEncoding,
    Value,
};

use crate::messages::{
    Mark, Overview, Pattern, Picker, Reply, Request, Role, Row, Search, Target, Unclaimed, Window,
};
use crate::{Memory, document, lines, table};
use hexcavate_document::Notice;
use hexcavate_engine::edit::Slot;
use hexcavate_engine::search::Haystack;

/// Counting unclaimed bytes reads a little of every member, which is all of a large archive.
const COUNTED: u64 = 32 << 20;
const GAPS_LISTED: usize = 1000;
/// A search gives way this often, so that it can show progress and be stopped.
const SEARCH_STEP: u64 = 8 << 20;
const TINTS: usize = 8;
/// How far a word that no field explains is followed, either way.
const WORD_REACH: u64 = 256;

pub(super) struct Dissected {
    pub(super) layer: Layer,
    pub(super) dissection: Rc<Dissection>,
    /// The one that was asked for last, and the way to its list.
    pub(super) table: Cell<Option<(Vec<u64>, hexcavate_table::Table)>>,
    has_words: bool,
}

fn role(field: &Field) -> Role {
    match field.role {
        core::Role::Group => Role::Group,
        core::Role::Pointer => Role::Pointer,
        core::Role::Text => Role::Text,
        core::Role::Bulk => Role::Bulk,
        core::Role::Fault => Role::Fault,
        _ => Role::Number,
    }
}

/// Names that differ only in their last letter, as x, y and z do, get neighbouring tints.
fn tint(field: &Field) -> u8 {
    let hash =
        field.name().bytes().fold(0_usize, |hash, byte| (hash * 37 + usize::from(byte)) % 1009);
    (hash % TINTS) as u8
}

fn picker(slot: &Slot) -> Option<Picker> {
    let is_flags = slot.name.ends_with("flags")
        && matches!(slot.encoding, Encoding::Unsigned(_))
        && slot.span.len <= 4;
    let flags = |names: &[&'static str]| {
        let names =
            (0..8 * slot.span.len as usize).map(|bit| names.get(bit).copied().unwrap_or(""));
        Picker::Flags { names: names.collect() }
    };
    match slot.names.as_deref() {
        Some(Names::Choices(names)) => Some(Picker::Choice { names: names.clone() }),
        Some(Names::Flags(names)) => Some(flags(names)),
        _ if is_flags => Some(flags(&[])),
        _ => slot.colour().map(|rgb| Picker::Colour { rgb }),
    }
}

impl Dissected {
    pub(super) fn new(layer: Layer, is_text: bool) -> Self {
        let is_narrow = |head: &[u8]| TextEncoding::marked(head).is_none_or(|it| it.unit() == 1);
        let has_words = is_text && layer.bytes.read(Span::new(0, 2)).is_ok_and(|it| is_narrow(&it));
        Self { dissection: layer.dissect().into(), table: Cell::new(None), layer, has_words }
    }

    /// The words of a text that touch `span` and that no field explains. The parse ends at a bad
    /// token, which could otherwise be neither selected nor corrected.
    fn unread_words(&self, span: Span) -> Vec<Span> {
        if !self.has_words || self.dissection.fault().is_none() {
            return Vec::new();
        }
        let start = span.start.saturating_sub(WORD_REACH);
        let reach = Span::between(start, span.end().saturating_add(WORD_REACH));
        let mut bytes = self.layer.bytes.read(reach).unwrap_or_default().into_owned();
        self.dissection.visit(reach, &mut |path| {
            let claimed = path[path.len() - 1].1.span;
            let [from, to] = [claimed.start, claimed.end()]
                .map(|at| at.saturating_sub(start).min(bytes.len() as u64) as usize);
            bytes[from..to].fill(b' ');
        });
        let mut at = start;
        let words = bytes.split(|&byte| byte <= b' ').map(|word| {
            let span = Span::new(at, word.len() as u64);
            at = span.end() + 1;
            span
        });
        words.filter(|word| word.len > 0 && word.overlaps(span)).collect()
    }

    fn unread_word(&self, offset: u64) -> Option<Slot> {
        let span = self.unread_words(Span::new(offset, 1)).pop()?;
        let word = self.layer.bytes.read(span).ok()?;
        let text = TextEncoding::of(&word);
        let value = Value::Text(text.decode(&word).into_owned());
        Some(Slot {
            name: "unread",
            label: "unread".into(),
            encoding: Encoding::Token(text),
            span,
            value,
            names: None,
            parts: Vec::new(),
        })
    }

    pub(super) fn overview(&self) -> Overview {
        let fields = self.dissection.fields().len();
        let unclaimed = (self.dissection.size() <= COUNTED || fields == 0).then(|| {
            let gaps = self.dissection.unclaimed();
            let bytes = gaps.iter().map(|gap| gap.len).sum();
            Unclaimed { bytes, gaps: gaps.into_iter().take(GAPS_LISTED).map(Into::into).collect() }
        });
        // A fault that names a file lies in an enclosing archive, where its offset counts.
        let fault = self.dissection.fault().map(|it| Notice::failure(it, it.file().is_none()));
        Overview { fields, has_records: self.dissection.has_records(None), fault, unclaimed }
    }

    pub(super) fn window(&self, span: Span) -> Result<Window> {
        let bytes = self.layer.bytes.read(span)?.into_owned();
        let mut marks = Vec::new();
        self.dissection.visit(span, &mut |path| {
            marks.extend(path.last().map(|(_, field)| Mark {
                span: field.span.into(),
                role: role(field),
                tint: tint(field),
            }));
        });
        let words = self.unread_words(span).into_iter();
        marks.extend(words.map(|word| Mark { span: word.into(), role: Role::Unclaimed, tint: 0 }));
        Ok(Window { bytes, marks })
    }

    fn row(&self, field: &Field) -> Row {
        let value = match (field.role, &field.value) {
            // As stored, which may count from somewhere other than the start.
            (core::Role::Pointer, Value::Unsigned(offset)) => format!("{offset:#x}"),
            (core::Role::Pointer, _) => "0x0".into(),
            (core::Role::Bulk, _) => format!("{} bytes", field.span.len),
            (_, value) => value.to_string(),
        };
        let slot = Slot::of(&self.dissection, field.clone());
        Row {
            label: field.label(),
            type_name: field.type_name.to_owned(),
            value,
            meaning: field.meaning.clone(),
            span: field.own_span().into(),
            role: role(field),
            tint: tint(field),
            target: field.target.filter(|&target| target < self.dissection.size()),
            children: self.dissection.child_count(field),
            has_records: self.dissection.has_records(Some(field)),
            takes_a_value: slot.takes_a_value(),
            parts: slot.spelt_parts(),
            picker: picker(&slot),
        }
    }

    /// The field that these places lead to from the top, which is itself `Some(None)`.
    pub(super) fn descend(&self, places: &[u64]) -> Option<Option<Field>> {
        places.iter().try_fold(None, |parent: Option<Field>, &place| {
            let mut found =
                self.dissection.fields_in(parent.as_ref(), place..place.saturating_add(1));
            found.pop().map(Some)
        })
    }

    pub(super) fn rows(&self, parent: &[u64], range: Range<u64>) -> Vec<Row> {
        let Some(parent) = self.descend(parent) else { return Vec::new() };
        let fields = self.dissection.fields_in(parent.as_ref(), range);
        fields.iter().map(|field| self.row(field)).collect()
    }

    pub(super) fn field_at(&self, span: Span) -> Option<Slot> {
        let Some((_, field)) = self.dissection.locate(span).pop() else {
            return self.unread_word(span.start);
        };
        Some(Slot::of(&self.dissection, field))
    }

    pub(super) fn locate(&self, span: Span) -> Vec<(u64, Row)> {
        if let Some(Slot { name, span, value, .. }) = self.unread_word(span.start) {
            let row = Row {
                parts: None,
                picker: None,
                label: name.into(),
                type_name: "word".into(),
                value: value.to_string(),
                meaning: None,
                span: span.into(),
                role: Role::Unclaimed,
                tint: 0,
                target: None,
                children: 0,
                has_records: false,
                takes_a_value: true,
            };
            // The fault, which is the last field, stands for it in the tree.
            return vec![(self.dissection.fields().len().saturating_sub(1) as u64, row)];
        }
        let way = self.dissection.locate(span);
        way.iter().map(|(place, field)| (*place, self.row(field))).collect()
    }

    /// Forwards, finds the first match at or after `from`; backwards, the last one before it.
    pub(super) fn find(
        &self,
        pattern: &Pattern,
        fold: bool,
        from: u64,
        backwards: bool,
    ) -> Result<Search> {
        let size = self.dissection.size();
        let starts = match backwards {
            true => Span::between(from.min(size).saturating_sub(SEARCH_STEP), from.min(size)),
            false => Span::between(from, from.saturating_add(SEARCH_STEP).min(size)),
        };
        if starts.len == 0 {
            return Ok(Search::Absent);
        }
        let hunt = Haystack::new(&*self.layer.bytes, starts, pattern, fold)?;
        Ok(match if backwards { hunt.last() } else { hunt.first(1).pop() } {
            Some(span) => Search::Found { at: span.start, len: span.len },
            None => {
                Search::Unfinished { from: if backwards { starts.start } else { starts.end() } }
            }
        })
    }
}

pub(super) async fn answer(memory: &Memory, request: Request) -> Result<Reply> {
    Ok(match request {
        Request::Dissect { file } => Reply::Dissect(memory.dissected(file).await?.overview()),
        Request::Bytes { file, span } => {
            Reply::Bytes(memory.dissected(file).await?.window(span.into())?)
        }
        Request::Lines { file, width, first, count } => {
            let (text, index) = memory.lines(file, width).await?;
            Reply::Lines(index.rows(&*text, first, count)?)
        }
        Request::LineOf { file, width, offset } => {
            let (text, index) = memory.lines(file, width).await?;
            Reply::LineOf(index.row_of(&*text, offset)?)
        }
        Request::Fields { file, parent, start, count } => {
            let range = start..start.saturating_add(count);
            Reply::Fields(memory.dissected(file).await?.rows(&parent, range))
        }
        Request::Table { file, query } => {
            Reply::Table(table::page(&*memory.dissected(file).await?, query)?)
        }
        Request::Locate { file, span } => {
            Reply::Locate(memory.dissected(file).await?.locate(span.into()))
        }
        Request::Find { file, pattern, fold, from, backwards } => {
            Reply::Find(memory.dissected(file).await?.find(&pattern, fold, from, backwards)?)
        }
        _ => unreachable!("it is no request about bytes"),
    })
}

impl Memory {
    pub(super) async fn dissected(&self, file: Target) -> Result<Rc<Dissected>> {
        let dissect = async {
            let layer = self.explorer.layer(&file.path, &file.layer).await?;
            if !file.template.is_empty() {
                return Ok(Dissected::new(crate::template::layer(&file.template, layer)?, false));
            }
            let is_text = file.layer == Layer::DECODED
                && self.explorer.open(&file.path).await.is_ok_and(|it| document::is_text(&it));
            Ok(Dissected::new(layer, is_text))
        };
        self.dissected.get(file.clone(), dissect).await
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
}
