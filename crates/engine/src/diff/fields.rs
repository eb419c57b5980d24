//! Two dissections, field by field.

use std::collections::HashSet;

use hexcavate_core::{Dissection, Field, Result, Role, Span, Value};
use hexcavate_document::outline::counted;
use hexcavate_vfs::{File, join};

use super::{Found, Side, pairing};
use crate::fields::{inside, is_array, json};

/// Larger files are compared as bytes.
const LARGEST: u64 = 64 << 20;
/// A list with more differences than this has only their count given.
const MOST_LISTED: usize = 8;
/// Longer lists are compared only place by place.
const MOST_ALIGNED: u64 = 20_000;
const FILLER: [&str; 7] = ["padding", "unused", "scratch", "comment", "open", "close", "hash"];
const LAYOUT: [&str; 4] = ["size", "count", "length", "checksum"];

struct Comparison<'a> {
    dissections: [&'a Dissection; 2],
    bytes: [&'a [u8]; 2],
    /// Whether sizes and counts are compared, which as a rule only follow from the rest.
    minds_layout: bool,
}

/// Says whether both have fields to go by.
pub(super) fn compare(files: [&File; 2], found: &mut Found) -> Result<bool> {
    if files.iter().any(|it| it.contents.size() > LARGEST) {
        return Ok(false);
    }
    let dissections = files.map(|it| it.layers()[0].dissect());
    for (file, dissection) in files.iter().zip(&dissections) {
        dissection.fault().map_or(Ok(()), |fault| Err(file.entry.blame(fault.clone())))?;
        if dissection.fields().is_empty() {
            return Ok(false);
        }
    }
    let bytes = [files[0].contents.read_all()?, files[1].contents.read_all()?];
    let mut comparison = Comparison {
        dissections: dissections.each_ref(),
        bytes: [&bytes[0], &bytes[1]],
        minds_layout: false,
    };
    comparison.members("", [None, None], found);
    if found.0.is_empty() && bytes[0].len() == bytes[1].len() {
        comparison.minds_layout = true;
        comparison.members("", [None, None], found);
    }
    let gaps = [0, 1].map(|side| {
        let gaps = dissections[side].unclaimed();
        let bytes =
            gaps.iter().flat_map(|&gap| comparison.bytes_of(side, gap)).filter(|&&it| it != 0);
        (Vec::from_iter(bytes), gaps.first().copied())
    });
    if gaps[0].0 != gaps[1].0 && !files[0].format.is_text() {
        let [before, after] = gaps.each_ref().map(|it| counted(it.0.len(), "byte"));
        found.changed("unclaimed", [before, after + ", which differ"], gaps.map(|it| it.1));
    }
    Ok(true)
}

fn title(field: &Field) -> Option<&str> {
    if let (Role::Group, Value::Text(title)) = (field.role, &field.value) {
        Some(title.as_str()).filter(|it| !it.is_empty())
    } else {
        None
    }
}

impl Comparison<'_> {
    fn bytes_of(&self, side: usize, span: Span) -> &[u8] {
        self.bytes[side].get(span.start as usize..span.end() as usize).unwrap_or_default()
    }

    /// Those that mean something.
    fn parts(&self, side: usize, parent: Option<&Field>) -> Vec<Field> {
        let counts = |it: &Field| {
            let is_layout = it.role == Role::Number
                && LAYOUT.contains(&it.name().rsplit('_').next().unwrap_or(""));
            // It repeats the title, but perhaps in another case.
            let is_title = it.role == Role::Text
                && matches!(it.name(), "name" | "key")
                && parent.and_then(title).is_some();
            !FILLER.contains(&it.name())
                && it.role != Role::Pointer
                && !["offset", "fst_size"].iter().any(|end| it.name().ends_with(end))
                && !is_title
                && (self.minds_layout || !is_layout)
        };
        inside(self.dissections[side], parent).filter(counts).collect()
    }

    fn digest(&self, side: usize, field: &Field) -> u64 {
        match field.role {
            Role::Group => {
                let parts = Vec::from_iter(
                    self.parts(side, Some(field)).iter().map(|it| self.digest(side, it)),
                );
                pairing::digest((title(field).map(str::to_lowercase), parts))
            }
            Role::Bulk => pairing::digest(self.bytes_of(side, field.span)),
            _ => pairing::digest(json(&field.value).to_string()),
        }
    }

    /// A field that is one value: a leaf, a setting, or a few numbers such as a colour.
    fn value(&self, side: usize, field: &Field) -> Option<(serde_json::Value, Span)> {
        if field.role == Role::Bulk {
            let bytes = self.bytes_of(side, field.span);
            let digits = || Vec::from_iter(bytes.iter().map(|it| format!("{it:02x}"))).join(" ");
            return Some((
                if bytes.len() <= 16 { digits() } else { counted(bytes.len(), "byte") }.into(),
                field.span,
            ));
        }
        if field.role != Role::Group {
            return Some((json(&field.value), field.span));
        }
        if is_array(field) || self.dissections[side].child_count(field) > 4 {
            return None;
        }
        match &self.parts(side, Some(field))[..] {
            [only] if only.name() == "value" && only.role != Role::Group => self.value(side, only),
            parts
                if parts.len() > 1
                    && field.meaning.is_some()
                    && parts.iter().all(|it| it.role == Role::Number && it.name().len() <= 5) =>
            {
                Some((parts.iter().map(|it| json(&it.value)).collect(), field.span))
            }
            _ => None,
        }
    }

    fn outline(&self, side: usize, field: &Field) -> Side {
        let words = || {
            (field.meaning.clone().unwrap_or_else(|| field.name().into()).into(), field.own_span())
        };
        let (value, span) = self.value(side, field).unwrap_or_else(words);
        Some((value, Some(span)))
    }

    fn pair(&self, way: &str, pair: [Option<&Field>; 2], found: &mut Found) {
        let [Some(before), Some(after)] = pair else {
            return found.add(way, [0, 1].map(|side| self.outline(side, pair[side]?)));
        };
        let fields = [before, after];
        let bytes = [0, 1].map(|side| self.bytes_of(side, fields[side].span));
        if bytes[0] == bytes[1] && before.value == after.value {
            return;
        }
        match [0, 1].map(|side| self.value(side, fields[side])) {
            [Some((size, span)), Some((other, other_span))]
                if before.role == Role::Bulk && bytes[1].len() > 16 =>
            {
                let mut unequal = (0..)
                    .zip(bytes[0].iter().zip(bytes[1]))
                    .filter(|(_, (a, b))| a != b)
                    .map(|it| it.0);
                let first = unequal.next().unwrap_or(0);
                let other = if size == other {
                    format!("{} differ", 1 + unequal.count()).into()
                } else {
                    other
                };
                found.changed(
                    way,
                    [size, other],
                    [span, other_span].map(|it| Some(Span::new(it.start + first, 1))),
                );
            }
            [Some(a), Some(b)] if a.0 == b.0 => {}
            [Some(a), Some(b)] => found.changed(way, [a.0, b.0], [Some(a.1), Some(b.1)]),
            _ if fields.into_iter().all(is_array) => self.items(way, fields, found),
            _ => self.members(way, pair, found),
        }
    }

    fn members(&self, way: &str, parents: [Option<&Field>; 2], found: &mut Found) {
        let mut parts = [0, 1].map(|side| self.parts(side, parents[side]));
        // Where a name comes again with no title, as an instruction's does, only the order tells which is which.
        let repeats = |all: &Vec<Field>| {
            let mut seen = HashSet::new();
            !all.iter().filter(|it| title(it).is_none()).all(|it| seen.insert(it.label()))
        };
        if parts.iter().any(repeats) {
            let steps = parts
                .each_mut()
                .map(|all| Vec::from_iter(all.extract_if(.., |it| title(it).is_none())));
            let counts = steps.each_ref().map(|it| it.len() as u64);
            let spans = steps.each_ref().map(|it| it.first().map(|it| it.span));
            self.in_order(way, steps.map(Vec::into_iter), (counts, spans), found);
        }
        let mut side = 0..;
        let named = parts.map(|all| {
            let (side, name) = (side.next().unwrap_or(0), |it: &Field| {
                title(it).map_or_else(|| it.label(), String::from)
            });
            Vec::from_iter(all.into_iter().map(|it| (name(&it), (side, it))))
        });
        for (name, pair) in pairing::by_name(named, |(side, field)| Some(self.digest(*side, field)))
        {
            let pair = pair.each_ref().map(|it| it.as_ref().map(|it| &it.1));
            // A level has many things of one name.
            let place =
                pair[1].or(pair[0]).filter(|it| title(it).is_some()).and_then(|it| it.index);
            self.pair(
                &join(way, &place.map_or(name.clone(), |it| format!("{name}[{it}]"))),
                pair,
                found,
            );
        }
    }

    fn items(&self, way: &str, lists: [&Field; 2], found: &mut Found) {
        let counts = [0, 1].map(|side| self.dissections[side].child_count(lists[side]));
        let all = |side: usize| inside(self.dissections[side], Some(lists[side]));
        let is_short = counts.iter().all(|&it| it <= MOST_ALIGNED);
        if is_short && (0..2).any(|side| all(side).next().is_some_and(|it| title(&it).is_some())) {
            return self.members(way, lists.map(Some), found);
        }
        self.in_order(way, [0, 1].map(all), (counts, lists.map(|it| Some(it.span))), found);
    }

    fn in_order(
        &self,
        way: &str,
        lists: [impl Iterator<Item = Field>; 2],
        (counts, spans): ([u64; 2], [Option<Span>; 2]),
        found: &mut Found,
    ) {
        let (mut own, mut unequal) = (Found::default(), 0);
        let mut add = |place: usize, pair: [Option<&Field>; 2]| {
            let (before, field) =
                (own.0.len(), pair[1].or(pair[0]).filter(|it| it.index.is_none()));
            let way = field.map_or_else(
                || format!("{way}[{place}]"),
                |it| join(way, &format!("{}[{place}]", it.name())),
            );
            match pair {
                [Some(a), Some(b)] if a.name() != b.name() => {
                    let words =
                        |it: &Field| format!("{} {}", it.name(), it.value).trim_end().to_owned();
                    own.changed(&way, [a, b].map(words), [a, b].map(|it| Some(it.own_span())));
                }
                _ => self.pair(&way, pair, &mut own),
            }
            unequal += usize::from(own.0.len() > before);
            own.0.truncate(MOST_LISTED + 1);
        };
        let is_aligned = counts[0] != counts[1] && counts.iter().all(|&it| it <= MOST_ALIGNED);
        if is_aligned {
            let items = lists.map(Vec::from_iter);
            let digests = [0, 1].map(|side| {
                Vec::from_iter(items[side].iter().map(|it| (it.name(), self.digest(side, it))))
            });
            for places in pairing::unequal([&digests[0], &digests[1]]) {
                add(
                    places[1].or(places[0]).unwrap_or(0),
                    [0, 1].map(|side| places[side].map(|it| &items[side][it])),
                );
            }
        } else {
            let [before, after] = lists;
            before
                .zip(after)
                .enumerate()
                .for_each(|(place, (a, b))| add(place, [Some(&a), Some(&b)]));
            unequal += counts[0].abs_diff(counts[1]) as usize;
        }
        if own.0.len() <= MOST_LISTED && (is_aligned || counts[0] == counts[1]) {
            return found.0.append(&mut own.0);
        }
        let [before, after] = counts.map(|it| counted(it as usize, "item"));
        let first = |side: usize| {
            own.0.iter().find_map(|it| it.detail.spans[side]).map(Into::into).or(spans[side])
        };
        found.changed(way, [before, format!("{after}, {unequal} differ")], [0, 1].map(first));
    }
}
